// The compiler gathers the items of a starred or long display, or the arguments of such a call, in
// containers of its own. This takes those out again, and leaves the ones that the source has:
//
//   f(*(*[a, *b],), **{'k': c, **d})  becomes  f(a, *b, k=c, **d)
#include "decompile/definitions/unit.h"

#include <stdlib.h>

// A display of more items is built one item at a time, and a dict in runs of this many.
enum { MOST_ON_STACK = 30, PAIRS_IN_RUN = 17, LEAST_CONSTANT_ITEMS = 3 };

static Node *spread(Forest *forest, const Node *constant, NodeKind kind) {
  forest->instr = constant->instr;
  Node *display = node_new(forest, kind);
  for (uint32_t i = 0; i < constant->object->size; i++)
    node_add(forest, display, node_constant(forest, constant->object->items[i]));
  return display;
}

Node *tuple_spread(Forest *forest, Node *node) {
  return node_is_constant(node, OBJECT_TUPLE) ? spread(forest, node, NODE_TUPLE) : node;
}

static void add_all(Forest *forest, Node *node, const Node *items) {
  for (uint32_t i = 0; i < items->kids.count; i++)
    node_add(forest, node, kid(items, i));
}

static void take_kids(Node *node, const Node *from) {
  node->kids = from->kids;
  node->room_before = 0;
}

// What a display's only item spreads, or NULL.
static Node *sole_starred(const Node *display) {
  return kid_count(display) == 1 && node_is(kid(display, 0), NODE_STAR) ? kid(kid(display, 0), 0)
                                                                        : NULL;
}

// A set of constants has lost the items that it repeated, but needs their number.
static void flatten_sequence(Forest *forest, Node *display) {
  const Node *starred = sole_starred(display);
  if (display->kind == NODE_TUPLE) {
    if (node_is(starred, NODE_LIST))
      take_kids(display, starred);
    return;
  }
  bool is_set = display->kind == NODE_SET && node_is_constant(starred, OBJECT_FROZENSET) &&
                starred->object->size;
  if (is_set ||
      (node_is_constant(starred, OBJECT_TUPLE) && starred->object->size >= LEAST_CONSTANT_ITEMS))
    take_kids(display, spread(forest, starred, display->kind));
  while (is_set && display->kids.count < LEAST_CONSTANT_ITEMS && arena_ok(forest->arena))
    node_add(forest, display, build_again(forest, last_kid(display)));
}

static bool has_only_pairs(const Node *dict) {
  for (uint32_t i = 0; i < kid_count(dict); i++)
    if (!node_is(kid(dict, i), NODE_PAIR))
      return false;
  return node_is(dict, NODE_DICT) && dict->kids.count;
}

// A run of pairs is a dict of its own, unless it is the first.
static void flatten_dict(Forest *forest, Node *dict) {
  Node flat = {NODE_DICT};
  uint32_t pairs = 0;
  for (uint32_t i = 0; i < dict->kids.count; i++) {
    Node *item = kid(dict, i);
    bool ends_run = !pairs || (pairs == PAIRS_IN_RUN && !dict->refuses_repeats);
    if (i && ends_run && item->kind == NODE_DOUBLE_STAR && has_only_pairs(kid(item, 0))) {
      add_all(forest, &flat, kid(item, 0));
      pairs = kid(item, 0)->kids.count;
    } else {
      node_add(forest, &flat, item);
      pairs = item->kind == NODE_PAIR ? pairs + 1 : 0;
    }
  }
  take_kids(dict, &flat);
}

static bool has_double_star(const Node *dict) {
  for (uint32_t i = 0; i < dict->kids.count; i++)
    if (node_is(kid(dict, i), NODE_DOUBLE_STAR))
      return true;
  return false;
}

// ---- Calls ----

static int compare_texts(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// A keyword that is repeated is an error of syntax, and not one that can be caught.
static bool can_be_keywords(Forest *forest, const Node *dict) {
  const char **keys = TAKE(forest->arena, const char *, dict->kids.count);
  uint32_t count = 0;
  for (uint32_t i = 0; keys && i < dict->kids.count; i++) {
    const Node *key = kid(kid(dict, i), 0);
    if (node_is(kid(dict, i), NODE_DOUBLE_STAR) && dict->refuses_repeats)
      continue;
    if (!node_is(kid(dict, i), NODE_PAIR) || !node_is_constant(key, OBJECT_STRING) ||
        strlen(object_text(key->object)) != key->object->size ||
        !is_identifier(object_text(key->object)))
      return false;
    keys[count++] = object_text(key->object);
  }
  if (!keys)
    return false;
  qsort((void *)keys, count, sizeof *keys, compare_texts);
  for (uint32_t i = 1; i < count; i++)
    if (strcmp(keys[i - 1], keys[i]) == 0)
      return false;
  return true;
}

static void add_keywords(Forest *forest, Node *call, Node *double_star) {
  const Node *dict = kid(double_star, 0);
  if (!node_is(dict, NODE_DICT) || !dict->kids.count || !can_be_keywords(forest, dict)) {
    node_add(forest, call, double_star);
    return;
  }
  for (uint32_t i = 0; i < dict->kids.count; i++) {
    Node *item = kid(dict, i);
    forest->instr = item->instr;
    if (item->kind == NODE_PAIR)
      item = node_text(forest, NODE_KEYWORD, object_text(kid(item, 0)->object), kid(item, 1), NULL);
    node_add(forest, call, item);
  }
}

static bool has_star(const Node *tuple) {
  for (uint32_t i = 0; i < tuple->kids.count; i++)
    if (node_is(kid(tuple, i), NODE_STAR))
      return true;
  return false;
}

// A call's only starred argument is not unpacked until the keywords have been evaluated.
static void add_positional(Forest *forest, Node *call, Node *star, bool has_keywords) {
  const Node *tuple = tuple_spread(forest, kid(star, 0));
  bool is_gathered = node_is(tuple, NODE_TUPLE) && !sole_starred(tuple) &&
                     (has_keywords || has_star(tuple) || tuple->kids.count > MOST_ON_STACK);
  if (is_gathered)
    add_all(forest, call, tuple);
  else
    node_add(forest, call, star);
}

static void flatten_call(Forest *forest, Node *call) {
  Node *keywords = kid(call, 2);
  if (!node_is(kid(call, 1), NODE_STAR) || call->kids.count > 3 ||
      (keywords && keywords->kind != NODE_DOUBLE_STAR))
    return;
  Node flat = {NODE_CALL};
  node_add(forest, &flat, kid(call, 0));
  add_positional(forest, &flat, kid(call, 1), keywords != NULL);
  if (keywords)
    add_keywords(forest, &flat, keywords);
  take_kids(call, &flat);
}

// ---- The whole ----

static void flatten(Forest *forest, Node *node) {
  for (uint32_t i = 0; i < node->kids.count; i++)
    flatten(forest, kid(node, i));
  if (!arena_ok(forest->arena))
    return;
  if (node->kind == NODE_TUPLE || node->kind == NODE_LIST || node->kind == NODE_SET)
    flatten_sequence(forest, node);
  else if (node->kind == NODE_DICT && has_double_star(node))
    flatten_dict(forest, node);
  else if (node->kind == NODE_CALL)
    flatten_call(forest, node);
}

static void flatten_statement(void *forest, Suite *suite, Node *statement) {
  (void)suite;
  flatten(forest, statement);
}

void displays_flatten(Forest *forest, Suite *statements) {
  suite_visit(statements, flatten_statement, forest);
}
