#include "base/utf8.h"

static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};

uint32_t read_character(Reader *reader) {
  uint32_t first = read_byte(reader);
  if (first < 0x80)
    return first;
  unsigned more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
  if (first < 0xc0 || first > 0xf4 || reader_left(reader) < more)
    return NONE;
  uint32_t character = first & 0x3fU >> more;
  for (unsigned i = 0; i < more; i++) {
    uint8_t byte = reader->bytes[reader->at + i];
    if ((byte & 0xc0) != 0x80)
      return NONE;
    character = character << 6 | (byte & 0x3fU);
  }
  if (character < LEAST[more] || character > 0x10ffff)
    return NONE;
  reader->at += more;
  return character;
}

void put_character(Buffer *buffer, uint32_t character) {
  unsigned more = 3;
  while (character < LEAST[more])
    more--;
  put_byte(buffer, (more ? 0xff80U >> more : 0) | character >> 6 * more);
  while (more-- > 0)
    put_byte(buffer, 0x80 | (character >> 6 * more & 0x3f));
}

const char *printable(Arena *arena, const char *text) {
  Reader reader = {.bytes = (const uint8_t *)text};
  while (text && text[reader.size] >= ' ' && text[reader.size] <= '~')
    reader.size++;
  if (!text || !text[reader.size])
    return text;
  Buffer buffer = {.error = arena->error};
  for (reader.size = strlen(text); reader_left(&reader);) {
    uint32_t character = read_character(&reader);
    if (character == NONE)
      put_character(&buffer, 0xfffd);
    else if (character < ' ' || (character >= 0x7f && character < 0xa0) || is_surrogate(character))
      put_format(&buffer, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
    else
      put_character(&buffer, character);
  }
  return buffer_finish(&buffer, arena);
}

bool is_utf8(const uint8_t *bytes, size_t size) {
  for (Reader reader = {.bytes = bytes, .size = size}; reader_left(&reader);)
    if (read_character(&reader) == NONE)
      return false;
  return true;
}
