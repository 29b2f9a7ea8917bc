#include "format/exception_table.h"

enum { STARTS = 0x80, MORE = 0x40, DIGIT = 0x3f, MAX_DIGITS = 5, VARINTS = 4 };

static bool read_varint(Reader *reader, uint8_t mark, uint32_t *value) {
  *value = 0;
  for (unsigned i = 0; i < MAX_DIGITS; i++, mark = 0) {
    uint8_t byte = read_byte(reader);
    *value = *value << 6 | (byte & DIGIT);
    if (reader->overrun || (byte & STARTS) != mark)
      return false;
    if (!(byte & MORE))
      return true;
  }
  return false;
}

static uint8_t *write_varint(uint8_t *out, uint8_t mark, uint32_t value) {
  for (unsigned shift = 6 * (MAX_DIGITS - 1); shift > 0; shift -= 6)
    if (value >> shift) {
      *out++ = (uint8_t)((value >> shift & DIGIT) | MORE | mark);
      mark = 0;
    }
  *out++ = (uint8_t)((value & DIGIT) | mark);
  return out;
}

bool exception_entry_read(Reader *reader, ExceptionEntry *entry, EntryBytes *bytes) {
  static const char *const NAMES[VARINTS] = {"start ÷ 2", "length ÷ 2", "target ÷ 2",
                                             "depth × 2 + lasti"};
  uint32_t values[VARINTS];
  if (bytes)
    *bytes = (EntryBytes){.at = (uint32_t)reader->at, .form = "four varints"};
  for (unsigned i = 0; i < VARINTS; i++) {
    size_t at = reader->at;
    if (!read_varint(reader, i ? 0 : STARTS, &values[i]))
      return false;
    entry_note(bytes, at, reader->at, NAMES[i], values[i], values[i]);
  }
  if (bytes)
    bytes->size = (uint32_t)reader->at - bytes->at;
  *entry = (ExceptionEntry){2 * values[0], 2 * (values[0] + values[1]), 2 * values[2],
                            values[3] >> 1, values[3] & 1};
  return true;
}

bool exception_table_read(Arena *arena, const Object *table, ExceptionEntries *entries) {
  for (Reader reader = {.bytes = table->bytes, .size = table->size}; reader_left(&reader);) {
    size_t at = reader.at;
    ExceptionEntry entry;
    if (!exception_entry_read(&reader, &entry, NULL))
      return fail(arena->error, ERROR_BYTECODE, NONE,
                  "the exception table's entry at byte %zu is %s", at,
                  reader.overrun ? "cut short" : "ill-formed");
    if (!APPEND(arena, *entries, entry))
      return false;
  }
  return true;
}

const Object *exception_table_write(Arena *arena, const ExceptionEntry *entries, size_t count) {
  uint8_t *bytes = arena_take(arena, count, (size_t)VARINTS * MAX_DIGITS);
  uint8_t *out = bytes;
  for (size_t i = 0; bytes && i < count; i++) {
    out = write_varint(out, STARTS, entries[i].start / 2);
    out = write_varint(out, 0, (entries[i].end - entries[i].start) / 2);
    out = write_varint(out, 0, entries[i].target / 2);
    out = write_varint(out, 0, entries[i].depth << 1 | entries[i].lasti);
  }
  return bytes ? object_bytes(arena, bytes, (size_t)(out - bytes)) : NULL;
}
