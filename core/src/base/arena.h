// Memory that is freed all at once. A failed allocation gives NULL and records the error.
#pragma once

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct Chunk Chunk;

typedef struct Arena {
  Error *error;
  struct Arena *parent; // NULL unless this is scratch space
  Chunk *chunks;
  char *next, *end;
} Arena;

static inline Arena arena_new(Error *error) {
  return (Arena){.error = error};
}

// Space for work on one function. Objects (format/object.h) made through it outlive it.
static inline Arena arena_scratch(Arena *parent) {
  return (Arena){.error = parent->error, .parent = parent};
}

// Scratch space that starts in the room that `parent` has left, so costs nothing to make. Until
// it is freed, `parent` must not be used.
static inline Arena arena_borrow(Arena *parent) {
  Arena arena = arena_scratch(parent);
  if (parent->parent) {
    arena.next = parent->next;
    arena.end = parent->end;
  }
  return arena;
}

static inline Arena *arena_root(Arena *arena) {
  while (arena->parent)
    arena = arena->parent;
  return arena;
}

static inline bool arena_ok(const Arena *arena) {
  return !failed(arena->error);
}

void arena_free(Arena *arena);
// Like arena_free, but keeps some memory for the next round. Not for a borrowed arena.
void arena_reset(Arena *arena);

// Not cleared. A count of zero gives a valid pointer.
void *arena_take(Arena *arena, size_t count, size_t size);
void *arena_zeroed(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// Indices, all NONE.
uint32_t *arena_nones(Arena *arena, size_t count);
PRINTF_LIKE(2, 3) const char *arena_printf(Arena *arena, const char *text, ...);
PRINTF_LIKE(2, 0) const char *arena_vprintf(Arena *arena, const char *text, va_list arguments);

#define NEW(arena, Type, count) ((Type *)arena_zeroed(arena, count, sizeof(Type)))
#define TAKE(arena, Type, count) ((Type *)arena_take(arena, count, sizeof(Type)))

// A growing array. All zero is empty.
#define LIST(Type)                                                                                 \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }
typedef LIST(uint32_t) Indices;

// Makes room for `more` items. `items` is the address of the list's pointer.
bool arena_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t more,
                size_t size);

#define RESERVE(arena, list, more)                                                                 \
  ((size_t)(list).capacity - (list).count >= (size_t)(more) ||                                     \
   arena_grow(arena, &(list).items, (list).count, &(list).capacity, more, sizeof *(list).items))
// True unless memory ran out.
#define APPEND(arena, list, ...)                                                                   \
  (RESERVE(arena, list, 1) ? ((list).items[(list).count] = (__VA_ARGS__), (list).count++, true)    \
                           : false)
