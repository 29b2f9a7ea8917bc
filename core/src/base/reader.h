// The bounded cursor that all binary input passes through. Past the end it gives zeros and sets
// `overrun`, so a caller may read a whole record and look once.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const uint8_t *bytes;
  size_t size, at;
  bool overrun;
} Reader;

static inline size_t reader_left(const Reader *reader) {
  return reader->size - reader->at;
}

// NULL if there are not that many.
static inline const uint8_t *read_bytes(Reader *reader, size_t count) {
  if (count > reader_left(reader)) {
    reader->overrun = true;
    reader->at = reader->size;
    return NULL;
  }
  reader->at += count;
  return reader->bytes + reader->at - count;
}

static inline uint8_t read_byte(Reader *reader) {
  const uint8_t *byte = read_bytes(reader, 1);
  return byte ? *byte : 0;
}

// Little-endian.
static inline uint32_t read_word(Reader *reader) {
  const uint8_t *b = read_bytes(reader, 4);
  return b ? b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24 : 0;
}
