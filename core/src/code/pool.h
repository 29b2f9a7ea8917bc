// A tuple of constants or names under construction.
#pragma once

#include "format/object.h"

typedef struct {
  Arena *arena;
  const Object *first;         // the tuple that it starts from, or NULL
  LIST(const Object *) values; // filled in, like `buckets`, on the first search
  uint32_t *buckets;
  uint32_t bucket_count;
} Pool;

// The value's index: `wish` if it is there, else where it is found or added. 0 on failure.
uint32_t pool_search(Pool *pool, const Object *value);
static inline uint32_t pool_index(Pool *pool, const Object *value, uint32_t wish) {
  bool granted = pool->first && wish < pool->first->size && pool->first->items[wish] == value;
  return granted ? wish : pool_search(pool, value);
}
const Object *pool_tuple(const Pool *pool);
