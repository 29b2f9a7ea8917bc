#include "code/pool.h"

static uint32_t *bucket_for(const Pool *pool, const Object *value) {
  uint32_t mask = pool->bucket_count - 1;
  uint32_t at = object_hash(value) & mask;
  while (pool->buckets[at] != NONE && !object_same(pool->values.items[pool->buckets[at]], value))
    at = (at + 1) & mask;
  return &pool->buckets[at];
}

static bool rehash(Pool *pool) {
  uint32_t count = 32;
  while (count < 4 * pool->values.count)
    count *= 2;
  uint32_t *buckets = arena_nones(pool->arena, count);
  if (!buckets)
    return false;
  pool->buckets = buckets;
  pool->bucket_count = count;
  for (uint32_t i = pool->values.count; i-- > 0;)
    *bucket_for(pool, pool->values.items[i]) = i;
  return true;
}

uint32_t pool_search(Pool *pool, const Object *value) {
  for (uint32_t i = pool->values.count; pool->first && i < pool->first->size; i++)
    if (!APPEND(pool->arena, pool->values, pool->first->items[i]))
      return 0;
  if (2 * pool->values.count >= pool->bucket_count && !rehash(pool))
    return 0;
  uint32_t *bucket = bucket_for(pool, value);
  if (*bucket == NONE && APPEND(pool->arena, pool->values, value))
    *bucket = pool->values.count - 1;
  return *bucket == NONE ? 0 : *bucket;
}

const Object *pool_tuple(const Pool *pool) {
  if (pool->first && pool->values.count <= pool->first->size)
    return pool->first;
  return object_tuple(pool->arena, pool->values.items, pool->values.count);
}
