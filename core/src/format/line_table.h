// The line table. On 3.10 an entry is two bytes:
//
//   | bytes of code | line delta, signed; -128 for no line |
//
// From 3.11 an entry starts with | 1 | code, 4 bits | units - 1, 3 bits |, and goes on by its code:
//
//   0-9    short       | 0 | column % 8, 3 bits | width, 4 bits |       column / 8 is the code
//   10-12  one line    | column | end column |                          line delta is code - 10
//   13     no columns  signed varint: line delta
//   14     long        signed varint, then varints: more lines, column + 1, end column + 1
//   15     none
//
// These varints have six bits to a byte, the lowest first, with 0x40 set where more follow.
#pragma once

#include "base/reader.h"
#include "format/object.h"
#include "format/table_field.h"
#include "opcodes/opcodes.h"

// -1 where unknown, as co_positions() gives None. 3.10 has `line` == `end_line` and no columns.
typedef struct {
  int32_t line, end_line, column, end_column;
} Position;

#define NO_POSITION ((Position){-1, -1, -1, -1})

// A run of bytecode with one position. Offsets are in bytes and `end` is exclusive.
typedef struct {
  uint32_t start, end;
  Position position;
} LineSpan;

typedef struct {
  Reader reader;
  bool lines_only;
  int64_t line;
  uint32_t offset;
  bool broken; // it stopped at an ill-formed entry
} LineReader;

LineReader line_reader(const Version *version, const Object *table, int32_t first_line);
// The next entry, which on 3.10 may cover no code. False at the end. `bytes` may be NULL.
bool line_entry_read(LineReader *lines, LineSpan *span, EntryBytes *bytes);
// As many entries as there are, and as there is room for.
uint32_t line_entries_read(LineReader *lines, LineSpan *spans, uint32_t room);
// Checks all that are left, and keeps none.
void line_entries_skip(LineReader *lines);

// The most bytes of code that one entry can cover.
uint32_t line_entry_capacity(const Version *version);

bool has_line(const Version *version, const CodeObject *code, int32_t line);

// Writes the entries that CPython's assembler writes for each span: the shortest form, repeated
// where the span is too long for one. Spans are not merged.
typedef struct {
  Arena *arena;
  bool lines_only;
  int64_t line;
  uint32_t span_count;
  LIST(uint8_t) bytes;
} LineWriter;

LineWriter line_writer(Arena *arena, const Version *version, int32_t first_line);
// The next `size` bytes of code.
void line_span_write(LineWriter *lines, Position position, uint32_t size);
// A bytes object, or NULL after a failure.
const Object *line_writer_finish(const LineWriter *lines);

// All three, for spans that are at hand.
const Object *line_table_write(Arena *arena, const Version *version, const LineSpan *spans,
                               size_t count, int32_t first_line);
