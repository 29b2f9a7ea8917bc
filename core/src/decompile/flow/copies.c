// The compiler writes some code more than once: a `finally` body at each way out of its try, and a
// function's last few instructions in the place of a jump to them. This finds the copies.
#include "decompile/flow/flow.h"

enum { MAX_TAIL = 6, MAX_TAILS_COMPARED = 24, MAX_FORKS = 40, MAX_SKIPPED = 64 };

static bool same_operation(const Code *code, uint32_t one, uint32_t other) {
  const Instr *a = code_at(code, one), *b = code_at(code, other);
  const OpInfo *info = code_info(code, one), *others = code_info(code, other);
  if (info->operand == OPERAND_LOCAL && others->operand == OPERAND_LOCAL && info->push_count &&
      info->access != ACCESS_TAKE)
    return others->push_count && others->access != ACCESS_TAKE &&
           a->arg == b->arg; // checked, borrowed or plain
  if (a->op != b->op || a->flags != b->flags)
    return false;
  if (info->operand == OPERAND_CONSTANT || info->operand == OPERAND_NAME)
    return object_same(a->value, b->value);
  return op_has_target(info) || a->arg == b->arg;
}

static bool is_end(const Code *code, uint32_t index) {
  return code_info(code, index)->flow >= FLOW_RETURN;
}

// ---- Tails ----

static bool same_stack(const Slot *a, const Slot *b) {
  for (unsigned steps = 0; a != b && a->depth && steps < MAX_SKIPPED;
       steps++, a = a->below, b = b->below)
    if (a->depth != b->depth || !slot_same_value(a, b))
      return false;
  return a == b || (!a->depth && !b->depth);
}

static void match_tails(FlowGraph *flow, uint32_t copy, uint32_t model) {
  const Code *code = flow->code;
  const Slot *const *before = flow->stacks->before;
  uint32_t longest = NONE;
  for (uint32_t back = 0; back < MAX_TAIL && back <= model; back++) {
    uint32_t a = copy - back, b = model - back;
    if (!before[a] || !before[b] || (back && code_info(code, a)->flow != FLOW_NEXT) ||
        !same_operation(code, a, b) ||
        !position_same(code_at(code, a)->position, code_at(code, b)->position) ||
        region_at(flow, a) != region_at(flow, b))
      break;
    if (same_stack(before[a], before[b]) && code_group_start(code, a) == a)
      longest = back;
  }
  if (longest != NONE)
    flow->stand_ins[copy - longest] = model - longest;
}

static void find_tails(FlowGraph *flow) {
  uint32_t recent[MAX_TAILS_COMPARED];
  uint32_t count = 0;
  for (uint32_t i = 0; i < flow->code->instrs.count; i++) {
    if (!flow->stacks->before[i] || !is_end(flow->code, i) || code_op(flow->code, i) == OP_RERAISE)
      continue;
    uint32_t model = NONE;
    for (uint32_t nth = 0; nth < count && nth < MAX_TAILS_COMPARED; nth++)
      if (position_same(code_at(flow->code, i)->position,
                        code_at(flow->code, recent[nth])->position))
        model = recent[nth];
    if (model == NONE)
      recent[count++ % MAX_TAILS_COMPARED] = i;
    else
      match_tails(flow, i, model);
  }
}

// ---- finally ----

typedef struct {
  FlowGraph *flow;
  Region *region;
  uint32_t continuation; // what follows the copy
  uint32_t *partners; // by instruction of the handler: the one of the copy that it was matched to
  Indices visited;
} Match;

// Past jumps and instructions that do nothing; with `noise`, past all that only moves the stack.
static uint32_t skip(const FlowGraph *flow, uint32_t index, bool noise) {
  for (unsigned steps = 0; steps < MAX_SKIPPED; steps++) {
    Op op = code_op(flow->code, index);
    bool sets_up = op == OP_PUSH_NULL || op == OP_SETUP_FINALLY;
    if (code_info(flow->code, index)->flow == FLOW_JUMP)
      index = code_at(flow->code, index)->target;
    else if (op == OP_NOP || op == OP_NOT_TAKEN || (noise && !sets_up && is_noise(flow, index)))
      index++;
    else
      break;
  }
  return index;
}

static bool go_on_alike(const FlowGraph *flow, uint32_t a, uint32_t b) {
  if (a != b && !same_stack(flow->stacks->before[a], flow->stacks->before[b]))
    return false;
  for (unsigned steps = 0; steps < MAX_TAIL && a != b; steps++) {
    if (!same_operation(flow->code, a, b) || code_info(flow->code, a)->flow == FLOW_BRANCH)
      return false;
    if (is_end(flow->code, a))
      return true;
    a = skip(flow, a + 1, false);
    b = skip(flow, b + 1, false);
  }
  return a == b;
}

// Walks the handler and the copy in step, up to where the handler raises again.
static bool match_from(Match *match, uint32_t model, uint32_t copy, unsigned forks) {
  FlowGraph *flow = match->flow;
  const Code *code = flow->code;
  for (;; model++, copy++) {
    model = skip(flow, model, false);
    copy = skip(flow, copy, false);
    bool is_plain = region_at(flow, model) == match->region->handling;
    if (code_op(code, model) == OP_RERAISE && is_plain) {
      match->continuation = match->continuation == NONE ? copy : match->continuation;
      return go_on_alike(flow, match->continuation, copy);
    }
    if (match->partners[model] != NONE)
      return match->partners[model] == copy;
    match->partners[model] = copy;
    bool is_beside = region_at(flow, copy) == match->region->outer;
    if (!APPEND(flow->arena, match->visited, model) || !flow->budget || !is_plain || !is_beside ||
        !same_operation(code, model, copy))
      return false;
    flow->budget--;
    const OpInfo *info = code_info(code, model);
    if (info->flow == FLOW_BRANCH &&
        (forks >= MAX_FORKS ||
         !match_from(match, code_at(code, model)->target, code_at(code, copy)->target, forks + 1)))
      return false;
    if (is_end(code, model))
      return info->flow == FLOW_RAISE;
  }
}

typedef struct {
  Region *region;
  uint32_t copy, continuation;
} Exit;
typedef LIST(Exit) Exits;

static void match_exit(Match *match, uint32_t copy, Exits *exits) {
  FlowGraph *flow = match->flow;
  uint32_t handler = match->region->handler;
  uint32_t body = handler + (code_op(flow->code, handler) == OP_PUSH_EXC_INFO);
  match->continuation = NONE;
  match->region->is_finally = match_from(match, body, copy, 0) && match->continuation != NONE;
  (void)APPEND(flow->arena, *exits, (Exit){match->region, copy, match->continuation});
  while (match->visited.count)
    match->partners[match->visited.items[--match->visited.count]] = NONE;
}

static void follow_edge(Match *match, Region *from, uint32_t to, Exits *exits) {
  uint32_t copy = skip(match->flow, to, true);
  Region *reached = region_at(match->flow, copy);
  for (Region *left = from; left && !region_within(reached, left); left = left->outer) {
    match->region = left;
    if (left->is_finally)
      match_exit(match, copy, exits);
  }
}

// An except clause starts by dropping the exception, or tests it before anything else branches.
static bool may_be_finally(const FlowGraph *flow, uint32_t handler) {
  for (uint32_t i = handler + (code_op(flow->code, handler) == OP_PUSH_EXC_INFO), first = i;; i++) {
    Op op = code_op(flow->code, i);
    if (i == first && (op == OP_POP_TOP || op == OP_DUP_TOP))
      return false;
    if (op == OP_CHECK_EXC_MATCH || op == OP_CHECK_EG_MATCH || op == OP_POP_EXCEPT)
      return false;
    if (code_info(flow->code, i)->flow != FLOW_NEXT)
      return true;
  }
}

static void find_finally_copies(FlowGraph *flow) {
  const Code *code = flow->code;
  Match match = {flow, .partners = arena_nones(flow->arena, code->instrs.count)};
  Exits exits = {0};
  bool has_any = false;
  for (uint32_t i = 0; i < code->instrs.count && flow_ok(flow); i++)
    if (flow->stacks->before[i])
      region_at(flow, i);
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (flow->regions[i] && flow->regions[i]->kind == REGION_TRY)
      has_any |= flow->regions[i]->is_finally = may_be_finally(flow, i);
  for (uint32_t i = 0; has_any && i < code->instrs.count && flow_ok(flow); i++) {
    Region *region = flow->stacks->before[i] ? region_at(flow, i) : NULL;
    const OpInfo *info = code_info(code, i);
    if (region && op_falls_through(info))
      follow_edge(&match, region, i + 1, &exits);
    if (region && op_jumps(info) && info->flow != FLOW_SETUP)
      follow_edge(&match, region, code_at(code, i)->target, &exits);
    for (; info->flow == FLOW_RETURN && region; region = region->outer)
      region->is_finally = false;
  }
  for (uint32_t i = 0; i < exits.count; i++)
    if (exits.items[i].region->is_finally && exits.items[i].copy != exits.items[i].continuation)
      flow->stand_ins[exits.items[i].copy] = exits.items[i].continuation;
}

// Matching a tail inside a copy of a finally body does no harm: nothing leads there any more.
void copies_find(FlowGraph *flow) {
  if (flow->is_literal)
    return;
  find_tails(flow);
  if (flow->regions)
    find_finally_copies(flow);
}
