#include "report/explore_json.h"

#include "opcodes/help.h"

void glossary_report(const Version *version, Json object) {
  for (Op op = 1; op < OP_COUNT; op++)
    if (version_has(version, op))
      json_string(object, op_name(op), op_help(version, op));
}

void functions_report(const Functions *functions, const char *const *names, Json list) {
  for (uint32_t i = 0; i < functions->list.count; i++) {
    const CodeHeader *header = &function_code(functions, i)->header;
    Json row = json_object(list, NULL);
    json_string(row, "function", names[i]);
    json_string(row, "name", object_text(header->name));
    json_number(row, "firstLine", header->first_line);
  }
}

static int32_t line_at(const SplitSubject *subject, Location at) {
  const CodeObject *code = function_code(subject->functions, at.function);
  LineReader lines =
      line_reader(subject->module->version, code->line_table, code->header.first_line);
  for (LineSpan span; line_entry_read(&lines, &span, NULL);)
    if (at.offset < span.end)
      return span.position.line;
  return -1;
}

void choice_report(const SplitSubject *subject, const Choice *choice, uint32_t first_marker,
                   const char *const *names, Json object) {
  Json breaks = json_array(object, "breaks");
  for (uint32_t i = 0; i < choice->breaks.count; i++) {
    Location at = choice->breaks.items[i];
    Json row = json_object(breaks, NULL);
    json_string(row, "function", names[at.function]);
    json_number(row, "offset", at.offset);
    json_index(row, "line", (uint32_t)line_at(subject, at));
    json_bool(row, "marker", i >= first_marker);
  }
  Json lines = json_array(object, "emptyLines");
  for (uint32_t i = 0; i < choice->empty_lines.count; i++)
    json_number(lines, NULL, choice->empty_lines.items[i]);
}

void idle_options_report(Arena *arena, const SplitSubject *subject, const Split *shown,
                         Json object) {
  const char *note = passes_idle_note(arena, subject->options.passes, subject->scope->passes_used);
  if (note)
    json_string(object, "idlePasses", note);
  if (shown->idle_graph_call)
    json_string(object, "idleGraphCall", shown->idle_graph_call);
}

void text_fault_report(Json list, uint32_t line, const char *cause) {
  Json row = json_object(list, NULL);
  json_index(row, "line", line);
  json_string(row, "cause", cause);
}
