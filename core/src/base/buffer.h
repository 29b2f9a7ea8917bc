// Growing output. After a failure it takes no more, and the error says why.
#pragma once

#include "base/arena.h"

#include <string.h>

// Its memory is its own, so that outgrown blocks do not pile up in an arena.
typedef struct {
  Error *error;
  uint8_t *bytes;
  size_t size, capacity;
} Buffer;

bool buffer_grow(Buffer *buffer, size_t more);
void buffer_free(Buffer *buffer);
// Moves the contents into the arena, with a NUL after them. NULL after a failure.
const char *buffer_finish(Buffer *buffer, Arena *arena);

static inline void put_bytes(Buffer *buffer, const void *bytes, size_t count) {
  if (count && (buffer->capacity - buffer->size >= count || buffer_grow(buffer, count))) {
    memcpy(buffer->bytes + buffer->size, bytes, count);
    buffer->size += count;
  }
}

static inline void put_byte(Buffer *buffer, uint32_t byte) {
  put_bytes(buffer, &(uint8_t){(uint8_t)byte}, 1);
}

// Little-endian.
static inline void put_word(Buffer *buffer, uint32_t word) {
  uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                     (uint8_t)(word >> 24)};
  put_bytes(buffer, bytes, sizeof bytes);
}

static inline void put_text(Buffer *buffer, const char *text) {
  put_bytes(buffer, text, strlen(text));
}

PRINTF_LIKE(2, 3) void put_format(Buffer *buffer, const char *text, ...);
