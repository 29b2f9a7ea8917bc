// One line of what `dis` prints: an instruction, or a range of the exception table.
//
//     4      >>   14 LOAD_ATTR     1 (no_grad)       up to 3.12
//     4   L1:        LOAD_ATTR     2 (no_grad)       from 3.13
//     40 to 88 -> 116 [1] lasti
#pragma once

#include "format/line_table.h"
#include "log/lines.h"

// A place in the code: an offset, or the number of a label.
typedef struct {
  uint32_t number;
  bool is_label;
} LogPlace;

typedef struct {
  uint8_t op, number_count;
  bool has_argument, has_no_line, has_position;
  bool follows_gap;    // rows before it are missing
  uint32_t numbers[2]; // before the name: a line, an offset or both
  uint32_t label, argument, text_line;
  uint32_t name_column, argument_end; // in the line
  Position position;
  const char *specialised; // the name that was printed, if it is not `op`'s own
  uint32_t meaning_size;
  const uint8_t *meaning; // what stands in brackets
} LogRow;

typedef struct {
  LogPlace start, end, target;
  uint32_t depth;
  bool lasti;
} LogRange;

typedef enum { ROW_NONE, ROW_READ, ROW_CACHE, ROW_UNREADABLE } RowKind;

RowKind row_scan(Reader line, LogRow *row);
bool range_scan(Reader line, LogRange *range);
// An offset or "L3".
bool log_scan_place(Reader *reader, LogPlace *place);
// Whether the word can stand before an instruction's name.
bool row_is_margin_word(Reader word);
// Where the name of an instruction stands in the line, whatever is before it; or NONE.
uint32_t row_find_name(Reader line);
// The start of a line, where a logger's marks may stand. It ends where an instruction's meaning
// begins.
Reader row_before_meaning(Reader line);
// Whether it is one that sets up a frame.
bool row_starts_code(const LogRow *row);

static inline Reader log_meaning_of(const LogRow *row) {
  return (Reader){.bytes = row->meaning ? row->meaning : (const uint8_t *)"",
                  .size = row->meaning_size};
}
