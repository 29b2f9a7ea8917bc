#include "log/listing/rows.h"

#include "opcodes/specialised.h"

static bool scan_count(Reader *reader, uint32_t *count) {
  int64_t value = 0;
  bool found = scan_integer(reader, 0, INT32_MAX, &value);
  if (found)
    *count = (uint32_t)value;
  return found;
}

bool log_scan_place(Reader *reader, LogPlace *place) {
  scan_blanks(reader);
  Reader ahead = *reader;
  place->is_label = peek_byte(&ahead) == 'L';
  ahead.at += place->is_label;
  if (!is_digit(peek_byte(&ahead)) || !scan_count(&ahead, &place->number))
    return false;
  *reader = ahead;
  return true;
}

static bool scan_coordinate(Reader *reader, const char *before, int32_t *value) {
  uint32_t count = NONE;
  bool found =
      (!before || scan_text(reader, before)) &&
      (scan_text(reader, "?") || (is_digit(peek_byte(reader)) && scan_count(reader, &count)));
  *value = (int32_t)count;
  return found;
}

// 7:4-7:12, as `dis` prints with show_positions.
static bool scan_position(Reader *line, Position *position) {
  Reader ahead = *line;
  scan_blanks(&ahead);
  if (!scan_coordinate(&ahead, NULL, &position->line) ||
      !scan_coordinate(&ahead, ":", &position->column) ||
      !scan_coordinate(&ahead, "-", &position->end_line) ||
      !scan_coordinate(&ahead, ":", &position->end_column) || position->end_line < position->line)
    return false;
  *line = ahead;
  return true;
}

static bool scan_margin(Reader *line, LogRow *row) {
  row->has_position = scan_position(line, &row->position);
  for (LogPlace place;;) {
    if (row->number_count < 2 && log_scan_place(line, &place)) {
      *(place.is_label ? &row->label : &row->numbers[row->number_count++]) = place.number;
      if (place.is_label && !scan_text(line, ":"))
        return false;
    } else if (!scan_text(line, ">>") && !scan_text(line, "-->")) {
      if (row->has_no_line || !(scan_text(line, "--") || scan_text(line, "None")))
        return true;
      row->has_no_line = true;
    }
  }
}

static void look_up(Reader name, LogRow *row) {
  row->op = (uint8_t)op_named((const char *)name.bytes, name.size);
  bool may_be_specialised = memchr(name.bytes, '_', name.size) != NULL;
  for (size_t i = 0; may_be_specialised && row->op == OP_INVALID && version_at(i); i++) {
    const Specialised *form = specialised_named(version_at(i), (const char *)name.bytes, name.size);
    row->op = form ? form->base : OP_INVALID;
    row->specialised = form ? form->name : NULL;
  }
}

static bool is_note(Reader rest) {
  return scan_blanks(&rest) || scan_text(&rest, "<") || scan_text(&rest, "#") ||
         scan_text(&rest, "//") || scan_text(&rest, "←");
}

// It ends at the last bracket that only a note follows. A constant that prints over several lines
// may have none, and is kept as far as its first line goes.
static void take_meaning(Reader line, LogRow *row) {
  size_t end = line.size;
  while (end > line.at &&
         (line.bytes[end - 1] != ')' || !is_note((Reader){line.bytes, line.size, end})))
    end--;
  row->meaning = line.bytes + line.at;
  row->meaning_size = (uint32_t)(end > line.at ? end - 1 - line.at : reader_left(&line));
}

static bool looks_like_opcode(Reader name) {
  for (size_t i = 0; i < name.size; i++)
    if (name.bytes[i] >= 'a')
      return false;
  return name.size >= 3 && name.bytes[0] >= 'A' && name.bytes[0] <= 'Z';
}

RowKind row_scan(Reader line, LogRow *row) {
  enum { LEAST_MARGIN = 8 };
  size_t start = line.at;
  *row = (LogRow){.label = NONE};
  if (!scan_margin(&line, row))
    return ROW_NONE;
  Reader name = scan_word(&line, "");
  bool has_margin = line.at - name.size - start >= LEAST_MARGIN;
  if (!looks_like_opcode(name))
    return ROW_NONE;
  if (name.size == strlen("CACHE") && memcmp(name.bytes, "CACHE", name.size) == 0)
    return ROW_CACHE;
  row->name_column = (uint32_t)(line.at - name.size);
  row->has_argument = scan_count(&line, &row->argument);
  row->argument_end = (uint32_t)line.at;
  while (line.size > line.at && line.bytes[line.size - 1] <= ' ')
    line.size--;
  if (row->has_argument && scan_text(&line, "("))
    take_meaning(line, row);
  bool is_whole = row->meaning || is_note(line);
  if (is_whole || has_margin)
    look_up(name, row);
  if (row->op != OP_INVALID && is_whole)
    return ROW_READ;
  return has_margin && (is_whole || row->op != OP_INVALID) ? ROW_UNREADABLE : ROW_NONE;
}

bool range_scan(Reader line, LogRange *range) {
  bool found = log_scan_place(&line, &range->start) && scan_text(&line, "to") &&
               log_scan_place(&line, &range->end) && scan_text(&line, "->") &&
               log_scan_place(&line, &range->target) && scan_text(&line, "[") &&
               scan_count(&line, &range->depth) && scan_text(&line, "]");
  range->lasti = scan_text(&line, "lasti");
  return found && scan_blanks(&line);
}

// Whether the text before `end` ends as "LOAD_CONST    1 " does.
static bool ends_in_instruction(const uint8_t *text, size_t end) {
  if (end < 2 || text[end - 1] != ' ' || !is_digit(text[end - 2]))
    return false;
  for (end--; end && is_digit(text[end - 1]);)
    end--;
  while (end && text[end - 1] <= ' ')
    end--;
  size_t start = end;
  while (start && is_word_byte(text[start - 1]))
    start--;
  LogRow row = {0};
  look_up((Reader){.bytes = text + start, .size = end - start}, &row);
  return row.op != OP_INVALID;
}

Reader row_before_meaning(Reader line) {
  Reader marks = {line.bytes, line.size < MAX_PREFIX ? line.size : MAX_PREFIX};
  for (Reader ahead = marks; scan_past(&ahead, "(");)
    if (ends_in_instruction(line.bytes, ahead.at - 1))
      return (Reader){.bytes = line.bytes, .size = ahead.at};
  return marks;
}

// A longer number is a time.
bool row_is_margin_word(Reader word) {
  enum { MOST_DIGITS = 7 };
  LogRow row = {0};
  size_t size = reader_left(&word);
  return scan_margin(&word, &row) && !reader_left(&word) && !row.has_no_line &&
         (!row.number_count || size <= MOST_DIGITS);
}

uint32_t row_find_name(Reader line) {
  LogRow row;
  for (size_t at = line.at; at < line.size && at < MAX_PREFIX; at++) {
    bool starts_word = line.bytes[at] >= 'A' && line.bytes[at] <= 'Z' &&
                       (!at || !is_word_byte(line.bytes[at - 1]));
    if (starts_word && row_scan((Reader){line.bytes, line.size, at}, &row) == ROW_READ)
      return row.name_column;
  }
  return NONE;
}

bool row_starts_code(const LogRow *row) {
  return (row->op == OP_RESUME && !(row->argument & 3)) || row->op == OP_COPY_FREE_VARS ||
         row->op == OP_MAKE_CELL || row->op == OP_RETURN_GENERATOR;
}
