#include "report/python_json.h"

#include "base/indices.h"
#include "format/literal.h"

// JavaScript counts columns in UTF-16 units. Marks ascend, so each is counted on from the last.
typedef struct {
  const uint8_t *text;
  uint32_t at, column;
} Columns;

static uint32_t column_of(Columns *columns, uint32_t at) {
  for (; columns->at < at; columns->at++) {
    uint8_t byte = columns->text[columns->at];
    columns->column += ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
  }
  return columns->column;
}

static void report_line(const Decompiled *decompiled, uint32_t line, uint32_t *next, Json object) {
  Json spans = json_array(object, "spans"), own = {0};
  Columns columns = {(const uint8_t *)decompiled->text, decompiled->lines.items[line].start};
  Indices offsets = {0};
  for (const TextMark *last = NULL;
       *next < decompiled->marks.count && decompiled->marks.items[*next].line == line; ++*next) {
    const TextMark *mark = &decompiled->marks.items[*next];
    (void)APPEND(object.arena, offsets, mark->offset);
    if (mark->start == mark->end)
      continue;
    bool is_new = !last || last->start != mark->start || last->end != mark->end;
    if (is_new) {
      Json span = json_object(spans, NULL);
      json_number(span, "start", column_of(&columns, mark->start));
      json_number(span, "end",
                  column_of(&(Columns){columns.text, columns.at, columns.column}, mark->end));
      own = json_array(span, "offsets");
    }
    if (is_new || last->offset != mark->offset)
      json_number(own, NULL, mark->offset);
    last = mark;
  }
  indices_sort_unique(&offsets, 0);
  Json list = json_array(object, "offsets");
  for (uint32_t i = 0; i < offsets.count; i++)
    json_number(list, NULL, offsets.items[i]);
}

static void report_standalone(const Decompiled *decompiled, Json object) {
  json_lines(object, "source", decompiled_module(object.arena, decompiled));
  json_string(object, "function", decompiled->surroundings.function);
}

// A live object's stand-in is a list with its number in the middle. A log gives only its text.
static void report_constants(const Decompiled *decompiled, Json list) {
  enum { MAX_SHOWN = 400 };
  for (uint32_t i = 0; i < decompiled->constants.count; i++) {
    const Object *value = decompiled->constants.items[i].value;
    Json object = json_object(list, NULL);
    json_string(object, "name", decompiled->constants.items[i].name);
    json_string(object, "text", literal_brief(list.arena, value, MAX_SHOWN));
    if (value->kind == OBJECT_LIST && object_opaque_text(value) &&
        value->items[1]->kind == OBJECT_INT)
      json_number(object, "number", value->items[1]->integer);
  }
}

void decompiled_report(const Decompiled *decompiled, const Functions *functions, Json object) {
  json_lines(object, "text", decompiled->text);
  json_bool(object, "exact", !decompiled->inexact);
  if (decompiled->inexact)
    json_string(object, "reason", decompiled->inexact);
  else
    report_standalone(decompiled, json_object(object, "standalone"));
  if (decompiled->constants.count)
    report_constants(decompiled, json_array(object, "constants"));
  Json lines = json_array(object, "lines");
  for (uint32_t line = 0, next = 0; line < decompiled->lines.count; line++) {
    Json row = json_object(lines, NULL);
    report_line(decompiled, line, &next, row);
    if (decompiled->lines.items[line].is_helper)
      json_bool(row, "helper", true);
    if (decompiled->lines.items[line].nested)
      json_number(row, "nested",
                  map_get(&functions->numbers, decompiled->lines.items[line].nested));
  }
}
