// The exception table of 3.11 on. An entry is four varints, counted in two-byte units:
//
//   start   length   target   depth << 1 | lasti
//
// A varint has six bits to a byte, the highest first:  | starts entry | more | 6 bits |
#pragma once

#include "base/reader.h"
#include "format/object.h"
#include "format/table_field.h"

// Offsets are in bytes and `end` is exclusive.
typedef struct {
  uint32_t start, end, target, depth;
  bool lasti;
} ExceptionEntry;
typedef LIST(ExceptionEntry) ExceptionEntries;

// False if it is ill-formed. `bytes` may be NULL.
bool exception_entry_read(Reader *reader, ExceptionEntry *entry, EntryBytes *bytes);
// An ill-formed table is ERROR_BYTECODE. The decoder checks entries against the instructions.
bool exception_table_read(Arena *arena, const Object *table, ExceptionEntries *entries);
const Object *exception_table_write(Arena *arena, const ExceptionEntry *entries, size_t count);
