#include "base/map.h"

static uint32_t position_of(const Map *map, const void *key) {
  uint32_t mask = map->capacity - 1;
  uint32_t at = (uint32_t)((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) & mask;
  while (map->keys[at] && map->keys[at] != key)
    at = (at + 1) & mask;
  return at;
}

static bool grow(Arena *arena, Map *map) {
  uint32_t capacity = map->capacity ? 4 * map->capacity : 64;
  Map grown = {NEW(arena, const void *, capacity), TAKE(arena, uint32_t, capacity), map->count,
               capacity};
  if (!grown.keys || !grown.values)
    return false;
  for (uint32_t i = 0; i < map->capacity; i++)
    if (map->keys[i]) {
      uint32_t at = position_of(&grown, map->keys[i]);
      grown.keys[at] = map->keys[i];
      grown.values[at] = map->values[i];
    }
  *map = grown;
  return true;
}

uint32_t *map_entry(Arena *arena, Map *map, const void *key) {
  if (map->count >= map->capacity / 4 * 3 && !grow(arena, map))
    return NULL;
  uint32_t at = position_of(map, key);
  if (!map->keys[at]) {
    map->keys[at] = key;
    map->values[at] = NONE;
    map->count++;
  }
  return &map->values[at];
}

uint32_t map_get(const Map *map, const void *key) {
  if (!map->count)
    return NONE;
  uint32_t at = position_of(map, key);
  return map->keys[at] ? map->values[at] : NONE;
}
