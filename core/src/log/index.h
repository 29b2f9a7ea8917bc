// A table from strings to numbers. All zero is empty.
#pragma once

#include "base/arena.h"

typedef struct IndexEntry IndexEntry;

typedef struct {
  IndexEntry *entries;
  uint32_t count, capacity;
} Index;

// Where the number for the key is kept, NONE for a new key. The key is given as to printf.
// Good until the next call; NULL on failure.
PRINTF_LIKE(3, 4) uint32_t *index_entry(Arena *arena, Index *index, const char *key, ...);
