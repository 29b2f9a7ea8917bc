// Reading text through the bounded cursor. Each scan_ function skips blanks first, and leaves the
// cursor where it was if it finds nothing.
#pragma once

#include "base/reader.h"

#include <string.h>

// Zero at the end.
static inline uint8_t peek_byte(const Reader *reader) {
  return reader_left(reader) ? reader->bytes[reader->at] : 0;
}

static inline bool is_digit(uint8_t byte) {
  return byte >= '0' && byte <= '9';
}

static inline bool is_word_byte(uint8_t byte) {
  return is_digit(byte) || byte == '_' || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

// Without a byte order mark.
Reader text_reader(const uint8_t *bytes, size_t size);
// The next line, without its end.
Reader read_line(Reader *reader);
// True if nothing but blanks is left.
bool scan_blanks(Reader *reader);
// Those very characters; and if they end in a letter, not as the start of a longer word.
bool scan_text(Reader *reader, const char *text);
// Letters, digits, underscores and any of `more`. Its size may be zero.
Reader scan_word(Reader *reader, const char *more);
// Decimal or 0x hexadecimal, from `least` to `most`.
bool scan_integer(Reader *reader, int64_t least, int64_t most, int64_t *value);
// Moves to just past the first place where the text stands.
bool scan_past(Reader *reader, const char *text);
// 16 or more for a byte that is no digit.
unsigned digit_value(uint8_t byte);
