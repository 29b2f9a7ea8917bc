// What the files that print share. They are divided by what is printed.
#pragma once

#include "base/buffer.h"
#include "decompile/print/print.h"

// From the loosest to the tightest.
typedef enum {
  LEVEL_YIELD,
  LEVEL_TUPLE,
  LEVEL_TEST, // a lambda or a conditional expression
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARE,
  LEVEL_BIT_OR,
  LEVEL_BIT_XOR,
  LEVEL_BIT_AND,
  LEVEL_SHIFT,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_UNARY,
  LEVEL_POWER,
  LEVEL_AWAIT,
  LEVEL_ATOM,
} Level;

typedef struct {
  Arena *arena;
  const Program *program;
  Decompiled *result;
  Buffer text;
  const Object *nested; // the function or class whose body is being printed, unless it is the root
  bool is_in_helper;
  uint32_t indent, quotes;
  LIST(const Temporary *) constants; // on this line, to be explained at its end
} Printer;

// ---- printer.c ----

static inline void put(Printer *printer, const char *text) {
  put_text(&printer->text, text);
}
bool printer_ok(Printer *printer);
void start_line(Printer *printer);
// A line of a string, which is indented only if `indent` says so.
void continue_line(Printer *printer, uint32_t indent);
// The text from `start` on stands for the node's instruction.
void mark(Printer *printer, const Node *node, size_t start);
// With escapes, if it is not fit to print.
void print_name(Printer *printer, const char *name);

// ---- expression.c ----

// In brackets if it binds more loosely than `level`.
void print_expression(Printer *printer, const Node *node, Level level);
// The kids from `first` on, with commas.
void print_items(Printer *printer, const Node *node, uint32_t first);

// ---- literal.c ----

Level constant_level(const Object *value);
void print_constant(Printer *printer, const Object *value);
void print_format_string(Printer *printer, const Node *node);
void print_docstring(Printer *printer, const Node *docstring);

// ---- statement.c ----

void print_suite(Printer *printer, const Suite *suite);
