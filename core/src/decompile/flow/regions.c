// Works out which try, with and except blocks an instruction is in. A try or with shows in the
// instruction's handler, and a running except clause in the exception state saved on the stack.
#include "decompile/flow/flow.h"

#include "rewrite/emit_blocks.h"

enum { MAX_REGION_DEPTH = 60 };

// Past the handlers that only tidy up, which Python's own statements imply.
static uint32_t real_handler(const FlowGraph *flow, uint32_t index) {
  uint32_t handler = stacks_handler_target(flow->stacks, index);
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

const Slot *kept_stack(const FlowGraph *flow, uint32_t handler) {
  const Slot *stack = flow->stacks->before[handler];
  if (!flow->code->version->has_exception_table)
    return slot_below(stack, 2 * EXCEPTION_TRIPLE);
  stack = stack->below;
  return stack->depth && stack->kind == SLOT_LASTI && stack->producer == handler ? stack->below
                                                                                 : stack;
}

uint32_t handler_of_saved(const FlowGraph *flow, const Slot *slot) {
  bool is_setup = code_info(flow->code, slot->producer)->flow == FLOW_SETUP;
  return is_setup ? code_at(flow->code, slot->producer)->target : slot->producer;
}

static bool spend(FlowGraph *flow, uint32_t steps) {
  if (steps > flow->budget)
    return flow_obstacle(flow, "blocks that are nested too deeply");
  flow->budget -= steps;
  return true;
}

static Region *region_new(FlowGraph *flow, RegionKind kind, uint32_t handler, Region *outer) {
  Region *region = NEW(flow->arena, Region, 1);
  if (!region)
    return NULL;
  *region = (Region){kind, handler, 1, kind == REGION_WITH, outer};
  if (outer) {
    region->depth += outer->depth;
    region->withs += outer->withs;
  }
  if (region->depth > MAX_REGION_DEPTH)
    flow_obstacle(flow, "blocks that are nested too deeply");
  return region;
}

static Region *find_region(FlowGraph *flow, uint32_t handler, unsigned depth);

static Region *innermost(FlowGraph *flow, uint32_t handler, const Slot *stack, unsigned depth) {
  uint32_t floor = handler == NONE ? 0 : kept_stack(flow, handler)->depth;
  for (; stack->depth > floor && spend(flow, 1); stack = stack->below) {
    if (stack->kind != SLOT_SAVED_EXCEPTION)
      continue;
    Region *running = find_region(flow, handler_of_saved(flow, stack), depth);
    if (!running || !running->handling)
      flow_obstacle(flow, "an exception that is handled outside its handler");
    return running ? running->handling : NULL;
  }
  return handler == NONE ? NULL : find_region(flow, handler, depth);
}

static Region *find_region(FlowGraph *flow, uint32_t handler, unsigned depth) {
  if (flow->regions[handler])
    return flow->regions[handler];
  if (flow->is_literal)
    return flow->regions[handler] = region_new(flow, REGION_TRY, handler, NULL);
  const Slot *top = flow->stacks->before[handler];
  bool has_table = flow->code->version->has_exception_table;
  bool is_usual = !has_table || (code_op(flow->code, handler) == OP_PUSH_EXC_INFO &&
                                 top->output == OUTPUT_CAUGHT);
  if (!is_usual || depth > MAX_REGION_DEPTH || flow->obstacle) {
    flow_obstacle(flow, "a handler that no try statement has");
    return NULL;
  }
  Region *outer =
      innermost(flow, real_handler(flow, handler), kept_stack(flow, handler), depth + 1);
  bool is_with = after_with_handler(flow, handler) != NONE;
  Region *region = region_new(flow, is_with ? REGION_WITH : REGION_TRY, handler, outer);
  if (region)
    region->handling = region_new(flow, REGION_EXCEPT, handler, outer);
  return flow->regions[handler] = region;
}

Region *region_of_handler(FlowGraph *flow, uint32_t handler) {
  return find_region(flow, handler, 0);
}

Region *region_at(FlowGraph *flow, uint32_t index) {
  if (!flow->regions)
    return NULL;
  uint32_t handler = real_handler(flow, index);
  if (flow->is_literal)
    return handler == NONE ? NULL : find_region(flow, handler, 0);
  return innermost(flow, handler, flow->stacks->before[index], 0);
}

bool region_within(const Region *inner, const Region *outer) {
  while (inner && inner != outer)
    inner = inner->outer;
  return inner == outer;
}

bool region_fits_stack(FlowGraph *flow, const Region *region, uint32_t index) {
  uint32_t exits = 0;
  const Slot *slot = flow->stacks->before[index];
  if (flow->is_literal || !flow->regions || !spend(flow, slot->depth))
    return true;
  for (; slot->depth; slot = slot->below)
    exits += slot->kind == SLOT_WITH_EXIT && slot->holds == HOLDS_OBJECT;
  return exits == (region ? region->withs : 0);
}
