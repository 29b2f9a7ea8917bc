// The printer's bookkeeping: lines and marks.
#include "decompile/print/printer.h"

#include "base/utf8.h"
#include "format/literal.h"

bool printer_ok(Printer *printer) {
  if (printer->text.size > printer->program->options->limit)
    fail(printer->arena->error, ERROR_LIMIT, NONE,
         "the text is past the limit for an input of this size");
  return arena_ok(printer->arena);
}

static void explain_constants(Printer *printer) {
  enum { MAX_SHOWN = 200 };
  for (uint32_t i = 0; i < printer->constants.count; i++) {
    const Temporary *name = printer->constants.items[i];
    const char *text = literal_brief(printer->arena, name->constant, MAX_SHOWN);
    put_format(&printer->text, "%s%s is ", i ? "; " : "  # ", name->name);
    print_name(printer, text ? text : "");
  }
  printer->constants.count = 0;
}

void continue_line(Printer *printer, uint32_t indent) {
  put(printer, printer->result->lines.count ? "\n" : "");
  (void)APPEND(printer->arena, printer->result->lines,
               (TextLine){(uint32_t)printer->text.size, printer->nested, printer->is_in_helper});
  for (uint32_t i = 0; i < indent; i++)
    put(printer, "    ");
}

void start_line(Printer *printer) {
  explain_constants(printer);
  continue_line(printer, printer->indent);
}

// What goes on over several lines is marked on the first.
void mark(Printer *printer, const Node *node, size_t start) {
  Decompiled *result = printer->result;
  if (!node || node->instr == NONE || printer->nested || !result->lines.count)
    return;
  TextMark made = {node->instr, result->lines.count - 1, (uint32_t)start,
                   (uint32_t)printer->text.size};
  while (made.line && result->lines.items[made.line].start > start)
    made.end = result->lines.items[made.line--].start - 1;
  (void)APPEND(printer->arena, result->marks, made);
}

void print_name(Printer *printer, const char *name) {
  size_t size = 0;
  while (name[size] >= ' ' && name[size] <= '~')
    size++;
  if (!name[size]) {
    put_bytes(&printer->text, name, size);
    return;
  }
  for (const char *at = printable(printer->arena, name); at && *at; at++)
    put_byte(&printer->text, *at == '\n' ? ' ' : (uint8_t)*at);
}

void program_print(Program *program, Decompiled *result) {
  Printer printer = {program->arena, program, result, {.error = program->arena->error}};
  print_suite(&printer, &program->statements);
  explain_constants(&printer);
  printer_ok(&printer);
  result->size = printer.text.size;
  result->text = buffer_finish(&printer.text, program->arena);
}

const char *expression_text(Program *program, const Node *expression) {
  Printer printer = {program->arena, program, &(Decompiled){0}, {.error = program->arena->error}};
  print_expression(&printer, expression, LEVEL_TUPLE);
  return buffer_finish(&printer.text, program->arena);
}
