// One number within a table's entry, for showing how the bytes decode.
#pragma once

#include "base/arena.h"

typedef struct {
  uint32_t at, size; // bytes of the table
  const char *name;
  int64_t stored, value; // the number in the bytes, and what it stands for
} TableField;

enum { MAX_ENTRY_FIELDS = 6 };

typedef struct {
  uint32_t at, size;
  const char *form;
  uint32_t field_count;
  TableField fields[MAX_ENTRY_FIELDS];
} EntryBytes;

// Notes the bytes from `at` up to `end` as a field, if `entry` is not NULL.
static inline void entry_note(EntryBytes *entry, size_t at, size_t end, const char *name,
                              int64_t stored, int64_t value) {
  if (entry)
    entry->fields[entry->field_count++] =
        (TableField){(uint32_t)at, (uint32_t)(end - at), name, stored, value};
}
