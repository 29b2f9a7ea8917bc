// Works out which try, with and except blocks an instruction is in. A try shows in the
// instruction's handler. A with and a running except clause show on the stack too.
#include "decompile/flow/flow.h"

#include "analysis/transfer.h"
#include "rewrite/emit_blocks.h"

enum { MAX_REGION_DEPTH = 60 };

// Past the handlers that only tidy up, which Python's own statements imply.
static uint32_t past_tidying(FlowGraph *flow, uint32_t handler) {
  for (unsigned hops = 0; handler != NONE && hops < MAX_REGION_DEPTH; hops++) {
    bool is_literal = flow->is_literal && !suspension_of(&flow->suspensions, handler) &&
                      !converts_stop_iteration(flow->code, handler);
    uint32_t end = is_literal ? NONE : end_of_tidying(flow, handler);
    if (end == NONE)
      break;
    handler = stacks_handler_target(flow->stacks, end);
  }
  return handler;
}

static uint32_t real_handler(FlowGraph *flow, uint32_t index) {
  return past_tidying(flow, stacks_handler_target(flow->stacks, index));
}

const Slot *kept_stack(const Stacks *stacks, uint32_t handler) {
  const Slot *stack = stacks->before[handler];
  if (!stacks->code->version->has_exception_table)
    return slot_below(stack, 2 * EXCEPTION_TRIPLE);
  stack = stack->below;
  return stack->depth && stack->kind == SLOT_LASTI && stack->producer == handler ? stack->below
                                                                                 : stack;
}

uint32_t handler_start(const FlowGraph *flow, const Region *region) {
  return region->handler + (code_op(flow->code, region->handler) == OP_PUSH_EXC_INFO);
}

uint32_t handler_of_saved(const FlowGraph *flow, const Slot *slot) {
  bool is_setup = code_info(flow->code, slot->producer)->flow == FLOW_SETUP;
  return is_setup ? code_at(flow->code, slot->producer)->target : slot->producer;
}

static void note_with_handler(FlowGraph *flow, uint32_t handler) {
  if (after_with_handler(flow, handler) == NONE)
    return;
  const Slot *exit = exit_of_handler(flow, handler);
  if (exit->kind == SLOT_WITH_EXIT && !exit->merge)
    flow->sites[exit->producer].keeper = handler;
}

// A prologue's handler can share its cleanup with the original, so this asks the instruction's
// stack.
static void note_cleanup(FlowGraph *flow, uint32_t index, uint32_t handler) {
  const Slot *saved = flow->stacks->before[index];
  uint32_t depth = kept_stack(flow->stacks, handler)->depth;
  while (saved->depth > depth)
    saved = saved->below;
  if (saved->kind == SLOT_SAVED_EXCEPTION && saved->depth == depth)
    flow->sites[saved->producer].keeper = handler;
}

// Only a whole async for implies its handler, so no other await may share that.
static void check_async_for(FlowGraph *flow, uint32_t index) {
  const Suspension *suspension = suspension_of(&flow->suspensions, index);
  uint32_t handler = suspension && suspension->first == index && flow->stacks->before[index]
                         ? stacks_handler_target(flow->stacks, index)
                         : NONE;
  if (code_op(flow->code, handler) == OP_END_ASYNC_FOR && flow->sites[handler].tidy_end &&
      code_op(flow->code, index - 1) != OP_GET_ANEXT)
    flow_obstacle(flow, "a jump into a loop");
}

bool has_handlers(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Op op = code_op(code, i);
    if (code_info(code, i)->flow == FLOW_SETUP || op == OP_PUSH_EXC_INFO || op == OP_RERAISE ||
        op == OP_END_ASYNC_FOR)
      return true;
  }
  return code->handlers.count > 0;
}

void regions_prepare(FlowGraph *flow) {
  for (uint32_t i = 0; flow->sites && i < flow->code->instrs.count; i++) {
    uint32_t handler = flow->stacks->before[i] ? stacks_handler_target(flow->stacks, i) : NONE;
    if (handler == NONE || !flow->stacks->before[handler])
      continue;
    if (!flow->sites[handler].protected ++)
      note_with_handler(flow, handler);
    if (code_op(flow->code, handler) == OP_COPY)
      note_cleanup(flow, i, handler);
    if (code_op(flow->code, i) == OP_POP_EXCEPT)
      flow->sites[flow->stacks->before[i]->producer].leaver = i;
    if (code_op(flow->code, handler) == OP_END_ASYNC_FOR &&
        code_op(flow->code, i) == OP_GET_ANEXT && after_await(flow, i) != NONE)
      flow->sites[handler].tidy_end = handler; // of a whole async for
  }
  for (uint32_t i = 0; flow->sites && i < flow->code->instrs.count; i++)
    check_async_for(flow, i);
}

static Region *region_new(FlowGraph *flow, RegionKind kind, uint32_t handler, Region *outer) {
  Region *region = NEW(flow->arena, Region, 1);
  if (!region)
    return NULL;
  *region = (Region){kind, handler, outer ? outer->depth + 1 : 1, outer};
  if (region->depth > MAX_REGION_DEPTH)
    flow_obstacle(flow, "blocks that are nested too deeply");
  return region;
}

static Region *try_new(FlowGraph *flow, RegionKind kind, uint32_t handler, Region *outer) {
  Region *region = region_new(flow, kind, handler, outer);
  if (region)
    region->handling = region_new(flow, REGION_EXCEPT, handler, outer);
  return arena_ok(flow->arena) ? region : NULL;
}

// Regions are found from the inside out, and `depth` counts how far that has gone.
static Region *find_region(FlowGraph *flow, uint32_t handler, unsigned depth);
static Region *innermost(FlowGraph *flow, uint32_t handler, const Slot *stack, unsigned depth);

// The compiler's handlers start by making what they have caught the exception being handled.
static bool is_usual_handler(FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  return !flow->code->version->has_exception_table ||
         (code_op(flow->code, index) == OP_PUSH_EXC_INFO && slot_is_caught(flow, top) &&
          top->producer == index);
}

// A prologue has no handlers, so the blocks around it are those of the code that it leads into.
static Region *find_reentered(FlowGraph *flow, uint32_t index, unsigned depth) {
  Site *site = &flow->sites[index];
  if (!site->reentered && depth <= MAX_REGION_DEPTH) {
    uint32_t outside = site->keeper ? site->keeper : site->leaver;
    uint32_t handler = real_handler(flow, outside ? outside : index);
    Region *outer = innermost(flow, handler, flow->stacks->before[index]->below, depth + 1);
    site->reentered = try_new(flow, REGION_TRY, NONE, outer);
  }
  return site->reentered;
}

static Region *find_saver(FlowGraph *flow, const Slot *saved, unsigned depth) {
  uint32_t handler = handler_of_saved(flow, saved);
  if (slot_is_merged(flow, saved))
    return NULL;
  return is_usual_handler(flow, handler) ? find_region(flow, handler, depth)
                                         : find_reentered(flow, handler, depth);
}

static Region *find_with(FlowGraph *flow, uint32_t producer, unsigned depth) {
  uint32_t keeper = flow->sites ? flow->sites[producer].keeper : 0;
  Region *region = keeper && !flow->is_spelt[producer] ? find_region(flow, keeper, depth) : NULL;
  return region && region->kind == REGION_WITH ? region : NULL;
}

static Region *innermost(FlowGraph *flow, uint32_t handler, const Slot *stack, unsigned depth) {
  bool is_reached = handler != NONE && flow->stacks->before[handler];
  uint32_t floor = is_reached ? kept_stack(flow->stacks, handler)->depth : 0;
  for (; stack->depth > floor && flow_spend(flow, 1); stack = stack->below) {
    bool is_exit = stack->kind == SLOT_WITH_EXIT && !stack->merge;
    Region *with = is_exit ? find_with(flow, stack->producer, depth) : NULL;
    if (with)
      return with;
    if (stack->kind != SLOT_SAVED_EXCEPTION)
      continue;
    Region *saver = find_saver(flow, stack, depth);
    if (!saver)
      flow_obstacle(flow, "a handler that is entered at several places");
    return saver ? saver->handling : NULL;
  }
  return is_reached ? find_region(flow, handler, depth) : NULL;
}

static Region *find_region(FlowGraph *flow, uint32_t handler, unsigned depth) {
  Site *site = &flow->sites[handler];
  if (site->caught)
    return site->caught;
  if (flow->is_literal)
    return site->caught = region_new(flow, REGION_TRY, handler, NULL);
  if (depth > MAX_REGION_DEPTH || flow->obstacle) {
    flow_obstacle(flow, "a handler that no try statement has");
    return NULL;
  }
  const Slot *exit = exit_of_handler(flow, handler);
  bool is_usual = is_usual_handler(flow, handler);
  bool is_with = is_usual && exit->kind == SLOT_WITH_EXIT &&
                 flow->sites[exit->producer].keeper == handler && !flow->is_spelt[exit->producer];
  const Slot *under = is_with ? exit->below : kept_stack(flow->stacks, handler);
  Region *outer = innermost(flow, real_handler(flow, handler), under, depth + 1);
  site->caught = try_new(flow, is_with ? REGION_WITH : REGION_TRY, handler, outer);
  if (site->caught)
    site->caught->handling->is_raw = !is_usual;
  return site->caught;
}

Region *region_of_handler(FlowGraph *flow, uint32_t handler) {
  return find_region(flow, handler, 0);
}

Region *region_of_exit(FlowGraph *flow, uint32_t producer) {
  return find_with(flow, producer, 0);
}

Region *region_of_saved(FlowGraph *flow, const Slot *saved) {
  return saved->kind == SLOT_SAVED_EXCEPTION ? find_saver(flow, saved, 0) : NULL;
}

Region *region_reentered(FlowGraph *flow, uint32_t index) {
  return is_usual_handler(flow, index) ? NULL : find_reentered(flow, index, 0);
}

static Region *find_region_at(FlowGraph *flow, uint32_t index) {
  uint32_t handler = real_handler(flow, index);
  if (flow->is_literal)
    return handler == NONE ? NULL : find_region(flow, handler, 0);
  return innermost(flow, handler, flow->stacks->before[index], 0);
}

Region *region_at(FlowGraph *flow, uint32_t index) {
  if (!flow->sites)
    return NULL;
  Site *site = &flow->sites[index];
  if (!site->has_region)
    site->region = find_region_at(flow, index);
  site->has_region = true;
  return site->region;
}

bool region_within(const Region *inner, const Region *outer) {
  while (inner && inner != outer)
    inner = inner->outer;
  return inner == outer;
}

bool region_protects(FlowGraph *flow, const Region *region, uint32_t index) {
  if (!flow->sites || flow->is_literal)
    return true;
  while (region && region->kind == REGION_EXCEPT)
    region = region->outer;
  return real_handler(flow, index) == (region ? region->handler : NONE);
}
