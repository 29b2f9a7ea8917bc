#include "log/listing/sections.h"

#include "log/listing/edges.h"
#include "log/names.h"

static LogSection *open_section(const SectionReader *reader, const Record *record) {
  bool is_open = record->stream < reader->open.count && reader->open.items[record->stream] != NONE;
  return is_open ? &reader->sections.items[reader->open.items[record->stream]] : NULL;
}

// Each but an inlined one has an event, by which it gets its frame.
static LogSection *start_section(SectionReader *reader, const Record *record, LogSection section,
                                 EventKind kind) {
  while (reader->open.count <= record->stream)
    if (!APPEND(reader->arena, reader->open, NONE))
      return NULL;
  if (!APPEND(reader->arena, reader->sections, section))
    return NULL;
  uint32_t number = reader->open.items[record->stream] = reader->sections.count - 1;
  Event *event = section.kind == SECTION_INLINED
                     ? NULL
                     : event_add(reader->arena, reader->events, kind, record);
  if (event) {
    event->function = section.place;
    event->section = number;
  }
  return &reader->sections.items[number];
}

static LogSection *start_plain(SectionReader *reader, const Record *record, Place place) {
  return start_section(reader, record, (LogSection){SECTION_PLAIN, place}, EVENT_LISTING);
}

// ---- Headings ----

// "Disassembly of <code object f at 0x1, file "a.py", line 3>:", or "Disassembly of f:".
static bool take_dis_heading(SectionReader *reader, const Record *record) {
  Reader line = text_trimmed(record->message);
  if (!scan_past(&line, "Disassembly of ") || line.bytes[line.size - 1] != ':')
    return false;
  line.size--;
  scan_text(&line, "<code object");
  Place place = {.name = text_copy_before(reader->arena, &line, " at 0x")};
  if (!place.name)
    place.name = text_copy(reader->arena, line);
  int64_t number = 1;
  if (scan_past(&line, "\", line "))
    scan_integer(&line, 0, INT32_MAX, &number);
  place.line = (int32_t)number;
  return start_plain(reader, record, place) != NULL;
}

bool sections_take_heading(SectionReader *reader, const Record *record, const FormMatch *line) {
  // Its "...<4 lines>..." is no gap in a listing.
  if (line->form == FORM_TRACEBACK && open_section(reader, record))
    reader->open.items[record->stream] = NONE;
  // With TORCH_LOGS=+dynamo, an inlined function's listing follows. It is no frame.
  if (line->form == FORM_INLINING)
    return start_section(reader, record, (LogSection){SECTION_INLINED}, EVENT_LISTING) != NULL;
  if (line->form != FORM_ORIGINAL && line->form != FORM_MODIFIED)
    return !line->form && take_dis_heading(reader, record);
  LogSection section = {SECTION_OF_FRAME};
  if (!name_scan_function(reader->arena, line->after, " ", " line ", &section.place))
    return false;
  if (!record->has_prefix)
    reader->prefix = line->before;
  EventKind kind = line->form == FORM_ORIGINAL ? EVENT_START : EVENT_NEW_CODE;
  return start_section(reader, record, section, kind) != NULL;
}

// ---- Rows ----

static bool may_have_ended(const LogSection *section) {
  Op last = section->rows.items[section->rows.count - 1].op;
  return last == OP_RETURN_VALUE || last == OP_RETURN_CONST || last == OP_RERAISE ||
         last == OP_RAISE_VARARGS || last == OP_JUMP_BACKWARD ||
         last == OP_JUMP_BACKWARD_NO_INTERRUPT;
}

// Plain `dis` gives no heading where one listing follows another.
static bool starts_listing(const LogSection *section, const LogRow *row) {
  if (section->kind != SECTION_PLAIN || !section->rows.count)
    return false;
  return section->ranges.count || row->op == OP_GEN_START ||
         (row->number_count == 2 && row->numbers[1] == 0) ||
         (may_have_ended(section) && row_starts_code(row));
}

static bool add_row(SectionReader *reader, const Record *record, LogRow *row) {
  LogSection *section = open_section(reader, record);
  if (section && section->rows.count == 1 && section->rows.items[0].text_line == 1 &&
      !edge_mend_first(section->rows.items, row, reader->starts_with_blank)) {
    section->rows.count = 0;
    section->ends_in_gap = true;
  }
  if (!section || starts_listing(section, row))
    section = start_plain(reader, record, (Place){.line = 1});
  if (!section || section->kind == SECTION_INLINED)
    return section != NULL;
  // From 3.13 there are no offsets to show that the start is missing, but all code has a prefix.
  bool starts_midway = !section->rows.count && section->kind == SECTION_PLAIN &&
                       !row_starts_code(row) && row->number_count < 2;
  row->text_line = record->line_number;
  row->follows_gap = section->ends_in_gap || starts_midway;
  section->ends_in_gap = false;
  return APPEND(reader->arena, section->rows, *row);
}

static bool add_gap(SectionReader *reader, const Record *record, const char *problem) {
  LogSection *section = open_section(reader, record);
  if (!section || section->kind == SECTION_INLINED || section->ranges.count)
    return false;
  section->ends_in_gap = true;
  if (problem)
    log_problem(reader->arena, reader->problems, record->line_number, problem);
  return true;
}

static bool is_elision(Reader line) {
  return (scan_text(&line, "...") || scan_text(&line, "…") || scan_text(&line, "[...]")) &&
         scan_blanks(&line);
}

static bool take_content(SectionReader *reader, const Record *record, Reader line, bool has_end) {
  LogRow row;
  LogRange range;
  RowKind kind = row_scan(line, &row);
  if (kind == ROW_READ && (has_end || edge_is_whole(line, &row)))
    return add_row(reader, record, &row);
  if (kind == ROW_UNREADABLE && has_end)
    return add_gap(reader, record,
                   "it looks like an instruction, but is none of any supported Python");
  if (kind == ROW_READ || kind == ROW_UNREADABLE || is_elision(line))
    return add_gap(reader, record, NULL);
  if (!range_scan(line, &range))
    return kind == ROW_CACHE || scan_text(&line, "ExceptionTable:");
  LogSection *section = open_section(reader, record);
  if (section)
    section->may_lack_lasti = !has_end && !range.lasti;
  return !section || APPEND(reader->arena, section->ranges, range);
}

static bool learn_prefix(SectionReader *reader, const Record *record, Reader rest) {
  return edge_find_prefix(reader->arena, record->message, record->line_number == 1, rest,
                          &reader->prefix);
}

static bool take_behind_prefix(SectionReader *reader, const Record *record, bool has_end) {
  Reader line = record->message;
  return line_skip_prefix(&line, reader->prefix) && take_content(reader, record, line, has_end);
}

// Lines that share no prefix may still each have one, as in a diff or a quotation.
static bool take_behind_sign(SectionReader *reader, const Record *record, bool has_end) {
  Reader line = record->message;
  line_skip_prefix(&line, reader->prefix);
  for (size_t at = line.at; at < line.size && at < MAX_PREFIX; at++) {
    uint8_t sign = at == line.at ? ']' : line.bytes[at - 1];
    bool is_sign = sign == ']' || sign == '|' || sign == ':' || sign == '+' || sign == '>';
    if (is_sign && take_content(reader, record, (Reader){line.bytes, line.size, at}, has_end))
      return true;
  }
  return false;
}

bool sections_take_row(SectionReader *reader, const Record *record, Reader rest) {
  Reader line = record->message;
  uint8_t last = rest.bytes[rest.at - 1];
  bool has_end = last == '\n' || last == '\r';
  if (record->line_number == 1)
    reader->starts_with_blank = peek_byte(&line) <= ' ';
  if (record->has_prefix)
    return take_content(reader, record, line, has_end);
  const LogSection *section = open_section(reader, record);
  bool is_first = !section || !section->rows.count;
  bool may_be_first = !is_first && may_have_ended(section);
  if (is_first)
    learn_prefix(reader, record, rest);
  return take_behind_prefix(reader, record, has_end) ||
         (may_be_first && learn_prefix(reader, record, rest) &&
          take_behind_prefix(reader, record, has_end)) ||
         take_behind_sign(reader, record, has_end);
}
