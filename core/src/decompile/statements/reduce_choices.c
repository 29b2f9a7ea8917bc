// The rules of reduce.c that make `and`, `or`, chains of comparisons and conditional expressions.
#include "decompile/statements/reduce.h"

// ---- Conditions ----

// Whether the one comparison ends with the very value that the other starts with.
static bool share_operand(const Node *left, const Node *right) {
  if (!node_is(left, NODE_COMPARE) || !node_is(right, NODE_COMPARE))
    return false;
  const Node *middle = kid(last_kid(left), 0);
  return is_same_constant(middle, kid(right, 0)) ||
         (node_is(middle, NODE_TEMPORARY) && node_holds(kid(right, 0), middle->temporary));
}

// a < t and t < b  becomes  a < t < b. A long chain is built from its end.
static Node *chained(FlowGraph *flow, const Node *left, Node *right) {
  if (node_is(kid(right, 0), NODE_TEMPORARY))
    kid(right, 0)->temporary->uses--;
  node_set(right, 0, last_kid(left));
  for (uint32_t i = left->kids.count - 1; i-- > 0;)
    node_prepend(&flow->forest, right, kid(left, i));
  right->instr = left->instr;
  right->height = right->height > left->height ? right->height : left->height;
  return right;
}

// Folding leaves the heights within a statement too low. In a long list only the first can be.
static void measure(Node *node) {
  enum { LONG_LIST = 8 };
  bool is_long = node->kids.count > LONG_LIST &&
                 (node->kind == NODE_AND || node->kind == NODE_OR || node->kind == NODE_COMPARE);
  uint16_t height = is_long ? node->height : 1;
  for (uint32_t i = 0; i < (is_long ? 2 : node->kids.count); i++) {
    measure(kid(node, i));
    if (kid(node, i)->height >= height)
      height = (uint16_t)(kid(node, i)->height + 1);
  }
  node->height = height;
}

static const Node *under_not(const Node *condition) {
  return node_is(condition, NODE_NOT) ? kid(condition, 0) : NULL;
}

Node *conditions_combined(FlowGraph *flow, NodeKind kind, Node *left, Node *right) {
  Forest *forest = &flow->forest;
  Node *first = right->kind == kind ? kid(right, 0) : right, *chain;
  measure(left);
  measure(right);
  if (kind == NODE_AND && share_operand(left, first))
    chain = chained(flow, left, first);
  else if (kind == NODE_OR && share_operand(under_not(left), under_not(first)))
    chain = node_negated(forest,
                         chained(flow, node_negated(forest, left), node_negated(forest, first)));
  else
    return node_logical(forest, kind, left, right);
  if (first == right)
    return chain;
  node_set(right, 0, chain);
  return right;
}

// What holds where the stretch goes to next[side].
Node *condition_for(FlowGraph *flow, const Stretch *stretch, unsigned side) {
  Node *condition = kid(test_of(stretch), 0);
  return side ? node_negated(&flow->forest, condition) : condition;
}

bool is_plain_test(const Node *test) {
  return node_is(test, NODE_IF) && !node_is(kid(test, 0), NODE_MATCHES) &&
         !node_is(kid(test, 0), NODE_FITS) && test->height < MAX_REDUCED_HEIGHT;
}

// A test after a pattern that fails to where the pattern does is its guard.
bool guard_pattern(FlowGraph *flow, Stretch *stretch) {
  Stretch *second = stretch->next[0], *failed = stretch->next[1];
  Node *fits = kid(test_of(stretch), 0), *test = only_statement(stretch, second);
  if (!is_plain_test(test) || (second->next[0] == failed) == (second->next[1] == failed))
    return false;
  unsigned side = second->next[0] == failed;
  flow->forest.instr = test->instr;
  Node *guard = condition_for(flow, second, side);
  if (kid(fits, 2))
    node_set(fits, 2, node_logical(&flow->forest, NODE_AND, kid(fits, 2), guard));
  else
    node_add(&flow->forest, fits, guard);
  stretch_redirect(stretch, second->next[side], failed);
  return true;
}

// Whether the stretch fails an assert that starts after the test: `if a: assert b`.
static bool fails_later_assert(const FlowGraph *flow, const Stretch *stretch, const Node *test) {
  const Code *code = flow->code;
  uint32_t index = stretch->first;
  while (is_noise(flow, index))
    index++;
  const Instr *load = index < code->instrs.count ? code_at(code, index) : NULL;
  if (!load || test->instr == NONE ||
      (load->op != OP_LOAD_ASSERTION_ERROR && (load->op != OP_LOAD_COMMON_CONSTANT || load->arg)))
    return false;
  Position tested = code_at(code, test->instr)->position;
  return tested.line < load->position.line ||
         (tested.line == load->position.line && tested.column < load->position.column);
}

// Two tests that share a way out are `and` or `or`.
bool short_circuit(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *second = stretch->next[side], *shared = stretch->next[!side];
  Node *test = only_statement(stretch, second);
  if (!is_plain_test(test) || (second->next[0] != shared && second->next[1] != shared))
    return false;
  bool is_and = second->next[1] == shared;
  Stretch *own = second->next[!is_and];
  if (own->entries == 1 && fails_later_assert(flow, own, test_of(stretch)))
    return false;
  flow->forest.instr = test->instr;
  Node *condition =
      conditions_combined(flow, is_and ? NODE_AND : NODE_OR,
                          condition_for(flow, stretch, is_and ? side : !side), kid(test, 0));
  replace_last(flow, stretch, node_of(&flow->forest, NODE_IF, condition, NULL));
  stretch_redirect(stretch, second->next[0], second->next[1]);
  return true;
}

// Two tests that lead to the same two places are the arms of a conditional expression.
bool choose_condition(FlowGraph *flow, Stretch *stretch) {
  Stretch *yes = stretch->next[0], *no = stretch->next[1];
  Node *first = only_statement(stretch, yes), *second = only_statement(stretch, no);
  if (!is_plain_test(first) || !is_plain_test(second) || yes->next[0] == yes->next[1])
    return false;
  unsigned side = no->next[0] != yes->next[0];
  if (no->next[side] != yes->next[0] || no->next[!side] != yes->next[1])
    return false;
  Forest *forest = &flow->forest;
  forest->instr = test_of(stretch)->instr;
  Node *choice = node_of(forest, NODE_CHOICE, kid(test_of(stretch), 0), kid(first, 0));
  node_add(forest, choice, condition_for(flow, no, side));
  forest->instr = second->instr;
  replace_last(flow, stretch, node_of(forest, NODE_IF, choice, NULL));
  stretch_redirect(stretch, yes->next[0], yes->next[1]);
  return true;
}

// The temporary that a test is about, and the side that it takes if that is true.
static Temporary *tested_temporary(const Node *test, unsigned *true_side) {
  const Node *condition = kid(test, 0);
  *true_side = node_is(condition, NODE_NOT);
  condition = *true_side ? kid(condition, 0) : condition;
  return node_is(condition, NODE_TEMPORARY) ? condition->temporary : NULL;
}

// In `a and 1 or b` the constant is tested and then kept, like any other value.
bool name_constant(FlowGraph *flow, Stretch *stretch) {
  Node *test = test_of(stretch), *holder = node_is(kid(test, 0), NODE_NOT) ? kid(test, 0) : test;
  Node *constant = kid(holder, 0);
  for (unsigned side = 0; side < 2; side++) {
    Node *user = suite_only(&stretch->next[side]->statements);
    const Temporary *given = temporary_assigned(user);
    if (stretch->next[side]->entries != 1 || !is_same_constant(constant, kid(user, 0)) ||
        (given && !given->uses))
      continue;
    Temporary *temporary = temporary_new(&flow->forest);
    flow->forest.instr = constant->instr;
    suite_put_before(
        &stretch->statements, test,
        node_of(&flow->forest, NODE_ASSIGN, constant, node_define(&flow->forest, temporary)));
    node_set(holder, 0, node_use(&flow->forest, temporary));
    node_set(user, 0, node_use(&flow->forest, temporary));
    return true;
  }
  return false;
}

// In (a and b) or c, a false `a` jumps straight to c.
bool short_circuit_into_value(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *second = stretch->next[side], *shared = stretch->next[!side];
  Node *assignment = second->statements.first;
  unsigned true_side;
  if (second == stretch || second->entries != 1 || second->region != stretch->region ||
      !test_of(second) || assignment->next != test_of(second) ||
      assignment->height >= MAX_REDUCED_HEIGHT)
    return false;
  const Temporary *tested = tested_temporary(test_of(second), &true_side);
  bool is_and = second->next[!true_side] == shared;
  const Node *user = suite_only(&second->next[is_and ? true_side : !true_side]->statements);
  if (!tested || temporary_assigned(assignment) != tested || tested->uses != 2 ||
      tested->definitions != 1 || (!is_and && second->next[true_side] != shared) ||
      !node_holds(kid(user, 0), tested) || !(temporary_assigned(user) || user->kind == NODE_RETURN))
    return false;
  assignment->kids.items[0] =
      conditions_combined(flow, is_and ? NODE_AND : NODE_OR,
                          condition_for(flow, stretch, is_and ? side : !side), kid(assignment, 0));
  assignment->height = (uint16_t)(kid(assignment, 0)->height + 1);
  suite_remove(&stretch->statements, stretch->statements.last);
  fold_join(flow, &stretch->statements, &second->statements);
  stretch_redirect(stretch, second->next[0], second->next[1]);
  return true;
}

// ---- Values ----

static bool is_plain_value(const Node *value) {
  return value && value->kind != NODE_IN_PLACE && value->kind != NODE_INCOMING &&
         !function_takes_statements(value) && !operation_takes_statements(value);
}

// Two ways that each give the same temporary a value, or return one.
bool choose_value(FlowGraph *flow, Stretch *stretch) {
  Forest *forest = &flow->forest;
  const Node *ways[] = {only_statement(stretch, stretch->next[0]),
                        only_statement(stretch, stretch->next[1])};
  Temporary *result = temporary_assigned(ways[0]);
  bool returns = node_is(ways[0], NODE_RETURN) && node_is(ways[1], NODE_RETURN);
  bool assigns = result && result == temporary_assigned(ways[1]) &&
                 stretch->next[0]->next[0] == stretch->next[1]->next[0];
  if ((!returns && !assigns) || !is_plain_value(kid(ways[0], 0)) ||
      !is_plain_value(kid(ways[1], 0)))
    return false;
  unsigned true_side;
  Temporary *tested = tested_temporary(test_of(stretch), &true_side);
  Node *if_true = kid(ways[true_side], 0), *if_false = kid(ways[!true_side], 0), *value;
  forest->instr = test_of(stretch)->instr;
  if (tested && (node_holds(if_true, tested) || node_holds(if_false, tested))) {
    bool is_or = node_holds(if_true, tested);
    tested->uses--;
    value = node_of(forest, is_or ? NODE_OR : NODE_AND, is_or ? if_true : if_false,
                    is_or ? if_false : if_true);
  } else if (assigns || object_is_text(flow->code->header.name, "<lambda>")) {
    value =
        node_add(forest, node_of(forest, NODE_CHOICE, kid(test_of(stretch), 0), kid(ways[0], 0)),
                 kid(ways[1], 0));
  } else {
    return false;
  }
  if (assigns)
    result->definitions--;
  forest->instr = ways[1]->instr;
  replace_last(flow, stretch, node_of(forest, ways[0]->kind, value, kid(ways[0], 1)));
  // Only now is the left operand in its place, which may be the start of a chain of comparisons.
  Node *statement = stretch->statements.last;
  if (value && kid(statement, 0) == value && value->kind != NODE_CHOICE) {
    statement->kids.items[0] = conditions_combined(flow, value->kind, kid(value, 0), kid(value, 1));
    statement->height = (uint16_t)(kid(statement, 0)->height + 1);
    replace_last(flow, stretch, statement);
  }
  stretch_redirect(stretch, stretch->next[0]->next[0], NULL);
  return true;
}
