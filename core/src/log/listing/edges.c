#include "log/listing/edges.h"

// ---- The prefix ----

// As `cat -n` or an editor puts before each line. No three rows start with such numbers.
static bool has_line_numbers(Arena *arena, Reader rest) {
  int64_t numbers[3];
  for (size_t i = 0; i < LENGTH(numbers); i++) {
    Reader line = lines_next(arena, &rest);
    if (!scan_integer(&line, 0, INT32_MAX, &numbers[i]) || (i && numbers[i] != numbers[i - 1] + 1))
      return false;
  }
  return true;
}

// Rows share their margins' form too, as when each has an offset. They may share only the start of
// a position, so a word is judged as it stands in `margin`, which starts with the prefix.
static Reader without_margin(Reader prefix, Reader margin, bool keeps_first_word) {
  for (;;) {
    prefix = text_trimmed(prefix);
    Reader word = {prefix.bytes, prefix.size, prefix.size};
    while (word.at > prefix.at && word.bytes[word.at - 1] > ' ')
      word.at--;
    while (reader_left(&word) && word.size < margin.size && word.bytes[word.size] > ' ')
      word.size++;
    bool is_kept = keeps_first_word && word.at == prefix.at;
    if (is_kept || !reader_left(&word) || !row_is_margin_word(word))
      return prefix;
    prefix.size = word.at;
  }
}

bool edge_find_prefix(Arena *arena, Reader line, bool may_be_cut, Reader rest, Reader *prefix) {
  enum { MOST_LINES = 24 };
  Reader shared = {0}, first = {0};
  uint32_t rows = 0;
  if (row_find_name(line) == NONE)
    return false;
  bool is_numbered = has_line_numbers(arena, rest);
  for (int i = 0; i < MOST_LINES; i++, line = lines_next(arena, &rest)) {
    uint32_t column = i || !may_be_cut ? row_find_name(line) : NONE;
    if (column == NONE)
      continue;
    Reader before = {line.bytes, column};
    first = rows ? first : before;
    shared = rows++ ? line_shared_prefix(before, shared) : before;
  }
  if (rows > 1)
    *prefix = without_margin(shared, first, is_numbered);
  return rows > 1;
}

// ---- The first row ----

static bool is_end_of_other_name(Op op) {
  size_t size = strlen(op_name(op));
  for (Op other = 1; other < OP_COUNT; other++) {
    size_t other_size = strlen(op_name(other));
    if (other_size > size && strcmp(op_name(other) + other_size - size, op_name(op)) == 0)
      return true;
  }
  return false;
}

static bool has_offset_before(const LogRow *row, const LogRow *next) {
  if (!row->number_count || !next->number_count)
    return false;
  uint32_t size = next->numbers[next->number_count - 1] - row->numbers[row->number_count - 1];
  for (size_t i = 0; i < VERSION_COUNT; i++)
    if (version_has(version_at(i), row->op) &&
        size == 2 + 2U * version_at(i)->encodings[row->op].caches)
      return true;
  return false;
}

// A paste that has only lost its leading blanks looks the same as one that is cut.
bool edge_mend_first(LogRow *first, const LogRow *second, bool starts_with_blank) {
  if (first->name_column >= second->name_column)
    return true;
  if (starts_with_blank || row_starts_code(first) ||
      (first->number_count == 2 && first->numbers[1] == 0))
    return first->number_count || first->has_no_line || first->has_position ||
           !second->number_count;
  if (!first->name_column && is_end_of_other_name(first->op))
    return false;
  bool has_offset = has_offset_before(first, second);
  if (has_offset)
    first->numbers[0] = first->numbers[first->number_count - 1];
  first->number_count = has_offset;
  first->has_position = false;
  return has_offset || !second->number_count;
}

// ---- The last row ----

static bool has_closed_brackets(Reader text) {
  int open = 0;
  while (reader_left(&text)) {
    uint8_t byte = read_byte(&text);
    open += (byte == '(') - (byte == ')');
  }
  return open <= 0;
}

bool edge_is_whole(Reader line, const LogRow *row) {
  enum { ARGUMENT_END = 26 }; // from the start of the name, as dis pads them
  if (row->meaning)
    return has_closed_brackets((Reader){line.bytes, line.size, row->argument_end});
  bool takes_number = false, takes_more = false, ends_code = true;
  for (size_t i = 0; i < VERSION_COUNT; i++) {
    const OpInfo *info = op_info(version_at(i), row->op);
    if (!version_has(version_at(i), row->op))
      continue;
    takes_number |= info->operand == OPERAND_NUMBER;
    takes_more |= info->operand > OPERAND_NUMBER;
    ends_code &= !op_falls_through(info);
  }
  if (takes_more || !takes_number)
    return !takes_more;
  return row->has_argument && (ends_code || row->argument_end - row->name_column >= ARGUMENT_END);
}
