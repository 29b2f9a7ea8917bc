// `except*`. Its clauses run one after another, each on what the one before has left, and what they
// raise is gathered in a list:
//
//          class  CHECK_EG_MATCH  COPY 1  jump to `unmatched` if None  store or drop
//          body  [unbind]  jump to `next`
//          [unbind]  LIST_APPEND 3  POP_TOP  jump to `next`          the body's handler
//   unmatched:  POP_TOP
//   next:  another clause, or LIST_APPEND 1, and then the end: what is in the list is raised
//
// The statement implies all that. So it is walked as if it were a plain `except`, in which a body
// leads to the end, and only a failed test to the next clause.
#include "decompile/flow/walk.h"

// On the stack at a test: what the handler has saved, the exception, the list, the rest, the class.
enum { SAVED_UNDER_CLASS = 4 };

typedef struct {
  uint32_t handler;
  uint32_t body, unmatched, next;
  uint32_t end;   // of the body and its handler
  uint32_t depth; // of the stack in the body
} StarClause;

typedef struct {
  uint32_t if_none, otherwise;
} NoneTest;

// COPY 1, and a jump on whether that is None. A resume function has TorchDynamo's longer form.
static bool read_none_test(const FlowGraph *flow, uint32_t copy, NoneTest *test) {
  const Code *code = flow->code;
  bool is_long = loads_none(flow, copy + 1) && code_op(code, copy + 2) == OP_IS_OP;
  uint32_t jump = copy + (is_long ? 3 : 1);
  if (code_op(code, copy) != OP_COPY || jump >= code->instrs.count)
    return false;
  Condition jumps_if = code_info(code, jump)->condition;
  if (is_long && jumps_if == CONDITION_TRUE)
    jumps_if = code_at(code, copy + 2)->arg ? CONDITION_NOT_NONE : CONDITION_NONE;
  else if (is_long)
    return false;
  uint32_t target = code_at(code, jump)->target;
  *test = jumps_if == CONDITION_NONE ? (NoneTest){target, jump + 1} : (NoneTest){jump + 1, target};
  return jumps_if == CONDITION_NONE || jumps_if == CONDITION_NOT_NONE;
}

static bool is_gathering(const Code *code, uint32_t index) {
  return code_op(code, index) == OP_PREP_RERAISE_STAR ||
         code_op(code, index) == OP_CALL_INTRINSIC_2;
}

// The next clause or the end. From 3.12 each way to the end has its own LIST_APPEND.
static uint32_t next_from(const Code *code, uint32_t index) {
  index = past_jumps(code, index);
  bool appends = code_op(code, index) == OP_LIST_APPEND && code_at(code, index)->arg == 1;
  return appends && is_gathering(code, past_jumps(code, index + 1)) ? past_jumps(code, index + 1)
                                                                    : index;
}

static bool read_clause(FlowGraph *flow, uint32_t test, StarClause *clause) {
  const Code *code = flow->code;
  const Slot *top = flow->stacks->before[test];
  NoneTest ways;
  if (code_op(code, test) != OP_CHECK_EG_MATCH || !top || top->depth <= SAVED_UNDER_CLASS ||
      !read_none_test(flow, test + 1, &ways))
    return false;
  const Slot *saved = slot_below(top, SAVED_UNDER_CLASS);
  uint32_t unmatched = ways.if_none;
  bool jumps_to_body = unmatched < ways.otherwise; // as early releases of 3.11 do
  if (saved->kind != SLOT_SAVED_EXCEPTION || saved->merge ||
      !slot_is_caught(flow, slot_below(top, SAVED_UNDER_CLASS - 1)) ||
      code_op(code, unmatched) != OP_POP_TOP || flow->is_spelt[saved->producer])
    return false;
  *clause = (StarClause){.handler = saved->producer,
                         .body = past_jumps(code, ways.otherwise),
                         .unmatched = unmatched,
                         .next = next_from(code, unmatched + 1),
                         .end = jumps_to_body ? past_jumps(code, unmatched + 1) : unmatched,
                         .depth = top->depth - 1};
  return code_op(code, clause->body) == OP_POP_TOP || code_info(code, clause->body)->pop_count == 1;
}

static bool is_last(const Code *code, const StarClause *clause) {
  return is_gathering(code, clause->next);
}

// The POP_EXCEPT that is reached if nothing is left to raise, or 0.
static uint32_t find_end(const FlowGraph *flow, const StarClause *last) {
  const Code *code = flow->code;
  NoneTest ways;
  if (!read_none_test(flow, last->next + 1, &ways))
    return 0;
  uint32_t drop = past_jumps(code, ways.if_none), raise = past_jumps(code, ways.otherwise);
  bool is_whole = code_op(code, drop) == OP_POP_TOP && code_op(code, drop + 1) == OP_POP_EXCEPT &&
                  code_op(code, raise + 1) == OP_POP_EXCEPT &&
                  code_op(code, raise + 2) == OP_RERAISE;
  return is_whole ? drop + 1 : 0;
}

// Gives the LIST_APPEND of a handler that only gathers what the body has raised, or NONE.
static uint32_t gathering_in(const FlowGraph *flow, const StarClause *clause, uint32_t handler) {
  if (!flow->sites[handler].protected || kept_stack(flow->stacks, handler)->depth != clause->depth)
    return NONE;
  uint32_t unbound = after_unbinding(flow, handler);
  uint32_t append = unbound == NONE ? handler : unbound;
  bool is_whole = code_op(flow->code, append) == OP_LIST_APPEND &&
                  code_op(flow->code, append + 1) == OP_POP_TOP &&
                  next_from(flow->code, append + 2) == clause->next;
  return is_whole ? append : NONE;
}

static void mark_clause(FlowGraph *flow, uint32_t test, const StarClause *clause) {
  bool has_name = code_op(flow->code, clause->body) != OP_POP_TOP;
  flow->sites[test].star_of = clause->handler;
  flow->sites[clause->body].binds = has_name;
  uint32_t end = flow->sites[clause->handler].star_end;
  flow->stand_ins[past_jumps(flow->code, clause->unmatched + 1)] = end;
  for (uint32_t i = clause->body; i < clause->end && flow_spend(flow, 1); i++) {
    if (code_op(flow->code, i) == OP_LIST_APPEND && next_from(flow->code, i) == clause->next)
      flow->stand_ins[i] = end;
    uint32_t append = gathering_in(flow, clause, i);
    uint32_t unbound = has_name ? after_unbinding(flow, i) : NONE;
    if (append != NONE)
      flow->sites[i].tidy_end = append;
    else if (unbound != NONE && same_operation(flow->code, i + 1, clause->body) &&
             next_from(flow->code, unbound) == clause->next)
      flow->stand_ins[i] = end;
  }
}

void stars_find(FlowGraph *flow) {
  StarClause clause;
  uint32_t first = NONE;
  for (uint32_t i = 0; flow->sites && i < flow->code->instrs.count; i++) {
    if (!read_clause(flow, i, &clause))
      continue;
    first = first == NONE ? i : first;
    if (is_last(flow->code, &clause))
      flow->sites[clause.handler].star_end = find_end(flow, &clause);
  }
  for (uint32_t i = first; i < flow->code->instrs.count; i++)
    if (read_clause(flow, i, &clause) && flow->sites[clause.handler].star_end)
      mark_clause(flow, i, &clause);
}

// ---- Steps ----

static void test_clause(Walk *walk, Stretch *stretch, uint32_t index, const StarClause *clause) {
  FlowGraph *flow = walk->flow;
  Forest *forest = &flow->forest;
  Node *test = node_of(forest, NODE_MATCHES, value_of(flow, flow->stacks->before[index]), NULL);
  test->is_star = true;
  suite_append(&stretch->statements, node_of(forest, NODE_IF, test, NULL));
  stretch->next[0] = stretch_from(walk, clause->body, stretch->region);
  if (!is_last(flow->code, clause)) {
    stretch->next[1] = stretch_from(walk, clause->next, stretch->region);
    return;
  }
  stretch->next[1] = counted(stretch_new(flow, clause->unmatched, stretch->region));
  if (stretch->next[1])
    suite_append(&stretch->next[1]->statements, node_new(forest, NODE_RERAISE));
}

// No clause may have a return, so a placeholder keeps what follows the statement out of them.
static void end_statement(Walk *walk, Stretch *stretch, uint32_t index, const Region *region) {
  FlowGraph *flow = walk->flow;
  Suite apart = {0};
  suite_append(&apart, placeholder_new(flow));
  stretch->next[0] =
      edge_with(walk, apart, region->outer, stack_reaching(flow, index + 1), index + 1);
}

bool star_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next) {
  FlowGraph *flow = walk->flow;
  const Slot *top = flow->stacks->before[index];
  StarClause clause;
  if (!flow->sites)
    return false;
  if (flow->sites[index].star_of && read_clause(flow, index, &clause))
    test_clause(walk, stretch, index, &clause);
  else if (top->kind == SLOT_SAVED_EXCEPTION && flow->sites[top->producer].star_end == index &&
           region_of_saved(flow, top))
    end_statement(walk, stretch, index, region_of_saved(flow, top));
  else
    return false;
  *next = NONE;
  return true;
}
