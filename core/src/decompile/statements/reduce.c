// Shrinks the flow graph. Each rule finds a few stretches that together only compute a value or a
// condition, and puts an expression in their place. They are applied until none fits.
#include "decompile/statements/reduce.h"

#include <stdlib.h>

enum { MAX_ROUNDS = 40, MAX_THREADED = 64 };

static void release(Stretch *stretch) {
  while (stretch && --stretch->entries == 0) {
    Stretch *next = stretch->next[0];
    if (stretch->next[1])
      stretch->next[1]->entries--;
    stretch->next[0] = stretch->next[1] = NULL;
    stretch = next;
  }
}

void stretch_redirect(Stretch *stretch, Stretch *first, Stretch *second) {
  Stretch *old[] = {stretch->next[0], stretch->next[1]};
  stretch->next[0] = first;
  stretch->next[1] = second;
  for (unsigned i = 0; i < 2; i++)
    if (stretch->next[i])
      stretch->next[i]->entries++;
  release(old[0]);
  release(old[1]);
}

Node *test_of(const Stretch *stretch) {
  return stretch->next[1] && node_is(stretch->statements.last, NODE_IF) ? stretch->statements.last
                                                                        : NULL;
}

// Its one statement, if only `from` leads to it and they are in one region.
Node *only_statement(const Stretch *from, const Stretch *stretch) {
  Node *statement = suite_only(&stretch->statements);
  bool can_raise =
      statement && (statement->kind != NODE_RETURN || !node_is_inert(kid(statement, 0)));
  bool is_own =
      stretch != from && stretch->entries == 1 && (stretch->region == from->region || !can_raise);
  return is_own && statement && statement->height < MAX_REDUCED_HEIGHT ? statement : NULL;
}

void replace_last(FlowGraph *flow, Stretch *stretch, Node *statement) {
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
  stretch_redirect(stretch, next[0], next[1]);
  return true;
}

static bool join(FlowGraph *flow, Stretch *stretch) {
  Stretch *next = stretch->next[0];
  if (!next || stretch->next[1] || next == stretch || next->entries != 1)
    return false;
  bool only_returns = node_is(suite_only(&next->statements), NODE_RETURN) &&
                      only_statement(stretch, next) &&
                      !returns_after(flow, next, stretch->region) &&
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
  stretch_redirect(stretch, next->next[0], next->next[1]);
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
  stretch_redirect(stretch, next->next[0], NULL);
  return true;
}

// ---- The whole ----

typedef enum { PHASE_LOOP_TESTS, PHASE_ALL, PHASE_WITHOUT_UNUSED, PHASE_RETURNS } Phase;

static bool reduce_test(FlowGraph *flow, Stretch *stretch, Phase phase) {
  if (name_constant(flow, stretch))
    return true;
  for (unsigned side = 0; side < 2; side++) {
    if (!flow->is_plain && merge_loop_tests(flow, stretch, side))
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
static bool drop_unused_values(FlowGraph *flow) {
  bool has_dropped = false;
  for (uint32_t i = 0; i < flow->stretches.count && flow_ok(flow); i++) {
    Suite *statements = &flow->stretches.items[i]->statements;
    for (Node *statement = statements->first, *next; statement; statement = next) {
      next = statement->next;
      if (!flow->stretches.items[i]->entries || !drop_unused(statement))
        continue;
      has_dropped = true;
      Suite rest = suite_cut(statements, statement->previous, NULL);
      suite_remove(&rest, statement);
      fold_append(flow, statements, statement);
      suite_insert(statements, statements->last, &rest);
    }
  }
  // A value that was both tested and passed on may now be only tested.
  for (uint32_t i = 0; has_dropped && i < flow->stretches.count && flow_ok(flow); i++) {
    Stretch *stretch = flow->stretches.items[i];
    if (stretch->entries && test_of(stretch))
      replace_last(flow, stretch, test_of(stretch));
  }
  return has_dropped;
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
    if (!changed && ++phase == PHASE_WITHOUT_UNUSED && !drop_unused_values(flow))
      phase++;
  }
}
