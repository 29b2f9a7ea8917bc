#include "decompile/spelling/spelling.h"

static void spell_kids(Program *program, Node *node, uint32_t first) {
  for (uint32_t i = first; i < kid_count(node); i++)
    node_set(node, i, spell_expression(program, kid(node, i)));
}

// ---- Places that have a syntax of their own ----

static Node *spell_index(Program *program, Node *index, bool may_be_tuple) {
  if (node_is_constant(index, OBJECT_SLICE)) {
    index = spread_constant(program, index, NODE_SLICE);
    index->kids.count -= node_is_constant(kid(index, 2), OBJECT_NONE);
  } else if (may_be_tuple && node_is_constant(index, OBJECT_TUPLE) && index->object->size) {
    index = spread_constant(program, index, NODE_TUPLE);
  }
  if (node_is(index, NODE_SLICE)) {
    spell_kids(program, index, 0);
    return index;
  }
  bool is_bare = may_be_tuple && node_is(index, NODE_TUPLE);
  for (uint32_t i = 0; is_bare && i < index->kids.count; i++)
    is_bare =
        program->options->version->unpacks_in_subscripts || !node_is(kid(index, i), NODE_STAR);
  if (!is_bare)
    return spell_expression(program, index);
  for (uint32_t i = 0; i < index->kids.count; i++)
    node_set(index, i, spell_index(program, kid(index, i), false));
  index->is_bare = index->kids.count > 0;
  return index;
}

// `in` and `for` cannot tell a frozenset from a set, and the compiler makes the one of the other.
static Node *spell_collection(Program *program, Node *node) {
  if (node_is_constant(node, OBJECT_FROZENSET) && node->object->size)
    node = spread_constant(program, node, NODE_SET);
  return spell_expression(program, node);
}

// A loop takes an iterator by itself, and that of an iterator is the same one.
static Node *spell_iterable(Program *program, Node *node) {
  while (node_is(node, NODE_ITERATOR))
    node = kid(node, 0);
  return spell_collection(program, node);
}

static void spell_comparison(Program *program, Node *node) {
  node_set(node, 0, spell_expression(program, kid(node, 0)));
  for (uint32_t i = 1; i < node->kids.count && arena_ok(program->arena); i++) {
    Node *link = kid(node, i);
    bool searches = strstr(link->text, "in") && i + 1 == node->kids.count;
    if (searches)
      node_set(link, 0, spell_collection(program, kid(link, 0)));
    else
      spell_kids(program, link, 0);
  }
}

// ---- Values that have none ----

// (lambda: x).__closure__[0]
static Node *spell_cell(Forest *forest, Node *cell) {
  Node *lambda = build_definition(forest, NODE_LAMBDA);
  cell->kind = NODE_VARIABLE;
  Node *inside = build_again(forest, cell);
  inside->is_free = true;
  node_add(forest, kid(lambda, DEFINED_CELLS), cell);
  node_add(forest, kid(lambda, DEFINED_VALUE), inside);
  return node_of(forest, NODE_SUBSCRIPT, build_attribute(forest, lambda, "__closure__"),
                 build_integer(forest, 0));
}

// [t for t, in [value]][0]
static Node *spell_only_item(Forest *forest, Node *value) {
  Temporary *item = temporary_new(forest);
  Node *clause = node_of(forest, NODE_FOR_CLAUSE, node_of(forest, NODE_LIST, value, NULL),
                         node_of(forest, NODE_TUPLE, node_define(forest, item), NULL));
  Node *items = node_of(forest, NODE_COMPREHENSION, clause, node_use(forest, item));
  items->makes = NODE_LIST;
  return node_of(forest, NODE_SUBSCRIPT, items, build_integer(forest, 0));
}

static Node *as_call(Forest *forest, const char *builtin, Node *node) {
  node->kind = NODE_CALL;
  node->is_async = false;
  return node_prepend(forest, node, node_builtin(forest, builtin));
}

// Only a call refuses a repeated key: dict(**{'a': 1}, **more).
static Node *spell_keywords(Forest *forest, const Node *dict) {
  Node *call = build_builtin_call(forest, "dict", NULL, NULL);
  for (uint32_t i = 0; i < dict->kids.count; i++) {
    Node *item = kid(dict, i);
    if (item->kind == NODE_PAIR)
      item = node_of(forest, NODE_DOUBLE_STAR, node_of(forest, NODE_DICT, item, NULL), NULL);
    node_add(forest, call, item);
  }
  return call;
}

// From 3.15 the compiler makes a tuple of this list, and `send` would show that in its error.
static void keep_delegate_a_list(Program *program, Node *delegation) {
  Node *list = kid(delegation, 0);
  bool has_star = false;
  for (uint32_t i = 0; i < kid_count(list); i++)
    has_star |= node_is(kid(list, i), NODE_STAR);
  if (!node_is(list, NODE_LIST) || has_star ||
      version_has(program->options->version, OP_GET_YIELD_FROM_ITER))
    return;
  list->kind = NODE_TUPLE;
  node_set(delegation, 0, build_builtin_call(&program->forest, "list", list, NULL));
}

static void spell_super(Node *call) {
  const Node *class = kid(call, 1), *self = kid(call, 2);
  if (node_is_named(class, "__class__") && node_is(self, NODE_VARIABLE) && self->is_first_argument)
    call->kids.count = 1;
}

static Node *spell_value(Program *program, Node *node) {
  Forest *forest = &program->forest;
  forest->instr = node->instr;
  switch (node->kind) {
  case NODE_CONSTANT:
    return spell_constant(program, node);
  case NODE_IF:
  case NODE_WHILE:
  case NODE_ASSERT:
  case NODE_CASE:
  case NODE_IF_CLAUSE:
  case NODE_CHOICE:
    spell_condition(program, node);
    return node;
  case NODE_CELL:
    return spell_cell(forest, node);
  case NODE_SLICE:
    return as_call(forest, "slice", node);
  case NODE_ITERATOR:
    return as_call(forest, node->is_async ? "aiter" : "iter", node);
  case NODE_YIELD_FROM:
    keep_delegate_a_list(program, node);
    return node;
  case NODE_ONLY_ITEM:
    return spell_only_item(forest, kid(node, 0));
  case NODE_DICT:
    return node->refuses_repeats ? spell_keywords(forest, node) : node;
  case NODE_SET: // {} is a dict
    if (!node->kids.count)
      return as_call(forest, "set", node);
    return node;
  case NODE_CALL:
    if (node->is_bare_super)
      spell_super(node);
    return node;
  case NODE_OPERATION:
    return spell_operation(program, node);
  default:
    return node;
  }
}

// A pattern takes no call, and the sign of a zero makes no difference to it.
static void keep_literals(Node *pattern) {
  if (node_is(pattern, NODE_CONSTANT) && pattern->object->kind == OBJECT_COMPLEX)
    pattern->is_spelt = true;
  for (uint32_t i = 0; pattern && i < pattern->kids.count; i++)
    keep_literals(kid(pattern, i));
}

static Node *spell_once(Program *program, Node *node) {
  switch (node->kind) {
  case NODE_SUBSCRIPT:
    node_set(node, 0, spell_expression(program, kid(node, 0)));
    node_set(node, 1, spell_index(program, kid(node, 1), true));
    return node;
  case NODE_FOR:
  case NODE_FOR_CLAUSE:
    node_set(node, 0, spell_iterable(program, kid(node, 0)));
    spell_kids(program, node, 1);
    return node;
  case NODE_COMPARE:
    spell_comparison(program, node);
    return node;
  case NODE_JOINED:
  case NODE_FORMATTED:
  case NODE_CONVERTED:
    return spell_string(program, node);
  default:
    if (node_is_operation(node, OP_BUILD_TEMPLATE, 0))
      return spell_template(program, node);
    if (node->kind == NODE_CASE)
      keep_literals(kid(node, 0));
    if (node->kind == NODE_BINARY)
      spell_percent(program, node);
    spell_kids(program, node, 0);
    return arena_ok(program->arena) ? spell_value(program, node) : node;
  }
}

Node *spell_expression(Program *program, Node *node) {
  if (!node || node->is_spelt || !arena_ok(program->arena))
    return node;
  node = spell_once(program, node);
  node->is_spelt = true;
  return node;
}
