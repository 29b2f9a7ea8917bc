// What handlers do with an exception. Python's statements imply most of it. The rest is what a
// split leaves: it reads the exception being handled, and a prologue enters that handler again.
//
//   LOAD_FAST ___stack0          ___origin = ___stack0.__context__, ___stack0.__traceback__
//   PUSH_EXC_INFO                try:
//   POP_TOP                          raise ___stack0
//   ...                          except:
//   POP_EXCEPT                       ___stack0.__context__, ___stack0.__traceback__ = ___origin
//                                    ...
#include "decompile/flow/walk.h"

#include "analysis/transfer.h"
#include "decompile/tree/build.h"
#include "rewrite/emit_blocks.h"

// ---- Catching ----

static Suite catch_literally(FlowGraph *flow, uint32_t handler) {
  Forest *forest = &flow->forest;
  Suite statements = {0};
  Node *targets = node_new(forest, NODE_TUPLE);
  uint32_t kept = kept_stack(flow->stacks, handler)->depth;
  for (const Slot *slot = flow->stacks->before[handler]; slot->depth > kept; slot = slot->below)
    node_add(forest, targets, target_of(flow, slot));
  Node *caught = node_text(forest, NODE_OPERATION, "CAUGHT", NULL, NULL);
  suite_append(&statements, node_of(forest, NODE_ASSIGN, caught,
                                    targets->kids.count > 1 ? targets : kid(targets, 0)));
  return statements;
}

static void add_catcher(Walk *walk, Region *region) {
  FlowGraph *flow = walk->flow;
  uint32_t handler = region->handler;
  const Slot *top = flow->stacks->before[handler];
  Stretch *catcher = region->catcher = counted(stretch_new(flow, handler, region->handling));
  if (!catcher)
    return;
  if (!flow->is_literal)
    cut_star_catch(flow, region);
  if (flow->is_literal) {
    catcher->statements = catch_literally(flow, handler);
  } else if (slot_is_merged(flow, top)) { // it is jumped to as well
    const Region *current = flow->region;
    flow->region = region->handling;
    suite_append(&catcher->statements,
                 node_of(&flow->forest, NODE_ASSIGN, error_of(flow, region->handling),
                         target_of(flow, top)));
    flow->region = current;
  }
  bool stays_in_clause = flow->is_literal || !slot_is_merged(flow, top);
  catcher->next[0] =
      stretch_from(walk, handler, stays_in_clause ? region->handling : region->outer);
}

void need_catchers(Walk *walk, Region *region) {
  for (; region && flow_ok(walk->flow); region = region->outer)
    if (region->kind == REGION_TRY && !region->catcher && region->handler != NONE)
      add_catcher(walk, region);
}

Region *running_handler(Region *region) {
  while (region && region->kind != REGION_EXCEPT)
    region = region->outer;
  return region;
}

// 3.10 has the exception under its class.
static const Slot *exception_on(const FlowGraph *flow, const Slot *top) {
  return flow->code->version->has_exception_table ? top : top->below;
}

static bool is_caught_by(FlowGraph *flow, const Slot *slot, const Region *handling) {
  return handling && slot_is_caught(flow, slot) &&
         handler_of_saved(flow, slot) == handling->handler;
}

Node *exception_test(FlowGraph *flow, uint32_t index) {
  Forest *forest = &flow->forest;
  const Slot *class = flow->stacks->before[index];
  if (is_caught_by(flow, class->below, flow->region) && !flow->is_spelt[index])
    return node_of(forest, NODE_MATCHES, value_of(flow, class), NULL);
  const char *test = flow->code->version->has_exception_table ? "isinstance" : "issubclass";
  Node *call = node_of(forest, NODE_CALL, node_builtin(forest, test), value_of(flow, class->below));
  return node_add(forest, call, value_of(flow, class));
}

// ---- Raising what has been raised before ----

// What a prologue has put just above a handler's saved state is the exception that it handles,
// unless the break came as something within the handler was about to raise.
static bool is_being_handled(FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  const Slot *top = flow->stacks->before[index];
  const Slot *under = slot_below(top, code->version->has_exception_table ? 1 : 3);
  if (under->kind != SLOT_SAVED_EXCEPTION || top->merge ||
      code_info(code, top->producer)->operand != OPERAND_LOCAL)
    return false;
  for (; index && flow_spend(flow, 1); index--) {
    Op op = code_op(code, index - 1);
    if (flow->jumped[index] & JUMPED_TO_ALWAYS)
      return false;
    if (op != OP_STORE_FAST && op != OP_POP_EXCEPT && !is_noise(flow, index - 1))
      break;
  }
  return true;
}

static void raise_again(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  Forest *forest = &flow->forest;
  const Slot *top = flow->stacks->before[index];
  const Region *handling = running_handler(stretch->region);
  if (is_caught_by(flow, top, handling)) {
    suite_append(&stretch->statements,
                 node_new(forest, handling == stretch->region ? NODE_RERAISE : NODE_RAISE));
    return;
  }
  if (handling && !handling->is_raw && is_being_handled(flow, index))
    suite_append(&stretch->statements, node_new(forest, NODE_RAISE));
  else
    rethrow(flow, value_of(flow, exception_on(flow, top)), NODE_FINALLY, &stretch->statements);
}

static void reenter(Walk *walk, Stretch *stretch, Region *region, Node *value, uint32_t next) {
  FlowGraph *flow = walk->flow;
  uint32_t index = flow->forest.instr;
  if (!region || region->catcher) {
    flow_obstacle(flow, "a handler that is entered at several places");
    return;
  }
  Rethrow parts = prepare_rethrow(flow, value, &stretch->statements);
  Stretch *raiser = stretch->next[0] = counted(stretch_new(flow, index, region));
  Stretch *catcher = region->catcher = counted(stretch_new(flow, index, region->handling));
  if (!raiser || !catcher)
    return;
  suite_append(&raiser->statements, parts.raise);
  suite_append(&catcher->statements, parts.restore);
  cut_star_catch(flow, region);
  need_catchers(walk, region->outer);
  flow->region = region->handling;
  catcher->next[0] = edge(walk, catcher, stack_reaching(flow, next), next);
}

// ---- Reading the exception being handled ----

static Node *handled_exception(FlowGraph *flow, const Stretch *stretch) {
  Region *handling = running_handler(stretch->region);
  while (handling && handling->is_raw)
    handling = running_handler(handling->outer);
  if (handling)
    return exception_handled_in(flow, handling);
  flow_obstacle(flow, "an exception that is handled outside its handler");
  return node_new(&flow->forest, NODE_NULL);
}

static bool are_all(const FlowGraph *flow, uint32_t first, uint32_t count, Op op) {
  for (uint32_t i = first; i < first + count; i++)
    if (code_op(flow->code, i) != op)
      return false;
  return true;
}

static uint32_t read_handled(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  if (!reads_handled_exception(flow, index))
    return NONE;
  suite_append(&stretch->statements,
               node_of(&flow->forest, NODE_ASSIGN, handled_exception(flow, stretch),
                       name_of(flow, index + 1)));
  return index + 2;
}

// On 3.10, the handler of a throwaway exception has saved it, and puts it back.
static uint32_t read_handled_triple(FlowGraph *flow, Stretch *stretch, uint32_t stores) {
  Forest *forest = &flow->forest;
  uint32_t loads = stores + EXCEPTION_TRIPLE, end = loads + EXCEPTION_TRIPLE;
  if (!are_all(flow, stores, EXCEPTION_TRIPLE, OP_STORE_FAST) ||
      !are_all(flow, loads, EXCEPTION_TRIPLE, OP_LOAD_FAST) ||
      code_op(flow->code, end) != OP_POP_EXCEPT)
    return NONE;
  Node *values[] = {
      node_of(forest, NODE_CALL, node_builtin(forest, "type"), handled_exception(flow, stretch)),
      handled_exception(flow, stretch),
      node_text(forest, NODE_ATTRIBUTE, "__traceback__", handled_exception(flow, stretch), NULL)};
  for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++)
    suite_append(&stretch->statements,
                 node_of(forest, NODE_ASSIGN, values[nth], name_of(flow, stores + nth)));
  return end + 1;
}

// On 3.10, one throwaway exception opens a handler, and the end of a second one's handler makes
// three locals the exception being handled. `value` is the load of the middle one.
static uint32_t after_reentering_triple(const FlowGraph *flow, uint32_t second, uint32_t *value) {
  uint32_t index = after_throwaway(flow, second);
  if (index == NONE || !are_all(flow, index, EXCEPTION_TRIPLE, OP_POP_TOP))
    return NONE;
  index += EXCEPTION_TRIPLE;
  for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++) {
    if (code_op(flow->code, index) != OP_LOAD_FAST)
      return NONE;
    if (nth == 1)
      *value = index;
    index += 1 + (code_op(flow->code, index + 1) == OP_DELETE_FAST);
  }
  return code_op(flow->code, index) == OP_POP_EXCEPT ? index + 1 : NONE;
}

// On 3.10 only a running handler can raise again, here a tuple of traceback, exception and class.
static bool reraises_tuple(const FlowGraph *flow, uint32_t start, uint32_t index) {
  while (is_noise(flow, index))
    index++;
  if (code_op(flow->code, index) != OP_UNPACK_SEQUENCE || !flow->stacks->before[start]->depth ||
      !slot_same_value(flow->stacks->before[index], flow->stacks->before[start]))
    return false;
  for (index++; is_noise(flow, index);)
    index++;
  return code_op(flow->code, index) == OP_RERAISE;
}

static bool throwaway_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next) {
  FlowGraph *flow = walk->flow;
  uint32_t end = after_throwaway(flow, index);
  if (end == NONE)
    return false;
  if (flow->code->version->has_exception_table) { // it only makes a lasti
    *next = end;
    return true;
  }
  if (reraises_tuple(flow, index, end)) {
    Node *tuple = value_of(flow, flow->stacks->before[index]);
    rethrow(flow, node_of(&flow->forest, NODE_SUBSCRIPT, tuple, build_integer(&flow->forest, 1)),
            NODE_FINALLY, &stretch->statements);
    *next = NONE;
    return true;
  }
  uint32_t value = NONE;
  uint32_t reentered = after_reentering_triple(flow, end, &value);
  if (reentered != NONE) {
    Region *region = region_of_handler(flow, code_at(flow->code, index)->target);
    if (region)
      region->is_finally = false;
    reenter(walk, stretch, region, name_of(flow, value), reentered);
    *next = NONE;
    return true;
  }
  end = read_handled_triple(flow, stretch, end);
  if (end != NONE)
    *next = end;
  return end != NONE;
}

static uint32_t read_own_locals(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  uint32_t end = after_own_locals(flow, index);
  if (end == NONE)
    return NONE;
  Node *call = build_builtin_call(&flow->forest, "locals", NULL, NULL);
  call->passes_locals = code_op(flow->code, end) == OP_STORE_FAST;
  assign_results(flow, end - 1, false, call, &stretch->statements);
  return end;
}

// ---- Steps ----

// As at the end of an `except*`. Raising it from inside the clause needs no jump out of that.
static bool leaves_to_raise(FlowGraph *flow, const Region *region, uint32_t index) {
  return code_op(flow->code, index + 1) == OP_RERAISE && !flow->is_joined[index + 1] &&
         flow->region == region->handling && flow->code->version->has_exception_table &&
         !slot_is_caught(flow, flow->stacks->before[index + 1]) &&
         region_protects(flow, region->outer, index + 1);
}

// An except clause's own end does this, and unbinds its name.
static void leave_handler(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  const Region *region = region_of_saved(flow, flow->stacks->before[index]);
  if (!region && code_op(flow->code, index + 1) == OP_RERAISE) // the part before has left it
    stretch->next[0] = edge(walk, stretch, stack_reaching(flow, index + 1), index + 1);
  else if (!region)
    flow_obstacle(flow, "a handler that is left midway");
  else if (leaves_to_raise(flow, region, index))
    rethrow(flow, value_of(flow, flow->stacks->before[index + 1]), NODE_FINALLY,
            &stretch->statements);
  else if (flow->sites[index].unbinding_end)
    leave_region(walk, stretch, region, flow->sites[index].unbinding_end);
  else
    leave_region(walk, stretch, region, index + 1);
}

// The handler of an async for that a split has cut.
static void end_async_for(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  Forest *forest = &flow->forest;
  const Slot *top = flow->stacks->before[index];
  Region *region = stretch->region;
  Node *class = node_builtin(forest, "StopAsyncIteration");
  bool heads_clause = is_caught_by(flow, top, region) && !flow->is_spelt[index];
  Node *test = heads_clause ? node_of(forest, NODE_MATCHES, class, NULL)
                            : build_builtin_call(forest, "isinstance",
                                                 value_of(flow, exception_on(flow, top)), class);
  suite_append(&stretch->statements, node_of(forest, NODE_IF, test, NULL));
  Stretch *other = stretch->next[1] = counted(stretch_new(flow, index, region));
  if (other)
    raise_again(flow, other, index);
  bool is_in_clause = region && region->kind == REGION_EXCEPT &&
                      (region->handler == index || !flow->code->version->has_exception_table);
  const Slot *after = stack_reaching(flow, index + 1);
  stretch->next[0] =
      edge_with(walk, (Suite){0}, is_in_clause ? region->outer : region, after, index + 1);
}

static bool ending_step(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  Region *reentered;
  switch (code_op(flow->code, index)) {
  case OP_POP_EXCEPT:
    leave_handler(walk, stretch, index);
    return true;
  case OP_END_ASYNC_FOR:
    end_async_for(walk, stretch, index);
    return true;
  case OP_RERAISE:
    raise_again(flow, stretch, index);
    return true;
  case OP_PUSH_EXC_INFO:
    reentered = region_reentered(flow, index);
    if (reentered)
      reenter(walk, stretch, reentered, value_of(flow, flow->stacks->before[index]), index + 1);
    return reentered != NULL;
  default:
    return false;
  }
}

// A break in a handler's cleanup passes what the handler has saved, but nothing reads that again.
static bool passes_spent_state(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  if (code_op(flow->code, index) != OP_STORE_FAST || top->kind != SLOT_SAVED_EXCEPTION)
    return false;
  uint32_t cleanup = flow->sites[top->producer].keeper;
  return cleanup && !is_cleanup(flow, cleanup);
}

bool exception_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next) {
  FlowGraph *flow = walk->flow;
  if (!flow->sites)
    return false;
  if (throwaway_step(walk, stretch, index, next))
    return true;
  if (ending_step(walk, stretch, index)) {
    *next = NONE;
    return true;
  }
  if (passes_spent_state(flow, index)) {
    suite_append(&stretch->statements,
                 build_assignment(&flow->forest, name_of(flow, index),
                                  build_singleton(&flow->forest, OBJECT_NONE)));
    return true;
  }
  if (flow->sites[index].binds) {
    suite_append(&stretch->statements,
                 node_of(&flow->forest, NODE_BIND, name_of(flow, index), NULL));
    return true;
  }
  if (code_op(flow->code, index) == OP_CHECK_EXC_MATCH) {
    assign_results(flow, index, false, exception_test(flow, index), &stretch->statements);
    return true;
  }
  uint32_t end = read_handled(flow, stretch, index);
  if (end == NONE)
    end = read_own_locals(flow, stretch, index);
  if (end != NONE)
    *next = end;
  return end != NONE;
}
