#include "log/index.h"

#include <stdio.h>
#include <string.h>

struct IndexEntry {
  const char *key;
  uint32_t hash, value;
};

// FNV-1a.
static uint32_t hash_of(const char *key) {
  uint32_t hash = 2166136261U;
  for (; *key; key++)
    hash = (hash ^ (uint8_t)*key) * 16777619U;
  return hash ^ hash >> 15;
}

static IndexEntry *entry_for(const Index *index, const char *key, uint32_t hash) {
  uint32_t mask = index->capacity - 1;
  for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
    IndexEntry *entry = &index->entries[at];
    if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
      return entry;
  }
}

static bool grow(Arena *arena, Index *index) {
  uint32_t capacity = index->capacity ? 4 * index->capacity : 16;
  Index grown = {NEW(arena, IndexEntry, capacity), index->count, capacity};
  if (!grown.entries)
    return false;
  for (uint32_t i = 0; i < index->capacity; i++) {
    const IndexEntry *entry = &index->entries[i];
    if (entry->key)
      *entry_for(&grown, entry->key, entry->hash) = *entry;
  }
  *index = grown;
  return true;
}

uint32_t *index_entry(Arena *arena, Index *index, const char *key, ...) {
  char text[4096]; // keys that differ only after this are one
  va_list arguments;
  va_start(arguments, key);
  (void)vsnprintf(text, sizeof text, key, arguments);
  va_end(arguments);
  if (index->count >= index->capacity / 2 && !grow(arena, index))
    return NULL;
  uint32_t hash = hash_of(text);
  IndexEntry *entry = entry_for(index, text, hash);
  if (!entry->key) {
    *entry = (IndexEntry){arena_copy(arena, text, strlen(text) + 1, 1), hash, NONE};
    index->count++;
  }
  return entry->key ? &entry->value : NULL;
}
