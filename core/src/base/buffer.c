#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

bool buffer_grow(Buffer *buffer, size_t more) {
  enum { LEAST = 256, MOST = 1 << 30 };
  if (more > MOST || buffer->size + more > MOST)
    return fail(buffer->error, ERROR_LIMIT, NONE, "the output is past the limit of 1 GB");
  size_t capacity = buffer->capacity ? 2 * buffer->capacity : LEAST;
  if (capacity < buffer->size + more)
    capacity = buffer->size + more;
  uint8_t *bytes = realloc(buffer->bytes, capacity);
  if (!bytes)
    return fail(buffer->error, ERROR_MEMORY, NONE, "out of memory");
  buffer->bytes = bytes;
  buffer->capacity = capacity;
  return true;
}

void buffer_free(Buffer *buffer) {
  free(buffer->bytes);
  *buffer = (Buffer){.error = buffer->error};
}

const char *buffer_finish(Buffer *buffer, Arena *arena) {
  put_byte(buffer, 0);
  const char *text =
      failed(buffer->error) ? NULL : arena_copy(arena, buffer->bytes, buffer->size, 1);
  buffer_free(buffer);
  return text;
}

void put_format(Buffer *buffer, const char *text, ...) {
  for (size_t need = 64; buffer->capacity - buffer->size >= need || buffer_grow(buffer, need);) {
    va_list arguments;
    va_start(arguments, text);
    size_t size = (size_t)vsnprintf((char *)buffer->bytes + buffer->size, need, text, arguments);
    va_end(arguments);
    if (size < need) {
      buffer->size += size;
      return;
    }
    need = size + 1;
  }
}
