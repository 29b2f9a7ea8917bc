#include "format/line_table.h"

enum { CODE_ONE_LINE = 10, CODE_NO_COLUMNS = 13, CODE_LONG, CODE_NONE };
enum { STARTS = 0x80, MORE = 0x40, DIGIT = 0x3f, MAX_DIGITS = 6, MAX_UNITS = 8 };
enum { NO_LINE = -128, MAX_DELTA = 127, MAX_BYTES = 254 };

LineReader line_reader(const Version *version, const Object *table, int32_t first_line) {
  return (LineReader){.reader = {.bytes = table->bytes, .size = table->size},
                      .lines_only = version->line_style == LINES_ONLY,
                      .line = first_line};
}

// ---- Reading ----

static uint8_t read_inner_byte(LineReader *lines) {
  uint8_t byte = read_byte(&lines->reader);
  lines->broken |= byte >= STARTS;
  return byte;
}

static int64_t read_varint(LineReader *lines) {
  int64_t value = 0;
  for (unsigned i = 0; i < MAX_DIGITS; i++) {
    uint8_t byte = read_inner_byte(lines);
    value |= (int64_t)(byte & DIGIT) << 6 * i;
    if (!(byte & MORE))
      return value;
  }
  lines->broken = true;
  return 0;
}

static int32_t narrow(LineReader *lines, int64_t value) {
  lines->broken |= value > INT32_MAX || value < INT32_MIN;
  return lines->broken ? 0 : (int32_t)value;
}

static int32_t read_line_delta(LineReader *lines, EntryBytes *bytes) {
  size_t at = lines->reader.at;
  int64_t stored = read_varint(lines);
  int64_t delta = stored & 1 ? -(stored >> 1) : stored >> 1;
  entry_note(bytes, at, lines->reader.at, "line delta (× 2, + 1 if negative)", stored, delta);
  return narrow(lines, lines->line += delta);
}

static int32_t read_number(LineReader *lines, EntryBytes *bytes, const char *name, int64_t add) {
  size_t at = lines->reader.at;
  int64_t stored = read_varint(lines);
  entry_note(bytes, at, lines->reader.at, name, stored, stored + add);
  return narrow(lines, stored + add);
}

static int32_t read_column_byte(LineReader *lines, EntryBytes *bytes, const char *name) {
  uint8_t column = read_inner_byte(lines);
  entry_note(bytes, lines->reader.at - 1, lines->reader.at, name, column, column);
  return column;
}

static inline Position read_position(LineReader *lines, int code, EntryBytes *bytes) {
  Position position = NO_POSITION;
  if (code < CODE_ONE_LINE) {
    uint8_t byte = read_inner_byte(lines);
    size_t end = lines->reader.at;
    position.line = position.end_line = (int32_t)lines->line;
    position.column = code * 8 + (byte >> 4);
    position.end_column = position.column + (byte & 15);
    entry_note(bytes, end - 1, end, "column (code × 8 + high bits)", byte >> 4, position.column);
    entry_note(bytes, end - 1, end, "width (low bits)", byte & 15, byte & 15);
  } else if (code < CODE_NO_COLUMNS) {
    position.line = position.end_line = narrow(lines, lines->line += code - CODE_ONE_LINE);
    position.column = read_column_byte(lines, bytes, "column");
    position.end_column = read_column_byte(lines, bytes, "end column");
  } else if (code != CODE_NONE) {
    position.line = position.end_line = read_line_delta(lines, bytes);
  }
  if (code == CODE_LONG) {
    position.end_line = read_number(lines, bytes, "end line (line + this)", (int64_t)position.line);
    position.column = read_number(lines, bytes, "column (+ 1)", -1);
    position.end_column = read_number(lines, bytes, "end column (+ 1)", -1);
  }
  return position;
}

static const char *form_of(int code) {
  static const char *const FORMS[] = {
      "one line, same line", "one line, line + 1", "one line, line + 2", "no columns", "long",
      "no location"};
  return code < CODE_ONE_LINE ? "short" : FORMS[code - CODE_ONE_LINE];
}

static uint32_t read_location(LineReader *lines, Position *position, EntryBytes *bytes) {
  uint8_t first = read_byte(&lines->reader);
  int code = first >> 3 & 15;
  uint32_t units = (first & 7U) + 1;
  lines->broken |= first < STARTS;
  if (bytes) {
    bytes->form = form_of(code);
    entry_note(bytes, bytes->at, bytes->at + 1, "code (bits 3 to 6)", code, code);
    entry_note(bytes, bytes->at, bytes->at + 1, "two-byte units (low bits + 1)", units - 1, units);
  }
  *position = read_position(lines, code, bytes);
  return 2 * units;
}

static uint32_t read_pair(LineReader *lines, Position *position, EntryBytes *bytes) {
  size_t at = lines->reader.at;
  uint8_t length = read_byte(&lines->reader);
  uint8_t stored = read_byte(&lines->reader);
  int delta = stored > MAX_DELTA ? stored - 256 : stored;
  *position = NO_POSITION;
  if (delta != NO_LINE)
    position->line = position->end_line = narrow(lines, lines->line += delta);
  if (bytes)
    bytes->form = delta == NO_LINE ? "no line" : length ? "pair" : "line step";
  entry_note(bytes, at, at + 1, "bytes of code", length, length);
  entry_note(bytes, at + 1, at + 2, "line delta (signed)", stored, delta);
  return length;
}

bool line_entry_read(LineReader *lines, LineSpan *span, EntryBytes *bytes) {
  if (lines->broken || !reader_left(&lines->reader))
    return false;
  if (bytes)
    *bytes = (EntryBytes){.at = (uint32_t)lines->reader.at};
  uint32_t length = lines->lines_only ? read_pair(lines, &span->position, bytes)
                                      : read_location(lines, &span->position, bytes);
  if (bytes)
    bytes->size = (uint32_t)lines->reader.at - bytes->at;
  span->start = lines->offset;
  span->end = lines->offset += length;
  lines->broken |= lines->reader.overrun || span->end > INT32_MAX;
  return !lines->broken;
}

// Nine entries in ten are short or on one line. This reads a sound one of those with no branch on
// which it is, since that cannot be predicted. It leaves any other to line_entry_read.
static inline bool read_common_entry(LineReader *lines, LineSpan *span) {
  if (lines->lines_only || reader_left(&lines->reader) < 3 || lines->line > INT32_MAX - 2)
    return false;
  const uint8_t *entry = lines->reader.bytes + lines->reader.at;
  uint32_t code = (uint32_t)(entry[0] - STARTS) >> 3;
  bool is_short = code < CODE_ONE_LINE;
  uint32_t size = 3U - is_short;
  if (code >= CODE_NO_COLUMNS || (entry[1] | entry[size - 1]) & STARTS)
    return false;
  uint32_t short_column = code * 8 + (entry[1] >> 4);
  uint32_t column = is_short ? short_column : entry[1];
  uint32_t end_column = is_short ? short_column + (entry[1] & 15U) : entry[2];
  lines->line += only_if(!is_short, code - CODE_ONE_LINE);
  lines->reader.at += size;
  span->position =
      (Position){(int32_t)lines->line, (int32_t)lines->line, (int32_t)column, (int32_t)end_column};
  span->start = lines->offset;
  span->end = lines->offset += 2 * ((entry[0] & 7U) + 1);
  return true;
}

static inline bool read_any_entry(LineReader *lines, LineSpan *span) {
  return read_common_entry(lines, span) || line_entry_read(lines, span, NULL);
}

// With all of it inlined, the reader stays in registers and nothing tests for `bytes`.
__attribute__((flatten)) uint32_t line_entries_read(LineReader *lines, LineSpan *spans,
                                                    uint32_t room) {
  LineReader own = *lines;
  uint32_t count = 0;
  while (count < room && !own.broken && read_any_entry(&own, &spans[count]))
    count++;
  *lines = own;
  return count;
}

__attribute__((flatten)) void line_entries_skip(LineReader *lines) {
  LineReader own = *lines;
  for (LineSpan unused; read_any_entry(&own, &unused);)
    continue;
  *lines = own;
}

uint32_t line_entry_capacity(const Version *version) {
  return version->line_style == LINES_ONLY ? MAX_BYTES : 2 * MAX_UNITS;
}

bool has_line(const Version *version, const CodeObject *code, int32_t line) {
  LineReader lines = line_reader(version, code->line_table, code->header.first_line);
  for (LineSpan span; line_entry_read(&lines, &span, NULL);)
    if (span.position.line == line)
      return true;
  return false;
}

// ---- Writing ----

static uint8_t *write_varint(uint8_t *out, uint64_t value) {
  for (; value > DIGIT; value >>= 6)
    *out++ = (uint8_t)(MORE | (value & DIGIT));
  *out++ = (uint8_t)value;
  return out;
}

static uint8_t *write_line_delta(uint8_t *out, int64_t delta) {
  return write_varint(out, delta < 0 ? (uint64_t)-delta << 1 | 1 : (uint64_t)delta << 1);
}

static int code_for(Position at, int64_t delta) {
  if (at.line < 0)
    return CODE_NONE;
  if (at.column < 0 || at.end_column < 0)
    return at.end_line <= at.line && at.column < 0 && at.end_column < 0 ? CODE_NO_COLUMNS
                                                                        : CODE_LONG;
  if (at.end_line != at.line)
    return CODE_LONG;
  if (delta == 0 && at.column < 80 && at.end_column >= at.column && at.end_column - at.column < 16)
    return at.column / 8;
  return delta >= 0 && delta < 3 && at.column < 128 && at.end_column < 128
             ? CODE_ONE_LINE + (int)delta
             : CODE_LONG;
}

static uint8_t *write_location(uint8_t *out, Position at, int64_t delta, uint32_t units) {
  int code = code_for(at, delta);
  *out++ = (uint8_t)(STARTS | (uint32_t)code << 3 | (units - 1));
  if (code < CODE_ONE_LINE) {
    *out++ = (uint8_t)(at.column % 8 << 4 | (at.end_column - at.column));
  } else if (code < CODE_NO_COLUMNS) {
    *out++ = (uint8_t)at.column;
    *out++ = (uint8_t)at.end_column;
  } else if (code != CODE_NONE) {
    out = write_line_delta(out, delta);
  }
  if (code == CODE_LONG) {
    out = write_varint(out, at.end_line > at.line ? (uint64_t)(at.end_line - at.line) : 0);
    out = write_varint(out, at.column < 0 ? 0 : (uint64_t)at.column + 1);
    out = write_varint(out, at.end_column < 0 ? 0 : (uint64_t)at.end_column + 1);
  }
  return out;
}

static uint8_t *write_locations(uint8_t *out, Position position, uint32_t size, int64_t delta) {
  for (uint32_t left = size / 2; left > 0; delta = 0) {
    uint32_t units = left < MAX_UNITS ? left : MAX_UNITS;
    out = write_location(out, position, delta, units);
    left -= units;
  }
  return out;
}

static uint8_t *write_pair(uint8_t *out, uint32_t length, int64_t delta) {
  out[0] = (uint8_t)length;
  out[1] = (uint8_t)delta;
  return out + 2;
}

static uint8_t *write_pairs(uint8_t *out, Position position, uint32_t size, int64_t delta) {
  bool has_line = position.line >= 0;
  for (; delta > MAX_DELTA; delta -= MAX_DELTA)
    out = write_pair(out, 0, MAX_DELTA);
  for (; delta < -MAX_DELTA; delta += MAX_DELTA)
    out = write_pair(out, 0, -MAX_DELTA);
  uint32_t left = size;
  for (; left > MAX_BYTES; left -= MAX_BYTES, delta = 0)
    out = write_pair(out, MAX_BYTES, has_line ? delta : NO_LINE);
  return write_pair(out, left, has_line ? delta : NO_LINE);
}

LineWriter line_writer(Arena *arena, const Version *version, int32_t first_line) {
  return (LineWriter){arena, version->line_style == LINES_ONLY, first_line};
}

// On 3.10 a far step between two lines takes many entries.
static bool make_room(LineWriter *lines, uint32_t size, int64_t delta) {
  enum { LEAST = 1024, MAX_PAIR_BYTES = 16 << 20 };
  size_t entries = 1 + size / (2 * MAX_UNITS);
  size_t most = entries * (1 + 4 * MAX_DIGITS);
  if (lines->lines_only) {
    most = 2 * (entries + (size_t)(delta < 0 ? -delta : delta) / MAX_DELTA);
    if (lines->bytes.count + most > MAX_PAIR_BYTES + 4 * (uint64_t)++lines->span_count)
      return fail(lines->arena->error, ERROR_LIMIT, NONE,
                  "the line table would pass the limit of 16 MB");
  }
  return lines->bytes.capacity - lines->bytes.count >= most ||
         RESERVE(lines->arena, lines->bytes, most + LEAST);
}

inline void line_span_write(LineWriter *lines, Position position, uint32_t size) {
  int64_t delta = position.line < 0 ? 0 : position.line - lines->line;
  if (!arena_ok(lines->arena) || !make_room(lines, size, delta) || !lines->bytes.items)
    return;
  uint8_t *out = lines->bytes.items + lines->bytes.count;
  out = lines->lines_only ? write_pairs(out, position, size, delta)
                          : write_locations(out, position, size, delta);
  lines->bytes.count = (uint32_t)(out - lines->bytes.items);
  lines->line += delta;
}

const Object *line_writer_finish(const LineWriter *lines) {
  return arena_ok(lines->arena) ? object_bytes(lines->arena, lines->bytes.items, lines->bytes.count)
                                : NULL;
}

const Object *line_table_write(Arena *arena, const Version *version, const LineSpan *spans,
                               size_t count, int32_t first_line) {
  LineWriter lines = line_writer(arena, version, first_line);
  for (size_t i = 0; i < count; i++)
    line_span_write(&lines, spans[i].position, spans[i].end - spans[i].start);
  return line_writer_finish(&lines);
}
