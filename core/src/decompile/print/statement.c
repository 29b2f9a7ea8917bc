// Prints statements and the blocks that they head.
#include "decompile/print/printer.h"

#include "base/scan.h"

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

// ---- Simple statements ----

static void print_assignment(Printer *printer, const Node *statement) {
  start_statement(printer, statement, "");
  for (uint32_t i = 1; i < statement->kids.count; i++) {
    print_expression(printer, kid(statement, i), LEVEL_TUPLE);
    put(printer, " = ");
  }
  print_expression(printer, kid(statement, 0), LEVEL_YIELD);
}

// The target is left out where the import binds that name anyway.
static void print_imported(Printer *printer, const char *name, const Node *target,
                           bool is_implied) {
  print_name(printer, name);
  if (is_implied || node_is_named(target, name))
    mark(printer, target, printer->text.size);
  else
    print_after(printer, " as ", target, LEVEL_ATOM);
}

static void print_import(Printer *printer, const Node *statement) {
  start_statement(printer, statement, statement->is_lazy ? "lazy " : "");
  if (statement->kind == NODE_IMPORT) {
    put(printer, "import ");
    print_imported(printer, statement->text, kid(statement, 0), statement->binds_package);
    return;
  }
  put(printer, "from ");
  for (uint32_t dots = 0; dots < statement->dots; dots++)
    put(printer, ".");
  print_name(printer, statement->text);
  put(printer, statement->kids.count ? " import " : " import *");
  for (uint32_t i = 0; i < statement->kids.count; i++) {
    put(printer, i ? ", " : "");
    print_imported(printer, kid(statement, i)->text, kid(kid(statement, i), 0), false);
  }
}

// From its name to its parameters.
static void print_heading(Printer *printer, const Node *definition) {
  const Node *type_parameters = kid(definition, DEFINED_TYPE_PARAMETERS);
  const Node *parameters = kid(definition, DEFINED_PARAMETERS);
  mark(printer, parameters, printer->text.size);
  print_items(printer, kid(definition, DEFINED_NAME), 0);
  if (type_parameters->kids.count) {
    put(printer, "[");
    print_items(printer, type_parameters, 0);
    put(printer, "]");
  }
  if (parameters->kids.count || definition->kind == NODE_DEF) {
    put(printer, "(");
    print_items(printer, parameters, 0);
    put(printer, ")");
  }
}

static void print_label(Printer *printer, const Target *label) {
  put_format(&printer->text, "L%u%s", label->offset & ~1U, label->offset & 1 ? "_end" : "");
}

static void print_helper(Printer *printer, const Node *helper) {
  uint32_t used = 0;
  printer->is_in_helper = true;
  start_line(printer);
  for (const char *at = helper->text; *at; at++) {
    if (*at == '$') {
      print_expression(printer, kid(helper, used++), LEVEL_ATOM);
      while (is_word_byte((uint8_t)at[1]))
        at++;
    } else if (*at == '\n') {
      start_line(printer);
    } else {
      put_byte(&printer->text, (uint8_t)*at);
    }
  }
  printer->is_in_helper = false;
}

static void print_simple(Printer *printer, const Node *statement) {
  const Node *first = kid(statement, 0);
  switch (statement->kind) {
  case NODE_EXPRESSION:
    start_statement(printer, statement, "");
    print_expression(printer, first, LEVEL_YIELD);
    break;
  case NODE_AUGMENT:
    start_statement(printer, statement, "");
    print_expression(printer, first, LEVEL_ATOM);
    put_format(&printer->text, " %s ", statement->text);
    print_expression(printer, kid(statement, 1), LEVEL_TUPLE);
    break;
  case NODE_ASSIGN:
    print_assignment(printer, statement);
    break;
  case NODE_ANNOTATE:
    start_statement(printer, statement, "");
    print_expression(printer, kid(statement, 1), LEVEL_ATOM);
    print_after(printer, ": ", first, LEVEL_TEST);
    print_after(printer, " = ", kid(statement, 2), LEVEL_TUPLE);
    break;
  case NODE_ALIAS:
    start_statement(printer, statement, "type ");
    print_heading(printer, statement);
    print_after(printer, " = ", kid(kid(statement, DEFINED_VALUE), 0), LEVEL_TEST);
    break;
  case NODE_IMPORT:
  case NODE_FROM:
    print_import(printer, statement);
    break;
  case NODE_DOCSTRING:
    start_statement(printer, statement, "");
    print_docstring(printer, statement);
    break;
  case NODE_DECLARE:
    start_statement(printer, statement, statement->text);
    put(printer, " ");
    print_items(printer, statement, 0);
    break;
  case NODE_HELPER:
    print_helper(printer, statement);
    break;
  case NODE_DELETE:
    start_statement(printer, statement, "del ");
    print_items(printer, statement, 0);
    break;
  case NODE_RETURN:
    start_statement(printer, statement, "return");
    if (statement->spells_none || !node_is_constant(first, OBJECT_NONE))
      print_after(printer, " ", first, LEVEL_TUPLE);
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
  case NODE_GOTO:
  case NODE_LABEL:
    start_statement(printer, statement, statement->kind == NODE_GOTO ? "goto " : "label ");
    print_label(printer, statement->label);
    break;
  default:
    start_statement(printer, statement, statement->kind == NODE_HIDE ? "HIDE(" : "BIND(");
    print_items(printer, statement, 0);
    put(printer, ")");
  }
}

// ---- Compound statements ----

static void print_block(Printer *printer, const Suite *suite) {
  put(printer, ":");
  printer->indent++;
  print_suite(printer, suite);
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
    start_statement(printer, clause, clause->is_star ? "except*" : "except");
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
    start_statement(printer, loop, loop->is_async ? "async for " : "for ");
    print_expression(printer, kid(loop, 1), LEVEL_TUPLE);
    print_after(printer, " in ", kid(loop, 0), LEVEL_TUPLE);
  } else {
    start_statement(printer, loop, loop->kids.count ? "while" : "while True");
    print_after(printer, " ", kid(loop, 0), LEVEL_TEST);
  }
  print_block(printer, &loop->suites->body);
  print_else(printer, loop);
}

static void print_definition(Printer *printer, const Node *definition) {
  const Node *decorators = kid(definition, DEFINED_DECORATORS);
  const Object *outer = printer->nested;
  bool is_root =
      printer->program->kind != BODY_MODULE && definition->object == printer->program->object;
  for (uint32_t i = 0; i < decorators->kids.count; i++) {
    start_statement(printer, kid(decorators, i), "@");
    print_items(printer, kid(decorators, i), 0);
  }
  start_statement(printer, definition, definition->is_async ? "async " : "");
  put(printer, definition->kind == NODE_DEF ? "def " : "class ");
  print_heading(printer, definition);
  print_after(printer, " -> ", kid(kid(definition, DEFINED_RETURNS), 0), LEVEL_TEST);
  printer->nested = is_root ? NULL : definition->object;
  print_block(printer, &definition->suites->body);
  printer->nested = outer;
}

static void print_statement(Printer *printer, const Node *statement) {
  switch (statement->kind) {
  case NODE_IF:
    print_if(printer, statement);
    break;
  case NODE_WHILE:
  case NODE_FOR:
    print_loop(printer, statement);
    break;
  case NODE_TRY:
    print_try(printer, statement);
    break;
  case NODE_WITH:
    print_with(printer, statement);
    break;
  case NODE_MATCH:
  case NODE_CASE:
    start_statement(printer, statement, statement->kind == NODE_MATCH ? "match " : "case ");
    print_expression(printer, kid(statement, 0), LEVEL_TUPLE);
    print_after(printer, " if ", kid(statement, 1), LEVEL_TEST);
    print_block(printer, &statement->suites->body);
    break;
  case NODE_DEF:
  case NODE_CLASS:
    print_definition(printer, statement);
    break;
  default:
    print_simple(printer, statement);
  }
}

void print_suite(Printer *printer, const Suite *suite) {
  for (const Node *statement = suite->first; statement && printer_ok(printer);
       statement = statement->next)
    print_statement(printer, statement);
  if (!suite->first) {
    start_line(printer);
    put(printer, "pass");
  }
}
