// The rules of reduce.c that make comprehensions, and find a while loop's test.
#include "decompile/statements/reduce.h"

// It is the rest of a chain such as `a < t < b`, which must first be made whole.
static bool continues_chain(const Node *condition) {
  if (node_is(condition, NODE_NOT))
    condition = kid(condition, 0);
  const Node *first = node_is(condition, NODE_COMPARE) ? kid(condition, 0) : NULL;
  return node_is(first, NODE_TEMPORARY) && first->temporary->uses > 1;
}

bool filter_comprehension(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *adder = stretch->next[side], *head = stretch->next[!side];
  Node *add = only_statement(stretch, adder);
  if (!node_is(add, NODE_ADD) || adder->next[0] != head ||
      !node_is(head->statements.last, NODE_FOR) || continues_chain(kid(test_of(stretch), 0)))
    return false;
  flow->forest.instr = test_of(stretch)->instr;
  Node *condition = condition_for(flow, stretch, side), *next = kid(add, 1);
  if (node_is(next, NODE_IF_CLAUSE))
    node_set(next, 0, conditions_combined(flow, NODE_AND, condition, kid(next, 0)));
  else
    prepend_clause(flow, add, node_of(&flow->forest, NODE_IF_CLAUSE, condition, NULL));
  if (kid(add, 1))
    kid(add, 1)->starts_line = is_filter_on_own_line(flow, test_of(stretch)->instr);
  adder->statements = (Suite){0};
  replace_last(flow, stretch, add);
  stretch_redirect(stretch, head, NULL);
  return true;
}

bool loop_comprehension(FlowGraph *flow, Stretch *head) {
  Stretch *body = head->next[0];
  Node *loop = head->statements.last, *taking = body->statements.first,
       *add = body->statements.last;
  if (!node_is(add, NODE_ADD) || add->previous != taking || !sole_target(taking) ||
      !node_is(kid(taking, 0), NODE_INCOMING) || body->next[0] != head ||
      body->region != head->region || head->statements.first != loop ||
      add->height >= MAX_REDUCED_HEIGHT)
    return false;
  flow->forest.instr = loop->instr;
  Node *clause = node_of(&flow->forest, NODE_FOR_CLAUSE, kid(loop, 0), kid(taking, 1));
  clause->is_async = loop->is_async;
  prepend_clause(flow, add, clause);
  body->statements = (Suite){0};
  head->iterator = NULL;
  head->left_loop = head->next[1]->left_loop = false;
  replace_last(flow, head, add);
  stretch_redirect(head, head->next[1], NULL);
  return true;
}

// Whether they hold alike, or with `are_opposite` never together, wherever their `not`s stand.
static bool same_condition(const Node *a, const Node *b, bool are_opposite) {
  for (; node_is(a, NODE_NOT); a = kid(a, 0))
    are_opposite = !are_opposite;
  for (; node_is(b, NODE_NOT); b = kid(b, 0))
    are_opposite = !are_opposite;
  if (!node_is(a, NODE_AND) && !node_is(a, NODE_OR)) {
    if (!are_opposite)
      return node_same(a, b);
    return node_is_none_jump(a) && node_is_none_jump(b) && node_same(kid(a, 0), kid(b, 0)) &&
           strcmp(node_opposite(a), kid(b, 1)->text) == 0;
  }
  NodeKind other = a->kind == NODE_AND ? NODE_OR : NODE_AND;
  if (!node_is(b, are_opposite ? other : a->kind) || a->kids.count != b->kids.count)
    return false;
  for (uint32_t i = 0; i < a->kids.count; i++)
    if (!same_condition(kid(a, i), kid(b, i), are_opposite))
      return false;
  return true;
}

// Up to 3.13 a while loop's test stands before the loop, and again at its end.
bool merge_loop_tests(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *body = stretch->next[side], *other = body->last_tester;
  body->last_tester = stretch;
  if (!other || other == stretch || !other->entries || !is_plain_test(test_of(other)) ||
      other->region != stretch->region ||
      (stretch->first < body->first) == (other->first < body->first))
    return false;
  if (!body->next[0] || (body->next[0] == flow->end && !body->next[1])) // a break has cut the loop
    return false;
  if (flow->turns && body->entries > 2) // another peeled turn would then enter the loop midway
    return false;
  Stretch *top = stretch->first < body->first ? stretch : other,
          *bottom = top == stretch ? other : stretch;
  unsigned top_side = top->next[1] == body, bottom_side = bottom->next[1] == body;
  if (top->next[top_side] != body || bottom->next[bottom_side] != body ||
      top->next[!top_side] != bottom->next[!bottom_side])
    return false;
  test_of(top)->kids.items[0] = condition_for(flow, top, top_side);
  test_of(bottom)->kids.items[0] = condition_for(flow, bottom, bottom_side);
  stretch_redirect(top, body, top->next[!top_side]);
  stretch_redirect(bottom, body, top->next[1]);
  Node *test = test_of(top);
  Stretch *head = same_condition(kid(test, 0), kid(test_of(bottom), 0), false)
                      ? stretch_new(flow, top->first, top->region)
                      : NULL;
  if (!head)
    return false;
  suite_remove(&top->statements, test);
  suite_remove(&bottom->statements, bottom->statements.last);
  suite_append(&head->statements, test);
  head->stack = body->stack;
  stretch_redirect(head, body, top->next[1]);
  stretch_redirect(top, head, NULL);
  stretch_redirect(bottom, head, NULL);
  return true;
}
