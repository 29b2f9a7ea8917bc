// Prints trees. The work is divided by what is printed: print_expression.c, print_literal.c,
// print_statement.c and print_definition.c. Text that is not Python is noted with `inexact`.
#pragma once

#include "base/buffer.h"
#include "decompile/decompile.h"
#include "decompile/tree/body.h"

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

// The code object whose tree is being printed, inside those that hold it.
typedef struct Owner {
  const Body *body;
  const Object *object;
  struct Owner *outer;
  const Node *iterable; // of a comprehension that is printed in its parent: what `.0` stands for
  bool sees_class;      // it holds a method's annotations, which are printed in the class
  uint32_t depth, temporaries;
  LIST(const char *) function_names;
} Owner;

typedef struct {
  Arena *arena;
  Forest forest;
  const DecompileOptions *options;
  Decompiled *result;
  Buffer text;
  Owner *owner;
  uint32_t indent, blocks, quotes;
  uint32_t recursion;
  bool annotations_are_text; // the module imports `annotations` from __future__
} Printer;

// ---- decompile.c ----

static inline void put(Printer *printer, const char *text) {
  put_text(&printer->text, text);
}
bool printer_ok(Printer *printer);
void inexact(Printer *printer, const char *reason);
void start_line(Printer *printer);
// The text from `start` on stands for the node's instruction.
void mark(Printer *printer, const Node *node, size_t start);
// An attribute, global or keyword, which must be spelt as it is.
void print_name(Printer *printer, const char *name);
bool is_identifier(const char *name);
// Makes the function's tree the one that is printed. False if it has none.
bool owner_enter(Printer *printer, Owner *owner, const Node *function);
void owner_leave(Printer *printer);

// ---- print_expression.c ----

// In brackets if it binds more loosely than `level`.
void print_expression(Printer *printer, const Node *node, Level level);
void print_variable(Printer *printer, uint32_t slot);
// Without the brackets, from kid `first` on.
void print_arguments(Printer *printer, const Node *call, uint32_t first);
// Some releases of 3.13 take the iterator of an iterator in a comprehension.
static inline const Node *without_iterators(const Node *node) {
  while (node_is(node, NODE_ITERATOR))
    node = kid(node, 0);
  return node;
}
// What a for loops over.
void print_iterable(Printer *printer, const Node *iterator, Level level);
// The clauses are the kids from `first` on, and the element is the last.
void print_comprehension(Printer *printer, const Node *node, uint32_t first);

// ---- print_literal.c ----

Level constant_level(const Object *value);
void print_constant(Printer *printer, const Object *value);
// A constant tuple, set or slice as a node with a kid for each item. Any other node as it is.
const Node *spread_constant(Printer *printer, const Node *node);
void print_format_string(Printer *printer, const Node *node);

// ---- print_statement.c ----

// Indented under the line before, with `pass` if it prints nothing else.
void print_block(Printer *printer, const Suite *suite);
void print_statement(Printer *printer, const Node *statement);
void print_annotation_value(Printer *printer, const Node *value);

// ---- print_definition.c ----

// False if the assignment is no def or class.
bool print_definition(Printer *printer, const Node *assignment);
void print_lambda(Printer *printer, const Node *function);
typedef enum { STANDS_ALONE, STANDS_IN_BRACKETS, STANDS_AWAITED } Standing;
// For a call of a function that is a comprehension. False for any other call.
bool print_called_comprehension(Printer *printer, const Node *call, Standing standing);
// The code that was asked for.
void print_root(Printer *printer);
