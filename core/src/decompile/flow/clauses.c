// Finds the except clauses that can have an `as`. Python unbinds that name however the clause is
// left, so the code must do so too. Where a split has cut the clause, it does not.
#include "decompile/flow/flow.h"

typedef struct {
  FlowGraph *flow;
  uint32_t store;    // of the exception into the name
  const Slot *saved; // by the clause's handler
  uint32_t *seen_by; // by instruction: the store whose clause was last followed there
  Indices pending;
  Indices exits, handlers; // each POP_EXCEPT that ends it, and each handler that unbinds
} Clause;

static void visit(Clause *clause, uint32_t index) {
  if (clause->seen_by[index] != clause->store && clause->flow->stacks->before[index])
    (void)APPEND(clause->flow->arena, clause->pending, index);
  clause->seen_by[index] = clause->store;
}

static bool unbinds_name(const Clause *clause, uint32_t index) {
  const FlowGraph *flow = clause->flow;
  return after_unbinding(flow, index) != NONE &&
         same_operation(flow->code, index + 1, clause->store);
}

static bool follow_exception(Clause *clause, uint32_t index) {
  FlowGraph *flow = clause->flow;
  uint32_t handler = stacks_handler_target(flow->stacks, index);
  if (handler == NONE || !flow->stacks->before[handler])
    return is_harmless(flow, index);
  uint32_t depth = kept_stack(flow->stacks, handler)->depth;
  bool is_own = depth == clause->saved->depth;
  if (is_own && end_of_unbinding_handler(flow, handler) != NONE && unbinds_name(clause, handler))
    return APPEND(flow->arena, clause->handlers, handler);
  if (depth < clause->saved->depth || (is_own && code_op(flow->code, handler) == OP_COPY))
    return is_harmless(flow, index);
  visit(clause, handler);
  return true;
}

static bool follow(Clause *clause, uint32_t index) {
  FlowGraph *flow = clause->flow;
  const OpInfo *info = code_info(flow->code, index);
  const Slot *top = flow->stacks->before[index];
  if (code_op(flow->code, index) == OP_POP_EXCEPT && slot_same_value(top, clause->saved))
    return !flow->is_joined[index + 1] && unbinds_name(clause, index + 1) &&
           APPEND(flow->arena, clause->exits, index);
  if (op_jumps(info) && info->flow != FLOW_SETUP)
    visit(clause, code_at(flow->code, index)->target);
  if (op_falls_through(info))
    visit(clause, index + 1);
  return info->flow != FLOW_RETURN && follow_exception(clause, index);
}

static void try_clause(Clause *clause) {
  FlowGraph *flow = clause->flow;
  clause->pending.count = clause->exits.count = clause->handlers.count = 0;
  visit(clause, clause->store + 1);
  while (clause->pending.count)
    if (!flow_spend(flow, 1) || !follow(clause, clause->pending.items[--clause->pending.count]))
      return;
  flow->sites[clause->store].binds = true;
  for (uint32_t i = 0; i < clause->exits.count; i++) {
    uint32_t exit = clause->exits.items[i];
    flow->sites[exit].unbinding_end = after_unbinding(flow, exit + 1);
  }
  for (uint32_t i = 0; i < clause->handlers.count; i++) {
    uint32_t handler = clause->handlers.items[i];
    flow->sites[handler].tidy_end = end_of_unbinding_handler(flow, handler);
  }
}

// The slot that the handler has saved, if the instruction stores what has just passed its test.
static const Slot *saved_under_store(FlowGraph *flow, uint32_t index) {
  Op op = code_op(flow->code, index);
  const Slot *slot = flow->stacks->before[index];
  bool stores =
      op == OP_STORE_FAST || op == OP_STORE_DEREF || op == OP_STORE_NAME || op == OP_STORE_GLOBAL;
  if (!stores || !slot || !slot_is_caught(flow, slot) || flow->is_spelt[index])
    return NULL;
  uint32_t test = index - 1;
  while (test && is_noise(flow, test))
    test--;
  while (slot->depth && slot_is_caught(flow, slot))
    slot = slot->below;
  bool follows_test = code_info(flow->code, test)->flow == FLOW_BRANCH;
  return follows_test && slot->kind == SLOT_SAVED_EXCEPTION ? slot : NULL;
}

void clauses_find(FlowGraph *flow) {
  Clause clause = {flow};
  for (uint32_t i = 0; flow->sites && i < flow->code->instrs.count && flow_ok(flow); i++) {
    clause.store = i;
    clause.saved = saved_under_store(flow, i);
    if (clause.saved && !clause.seen_by)
      clause.seen_by = arena_nones(flow->arena, flow->code->instrs.count);
    if (clause.saved && clause.seen_by)
      try_clause(&clause);
  }
}
