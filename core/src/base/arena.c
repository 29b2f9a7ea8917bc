#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPSPLIT_EXACT_ARENA // a block for each allocation, so that sanitizers see every overrun
enum { CHUNK_SIZE = 0, ALIGNMENT = 1 };
#else
enum { CHUNK_SIZE = 96 * 1024, ALIGNMENT = 8 };
#endif

struct Chunk {
  Chunk *older;
  _Alignas(8) char bytes[];
};

static void *out_of_memory(Arena *arena) {
  fail(arena->error, ERROR_MEMORY, NONE, "out of memory");
  return NULL;
}

// A large block gets a chunk of its own and leaves the current one in use.
__attribute__((noinline)) static void *take_from_new_chunk(Arena *arena, size_t size) {
  bool alone = size + 1 > CHUNK_SIZE / 4;
  Chunk *chunk = malloc(sizeof(Chunk) + (alone ? size : CHUNK_SIZE));
  if (!chunk)
    return out_of_memory(arena);
  Chunk **link = alone && arena->chunks ? &arena->chunks->older : &arena->chunks;
  chunk->older = *link;
  *link = chunk;
  if (!alone) {
    arena->next = chunk->bytes + size;
    arena->end = chunk->bytes + CHUNK_SIZE;
  }
  return chunk->bytes;
}

inline void *arena_take(Arena *arena, size_t count, size_t size) {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
    return out_of_memory(arena);
  total = (total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->end || total > (size_t)(arena->end - arena->next))
    return take_from_new_chunk(arena, total);
  arena->next += total;
  return arena->next - total;
}

static void free_chunks(Chunk *chunk) {
  while (chunk) {
    Chunk *older = chunk->older;
    free(chunk);
    chunk = older;
  }
}

void arena_free(Arena *arena) {
  free_chunks(arena->chunks);
  arena->chunks = NULL;
  arena->next = arena->end = NULL;
}

void arena_reset(Arena *arena) {
  if (!arena->end) {
    arena_free(arena);
    return;
  }
  free_chunks(arena->chunks->older);
  arena->chunks->older = NULL;
  arena->next = arena->chunks->bytes;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
  void *block = arena_take(arena, count, size);
  return block ? memset(block, 0, count * size) : NULL;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
  void *block = arena_take(arena, count, size);
  return block && count ? memcpy(block, items, count * size) : block;
}

uint32_t *arena_nones(Arena *arena, size_t count) {
  uint32_t *indices = TAKE(arena, uint32_t, count);
  return indices ? memset(indices, 0xff, count * sizeof *indices) : NULL;
}

const char *arena_vprintf(Arena *arena, const char *text, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, text, again) + 1;
  va_end(again);
  char *result = TAKE(arena, char, size);
  if (result)
    (void)vsnprintf(result, size, text, arguments);
  return result;
}

const char *arena_printf(Arena *arena, const char *text, ...) {
  va_list arguments;
  va_start(arguments, text);
  const char *result = arena_vprintf(arena, text, arguments);
  va_end(arguments);
  return result;
}

bool arena_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t more,
                size_t size) {
  if (more > INT32_MAX || count + more > INT32_MAX)
    return out_of_memory(arena) != NULL;
  size_t wanted = *capacity ? 2 * (size_t)*capacity : 8;
  if (wanted < count + more || wanted > INT32_MAX)
    wanted = count + more;
  void *old = NULL;
  void *block = arena_take(arena, wanted, size);
  if (!block)
    return false;
  memcpy(&old, items, sizeof old);
  if (count)
    memcpy(block, old, count * size);
  memcpy(items, &block, sizeof block);
  *capacity = (uint32_t)wanted;
  return true;
}
