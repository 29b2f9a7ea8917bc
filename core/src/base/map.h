// A table from addresses to numbers. All zero is empty.
#pragma once

#include "base/arena.h"

typedef struct MapEntry MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

// Where the key's number is kept, NONE for a new key. Good until the next call; NULL on failure.
uint32_t *map_entry(Arena *arena, Map *map, const void *key);
// NONE where it is absent.
uint32_t map_get(const Map *map, const void *key);
