// Follows a return through the blocks that it leaves. `return 0` in a with first calls the exit,
// and only then loads its constant, far from where the statement stood.
#include "decompile/flow/flow.h"

enum { MAX_STEPS = 100 };

// A try that has no finally needs no code to be left.
static const Region *past_plain_tries(const Region *region) {
  while (region && region->kind == REGION_TRY && !region->is_finally)
    region = region->outer;
  return region;
}

// If the code that leaves the region starts at the instruction: what follows it. Otherwise NONE.
static uint32_t after_leaving(FlowGraph *flow, uint32_t index, const Region *region) {
  const Slot *top = flow->stacks->before[index];
  if (region->kind == REGION_TRY)
    return flow->sites[index].finishes == region ? flow->stand_ins[index] : NONE;
  if (region->kind == REGION_WITH) {
    uint32_t next = after_with_exit(flow, index);
    return next != NONE && region_of_exit(flow, top->producer) == region ? next : NONE;
  }
  const Region *saver =
      code_op(flow->code, index) == OP_POP_EXCEPT ? region_of_saved(flow, top) : NULL;
  if (!saver || saver->handling != region || flow->sites[region->handler].star_end)
    return NONE;
  return flow->sites[index].unbinding_end ? flow->sites[index].unbinding_end : index + 1;
}

static bool only_drops(const FlowGraph *flow, uint32_t index) {
  Op op = code_op(flow->code, index);
  return (op == OP_NOP || op == OP_POP_BLOCK || op == OP_POP_ITER || op == OP_POP_TOP) &&
         !flow->sites[index].finishes;
}

static bool returns_constant(const FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  return instr->op == OP_RETURN_CONST ||
         (instr_loads_constant(instr) && code_op(flow->code, index + 1) == OP_RETURN_VALUE &&
          instr_constant(flow->arena, instr));
}

uint32_t constant_returned_from(FlowGraph *flow, uint32_t index, const Region *region) {
  region = past_plain_tries(region);
  if (!region || region->handler == NONE)
    return NONE;
  for (unsigned steps = 0; steps < MAX_STEPS && flow->stacks->before[index]; steps++) {
    uint32_t next = region && region->handler != NONE ? after_leaving(flow, index, region) : NONE;
    if (next != NONE)
      region = past_plain_tries(region->outer);
    else if (only_drops(flow, index))
      next = index + 1;
    else
      return !region && returns_constant(flow, index) ? index : NONE;
    index = next;
  }
  return NONE;
}

// ---- Statements that the compiler leaves out of their try's range ----

// Of the tries around `inner` and within `outer`, the innermost that has the instruction in its
// body.
static Region *try_written_around(const FlowGraph *flow, uint32_t index, Region *inner,
                                  Region *outer) {
  Region *found = NULL;
  for (; inner && inner != outer; inner = inner->outer) {
    if (inner->kind != REGION_TRY || inner->is_finally ||
        code_at(flow->code, index)->position.line >= clause_line(flow, inner))
      found = NULL;
    else if (!found)
      found = inner;
  }
  return inner == outer ? found : NULL;
}

Region *region_of_jump(FlowGraph *flow, uint32_t index) {
  enum { MAX_BACK = 12 };
  Region *region = region_at(flow, index);
  // Outside either of these, the statement would run a finally that the code does not.
  Region *const holders[] = {finally_around(flow, index), finally_ahead(flow, index)};
  for (size_t i = 0; i < LENGTH(holders); i++)
    if (holders[i] && !region_within(region, holders[i]))
      region = holders[i];
  if (!flow->sites || !flow->code->version->has_exception_table)
    return region;
  for (uint32_t back = 1; back <= MAX_BACK && back <= index; back++) {
    Region *before = flow->stacks->before[index - back] ? region_at(flow, index - back) : NULL;
    Region *around = try_written_around(flow, index, before, region);
    if (around)
      return around;
  }
  return region;
}

// The NOP of a `try` that starts the body is in no range, but has the position of the whole try.
Region *region_of_loop(FlowGraph *flow, uint32_t index) {
  int32_t end_of_try = 0;
  for (; flow->sites && code_op(flow->code, index) == OP_NOP; index++) {
    Position position = code_at(flow->code, index)->position;
    if (position.end_line > position.line && !end_of_try)
      end_of_try = position.end_line;
  }
  Region *region = region_at(flow, index);
  while (region && region->kind == REGION_TRY && clause_line(flow, region) <= end_of_try)
    region = region->outer;
  return region;
}
