// The compiler writes a `finally` body once as the try's handler, and again at each way out of the
// try. A handler is a finally if every way out starts with such a copy. The copies are then
// skipped.
#include "decompile/flow/flow.h"

enum { MAX_SKIPPED = 64, MAX_TAIL = 8 };

typedef struct {
  uint32_t model, copy;
  bool has_escaped; // by a return, break or continue, so both go on with the code that follows
} Pair;

typedef struct {
  Region *region;
  uint32_t copy, continuation;
} Exit;

typedef struct {
  FlowGraph *flow;
  Region *region;
  uint32_t continuation; // what follows the copy
  uint32_t *partners; // by instruction of the handler: the one of the copy that it was matched to
  Indices visited;
  LIST(Pair) pending;
  LIST(Exit) exits;
} Match;

// Past jumps and instructions that do nothing; with `noise`, past all that only moves the stack.
// A loop keeps its head.
static uint32_t skip(const FlowGraph *flow, uint32_t index, bool noise) {
  for (unsigned steps = 0; steps < MAX_SKIPPED; steps++) {
    if (!noise && starts_endless_loop(flow, index))
      break;
    Op op = code_op(flow->code, index);
    bool sets_up = op == OP_PUSH_NULL || op == OP_SETUP_FINALLY || op == OP_KW_NAMES;
    if (code_info(flow->code, index)->flow == FLOW_JUMP)
      index = code_at(flow->code, index)->target;
    else if (op == OP_NOP || op == OP_NOT_TAKEN || (noise && !sets_up && is_noise(flow, index)))
      index++;
    else
      break;
  }
  return index;
}

Region *finally_ahead(const FlowGraph *flow, uint32_t index) {
  return flow->sites ? flow->sites[skip(flow, index, true)].finishes : NULL;
}

Region *finally_around(FlowGraph *flow, uint32_t index) {
  uint32_t first = index;
  while (first && index - first < MAX_SKIPPED && code_op(flow->code, first - 1) == OP_NOP)
    first--;
  if (!flow->sites || !first || !flow->stacks->before[first - 1] ||
      !op_falls_through(code_info(flow->code, first - 1)))
    return NULL;
  const Region *reached = region_at(flow, skip(flow, index, true));
  Region *region = region_at(flow, first - 1);
  while (region && !(region->is_finally && region_within(reached, region)))
    region = region->outer;
  return region;
}

static uint32_t past_tail(const FlowGraph *flow, uint32_t index) {
  return flow->stand_ins[index] == NONE ? index : flow->stand_ins[index];
}

// Each end of the copy can have its own copy of the function's last instructions.
static bool go_on_alike(FlowGraph *flow, uint32_t a, uint32_t b) {
  if (a != b && !stacks_hold_same(flow, flow->stacks->before[a], flow->stacks->before[b]))
    return false;
  for (unsigned steps = 0; steps < MAX_TAIL && past_tail(flow, a) != past_tail(flow, b); steps++) {
    Flow onward = code_info(flow->code, a)->flow;
    if (!same_operation(flow->code, a, b) || onward == FLOW_BRANCH ||
        (region_at(flow, a) != region_at(flow, b) && !is_harmless(flow, a)))
      return false;
    if (onward >= FLOW_RETURN)
      return true;
    a = skip(flow, a + 1, false);
    b = skip(flow, b + 1, false);
  }
  return past_tail(flow, a) == past_tail(flow, b);
}

// ---- Walking the handler and a copy in step ----

static bool expect(Match *match, Pair pair, uint32_t model, uint32_t copy) {
  return APPEND(match->flow->arena, match->pending, (Pair){model, copy, pair.has_escaped});
}

static bool is_own_slot(const Match *match, const Slot *slot) {
  return slot->depth && !slot_is_merged(match->flow, slot) &&
         handler_of_saved(match->flow, slot) == match->region->handler;
}

// The handler's own cleanup has no counterpart in a copy.
static bool match_handlers(Match *match, Pair pair) {
  FlowGraph *flow = match->flow;
  uint32_t model = stacks_handler_target(flow->stacks, pair.model);
  uint32_t copy = stacks_handler_target(flow->stacks, pair.copy);
  if (model != NONE && is_cleanup(flow, model) && !pair.has_escaped &&
      kept_stack(flow->stacks, model)->producer == match->region->handler)
    model = stacks_handler_target(flow->stacks, model + 2);
  if (model == copy || is_harmless(flow, pair.model))
    return true;
  return model != NONE && copy != NONE && expect(match, pair, model, copy);
}

static bool match_branches(Match *match, Pair pair) {
  const Code *code = match->flow->code;
  const OpInfo *model = code_info(code, pair.model), *copy = code_info(code, pair.copy);
  uint32_t jumped = code_at(code, pair.copy)->target, fallen = pair.copy + 1;
  if (model->negated && copy->negated) {
    if (op_info(code->version, model->negated)->condition == copy->condition) {
      fallen = jumped;
      jumped = pair.copy + 1;
    } else if (model->condition != copy->condition) {
      return false;
    }
  } else if (!same_operation(code, pair.model, pair.copy)) {
    return false;
  }
  return expect(match, pair, code_at(code, pair.model)->target, jumped) &&
         expect(match, pair, pair.model + 1, fallen);
}

// Each side drops what it no longer needs: the handler its exception, the copy a pending result.
static bool match_escape(Match *match, Pair pair, uint32_t pop_except) {
  FlowGraph *flow = match->flow;
  uint32_t model = skip(flow, pop_except + 1, true), copy = skip(flow, pair.copy, true);
  const Slot *ours = flow->stacks->before[model], *theirs = flow->stacks->before[copy];
  if (ours->depth != theirs->depth)
    return false;
  for (; ours != theirs && flow_spend(flow, 1); ours = ours->below, theirs = theirs->below) {
    bool correspond =
        match->partners[ours->producer] == theirs->producer || (ours->merge && theirs->merge);
    if (!slot_same_value(ours, theirs) && !correspond)
      return false;
  }
  pair.has_escaped = true;
  return expect(match, pair, model, copy);
}

static bool match_pair(Match *match, Pair pair) {
  FlowGraph *flow = match->flow;
  const Code *code = flow->code;
  const Slot *const *before = flow->stacks->before;
  pair.model = skip(flow, pair.model, false);
  pair.copy = skip(flow, pair.copy, false);
  if (!before[pair.model] || !before[pair.copy])
    return false;
  if (code_op(code, pair.model) == OP_RERAISE && is_own_slot(match, before[pair.model])) {
    if (match->continuation == NONE)
      match->continuation = pair.copy;
    return has_whole_cleanup(flow, pair.model) && go_on_alike(flow, match->continuation, pair.copy);
  }
  uint32_t leaving = skip(flow, pair.model, true);
  if (code_op(code, leaving) == OP_POP_EXCEPT && is_own_slot(match, before[leaving]))
    return match_escape(match, pair, leaving);
  if (match->partners[pair.model] == pair.copy || (pair.has_escaped && pair.model == pair.copy))
    return true;
  match->partners[pair.model] = pair.copy;
  if (!APPEND(flow->arena, match->visited, pair.model) || !match_handlers(match, pair))
    return false;
  const OpInfo *info = code_info(code, pair.model);
  if (info->flow == FLOW_BRANCH)
    return match_branches(match, pair);
  if (!same_operation(code, pair.model, pair.copy))
    return false;
  if (info->flow == FLOW_RETURN)
    return pair.has_escaped;
  return info->flow == FLOW_RAISE || expect(match, pair, pair.model + 1, pair.copy + 1);
}

static void match_exit(Match *match, uint32_t copy) {
  FlowGraph *flow = match->flow;
  Region *region = match->region;
  uint32_t body = handler_start(flow, region);
  match->continuation = NONE;
  match->pending.count = 0;
  expect(match, (Pair){0}, body, copy);
  while (match->pending.count && region->is_finally)
    region->is_finally =
        flow_spend(flow, 1) && match_pair(match, match->pending.items[--match->pending.count]);
  (void)APPEND(flow->arena, match->exits, (Exit){region, copy, match->continuation});
  while (match->visited.count)
    match->partners[match->visited.items[--match->visited.count]] = NONE;
}

// ---- The ways out ----

static void follow_edge(Match *match, Region *from, uint32_t to, bool may_branch) {
  FlowGraph *flow = match->flow;
  uint32_t copy = skip(flow, to, true);
  if (may_branch && is_turned_round(flow, copy) &&
      stacks_handler_target(flow->stacks, copy) == NONE) {
    follow_edge(match, from, copy + 1, false); // 3.13 leaves such a test out of its range
    follow_edge(match, from, code_at(flow->code, copy)->target, false);
    return;
  }
  Region *reached = region_at(flow, copy);
  for (Region *left = from; left && !region_within(reached, left); left = left->outer) {
    const Exit *last = match->exits.count ? &match->exits.items[match->exits.count - 1] : NULL;
    match->region = left;
    if (left->is_finally && !(last && last->region == left && last->copy == copy))
      match_exit(match, copy);
  }
}

// An except clause starts by dropping the exception, or tests it before anything else branches.
static bool may_be_finally(const FlowGraph *flow, const Region *region) {
  uint32_t first = handler_start(flow, region);
  if (region->kind != REGION_TRY || region->handling->is_raw ||
      flow->sites[region->handler].star_end || flow->is_spelt[region->handler])
    return false;
  // One that only jumps or returns has empty copies, and what follows them would be taken for one.
  if (code_op(flow->code, skip(flow, first, true)) == OP_POP_EXCEPT)
    return false;
  for (uint32_t i = first;; i++) {
    Op op = code_op(flow->code, i);
    if (i == first && (op == OP_POP_TOP || op == OP_DUP_TOP))
      return false;
    if (op == OP_CHECK_EXC_MATCH || op == OP_CHECK_EG_MATCH || op == OP_WITH_EXCEPT_START ||
        op == OP_END_ASYNC_FOR)
      return false;
    if (code_info(flow->code, i)->flow != FLOW_NEXT)
      return true;
  }
}

static bool mark_candidates(FlowGraph *flow) {
  bool has_any = false;
  for (uint32_t i = 0; i < flow->code->instrs.count && flow_ok(flow); i++) {
    if (!flow->sites[i].protected || end_of_tidying(flow, i) != NONE)
      continue;
    Region *region = region_of_handler(flow, i);
    if (region)
      region->is_finally = may_be_finally(flow, region);
    has_any |= region && region->is_finally;
  }
  return has_any;
}

// One copy cannot be skipped for two tries, unless it is empty.
static void claim_copies(Match *match) {
  Site *sites = match->flow->sites;
  for (uint32_t i = 0; i < match->exits.count; i++) {
    const Exit *exit = &match->exits.items[i];
    Region **owner = &sites[exit->copy].finishes;
    if (!exit->region->is_finally || exit->copy == exit->continuation)
      continue;
    if (*owner && *owner != exit->region)
      (*owner)->is_finally = exit->region->is_finally = false;
    *owner = exit->region;
  }
  for (uint32_t i = 0; i < match->exits.count; i++) {
    const Exit *exit = &match->exits.items[i];
    if (sites[exit->copy].finishes != exit->region)
      continue;
    uint32_t onward = exit->continuation;
    if (onward != NONE && sites[onward].tail_model && !sites[onward].finishes)
      onward = sites[onward].tail_model;
    if (exit->region->is_finally)
      match->flow->stand_ins[exit->copy] = onward;
    else
      sites[exit->copy].finishes = NULL;
  }
}

// A tail can start with a NOP before such a copy. The way to its model would not leave the try.
static void keep_ways_to_copies(FlowGraph *flow) {
  for (uint32_t i = 0; i < flow->code->instrs.count; i++)
    if (flow->stand_ins[i] != NONE && flow->stand_ins[i] == flow->sites[i].tail_model &&
        !flow->sites[i].finishes && finally_ahead(flow, i))
      flow->stand_ins[i] = NONE;
}

bool finally_acts(const FlowGraph *flow, const Region *region) {
  return region->is_finally &&
         code_op(flow->code, skip(flow, handler_start(flow, region), true)) != OP_RERAISE;
}

void finally_find(FlowGraph *flow) {
  const Code *code = flow->code;
  if (!flow->sites || !mark_candidates(flow))
    return;
  Match match = {flow, .partners = arena_nones(flow->arena, code->instrs.count)};
  for (uint32_t i = 0; i < code->instrs.count && flow_ok(flow); i++) {
    bool has_stray_handler = code_op(code, i) == OP_NOT_TAKEN; // the compiler adds it too late
    Region *region = flow->stacks->before[i] && !has_stray_handler ? region_at(flow, i) : NULL;
    const OpInfo *info = code_info(code, i);
    if (region && op_falls_through(info))
      follow_edge(&match, region, i + 1, true);
    if (region && op_jumps(info) && info->flow != FLOW_SETUP)
      follow_edge(&match, region, code_at(code, i)->target, true);
    for (; info->flow == FLOW_RETURN && region; region = region->outer)
      region->is_finally = false;
  }
  claim_copies(&match);
  keep_ways_to_copies(flow);
}
