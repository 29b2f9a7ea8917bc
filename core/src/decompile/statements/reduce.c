// Shrinks the flow graph. Each rule finds a few stretches that together only compute a value or a
// condition, and puts an expression in their place. They are applied until none fits.
#include "decompile/statements/fold.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROUNDS = 40, MAX_THREADED = 64, MAX_HEIGHT = 100 };

static void release(Stretch *stretch) {
  while (stretch && --stretch->entries == 0) {
    Stretch *next = stretch->next[0];
    if (stretch->next[1])
      stretch->next[1]->entries--;
    stretch->next[0] = stretch->next[1] = NULL;
    stretch = next;
  }
}

static void redirect(Stretch *stretch, Stretch *first, Stretch *second) {
  Stretch *old[] = {stretch->next[0], stretch->next[1]};
  stretch->next[0] = first;
  stretch->next[1] = second;
  for (unsigned i = 0; i < 2; i++)
    if (stretch->next[i])
      stretch->next[i]->entries++;
  release(old[0]);
  release(old[1]);
}

static Node *test_of(const Stretch *stretch) {
  return stretch->next[1] && node_is(stretch->statements.last, NODE_IF) ? stretch->statements.last
                                                                        : NULL;
}

// Its one statement, if only `from` leads to it and they are in one region.
static Node *only_statement(const Stretch *from, const Stretch *stretch) {
  Node *statement = suite_only(&stretch->statements);
  bool can_raise =
      statement && (statement->kind != NODE_RETURN || !node_is_inert(kid(statement, 0)));
  bool is_own =
      stretch != from && stretch->entries == 1 && (stretch->region == from->region || !can_raise);
  return is_own && statement && statement->height < MAX_HEIGHT ? statement : NULL;
}

static void replace_last(FlowGraph *flow, Stretch *stretch, Node *statement) {
  suite_remove(&stretch->statements, stretch->statements.last);
  fold_append(flow, &stretch->statements, statement);
}

// ---- Straight lines ----

static bool thread(Stretch *stretch) {
  Stretch *next[] = {stretch->next[0], stretch->next[1]};
  for (unsigned i = 0; i < 2; i++) {
    bool is_body = i == 0 && stretch->next[1] && !test_of(stretch);
    for (unsigned hops = 0; !is_body && hops < MAX_THREADED && next[i] &&
                            !next[i]->statements.first && next[i]->next[0];
         hops++) {
      next[i]->next[0]->left_loop |= next[i]->left_loop;
      next[i] = next[i]->next[0];
    }
    if (next[i] && !next[i]->statements.first && next[i]->next[0])
      next[i] = stretch->next[i]; // an empty loop
  }
  if (next[0] == stretch->next[0] && next[1] == stretch->next[1])
    return false;
  redirect(stretch, next[0], next[1]);
  return true;
}

static bool join(FlowGraph *flow, Stretch *stretch) {
  Stretch *next = stretch->next[0];
  if (!next || stretch->next[1] || next == stretch || next->entries != 1)
    return false;
  bool only_returns = node_is(suite_only(&next->statements), NODE_RETURN) &&
                      only_statement(stretch, next) &&
                      !(jump_written(stretch->statements.last) & WRITTEN_BREAK) &&
                      (!next->left_loop || node_is_inert(kid(next->statements.last, 0)));
  bool is_first =
      !stretch->statements.first && stretch != flow->entry && stretch->region == next->region;
  if (!only_returns && (next->region != stretch->region || (!is_first && next->left_loop)))
    return false;
  if (is_first)
    stretch->stack = next->stack;
  stretch->iterator = next->iterator;
  fold_join(flow, &stretch->statements, &next->statements);
  redirect(stretch, next->next[0], next->next[1]);
  return true;
}

// t = v; goto L; L: u = t  becomes  u = v. With `returns`, the same for L: return t.
static bool forward(FlowGraph *flow, Stretch *stretch, bool returns) {
  Stretch *next = stretch->next[0];
  Temporary *merged = temporary_assigned(stretch->statements.last);
  const Node *copy = merged && next && next != stretch ? suite_only(&next->statements) : NULL;
  if (!copy || !node_holds(kid(copy, 0), merged) || merged->uses != 1)
    return false;
  Node *value = kid(stretch->statements.last, 0);
  Temporary *further = temporary_assigned(copy);
  if ((!further && !(returns && copy->kind == NODE_RETURN)) || value->kind == NODE_INCOMING ||
      value->kind == NODE_IN_PLACE || value->kind == NODE_FUNCTION)
    return false;
  merged->definitions--;
  if (further && next->entries == 1)
    further->definitions--;
  flow->forest.instr = copy->instr;
  replace_last(flow, stretch,
               node_of(&flow->forest, copy->kind, value,
                       further ? node_define(&flow->forest, further) : NULL));
  redirect(stretch, next->next[0], NULL);
  return true;
}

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

static Node *combined(FlowGraph *flow, NodeKind kind, Node *left, Node *right) {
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
static Node *condition_for(FlowGraph *flow, const Stretch *stretch, unsigned side) {
  Node *condition = kid(test_of(stretch), 0);
  return side ? node_negated(&flow->forest, condition) : condition;
}

static bool is_plain_test(const Node *test) {
  return node_is(test, NODE_IF) && !node_is(kid(test, 0), NODE_MATCHES) &&
         !node_is(kid(test, 0), NODE_FITS) && test->height < MAX_HEIGHT;
}

// A test after a pattern that fails to where the pattern does is its guard.
static bool guard_pattern(FlowGraph *flow, Stretch *stretch) {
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
  redirect(stretch, second->next[side], failed);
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
static bool short_circuit(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *second = stretch->next[side], *shared = stretch->next[!side];
  Node *test = only_statement(stretch, second);
  if (!is_plain_test(test) || (second->next[0] != shared && second->next[1] != shared))
    return false;
  bool is_and = second->next[1] == shared;
  if (fails_later_assert(flow, second->next[!is_and], test_of(stretch)))
    return false;
  flow->forest.instr = test->instr;
  Node *condition = combined(flow, is_and ? NODE_AND : NODE_OR,
                             condition_for(flow, stretch, is_and ? side : !side), kid(test, 0));
  replace_last(flow, stretch, node_of(&flow->forest, NODE_IF, condition, NULL));
  redirect(stretch, second->next[0], second->next[1]);
  return true;
}

// Two tests that lead to the same two places are the arms of a conditional expression.
static bool choose_condition(FlowGraph *flow, Stretch *stretch) {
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
  redirect(stretch, yes->next[0], yes->next[1]);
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
static bool name_constant(FlowGraph *flow, Stretch *stretch) {
  Node *test = test_of(stretch), *holder = node_is(kid(test, 0), NODE_NOT) ? kid(test, 0) : test;
  Node *constant = kid(holder, 0);
  for (unsigned side = 0; side < 2; side++) {
    Node *user = suite_only(&stretch->next[side]->statements);
    if (stretch->next[side]->entries != 1 || !is_same_constant(constant, kid(user, 0)))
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
static bool short_circuit_into_value(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *second = stretch->next[side], *shared = stretch->next[!side];
  Node *assignment = second->statements.first;
  unsigned true_side;
  if (second == stretch || second->entries != 1 || second->region != stretch->region ||
      !test_of(second) || assignment->next != test_of(second) || assignment->height >= MAX_HEIGHT)
    return false;
  const Temporary *tested = tested_temporary(test_of(second), &true_side);
  bool is_and = second->next[!true_side] == shared;
  const Node *user = suite_only(&second->next[is_and ? true_side : !true_side]->statements);
  if (!tested || temporary_assigned(assignment) != tested || tested->uses != 2 ||
      tested->definitions != 1 || (!is_and && second->next[true_side] != shared) ||
      !node_holds(kid(user, 0), tested) || !(temporary_assigned(user) || user->kind == NODE_RETURN))
    return false;
  assignment->kids.items[0] =
      combined(flow, is_and ? NODE_AND : NODE_OR,
               condition_for(flow, stretch, is_and ? side : !side), kid(assignment, 0));
  assignment->height = (uint16_t)(kid(assignment, 0)->height + 1);
  suite_remove(&stretch->statements, stretch->statements.last);
  fold_join(flow, &stretch->statements, &second->statements);
  redirect(stretch, second->next[0], second->next[1]);
  return true;
}

// ---- Values ----

static bool is_plain_value(const Node *value) {
  bool is_def =
      node_is(value, NODE_FUNCTION) && object_text(value->object->code->header.name)[0] != '<';
  return value && value->kind != NODE_IN_PLACE && value->kind != NODE_INCOMING && !is_def &&
         !operation_takes_statements(value);
}

// Two ways that each give the same temporary a value, or return one.
static bool choose_value(FlowGraph *flow, Stretch *stretch) {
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
  if (kid(statement, 0) == value && value->kind != NODE_CHOICE) {
    statement->kids.items[0] = combined(flow, value->kind, kid(value, 0), kid(value, 1));
    statement->height = (uint16_t)(kid(statement, 0)->height + 1);
    replace_last(flow, stretch, statement);
  }
  redirect(stretch, stretch->next[0]->next[0], NULL);
  return true;
}

// ---- Loops ----

static bool filter_comprehension(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *adder = stretch->next[side], *head = stretch->next[!side];
  Node *add = only_statement(stretch, adder);
  if (!node_is(add, NODE_ADD) || adder->next[0] != head ||
      !node_is(head->statements.last, NODE_FOR))
    return false;
  flow->forest.instr = test_of(stretch)->instr;
  Node *condition = condition_for(flow, stretch, side), *next = kid(add, 1);
  if (node_is(next, NODE_IF_CLAUSE))
    node_set(next, 0, combined(flow, NODE_AND, condition, kid(next, 0)));
  else
    prepend_clause(flow, add, node_of(&flow->forest, NODE_IF_CLAUSE, condition, NULL));
  adder->statements = (Suite){0};
  replace_last(flow, stretch, add);
  redirect(stretch, head, NULL);
  return true;
}

static bool loop_comprehension(FlowGraph *flow, Stretch *head) {
  Stretch *body = head->next[0];
  Node *loop = head->statements.last, *taking = body->statements.first,
       *add = body->statements.last;
  if (!node_is(add, NODE_ADD) || add->previous != taking || !sole_target(taking) ||
      !node_is(kid(taking, 0), NODE_INCOMING) || body->next[0] != head ||
      body->region != head->region || head->statements.first != loop || add->height >= MAX_HEIGHT)
    return false;
  flow->forest.instr = loop->instr;
  Node *clause = node_of(&flow->forest, NODE_FOR_CLAUSE, kid(loop, 0), kid(taking, 1));
  clause->is_async = loop->is_async;
  prepend_clause(flow, add, clause);
  body->statements = (Suite){0};
  head->iterator = NULL;
  head->next[1]->left_loop = false;
  replace_last(flow, head, add);
  redirect(head, head->next[1], NULL);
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
static bool merge_loop_tests(FlowGraph *flow, Stretch *stretch, unsigned side) {
  Stretch *body = stretch->next[side], *other = body->last_tester;
  body->last_tester = stretch;
  if (!other || other == stretch || !other->entries || !is_plain_test(test_of(other)) ||
      other->region != stretch->region ||
      (stretch->first < body->first) == (other->first < body->first))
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
  redirect(top, body, top->next[!top_side]);
  redirect(bottom, body, top->next[1]);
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
  redirect(head, body, top->next[1]);
  redirect(top, head, NULL);
  redirect(bottom, head, NULL);
  return true;
}

// ---- The whole ----

typedef enum { PHASE_LOOP_TESTS, PHASE_ALL, PHASE_RETURNS } Phase;

static bool reduce_test(FlowGraph *flow, Stretch *stretch, Phase phase) {
  if (name_constant(flow, stretch))
    return true;
  for (unsigned side = 0; side < 2; side++) {
    if (merge_loop_tests(flow, stretch, side))
      return true;
    if (phase != PHASE_LOOP_TESTS &&
        (short_circuit(flow, stretch, side) || short_circuit_into_value(flow, stretch, side) ||
         filter_comprehension(flow, stretch, side)))
      return true;
  }
  return choose_value(flow, stretch) ||
         (phase != PHASE_LOOP_TESTS && choose_condition(flow, stretch));
}

static bool reduce_once(FlowGraph *flow, Stretch *stretch, Phase phase) {
  if (!stretch->entries || !flow_ok(flow))
    return false;
  if (thread(stretch))
    return true;
  if (!stretch->next[1])
    return forward(flow, stretch, phase == PHASE_RETURNS) || join(flow, stretch);
  if (node_is(kid(test_of(stretch), 0), NODE_FITS))
    return phase != PHASE_LOOP_TESTS && guard_pattern(flow, stretch);
  if (is_plain_test(test_of(stretch)))
    return stretch->next[0] != stretch->next[1] && reduce_test(flow, stretch, phase);
  return node_is(stretch->statements.last, NODE_FOR) && !flow->is_literal &&
         loop_comprehension(flow, stretch);
}

static int compare_places(const void *a, const void *b) {
  uint32_t first = (*(Stretch *const *)a)->first, second = (*(Stretch *const *)b)->first;
  return (first > second) - (first < second);
}

// What is still assigned to a temporary that nothing uses is no part of any expression.
static void drop_unused_values(FlowGraph *flow) {
  for (uint32_t i = 0; i < flow->stretches.count && flow_ok(flow); i++) {
    Suite *statements = &flow->stretches.items[i]->statements;
    for (Node *statement = statements->first, *next; statement; statement = next) {
      next = statement->next;
      if (!flow->stretches.items[i]->entries || !drop_unused(statement))
        continue;
      Suite rest = suite_cut(statements, statement->previous, NULL);
      suite_remove(&rest, statement);
      fold_append(flow, statements, statement);
      suite_insert(statements, statements->last, &rest);
    }
  }
}

// From the end, so that inner expressions are done before those that hold them.
void reduce(FlowGraph *flow) {
  if (!flow_ok(flow))
    return;
  qsort((void *)flow->stretches.items, flow->stretches.count, sizeof(Stretch *), compare_places);
  Phase phase = PHASE_LOOP_TESTS;
  for (unsigned round = 0; round < MAX_ROUNDS && phase <= PHASE_RETURNS; round++) {
    bool changed = false;
    for (uint32_t i = flow->stretches.count; i-- > 0;)
      while (reduce_once(flow, flow->stretches.items[i], phase))
        changed = true;
    if (!changed && ++phase == PHASE_RETURNS)
      drop_unused_values(flow);
  }
}
