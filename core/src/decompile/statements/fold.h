// What fold.c and fold_assignments.c share. flow.h has what the other stages call.
#pragma once

#include "decompile/flow/flow.h"

// Takes the first target off an assignment, if it is a temporary that nothing uses.
bool drop_unused(Node *statement);
// Takes out a last statement that only builds a list or tuple of what is at hand, and drops it.
bool fold_idle(Suite *suite);

// To a NODE_ADD, before its other clauses.
void prepend_clause(FlowGraph *flow, Node *add, Node *clause);

// Whether both are what one instruction has loaded. Either may be NULL.
static inline bool is_same_constant(const Node *a, const Node *b) {
  return node_is(a, NODE_CONSTANT) && node_is(b, NODE_CONSTANT) && a->instr != NONE &&
         a->instr == b->instr && object_same(a->object, b->object);
}
