#pragma once

#include "format/object.h"

// Offsets are in bytes and `end` is exclusive.
typedef struct {
  uint32_t start, end, target, depth;
  bool lasti;
} ExceptionEntry;
typedef LIST(ExceptionEntry) ExceptionEntries;

// An ill-formed table is ERROR_BYTECODE. The decoder checks entries against the instructions.
bool exception_table_read(Arena *arena, const Object *table, ExceptionEntries *entries);
const Object *exception_table_write(Arena *arena, const ExceptionEntry *entries, size_t count);
