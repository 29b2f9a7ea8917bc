// Enters and leaves with blocks. One whose exit is carried elsewhere is spelt out, much as the
// language reference defines the statement:
//
//   ___exit = manager.__exit__
//   target = manager.__enter__()
//   try:
//       ...
//   except BaseException as ___error:
//       if not ___exit(type(___error), ___error, ___error.__traceback__):
//           raise
//   else:
//       ___exit(None, None, None)
#include "decompile/flow/walk.h"

#include "rewrite/emit_blocks.h"

// By LOAD_SPECIAL's argument.
static const char *const METHODS[] = {"__enter__", "__exit__", "__aenter__", "__aexit__"};
enum { EXIT = 1, ASYNC = 2 };

static Node *method_of(FlowGraph *flow, uint32_t index, uint32_t method) {
  Node *manager = value_of(flow, flow->stacks->before[index]);
  if (node_is(manager, NODE_TEMPORARY))
    manager->temporary->stem = "___manager";
  return node_text(&flow->forest, NODE_ATTRIBUTE, METHODS[method], manager, NULL);
}

static void assign_exit(FlowGraph *flow, Node *method, const Slot *exit, Suite *statements) {
  Node *target = target_of(flow, exit);
  if (node_is(target, NODE_TEMPORARY))
    target->temporary->stem = "___exit";
  suite_append(statements, node_of(&flow->forest, NODE_ASSIGN, method, target));
}

static void spell_entry(FlowGraph *flow, uint32_t index, Suite *statements) {
  Forest *forest = &flow->forest;
  uint32_t way = code_op(flow->code, index) == OP_BEFORE_ASYNC_WITH ? ASYNC : 0;
  const Slot *after = stack_after(flow->arena, flow->stacks, index, false);
  if (!after)
    return;
  assign_exit(flow, method_of(flow, index, way + EXIT), after->below, statements);
  Node *call = node_of(forest, NODE_CALL, method_of(flow, index, way), NULL);
  suite_append(statements, node_of(forest, NODE_ASSIGN, call, target_of(flow, after)));
}

static void spell_special_method(FlowGraph *flow, uint32_t index, Suite *statements) {
  uint32_t method = code_at(flow->code, index)->arg % LENGTH(METHODS);
  const Slot *after = stack_after(flow->arena, flow->stacks, index, false);
  if (after && method & EXIT)
    assign_exit(flow, method_of(flow, index, method), after->below, statements);
  else
    assign_results(flow, index, false, method_of(flow, index, method), statements);
}

// Under the exception lie what its handler has saved, and then the exit.
static void spell_exit_on_error(FlowGraph *flow, uint32_t index, Suite *statements) {
  Forest *forest = &flow->forest;
  const Slot *top = flow->stacks->before[index];
  const Slot *exit = slot_below(top, code_info(flow->code, index)->pop_count - 1U);
  Node *call = node_of(forest, NODE_CALL, value_of(flow, exit), NULL);
  if (with_exit_slots(flow->code->version) > 1) {
    Node *self = value_of(flow, slot_below(top, top->depth - exit->depth - 1));
    node_add(forest, call, node_is(self, NODE_NULL) ? NULL : self);
  }
  if (flow->code->version->has_exception_table) {
    Node *class = node_of(forest, NODE_CALL, node_builtin(forest, "type"), value_of(flow, top));
    node_add(forest, call, class);
    node_add(forest, call, value_of(flow, top));
    node_add(forest, call,
             node_text(forest, NODE_ATTRIBUTE, "__traceback__", value_of(flow, top), NULL));
  } else {
    for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++)
      node_add(forest, call, value_of(flow, slot_below(top, nth)));
  }
  assign_results(flow, index, false, call, statements);
}

// ---- Whole statements ----

static bool enter_whole(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  bool is_async;
  uint32_t producer = index + (code_op(flow->code, index) == OP_COPY);
  uint32_t body = after_with_entry(flow, index, &is_async);
  Region *region = body == NONE ? NULL : region_of_exit(flow, producer);
  if (!region || region->outer != stretch->region)
    return false;
  const Slot *stack = stack_reaching(flow, body);
  uint32_t after = after_with_handler(flow, region->handler);
  end_in(stretch,
         node_of(&flow->forest, NODE_WITH, value_of(flow, flow->stacks->before[index]), NULL),
         is_async);
  Suite taking = incoming(flow, stack);
  stretch->next[0] = edge_with(walk, taking, region, stack, body);
  stretch->next[1] = edge(walk, stretch, flow->stacks->before[index]->below, after);
  return true;
}

static bool leave_whole(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  const Slot *exit = flow->stacks->before[index];
  uint32_t next = after_with_exit(flow, index);
  if (next == NONE)
    return false;
  Region *region = region_of_exit(flow, exit->producer);
  if (!region_protects(flow, region->outer, index + 3))
    flow_spell_out(flow, exit->producer);
  leave_region(walk, stretch, region, next);
  return true;
}

bool with_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next) {
  FlowGraph *flow = walk->flow;
  const Slot *top = flow->stacks->before[index];
  if (flow->sites && (enter_whole(walk, stretch, index) || leave_whole(walk, stretch, index))) {
    *next = NONE;
    return true;
  }
  switch (code_op(flow->code, index)) {
  case OP_BEFORE_WITH:
  case OP_BEFORE_ASYNC_WITH:
  case OP_SETUP_WITH:
    spell_entry(flow, index, &stretch->statements);
    break;
  case OP_LOAD_SPECIAL:
    spell_special_method(flow, index, &stretch->statements);
    break;
  case OP_WITH_EXCEPT_START:
    spell_exit_on_error(flow, index, &stretch->statements);
    return true;
  case OP_POP_TOP:
    if (top->kind == SLOT_WITH_EXIT && region_of_exit(flow, top->producer))
      flow_spell_out(flow, top->producer);
    return top->kind == SLOT_WITH_EXIT;
  default:
    return code_op(flow->code, index) == OP_SETUP_ASYNC_WITH;
  }
  if (region_of_exit(flow, index))
    flow_spell_out(flow, index);
  return true;
}
