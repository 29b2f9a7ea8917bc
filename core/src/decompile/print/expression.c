// Prints expressions, with brackets only where the levels of precedence need them.
#include "decompile/print/printer.h"

enum { MAX_RECURSION = 600, MAX_BRACKETS = 190 };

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
  case NODE_FUNCTION:
  case NODE_IN_PLACE:
    return LEVEL_TEST;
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

// ---- Names ----

void print_variable(Printer *printer, uint32_t slot) {
  const Variable *variable = &printer->owner->body->code->variables.items[slot];
  if (is_identifier(object_text(variable->name)) ||
      variable->kind & (VARIABLE_CELL | VARIABLE_FREE))
    print_name(printer, object_text(variable->name));
  else
    put_format(&printer->text, "___%u", slot);
}

static void print_temporary(Printer *printer, Temporary *temporary) {
  if (!temporary->name)
    temporary->name = temporary->uses
                          ? arena_printf(printer->arena, "___t%u", ++printer->owner->temporaries)
                          : "___unused";
  put(printer, temporary->name ? temporary->name : "");
}

// ---- Lists of things ----

static bool is_display(const Node *node, NodeKind holder) {
  return node_is(node, NODE_LIST) || node_is(node, NODE_TUPLE) ||
         (holder == NODE_SET && node_is(node, NODE_SET));
}

static void separate(Printer *printer, uint32_t *count) {
  put(printer, (*count)++ ? ", " : "");
}

static bool is_keyword(const Node *pair) {
  const Node *key = node_is(pair, NODE_PAIR) ? kid(pair, 0) : NULL;
  return node_is_constant(key, OBJECT_STRING) &&
         strlen(object_text(key->object)) == key->object->size &&
         is_identifier(object_text(key->object));
}

static void print_items(Printer *printer, const Node *node, uint32_t first, NodeKind holder,
                        uint32_t *count);

// f(**{'a': 1, **more}) is f(a=1, **more), where the dict refuses a repeated key as a call does.
static bool print_as_keywords(Printer *printer, const Node *dict, uint32_t *count) {
  for (uint32_t i = 0; i < dict->kids.count; i++)
    if (!is_keyword(kid(dict, i)) &&
        !(dict->refuses_repeats && node_is(kid(dict, i), NODE_DOUBLE_STAR)))
      return false;
  for (uint32_t i = 0; i < dict->kids.count; i++) {
    const Node *item = kid(dict, i);
    separate(printer, count);
    put(printer, is_keyword(item) ? object_text(kid(item, 0)->object) : "**");
    put(printer, is_keyword(item) ? "=" : "");
    print_expression(printer, last_kid(item), LEVEL_TEST);
  }
  return true;
}

// A starred display is spliced in: [*(1, 2), x] is [1, 2, x].
static void print_item(Printer *printer, const Node *item, NodeKind holder, uint32_t *count) {
  const Node *inner =
      item->kind == NODE_STAR ? spread_constant(printer, kid(item, 0)) : kid(item, 0);
  if (item->kind == NODE_STAR && is_display(inner, holder)) {
    print_items(printer, inner, 0, holder, count);
  } else if (item->kind != NODE_DOUBLE_STAR || holder != NODE_CALL || !node_is(inner, NODE_DICT) ||
             !print_as_keywords(printer, inner, count)) {
    separate(printer, count);
    print_expression(printer, item, LEVEL_TEST);
  }
}

static void print_items(Printer *printer, const Node *node, uint32_t first, NodeKind holder,
                        uint32_t *count) {
  for (uint32_t i = first; i < node->kids.count && printer_ok(printer); i++)
    print_item(printer, kid(node, i), holder, count);
}

void print_arguments(Printer *printer, const Node *call, uint32_t first) {
  bool is_alone = first == 1 && call->kids.count == 2 && node_is(kid(call, 1), NODE_CALL);
  if (!is_alone || !print_called_comprehension(printer, kid(call, 1), STANDS_IN_BRACKETS))
    print_items(printer, call, first, NODE_CALL, &(uint32_t){0});
}

static void print_display(Printer *printer, const Node *node) {
  bool is_bare = level_of(node) == LEVEL_TUPLE;
  const char *brackets = node->kind == NODE_LIST ? "[]" : "{}";
  uint32_t count = 0;
  brackets = node->kind == NODE_TUPLE ? "()" : brackets;
  if (!is_bare)
    put_byte(&printer->text, (uint8_t)brackets[0]);
  print_items(printer, node, 0, node->kind, &count);
  put(printer, node->kind == NODE_TUPLE && count == 1 ? "," : "");
  put(printer, (node->kind == NODE_SET || is_bare) && !count ? (is_bare ? "()" : "*()") : "");
  if (!is_bare)
    put_byte(&printer->text, (uint8_t)brackets[1]);
  if (node->kind == NODE_DICT && node->refuses_repeats)
    inexact(printer, "keyword arguments that are gathered apart from their call");
}

// ---- Subscripts and calls ----

static void print_index(Printer *printer, const Node *index) {
  index = node_is_constant(index, OBJECT_SLICE) ? spread_constant(printer, index) : index;
  if (!node_is(index, NODE_SLICE)) {
    print_expression(printer, index, LEVEL_TEST);
    return;
  }
  size_t start = printer->text.size;
  for (uint32_t i = 0; i < index->kids.count; i++) {
    bool is_absent = node_is_constant(kid(index, i), OBJECT_NONE);
    put(printer, i == 1 || (i == 2 && !is_absent) ? ":" : "");
    if (!is_absent)
      print_expression(printer, kid(index, i), LEVEL_OR);
  }
  mark(printer, index, start);
}

static void print_subscript(Printer *printer, const Node *node) {
  const Node *index = node_is_constant(kid(node, 1), OBJECT_TUPLE)
                          ? spread_constant(printer, kid(node, 1))
                          : kid(node, 1);
  bool is_bare = node_is(index, NODE_TUPLE) && index->kids.count;
  for (uint32_t i = 0; is_bare && i < index->kids.count; i++)
    is_bare = !node_is(kid(index, i), NODE_STAR);
  print_expression(printer, kid(node, 0), LEVEL_ATOM);
  put(printer, "[");
  for (uint32_t i = 0; is_bare && i < index->kids.count; i++) {
    print_index(printer, kid(index, i));
    put(printer, i + 1 < index->kids.count ? ", " : "");
  }
  put(printer, is_bare && index->kids.count == 1 ? "," : "");
  if (!is_bare)
    print_index(printer, index);
  put(printer, "]");
}

static bool is_plain_super(const Printer *printer, const Node *call) {
  const Node *class = kid(call, 1), *self = kid(call, 2);
  return call->is_bare_super && node_is(class, NODE_VARIABLE) &&
         strcmp(class->text, "__class__") == 0 && node_is(self, NODE_VARIABLE) && !self->slot &&
         printer->owner->body->code->header.argument_count && !printer->owner->iterable;
}

static void print_call(Printer *printer, const Node *call) {
  if (print_called_comprehension(printer, call, STANDS_ALONE))
    return;
  print_expression(printer, kid(call, 0), LEVEL_ATOM);
  put(printer, "(");
  if (!is_plain_super(printer, call))
    print_arguments(printer, call, 1);
  put(printer, ")");
}

// Shown as a call of a function, though there is none.
static void print_unspelt(Printer *printer, const Node *node, const char *name,
                          const char *reason) {
  inexact(printer, reason);
  put(printer, name ? name : "");
  put(printer, "(");
  print_items(printer, node, 0, NODE_CALL, &(uint32_t){0});
  put(printer, ")");
}

// ---- Loops in expressions ----

// `in` and `for` cannot tell a frozenset from a set, and the compiler makes the one of the other.
static void print_collection(Printer *printer, const Node *node, Level level) {
  print_expression(printer,
                   node_is_constant(node, OBJECT_FROZENSET) ? spread_constant(printer, node) : node,
                   level);
}

void print_iterable(Printer *printer, const Node *iterator, Level level) {
  const Node *iterable = without_iterators(iterator);
  Owner *owner = printer->owner;
  bool is_given = node_is(iterable, NODE_VARIABLE) && strcmp(iterable->text, ".0") == 0;
  size_t start = printer->text.size;
  if (is_given && owner->iterable) {
    printer->owner = owner->outer;
    print_collection(printer, owner->iterable, level);
    printer->owner = owner;
    return;
  }
  if (iterable == iterator && !is_given)
    inexact(printer, "a loop that is under way");
  print_collection(printer, iterable, level);
  if (iterator)
    mark(printer, iterator, start);
}

void print_comprehension(Printer *printer, const Node *node, uint32_t first) {
  print_expression(printer, last_kid(node), LEVEL_TEST);
  for (uint32_t i = first; i + 1 < node->kids.count; i++) {
    const Node *clause = kid(node, i);
    size_t start = printer->text.size + 1;
    if (clause->kind == NODE_IF_CLAUSE) {
      put(printer, " if ");
      print_expression(printer, kid(clause, 0), LEVEL_OR);
    } else {
      put(printer, clause->is_async ? " async for " : " for ");
      print_expression(printer, kid(clause, 1), LEVEL_TUPLE);
      put(printer, " in ");
      print_iterable(printer, kid(clause, 0), LEVEL_OR);
    }
    mark(printer, clause, start);
  }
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
    if (strstr(link->text, "in") && i + 1 == node->kids.count)
      print_collection(printer, kid(link, 0), LEVEL_BIT_OR);
    else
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
    print_infix(printer, kid(node, 0), level == LEVEL_POWER ? LEVEL_AWAIT : level, node->text,
                kid(node, 1), level == LEVEL_POWER ? LEVEL_UNARY : level + 1);
    break;
  case NODE_AND:
  case NODE_OR:
    for (uint32_t i = 0; i < node->kids.count; i++) {
      put(printer, !i ? "" : node->kind == NODE_AND ? " and " : " or ");
      print_expression(printer, kid(node, i), level + 1);
    }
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
    if (!print_called_comprehension(printer, kid(node, 0), STANDS_AWAITED))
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
  case NODE_SLICE:
    print_unspelt(printer, node, "slice", "a slice outside a subscript");
    break;
  case NODE_ITERATOR:
    print_unspelt(printer, node, node->is_async ? "aiter" : "iter", "a loop that is under way");
    break;
  case NODE_OPERATION:
    print_unspelt(printer, node, node->text, "an instruction that Python has no spelling for");
    break;
  default:
    print_unspelt(printer, node, node->kind == NODE_INCOMING ? "NEXT" : "UNKNOWN",
                  "a loop that is under way");
  }
}

static void print_bare(Printer *printer, const Node *node) {
  switch (node->kind) {
  case NODE_TEMPORARY:
    print_temporary(printer, node->temporary);
    break;
  case NODE_CONSTANT:
    print_constant(printer, node->object);
    break;
  case NODE_BUILTIN:
    if (node->text[0] == '_' || body_has_variable(printer->owner->body, node->text))
      inexact(printer, "a builtin that is used without its name");
    put(printer, node->text);
    break;
  case NODE_CELL:
    inexact(printer, "a cell that is used as a value");
    put(printer, "CELL(");
    print_variable(printer, node->slot);
    put(printer, ")");
    break;
  case NODE_NULL:
    inexact(printer, "a NULL that is used as a value");
    put(printer, "NULL");
    break;
  case NODE_VARIABLE:
    print_variable(printer, node->slot);
    break;
  case NODE_GLOBAL:
  case NODE_NAME:
    if (node->kind == NODE_NAME && printer->owner->body->kind == BODY_FUNCTION &&
        !printer->owner->sees_class)
      inexact(printer, "an annotation that looks into its class");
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
    print_subscript(printer, node);
    break;
  case NODE_CALL:
    print_call(printer, node);
    break;
  case NODE_COMPARE:
    print_comparison(printer, node);
    break;
  case NODE_TUPLE:
  case NODE_LIST:
  case NODE_SET:
  case NODE_DICT:
    print_display(printer, node);
    break;
  case NODE_COMPREHENSION:
    put(printer, node->makes == NODE_LIST ? "[" : "{");
    print_comprehension(printer, node, 0);
    put(printer, node->makes == NODE_LIST ? "]" : "}");
    break;
  case NODE_JOINED:
  case NODE_FORMATTED:
  case NODE_CONVERTED:
    print_format_string(printer, node);
    break;
  case NODE_FUNCTION:
    print_lambda(printer, node);
    break;
  default:
    print_operator(printer, node);
  }
}

void print_expression(Printer *printer, const Node *node, Level level) {
  if (!node || printer->recursion >= MAX_BRACKETS)
    inexact(printer,
            node ? "an expression that is nested too deeply" : "a NULL that is used as a value");
  if (!node || printer->recursion >= MAX_RECURSION || !printer_ok(printer)) {
    put(printer, node ? "..." : "NULL");
    return;
  }
  bool has_brackets = level_of(node) < level;
  put(printer, has_brackets ? "(" : "");
  size_t start = printer->text.size;
  printer->recursion++;
  print_bare(printer, node);
  printer->recursion--;
  mark(printer, node, start);
  put(printer, has_brackets ? ")" : "");
}
