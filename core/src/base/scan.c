#include "base/scan.h"

Reader text_reader(const uint8_t *bytes, size_t size) {
  size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  return (Reader){.bytes = bytes, .size = size, .at = mark};
}

Reader read_line(Reader *reader) {
  Reader line = {.bytes = reader->bytes + reader->at};
  while (line.size < reader_left(reader) && line.bytes[line.size] != '\n' &&
         line.bytes[line.size] != '\r')
    line.size++;
  reader->at += line.size;
  reader->at += peek_byte(reader) == '\r';
  reader->at += peek_byte(reader) == '\n';
  return line;
}

bool scan_blanks(Reader *reader) {
  while (peek_byte(reader) == ' ' || peek_byte(reader) == '\t' || peek_byte(reader) == '\f')
    reader->at++;
  return !reader_left(reader);
}

bool scan_text(Reader *reader, const char *text) {
  size_t size = strlen(text);
  scan_blanks(reader);
  Reader ahead = *reader;
  const uint8_t *found = read_bytes(&ahead, size);
  if (!found || memcmp(found, text, size) != 0 ||
      (is_word_byte((uint8_t)text[size - 1]) && is_word_byte(peek_byte(&ahead))))
    return false;
  *reader = ahead;
  return true;
}

Reader scan_word(Reader *reader, const char *more) {
  scan_blanks(reader);
  Reader word = {.bytes = reader->bytes + reader->at};
  for (uint8_t byte; (byte = peek_byte(reader)) && (is_word_byte(byte) || strchr(more, byte));
       reader->at++)
    word.size++;
  return word;
}

unsigned digit_value(uint8_t byte) {
  return is_digit(byte) ? byte - (unsigned)'0' : is_word_byte(byte) ? (byte | 32U) - 'a' + 10 : 16;
}

bool scan_integer(Reader *reader, int64_t least, int64_t most, int64_t *value) {
  scan_blanks(reader);
  Reader ahead = *reader;
  bool negative = peek_byte(&ahead) == '-';
  ahead.at += negative;
  unsigned base = reader_left(&ahead) > 2 && memcmp(ahead.bytes + ahead.at, "0x", 2) == 0 ? 16 : 10;
  ahead.at += base == 16 ? 2 : 0;
  size_t first = ahead.at;
  int64_t total = 0;
  while (digit_value(peek_byte(&ahead)) < base) {
    unsigned digit = digit_value(read_byte(&ahead));
    if (total >= INT64_MAX / 16 && total > (INT64_MAX - digit) / base)
      return false;
    total = total * base + digit;
  }
  total = negative ? -total : total;
  if (ahead.at == first || is_word_byte(peek_byte(&ahead)) || total < least || total > most)
    return false;
  *reader = ahead;
  *value = total;
  return true;
}

bool scan_past(Reader *reader, const char *text) {
  size_t size = strlen(text);
  for (size_t at = reader->at; size <= reader->size - at; at++)
    if (reader->bytes[at] == (uint8_t)text[0] && memcmp(reader->bytes + at, text, size) == 0) {
      reader->at = at + size;
      return true;
    }
  return false;
}
