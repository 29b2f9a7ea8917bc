// Gives each store to a generated name a statement of its own, for the other passes to work on.
//
//   t = tmp = f()        becomes   tmp = f(); t = tmp
//   g((tmp := self).a)   becomes   tmp = self; g(tmp.a)
//   (unread := f)()      becomes   f()
#include "decompile/simplify/names.h"

typedef struct {
  Simplifier *simplifier;
  Suite *suite;
  Node *statement;
} Place;

// Only a value that is the same all through the statement can be stored before it.
static bool is_fixed(Simplifier *simplifier, const Node *value) {
  if (!is_stable(simplifier, value))
    return false;
  uint32_t source = stable_source(simplifier, value);
  if (source == NONE)
    return true;
  const Name *name = &simplifier->names.items[source];
  return name->is_scoped || (name->is_parameter && !name->writes);
}

static const Node *spread_display(const Node *element) {
  const Node *spread = node_is(element, NODE_STAR) ? kid(element, 0) : NULL;
  return node_is(spread, NODE_LIST) || node_is(spread, NODE_TUPLE) ? spread : NULL;
}

// `[a, *[b, c]]` becomes `[a, b, c]`, and a call's arguments likewise.
static void flatten_list(Simplifier *simplifier, Node *list) {
  Node whole = *list;
  forget_kids(list);
  for (uint32_t i = 0; i < whole.kids.count; i++) {
    const Node *spread = spread_display(kid(&whole, i));
    for (uint32_t nth = 0; spread && nth < spread->kids.count; nth++)
      node_add(&simplifier->forest, list, kid(spread, nth));
    if (!spread)
      node_add(&simplifier->forest, list, kid(&whole, i));
  }
}

static void separate_inner_stores(const Place *place, Node *node) {
  Simplifier *simplifier = place->simplifier;
  for (uint32_t i = 0; i < node->kids.count && node->kind != NODE_COMPREHENSION; i++) {
    Node *named = kid(node, i);
    separate_inner_stores(place, named);
    if ((named->kind == NODE_LIST || named->kind == NODE_CALL) && spread_display(last_kid(named)))
      flatten_list(simplifier, named);
    const Name *name =
        named->kind == NODE_NAMED ? name_if_generated(simplifier, kid(named, 1)) : NULL;
    if (!name)
      continue;
    bool is_read = name->reads;
    bool is_sole_store = name->writes == 1 && !name->is_parameter;
    if (is_read && !(is_sole_store && is_fixed(simplifier, kid(named, 0))))
      continue;
    if (is_read)
      assign_before(simplifier, place->suite, place->statement, kid(named, 1),
                    stable_copy(simplifier, kid(named, 0)));
    node->kids.items[i] = kid(named, 0);
  }
}

// The last target keeps the value, for it is the variable where the first is a temporary.
static void separate_chain(const Place *place) {
  Simplifier *simplifier = place->simplifier;
  Node *chain = place->statement;
  bool has_generated = false;
  for (uint32_t i = 1; i < chain->kids.count; i++) {
    if (name_number(simplifier, kid(chain, i)) == NONE)
      return;
    has_generated |= name_if_generated(simplifier, kid(chain, i)) != NULL;
  }
  if (!has_generated)
    return;
  Node *holder = last_kid(chain);
  assign_before(simplifier, place->suite, chain, holder, kid(chain, 0));
  for (uint32_t i = 1; i + 2 < chain->kids.count; i++)
    assign_before(simplifier, place->suite, chain, kid(chain, i), stable_copy(simplifier, holder));
  chain->kids.items[0] = stable_copy(simplifier, holder);
  chain->kids.items[1] = kid(chain, chain->kids.count - 2);
  chain->kids.count = 2;
}

// `flag, x = False, y` becomes `x = y`, where nothing reads the flag.
static void separate_unread(const Place *place) {
  Node *statement = place->statement;
  Node *values = kid(statement, 0);
  Node *targets = sole_target(statement);
  if (!node_is(values, NODE_TUPLE) || !node_is(targets, NODE_TUPLE) ||
      values->kids.count != targets->kids.count)
    return;
  for (uint32_t i = 0; i < values->kids.count; i++)
    if (node_is(kid(values, i), NODE_STAR) || node_is(kid(targets, i), NODE_STAR))
      return;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < values->kids.count; i++) {
    const Name *name = name_if_generated(place->simplifier, kid(targets, i));
    bool is_last_left = !kept && i + 1 == values->kids.count;
    if (name && !name->reads && !is_last_left && is_stable(place->simplifier, kid(values, i)))
      continue;
    values->kids.items[kept] = kid(values, i);
    targets->kids.items[kept++] = kid(targets, i);
  }
  values->kids.count = targets->kids.count = kept;
  if (kept == 1) {
    statement->kids.items[0] = kid(values, 0);
    statement->kids.items[1] = kid(targets, 0);
    statement->is_parallel = false;
  }
}

static void separate(void *simplifier, Suite *suite, Node *statement) {
  Place place = {simplifier, suite, statement};
  if (statement->kind < NODE_IF || statement->kind == NODE_IF || statement->kind == NODE_WITH)
    separate_inner_stores(&place, statement);
  if (statement->kind == NODE_ASSIGN && statement->kids.count > 2)
    separate_chain(&place);
  separate_unread(&place);
}

void separate_assignments(Simplifier *simplifier) {
  suite_visit(&simplifier->body->statements, separate, simplifier);
}
