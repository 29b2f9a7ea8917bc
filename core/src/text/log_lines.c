// Picks the headings, instructions and exception ranges out of a log's lines:
//
//   <prefix> ORIGINAL BYTECODE f model.py line 2
//   <prefix>   4      >>   14 LOAD_ATTR     1 (no_grad)       up to 3.12
//   <prefix>   4   L1:        LOAD_ATTR     2 (no_grad)       from 3.13
//   <prefix>   40 to 88 -> 116 [1] lasti
#include "text/log.h"

#include "base/scan.h"
#include "opcodes/specialised.h"

enum { MAX_PREFIX = 400, MAX_RANKS = 4096 };

typedef struct {
  Arena *arena;
  LogSections *sections;
  Indices open;  // by rank + 1: the section that its lines go to
  Reader prefix; // of the last heading
  uint32_t line_number;
  Log *log;
} Finder;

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

// ---- Rows ----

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
  for (size_t i = 0; row->op == OP_INVALID && version_at(i); i++) {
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

typedef enum { ROW_NONE, ROW_READ, ROW_CACHE, ROW_UNREADABLE } RowKind;

static RowKind scan_row(Reader line, LogRow *row) {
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
  look_up(name, row);
  row->has_argument = scan_count(&line, &row->argument);
  while (line.size > line.at && line.bytes[line.size - 1] <= ' ')
    line.size--;
  if (row->has_argument && scan_text(&line, "("))
    take_meaning(line, row);
  bool is_whole = row->meaning || is_note(line);
  if (row->op != OP_INVALID && is_whole)
    return ROW_READ;
  return has_margin && (is_whole || row->op != OP_INVALID) ? ROW_UNREADABLE : ROW_NONE;
}

static bool scan_range(Reader line, LogRange *range) {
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

// The start of a line, where a logger's marks may stand. It ends where an instruction's meaning
// begins: a constant is the user's own text, and may look like any mark.
static Reader marks_of(Reader line) {
  Reader marks = {line.bytes, line.size < MAX_PREFIX ? line.size : MAX_PREFIX};
  for (Reader ahead = marks; scan_past(&ahead, "(");)
    if (ends_in_instruction(line.bytes, ahead.at - 1))
      return (Reader){.bytes = line.bytes, .size = ahead.at};
  return marks;
}

// ---- Headings ----

static const Object *text_between(Arena *arena, const Reader *line, size_t from, size_t to) {
  return object_string_sized(arena, (const char *)line->bytes + from, to > from ? to - from : 0);
}

static int32_t rank_of(Reader marks) {
  int64_t rank = -1;
  bool has_rank = scan_past(&marks, "[rank") && scan_integer(&marks, 0, MAX_RANKS, &rank);
  return has_rank ? (int32_t)rank : -1;
}

// "[0/0_1]" is a second attempt at the frame "0/0".
static const char *frame_id(Arena *arena, Reader prefix) {
  while (scan_past(&prefix, "[")) {
    Reader id = scan_word(&prefix, "/!");
    const uint8_t *attempt = memchr(id.bytes, '_', id.size);
    if (memchr(id.bytes, '/', id.size) && scan_text(&prefix, "]"))
      return arena_printf(arena, "%.*s", (int)(attempt ? (size_t)(attempt - id.bytes) : id.size),
                          id.bytes);
  }
  return NULL;
}

// "<name> <file> line <number>", where the file's name may hold anything.
static bool scan_torch_heading(Finder *finder, Reader line, Reader marks, LogSection *section) {
  static const char ORIGINAL[] = "ORIGINAL BYTECODE ";
  section->kind = scan_past(&marks, ORIGINAL)               ? SECTION_ORIGINAL
                  : scan_past(&marks, "MODIFIED BYTECODE ") ? SECTION_MODIFIED
                                                            : SECTION_PLAIN;
  size_t name = marks.at;
  line.at = name;
  // Up to PyTorch 2.1 a resume function is called "<resume in f>".
  if (section->kind == SECTION_PLAIN ||
      !scan_past(&line,
                 scan_text(&(Reader){line.bytes, line.size, name}, "<resume in") ? "> " : " "))
    return false;
  size_t file = line.at;
  int64_t number = 0;
  for (line.at--; scan_past(&line, " line ");) {
    size_t end = line.at - strlen(" line ");
    if (scan_integer(&line, 0, INT32_MAX, &number) && scan_blanks(&line)) {
      finder->prefix = (Reader){.bytes = line.bytes, .size = name - strlen(ORIGINAL)};
      section->name = text_between(finder->arena, &line, name, file - 1);
      section->file = text_between(finder->arena, &line, file, end);
      section->line = (int32_t)number;
      section->id = frame_id(finder->arena, finder->prefix);
      return true;
    }
  }
  return false;
}

static bool scan_dis_heading(Arena *arena, Reader line, LogSection *section) {
  if (!scan_text(&line, "Disassembly of"))
    return false;
  scan_text(&line, "<code object");
  scan_blanks(&line);
  size_t name = line.at;
  size_t end =
      scan_past(&line, " at 0x") ? line.at - strlen(" at 0x") : line.size - (line.size > name);
  int64_t number = 1;
  if (scan_past(&line, "\", line "))
    scan_integer(&line, 0, INT32_MAX, &number);
  section->name = text_between(arena, &line, name, end);
  section->line = (int32_t)number;
  return true;
}

// ---- Lines ----

static uint32_t *open_section(Finder *finder, int32_t rank) {
  while (finder->open.count <= (uint32_t)(rank + 1))
    if (!APPEND(finder->arena, finder->open, NONE))
      return NULL;
  return &finder->open.items[rank + 1];
}

static LogSection *section_for(Finder *finder, int32_t rank, const LogSection *fresh) {
  uint32_t *open = open_section(finder, rank);
  if (open && *open == NONE && !fresh && rank < 0 && finder->sections->count)
    *open = finder->sections->count - 1; // only the heading had a prefix
  if (open && (fresh || *open == NONE)) {
    LogSection section = fresh ? *fresh : (LogSection){.line = 1, .rank = rank};
    finder->open.items[0] = NONE;
    *open = APPEND(finder->arena, *finder->sections, section) ? finder->sections->count - 1 : NONE;
  }
  return open && *open != NONE ? &finder->sections->items[*open] : NULL;
}

static bool is_prefix_op(const LogRow *row) {
  return (row->op == OP_RESUME && !(row->argument & 3)) || row->op == OP_COPY_FREE_VARS ||
         row->op == OP_MAKE_CELL || row->op == OP_RETURN_GENERATOR;
}

// Plain `dis` gives no heading where one listing follows another.
static bool starts_listing(const LogSection *section, const LogRow *row) {
  if (section->kind != SECTION_PLAIN || !section->rows.count)
    return false;
  Op last = section->rows.items[section->rows.count - 1].op;
  bool has_ended = last == OP_RETURN_VALUE || last == OP_RETURN_CONST || last == OP_RERAISE ||
                   last == OP_RAISE_VARARGS || last == OP_JUMP_BACKWARD ||
                   last == OP_JUMP_BACKWARD_NO_INTERRUPT;
  return section->ranges.count || row->op == OP_GEN_START ||
         (row->number_count == 2 && row->numbers[1] == 0) || (has_ended && is_prefix_op(row));
}

static bool add_row(Finder *finder, LogRow *row, int32_t rank) {
  LogSection *section = section_for(finder, rank, NULL);
  if (section && starts_listing(section, row))
    section = section_for(finder, rank, &(LogSection){.line = 1, .rank = rank});
  if (!section || section->kind == SECTION_INLINED)
    return section != NULL;
  // From 3.13 there are no offsets to show that the start is missing, but all code has a prefix.
  bool starts_midway = !section->rows.count && section->kind == SECTION_PLAIN &&
                       !is_prefix_op(row) && row->number_count < 2;
  row->text_line = finder->line_number;
  row->follows_gap = section->ends_in_gap || starts_midway;
  section->ends_in_gap = false;
  return APPEND(finder->arena, section->rows, *row);
}

static bool add_gap(Finder *finder, int32_t rank, const char *problem) {
  const uint32_t *open = open_section(finder, rank);
  LogSection *section = open && *open != NONE ? &finder->sections->items[*open] : NULL;
  if (!section || section->kind == SECTION_INLINED || section->ranges.count)
    return false;
  section->ends_in_gap = true;
  if (problem)
    log_problem(finder->arena, finder->log, finder->line_number, problem);
  return true;
}

static bool is_elision(Reader line) {
  return (scan_text(&line, "...") || scan_text(&line, "…") || scan_text(&line, "[...]")) &&
         scan_blanks(&line);
}

static bool take_content(Finder *finder, Reader line, int32_t rank) {
  LogRow row;
  LogRange range;
  RowKind kind = scan_row(line, &row);
  if (kind == ROW_READ)
    return add_row(finder, &row, rank);
  if (kind == ROW_UNREADABLE || is_elision(line))
    return add_gap(finder, rank,
                   kind == ROW_UNREADABLE
                       ? "it looks like an instruction, but is none of any supported Python"
                       : NULL);
  if (!scan_range(line, &range))
    return kind == ROW_CACHE || scan_text(&line, "ExceptionTable:");
  LogSection *section = section_for(finder, rank, NULL);
  return section && APPEND(finder->arena, section->ranges, range);
}

// The same but for its digits, which are times and process numbers.
static bool has_prefix_like(Reader line, Reader prefix) {
  for (size_t i = 0; i < prefix.size && i < line.size; i++)
    if (line.bytes[i] != prefix.bytes[i] && !(is_digit(line.bytes[i]) && is_digit(prefix.bytes[i])))
      return false;
  return prefix.size <= line.size;
}

static bool take_line(Finder *finder, Reader line, Reader marks, int32_t rank) {
  LogSection heading = {.rank = rank};
  if (scan_torch_heading(finder, line, marks, &heading) ||
      (heading.kind = SECTION_PLAIN, scan_dis_heading(finder->arena, line, &heading)))
    return section_for(finder, heading.rank, &heading) != NULL;
  // With TORCH_LOGS=+dynamo, an inlined function's listing follows. It is no frame.
  heading.kind = SECTION_INLINED;
  if (scan_past(&marks, "] INLINING <code object"))
    return section_for(finder, heading.rank, &heading) != NULL;
  if (has_prefix_like(line, finder->prefix))
    line.at = finder->prefix.size;
  for (size_t at = line.at; at < line.size && at < MAX_PREFIX; at++)
    if ((at == line.at || strchr("]|:+>", line.bytes[at - 1])) &&
        take_content(finder, (Reader){line.bytes, line.size, at}, heading.rank))
      return true;
  return false;
}

// A log that was copied from a terminal or a web page has colour codes or no-break spaces. Neither
// can be part of a listing, as dis escapes them.
static Reader without_decoration(Arena *arena, Reader line) {
  if (!memchr(line.bytes, 0x1b, line.size) && !memchr(line.bytes, 0xa0, line.size))
    return line;
  uint8_t *plain = NEW(arena, uint8_t, line.size);
  size_t size = 0;
  while (plain && reader_left(&line)) {
    uint8_t byte = read_byte(&line);
    if (byte == 0x1b && peek_byte(&line) == '[') {
      for (line.at++; is_digit(peek_byte(&line)) || peek_byte(&line) == ';';)
        line.at++;
      line.at += reader_left(&line) > 0;
    } else {
      bool is_space = byte == 0xc2 && peek_byte(&line) == 0xa0;
      line.at += is_space;
      plain[size++] = is_space ? ' ' : byte;
    }
  }
  return (Reader){.bytes = plain ? plain : line.bytes, .size = size};
}

bool log_find_sections(Arena *arena, Reader text, LogSections *sections, Log *log) {
  Finder finder = {arena, sections, .log = log};
  EventReader events = {arena, &log->events};
  while (reader_left(&text) && arena_ok(arena)) {
    Reader line = without_decoration(arena, read_line(&text));
    finder.line_number++;
    Reader marks = marks_of(line);
    int32_t rank = rank_of(marks);
    bool is_event = log_events_take(&events, line, marks, rank);
    log->lines_understood += is_event || take_line(&finder, line, marks, rank);
    log->lines += !scan_blanks(&line);
  }
  return arena_ok(arena);
}
