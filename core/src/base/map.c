#include "base/map.h"

struct MapEntry {
  const void *key;
  uint32_t value;
};

// Neighbours in memory are mostly looked up together, so they stay neighbours here.
static MapEntry *entry_for(const Map *map, const void *key) {
  uint64_t address = (uintptr_t)key;
  uint32_t mask = map->capacity - 1;
  uint32_t at =
      (uint32_t)(((address >> 8) * 0x9e3779b97f4a7c15U >> 32) + (address >> 4 & 15)) & mask;
  while (map->entries[at].key && map->entries[at].key != key)
    at = (at + 1) & mask;
  return &map->entries[at];
}

static bool grow(Arena *arena, Map *map) {
  uint32_t capacity = map->capacity ? 4 * map->capacity : 64;
  Map grown = {NEW(arena, MapEntry, capacity), map->count, capacity};
  if (!grown.entries)
    return false;
  for (uint32_t i = 0; i < map->capacity; i++)
    if (map->entries[i].key)
      *entry_for(&grown, map->entries[i].key) = map->entries[i];
  *map = grown;
  return true;
}

uint32_t *map_entry(Arena *arena, Map *map, const void *key) {
  if (map->count >= map->capacity / 4 * 3 && !grow(arena, map))
    return NULL;
  MapEntry *entry = entry_for(map, key);
  if (!entry->key) {
    *entry = (MapEntry){key, NONE};
    map->count++;
  }
  return &entry->value;
}

uint32_t map_get(const Map *map, const void *key) {
  const MapEntry *entry = map->count ? entry_for(map, key) : NULL;
  return entry && entry->key ? entry->value : NONE;
}
