// UTF-8 as marshal has it, with lone surrogates allowed.
#pragma once

#include "base/buffer.h"
#include "base/reader.h"

// The next character, or NONE (after one byte) where the bytes are no UTF-8.
uint32_t read_character(Reader *reader);
void put_character(Buffer *buffer, uint32_t character);
bool is_utf8(const uint8_t *bytes, size_t size);

// Valid UTF-8 that is safe to print: control characters and anything ill-formed become escapes.
const char *printable(Arena *arena, const char *text);

static inline bool is_surrogate(uint32_t character) {
  return character >= 0xd800 && character <= 0xdfff;
}

static inline bool is_ascii(const uint8_t *bytes, size_t size) {
  uint8_t all = 0;
  for (size_t i = 0; i < size; i++)
    all |= bytes[i];
  return all < 0x80;
}
