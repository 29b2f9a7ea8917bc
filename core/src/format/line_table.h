#pragma once

#include "format/object.h"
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
typedef LIST(LineSpan) LineSpans;

// A span for each entry that covers any bytecode, in order, from offset 0 without gaps. An
// ill-formed table is ERROR_BYTECODE.
bool line_table_read(Arena *arena, const Version *version, const Object *table, int32_t first_line,
                     LineSpans *spans);

// A bytes object with the entries that CPython's assembler writes for each span: the shortest
// form, repeated where the span is too long for one. Spans are not merged.
const Object *line_table_write(Arena *arena, const Version *version, const LineSpan *spans,
                               size_t count, int32_t first_line);
