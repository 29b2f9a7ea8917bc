// Prints expressions, with brackets only where the levels of precedence need them.
#include "decompile/print/printer.h"

enum { MAX_EXPLAINED = 20 }; // constants, at the end of one line

static Level binary_level(const char *symbol) {
  static const struct {
    const char *symbol;
    Level level;
  } LEVELS[] = {{"|", LEVEL_BIT_OR}, {"^", LEVEL_BIT_XOR}, {"&", LEVEL_BIT_AND},
                {"<<", LEVEL_SHIFT}, {">>", LEVEL_SHIFT},  {"+", LEVEL_SUM},
                {"-", LEVEL_SUM},    {"**", LEVEL_POWER}};
  for (size_t i = 0; i < LENGTH(LEVELS); i++)
    if (strcmp(LEVELS[i].symbol, symbol) == 0)
      return LEVELS[i].level;
  return LEVEL_PRODUCT;
}

static Level level_of(const Node *node) {
  switch (node->kind) {
  case NODE_CONSTANT:
    return constant_level(node->object);
  case NODE_YIELD:
  case NODE_YIELD_FROM:
    return LEVEL_YIELD;
  case NODE_TUPLE:
    return node->kids.count > 1 ? LEVEL_TUPLE : LEVEL_ATOM;
  case NODE_CHOICE:
  case NODE_LAMBDA:
  case NODE_IN_PLACE:
    return LEVEL_TEST;
  case NODE_CAPTURE:
    return node->kids.count > 1 ? LEVEL_TEST : LEVEL_ATOM;
  case NODE_ALTERNATIVES:
    return LEVEL_BIT_OR;
  case NODE_OR:
    return LEVEL_OR;
  case NODE_AND:
    return LEVEL_AND;
  case NODE_NOT:
    return LEVEL_NOT;
  case NODE_COMPARE:
    return LEVEL_COMPARE;
  case NODE_BINARY:
    return binary_level(node->text);
  case NODE_UNARY:
    return LEVEL_UNARY;
  case NODE_AWAIT:
    return LEVEL_AWAIT;
  default:
    return LEVEL_ATOM;
  }
}

// ---- Lists of things ----

static void print_joined(Printer *printer, const Node *node, uint32_t first, const char *separator,
                         Level level) {
  for (uint32_t i = first; i < node->kids.count && printer_ok(printer); i++) {
    put(printer, i > first ? separator : "");
    print_expression(printer, kid(node, i), level);
  }
}

void print_items(Printer *printer, const Node *node, uint32_t first) {
  print_joined(printer, node, first, ", ", LEVEL_TEST);
}

static void print_between(Printer *printer, const char *open, const Node *node, const char *close) {
  put(printer, open);
  print_items(printer, node, 0);
  put(printer, close);
}

static void print_tuple(Printer *printer, const Node *tuple) {
  if (tuple->kids.count > 1)
    print_items(printer, tuple, 0);
  else if (tuple->is_bare)
    print_between(printer, "", tuple, ",");
  else
    print_between(printer, "(", tuple, tuple->kids.count ? ",)" : ")");
}

static void print_slice(Printer *printer, const Node *slice) {
  for (uint32_t i = 0; i < slice->kids.count; i++) {
    put(printer, i ? ":" : "");
    if (i == 2 || !node_is_constant(kid(slice, i), OBJECT_NONE))
      print_expression(printer, kid(slice, i), LEVEL_OR);
  }
}

// Without its brackets.
static void print_comprehension(Printer *printer, const Node *node) {
  print_expression(printer, last_kid(node), LEVEL_TEST);
  for (uint32_t i = 0; i + 1 < node->kids.count; i++) {
    const Node *clause = kid(node, i);
    if (clause->starts_line && !printer->quotes)
      continue_line(printer, printer->indent + 2);
    else
      put(printer, " ");
    size_t start = printer->text.size;
    if (clause->kind == NODE_IF_CLAUSE) {
      put(printer, "if ");
    } else {
      put(printer, clause->is_async ? "async for " : "for ");
      print_expression(printer, kid(clause, 1), LEVEL_TUPLE);
      put(printer, " in ");
    }
    print_expression(printer, kid(clause, 0), LEVEL_OR);
    mark(printer, clause, start);
  }
}

static void print_bracketed_comprehension(Printer *printer, const Node *node) {
  const char *brackets = node->makes == NODE_LIST ? "[]" : "{}";
  if (node->makes == NODE_YIELD)
    brackets = "()";
  put_byte(&printer->text, (uint8_t)brackets[0]);
  print_comprehension(printer, node);
  put_byte(&printer->text, (uint8_t)brackets[1]);
}

// A call's own brackets will do for a generator expression.
static void print_call(Printer *printer, const Node *call) {
  const Node *only = call->kids.count == 2 ? kid(call, 1) : NULL;
  print_expression(printer, kid(call, 0), LEVEL_ATOM);
  if (only && only->kind == NODE_COMPREHENSION && only->makes == NODE_YIELD) {
    print_expression(printer, only, LEVEL_ATOM);
    return;
  }
  put(printer, "(");
  print_items(printer, call, 1);
  put(printer, ")");
}

// ---- Parameters ----

static void print_parameter(Printer *printer, const Node *parameter) {
  const Node *annotation = kid(kid(parameter, PARAMETER_ANNOTATION), 0);
  const Node *initial = kid(kid(parameter, PARAMETER_DEFAULT), 0);
  put(printer, parameter->text);
  print_expression(printer, kid(parameter, PARAMETER_NAME), LEVEL_ATOM);
  if (annotation) {
    put(printer, ": ");
    print_expression(printer, annotation, LEVEL_TEST);
  }
  if (initial) {
    put(printer, annotation ? " = " : "=");
    print_expression(printer, initial, LEVEL_TEST);
  }
}

static void print_lambda(Printer *printer, const Node *lambda) {
  const Node *parameters = kid(lambda, DEFINED_PARAMETERS);
  print_between(printer, parameters->kids.count ? "lambda " : "lambda", parameters, ": ");
  print_expression(printer, kid(kid(lambda, DEFINED_VALUE), 0), LEVEL_TEST);
}

// ---- What is not Python ----

// Shown as a call of a function, though there is none.
static void print_unspelt(Printer *printer, const Node *node) {
  static const char *const NAMES[] = {
      [NODE_INCOMING] = "NEXT", [NODE_MATCHES] = "MATCHES", [NODE_FITS] = "FITS"};
  const char *name = node->kind < LENGTH(NAMES) ? NAMES[node->kind] : NULL;
  if (node->kind == NODE_OPERATION)
    name = node->text;
  print_name(printer, name ? name : "UNKNOWN");
  print_between(printer, "(", node, ")");
}

// ---- Operators ----

static void print_prefixed(Printer *printer, const char *prefix, const Node *node, Level level) {
  put(printer, prefix);
  print_expression(printer, kid(node, 0), level);
}

static void print_infix(Printer *printer, const Node *left, Level left_level, const char *symbol,
                        const Node *right, Level right_level) {
  print_expression(printer, left, left_level);
  put(printer, " ");
  put(printer, symbol);
  put(printer, " ");
  print_expression(printer, right, right_level);
}

static void print_comparison(Printer *printer, const Node *node) {
  print_expression(printer, kid(node, 0), LEVEL_BIT_OR);
  for (uint32_t i = 1; i < node->kids.count; i++) {
    const Node *link = kid(node, i);
    put(printer, " ");
    mark(printer, link, printer->text.size);
    put(printer, link->text);
    put(printer, " ");
    print_expression(printer, kid(link, 0), LEVEL_BIT_OR);
  }
}

static void print_operator(Printer *printer, const Node *node) {
  Level level = level_of(node);
  switch (node->kind) {
  case NODE_UNARY:
    print_prefixed(printer, node->text, node, level);
    break;
  case NODE_NOT:
    print_prefixed(printer, "not ", node, level);
    break;
  case NODE_BINARY:
  case NODE_IN_PLACE:
    print_infix(printer, kid(node, 0), level == LEVEL_POWER ? LEVEL_AWAIT : level, node->text,
                kid(node, 1), level == LEVEL_POWER ? LEVEL_UNARY : level + 1);
    break;
  case NODE_AND:
  case NODE_OR:
    print_joined(printer, node, 0, node->kind == NODE_AND ? " and " : " or ", level + 1);
    break;
  case NODE_ALTERNATIVES:
    print_joined(printer, node, 0, " | ", level + 1);
    break;
  case NODE_CAPTURE:
    if (kid(node, 1))
      print_infix(printer, kid(node, 1), LEVEL_BIT_OR, "as", kid(node, 0), LEVEL_ATOM);
    else
      print_expression(printer, kid(node, 0), LEVEL_ATOM);
    break;
  case NODE_CHOICE:
    print_infix(printer, kid(node, 1), LEVEL_OR, "if", kid(node, 0), LEVEL_OR);
    put(printer, " else ");
    print_expression(printer, kid(node, 2), LEVEL_TEST);
    break;
  case NODE_NAMED:
    put(printer, "(");
    print_infix(printer, kid(node, 1), LEVEL_ATOM, ":=", kid(node, 0), LEVEL_TEST);
    put(printer, ")");
    break;
  case NODE_AWAIT:
    print_prefixed(printer, "await ", node, LEVEL_ATOM);
    break;
  case NODE_YIELD_FROM:
    print_prefixed(printer, "yield from ", node, LEVEL_TEST);
    break;
  case NODE_YIELD:
    if (node_is_constant(kid(node, 0), OBJECT_NONE))
      put(printer, "yield");
    else
      print_prefixed(printer, "yield ", node, LEVEL_TUPLE);
    break;
  case NODE_STAR:
  case NODE_DOUBLE_STAR:
    print_prefixed(printer, node->kind == NODE_STAR ? "*" : "**", node, LEVEL_BIT_OR);
    break;
  case NODE_KEYWORD:
    print_name(printer, node->text);
    print_prefixed(printer, "=", node, LEVEL_TEST);
    break;
  case NODE_PAIR:
    print_expression(printer, kid(node, 0), LEVEL_OR);
    put(printer, ": ");
    print_expression(printer, kid(node, 1), LEVEL_TEST);
    break;
  default:
    print_unspelt(printer, node);
  }
}

// ---- The whole ----

static void print_temporary(Printer *printer, const Temporary *temporary) {
  put(printer, temporary->name ? temporary->name : "___t");
  for (uint32_t i = 0; i < printer->constants.count; i++)
    if (printer->constants.items[i] == temporary)
      return;
  if (temporary->constant && printer->constants.count < MAX_EXPLAINED)
    (void)APPEND(printer->arena, printer->constants, temporary);
}

static void print_bare(Printer *printer, const Node *node) {
  switch (node->kind) {
  case NODE_TEMPORARY:
    print_temporary(printer, node->temporary);
    break;
  case NODE_CONSTANT:
    print_constant(printer, node->object);
    break;
  case NODE_NULL:
    put(printer, "NULL");
    break;
  case NODE_BUILTIN:
  case NODE_VARIABLE:
  case NODE_GLOBAL:
  case NODE_NAME:
  case NODE_WORD:
    print_name(printer, node->text);
    break;
  case NODE_ATTRIBUTE: // 1.real would be read as a float
    print_expression(printer, kid(node, 0),
                     LEVEL_ATOM + (node_is_constant(kid(node, 0), OBJECT_INT) ||
                                   node_is_constant(kid(node, 0), OBJECT_LONG)));
    put(printer, ".");
    print_name(printer, node->text);
    break;
  case NODE_SUBSCRIPT:
    print_expression(printer, kid(node, 0), LEVEL_ATOM);
    put(printer, "[");
    print_expression(printer, kid(node, 1),
                     kid(node, 1) && kid(node, 1)->is_bare ? LEVEL_TUPLE : LEVEL_TEST);
    put(printer, "]");
    break;
  case NODE_SLICE:
    print_slice(printer, node);
    break;
  case NODE_CALL:
    print_call(printer, node);
    break;
  case NODE_COMPARE:
    print_comparison(printer, node);
    break;
  case NODE_TUPLE:
    print_tuple(printer, node);
    break;
  case NODE_LIST:
    print_between(printer, "[", node, "]");
    break;
  case NODE_SET:
  case NODE_DICT:
    print_between(printer, "{", node, "}");
    break;
  case NODE_COMPREHENSION:
    print_bracketed_comprehension(printer, node);
    break;
  case NODE_JOINED:
  case NODE_TEMPLATE:
    print_format_string(printer, node);
    break;
  case NODE_LAMBDA:
    print_lambda(printer, node);
    break;
  case NODE_PARAMETER:
    print_parameter(printer, node);
    break;
  default:
    print_operator(printer, node);
  }
}

void print_expression(Printer *printer, const Node *node, Level level) {
  if (!node || !printer_ok(printer)) {
    put(printer, "NULL");
    return;
  }
  bool has_brackets = level_of(node) < level;
  put(printer, has_brackets ? "(" : "");
  size_t start = printer->text.size;
  print_bare(printer, node);
  mark(printer, node, start);
  put(printer, has_brackets ? ")" : "");
}
