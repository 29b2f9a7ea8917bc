// Prints statements and the blocks that they head.
#include "decompile/print/printer.h"

#include "base/utf8.h"

static void start_statement(Printer *printer, const Node *statement, const char *keyword) {
  start_line(printer);
  mark(printer, statement, printer->text.size);
  put(printer, keyword);
}

static void print_after(Printer *printer, const char *words, const Node *node, Level level) {
  if (node) {
    put(printer, words);
    print_expression(printer, node, level);
  }
}

// ---- Assignments ----

static bool is_name(const Node *node, const char *name) {
  return node_is(node, NODE_NAME) && strcmp(node->text, name) == 0;
}

// __annotations__['x'] = int is what `x: int` compiles to.
static bool print_annotation(Printer *printer, const Node *statement) {
  const Node *target = sole_target(statement), *value = kid(statement, 0);
  if (!node_is(target, NODE_SUBSCRIPT) || !is_name(kid(target, 0), "__annotations__") ||
      !node_is_constant(kid(target, 1), OBJECT_STRING))
    return false;
  start_statement(printer, statement, "");
  print_name(printer, object_text(kid(target, 1)->object));
  put(printer, ": ");
  print_annotation_value(printer, value);
  return true;
}

void print_annotation_value(Printer *printer, const Node *value) {
  const char *text = printer->annotations_are_text && node_is_constant(value, OBJECT_STRING)
                         ? printable(printer->arena, object_text(value->object))
                         : NULL;
  if (text)
    put(printer, text);
  else
    print_expression(printer, value, LEVEL_TEST);
}

static void print_augmented(Printer *printer, const Node *statement, const Node *target,
                            const Node *operation) {
  start_statement(printer, statement, "");
  mark(printer, operation, printer->text.size);
  print_expression(printer, target, LEVEL_ATOM);
  put_format(&printer->text, " %s ", operation->text);
  print_expression(printer, kid(operation, 1), LEVEL_TUPLE);
}

static void print_assignment(Printer *printer, const Node *statement) {
  const Node *value = kid(statement, 0);
  bool is_in_place = node_is(value, NODE_IN_PLACE);
  if (print_definition(printer, statement) || print_annotation(printer, statement))
    return;
  start_statement(printer, statement, "");
  for (uint32_t i = 1; i < statement->kids.count; i++) {
    print_expression(printer, kid(statement, i), LEVEL_TUPLE);
    put(printer, " = ");
  }
  print_expression(printer, is_in_place ? kid(value, 0) : value, LEVEL_YIELD);
  if (is_in_place) // t = a += b is written as t = a; t += b
    print_augmented(printer, statement, kid(statement, 1), value);
}

// ---- Simple statements ----

static void print_addition(Printer *printer, const Node *add) {
  const Node *element = last_kid(add);
  if (add->makes == NODE_YIELD) {
    start_statement(printer, add, "");
    print_after(printer, "yield ", element, LEVEL_TUPLE);
    return;
  }
  if (add->refuses_repeats)
    inexact(printer, "keyword arguments that are gathered apart from their call");
  start_statement(printer, add, "");
  if (node_is(element, NODE_PAIR) &&
      !node_is_inert(kid(element, 0))) { // the key is evaluated first
    print_expression(printer, kid(add, 0), LEVEL_ATOM);
    print_after(printer, ".update({", element, LEVEL_TEST);
    put(printer, "})");
    return;
  }
  print_expression(printer, kid(add, 0), LEVEL_ATOM);
  if (node_is(element, NODE_PAIR)) {
    print_after(printer, "[", kid(element, 0), LEVEL_TEST);
    print_after(printer, "] = ", kid(element, 1), LEVEL_TUPLE);
  } else if (node_is(element, NODE_DOUBLE_STAR)) {
    print_after(printer, ".update({", element, LEVEL_TEST);
    put(printer, "})");
  } else if (node_is(element, NODE_STAR)) {
    print_after(printer, add->makes == NODE_LIST ? ".extend(" : ".update(", kid(element, 0),
                LEVEL_TEST);
    put(printer, ")");
  } else {
    print_after(printer, add->makes == NODE_LIST ? ".append(" : ".add(", element, LEVEL_TEST);
    put(printer, ")");
  }
}

static void print_for_head(Printer *printer, const Node *loop) {
  start_statement(printer, loop, loop->is_async ? "async for " : "for ");
  print_expression(printer, kid(loop, 1), LEVEL_TUPLE);
  put(printer, " in ");
  print_iterable(printer, kid(loop, 0), LEVEL_TUPLE);
}

// Clauses that did not become a comprehension are the statements that they stand for.
static void print_add(Printer *printer, const Node *add) {
  uint32_t indent = printer->indent;
  for (uint32_t i = 1; i + 1 < add->kids.count; i++, printer->indent++) {
    if (node_is(kid(add, i), NODE_FOR_CLAUSE)) {
      print_for_head(printer, kid(add, i));
    } else {
      start_statement(printer, kid(add, i), "if ");
      print_expression(printer, kid(kid(add, i), 0), LEVEL_TEST);
    }
    put(printer, ":");
  }
  print_addition(printer, add);
  printer->indent = indent;
}

static void print_module_name(Printer *printer, const Node *statement) {
  for (uint32_t dots = 0; dots < statement->dots; dots++)
    put(printer, ".");
  for (const char *part = statement->text;
       *part || (part == statement->text && !statement->dots);) {
    size_t size = strcspn(part, ".");
    const char *name = arena_printf(printer->arena, "%.*s", (int)size, part);
    print_name(printer, name ? name : "");
    put(printer, part[size] ? "." : "");
    part += size + (part[size] != 0);
    if (!size)
      break;
  }
}

static void print_import(Printer *printer, const Node *statement) {
  bool is_from = statement->kind == NODE_FROM;
  start_statement(printer, statement, is_from ? "from " : "import ");
  print_module_name(printer, statement);
  if (!is_from) {
    print_after(printer, " as ", statement->binds_package ? NULL : kid(statement, 0), LEVEL_ATOM);
    return;
  }
  put(printer, statement->kids.count ? " import " : " import *");
  for (uint32_t i = 0; i < statement->kids.count; i++) {
    const Node *name = kid(statement, i);
    put(printer, i ? ", " : "");
    print_name(printer, name->text);
    print_after(printer, " as ", strcmp(name->text, kid(name, 0)->text) != 0 ? kid(name, 0) : NULL,
                LEVEL_ATOM);
  }
}

static void print_label(Printer *printer, const Target *label) {
  put_format(&printer->text, "L%u%s", label->offset & ~1U, label->offset & 1 ? "_end" : "");
}

static void print_simple(Printer *printer, const Node *statement) {
  const Node *first = kid(statement, 0);
  switch (statement->kind) {
  case NODE_EXPRESSION:
    start_statement(printer, statement, "");
    print_expression(printer, first, LEVEL_YIELD);
    break;
  case NODE_AUGMENT:
    print_augmented(printer, statement, first, statement);
    break;
  case NODE_DELETE:
    start_statement(printer, statement, "del ");
    print_expression(printer, first, LEVEL_ATOM);
    break;
  case NODE_RETURN:
    if (printer->owner->body->kind != BODY_FUNCTION)
      inexact(printer, "a return outside a function");
    start_statement(printer, statement, "return");
    print_after(printer, " ", node_is_constant(first, OBJECT_NONE) ? NULL : first, LEVEL_TUPLE);
    break;
  case NODE_RAISE:
  case NODE_RERAISE:
    start_statement(printer, statement, "raise");
    print_after(printer, " ", first, LEVEL_TEST);
    print_after(printer, " from ", kid(statement, 1), LEVEL_TEST);
    break;
  case NODE_ASSERT:
    start_statement(printer, statement, "assert");
    print_after(printer, " ", first, LEVEL_TEST);
    print_after(printer, ", ", kid(statement, 1), LEVEL_TEST);
    break;
  case NODE_BREAK:
  case NODE_CONTINUE:
    start_statement(printer, statement, statement->kind == NODE_BREAK ? "break" : "continue");
    break;
  default:
    start_statement(printer, statement, statement->kind == NODE_GOTO ? "goto " : "label ");
    if (statement->kind == NODE_GOTO || statement->kind == NODE_LABEL)
      print_label(printer, statement->label);
  }
}

// ---- Compound statements ----

void print_block(Printer *printer, const Suite *suite) {
  put(printer, ":");
  printer->indent++;
  for (const Node *statement = suite->first; statement && printer_ok(printer);
       statement = statement->next)
    print_statement(printer, statement);
  if (!suite->first) {
    start_line(printer);
    put(printer, "pass");
  }
  printer->indent--;
}

static void print_else(Printer *printer, const Node *statement) {
  if (statement->suites->otherwise.first) {
    start_line(printer);
    put(printer, "else");
    print_block(printer, &statement->suites->otherwise);
  }
}

static void print_if(Printer *printer, const Node *statement) {
  for (const char *keyword = "if ";; keyword = "elif ") {
    start_statement(printer, statement, keyword);
    print_expression(printer, kid(statement, 0), LEVEL_TEST);
    print_block(printer, &statement->suites->body);
    if (!node_is(suite_only(&statement->suites->otherwise), NODE_IF))
      break;
    statement = statement->suites->otherwise.first;
  }
  print_else(printer, statement);
}

static void print_try(Printer *printer, const Node *statement) {
  const Node *clause = statement->suites->handlers.first;
  start_statement(printer, statement, "try");
  print_block(printer, &statement->suites->body);
  for (; node_is(clause, NODE_EXCEPT); clause = clause->next) {
    start_statement(printer, clause, "except");
    print_after(printer, " ", kid(clause, 0), LEVEL_TEST);
    print_after(printer, " as ", kid(clause, 1), LEVEL_ATOM);
    print_block(printer, &clause->suites->body);
  }
  print_else(printer, statement);
  if (clause) {
    start_statement(printer, clause, "finally");
    print_block(printer, &clause->suites->body);
  }
}

// A with that is the whole body of another joins it.
static void print_with(Printer *printer, const Node *statement) {
  start_statement(printer, statement, statement->is_async ? "async with " : "with ");
  for (;;) {
    const Node *inner = suite_only(&statement->suites->body);
    print_expression(printer, kid(statement, 0), LEVEL_TEST);
    print_after(printer, " as ", kid(statement, 1), LEVEL_TEST);
    if (!node_is(inner, NODE_WITH) || inner->is_async != statement->is_async)
      break;
    put(printer, ", ");
    mark(printer, inner, printer->text.size);
    statement = inner;
  }
  print_block(printer, &statement->suites->body);
}

static void print_loop(Printer *printer, const Node *loop) {
  if (loop->kind == NODE_FOR) {
    print_for_head(printer, loop);
  } else {
    start_statement(printer, loop, loop->kids.count ? "while" : "while True");
    print_after(printer, " ", kid(loop, 0), LEVEL_TEST);
  }
  print_block(printer, &loop->suites->body);
  print_else(printer, loop);
}

// The compiler allows 20 blocks in one another, and a try takes up to three.
static void print_compound(Printer *printer, const Node *statement) {
  uint32_t blocks = statement->kind == NODE_IF ? 0 : 1 + (statement->kind == NODE_TRY);
  printer->blocks += blocks;
  if (printer->blocks >= MAX_BLOCKS)
    inexact(printer, "blocks that are nested too deeply");
  if (statement->kind == NODE_IF)
    print_if(printer, statement);
  else if (statement->kind == NODE_TRY)
    print_try(printer, statement);
  else if (statement->kind == NODE_WITH)
    print_with(printer, statement);
  else
    print_loop(printer, statement);
  printer->blocks -= blocks;
}

void print_statement(Printer *printer, const Node *statement) {
  if (statement->suites)
    print_compound(printer, statement);
  else if (statement->kind == NODE_ASSIGN)
    print_assignment(printer, statement);
  else if (statement->kind == NODE_ADD)
    print_add(printer, statement);
  else if (statement->kind == NODE_IMPORT || statement->kind == NODE_FROM)
    print_import(printer, statement);
  else
    print_simple(printer, statement);
}
