// Moves of locals that may be unbound. An inlined comprehension makes them, to hide a variable and
// to put it back, and they need statements where a split has cut the comprehension.
#include "decompile/flow/walk.h"

#include "decompile/statements/cells.h"
#include "decompile/statements/variables.h"
#include "decompile/tree/build.h"

void variables_start(FlowGraph *flow) {
  Forest *forest = &flow->forest;
  forest->instr = NONE;
  for (uint32_t slot = 0; flow->cells && slot < flow->code->variables.count; slot++)
    if (is_mirrored(flow, slot))
      suite_append(&flow->entry->statements,
                   build_assignment(forest, slot_variable(flow, slot), own_cell(flow, slot)));
  if (flow->missing)
    suite_append(&flow->entry->statements,
                 build_assignment(forest, node_define(forest, flow->missing),
                                  build_builtin_call(forest, "object", NULL, NULL)));
}

// locals().get('name', otherwise)
static Node *local_or(FlowGraph *flow, uint32_t index, Node *otherwise) {
  Forest *forest = &flow->forest;
  const Object *name = flow->code->variables.items[code_at(flow->code, index)->arg].name;
  Node *locals = node_of(forest, NODE_CALL, node_builtin(forest, "locals"), NULL);
  Node *get = node_text(forest, NODE_ATTRIBUTE, "get", locals, NULL);
  return node_add(forest, node_of(forest, NODE_CALL, get, node_constant(forest, name)), otherwise);
}

static void unbind(FlowGraph *flow, uint32_t index, Suite *statements) {
  Forest *forest = &flow->forest;
  Binding binding = binding_at(flow, index);
  if (binding == BINDING_UNBOUND || !is_live_at(flow, index + 1, code_at(flow->code, index)->arg))
    return;
  if (binding == BINDING_EITHER) {
    Node *none = node_constant(forest, object_singleton(OBJECT_NONE));
    suite_append(statements, node_of(forest, NODE_ASSIGN, none, name_of(flow, index)));
  }
  suite_append(statements, node_of(forest, NODE_DELETE, name_of(flow, index), NULL));
}

static void take_if_bound(FlowGraph *flow, uint32_t index, Suite *statements) {
  Forest *forest = &flow->forest;
  Node *attempt = node_new(forest, NODE_TRY), *clause = node_new(forest, NODE_EXCEPT);
  assign_results(flow, index, false, name_of(flow, index), &attempt->suites->body);
  assign_results(flow, index, false, missing_value(flow), &clause->suites->body);
  suite_append(&attempt->suites->handlers, clause);
  suite_append(statements, attempt);
}

static void take(FlowGraph *flow, uint32_t index, Suite *statements) {
  uint32_t variable = code_at(flow->code, index)->arg;
  Binding binding = binding_at(flow, index);
  bool has_own_cell = is_born_with_cell(flow, variable) && holding_at(flow, index) == HOLDING_USUAL;
  if (binding == BINDING_BOUND && !has_own_cell)
    assign_results(flow, index, false, name_of(flow, index), statements);
  else if (binding == BINDING_EITHER && !has_own_cell)
    take_if_bound(flow, index, statements);
  bool gets_cell = code_op(flow->code, index + 1) == OP_MAKE_CELL &&
                   code_at(flow->code, index + 1)->arg == variable;
  if (!gets_cell && (!has_own_cell || is_mirrored(flow, variable)))
    unbind(flow, index, statements);
}

// x = CellType(), or CellType(x) if it has a value.
static bool make_cell(FlowGraph *flow, uint32_t index, Suite *statements) {
  Forest *forest = &flow->forest;
  uint32_t variable = code_at(flow->code, index)->arg;
  if (index < code_prefix_length(flow->code))
    return false;
  if (holding_at(flow, index) == HOLDING_USUAL &&
      code_op(flow->code, index - 1) == OP_LOAD_FAST_AND_CLEAR)
    return false;
  Binding binding = binding_at(flow, index);
  if (binding == BINDING_EITHER || holding_at(flow, index) == HOLDING_USUAL)
    flow_inexact(flow, "a cell that is replaced");
  Node *cell = build_call(forest, build_imported(forest, "types", "CellType"),
                          binding == BINDING_BOUND ? slot_variable(flow, variable) : NULL, NULL);
  suite_append(statements, build_assignment(forest, slot_variable(flow, variable), cell));
  return true;
}

static void pass_optional(Walk *walk, Stretch *stretch, OptionalLoad load) {
  FlowGraph *flow = walk->flow;
  uint32_t next = load.stand_in + 1;
  const Slot *stack = flow->stacks->before[next];
  Node *value = name_of(flow, load.stand_in);
  if (!load.is_null)
    value = local_or(flow, load.load, value);
  values_pass(flow, flow->stacks->before[load.load], stack->below, &stretch->statements);
  suite_append(&stretch->statements,
               node_of(&flow->forest, NODE_ASSIGN, value, target_of(flow, stack)));
  stretch->next[0] = edge(walk, stretch, stack, next);
}

static void unbind_if_missing(FlowGraph *flow, uint32_t index, Suite *statements) {
  Forest *forest = &flow->forest;
  Node *link = node_text(forest, NODE_LINK, "is", missing_value(flow), NULL);
  Node *test =
      node_of(forest, NODE_IF, node_of(forest, NODE_COMPARE, name_of(flow, index), link), NULL);
  suite_append(&test->suites->body, node_of(forest, NODE_DELETE, name_of(flow, index), NULL));
  suite_append(statements, test);
  suite_append(statements, placeholder_new(flow)); // an `if` at its end would be its branch
}

static bool store(FlowGraph *flow, uint32_t index, Suite *statements) {
  const Slot *top = flow->stacks->before[index];
  uint32_t variable = code_at(flow->code, index)->arg;
  bool is_put_back = unhides(flow, index);
  if (!is_put_back && leaves_first_cell(flow, index) && !is_mirrored(flow, variable))
    return true;
  if (is_put_back || !(top->holds & HOLDS_NULL))
    return false;
  Node *value = value_or_missing(flow, top);
  if (node_is(value, NODE_NULL)) {
    if (top->kind != SLOT_WITH_EXIT) // that one is only ever passed on
      unbind(flow, index, statements);
    return true;
  }
  suite_append(statements, node_of(&flow->forest, NODE_ASSIGN, value, name_of(flow, index)));
  if (slot_holds(flow, top) & HOLDS_NULL && is_live_at(flow, index + 1, variable))
    unbind_if_missing(flow, index, statements);
  return true;
}

bool variable_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next) {
  FlowGraph *flow = walk->flow;
  OptionalLoad load;
  if (load_with_stand_in(flow, index, &load)) {
    pass_optional(walk, stretch, load);
    *next = NONE;
    return true;
  }
  switch (code_op(flow->code, index)) {
  case OP_LOAD_FAST_AND_CLEAR:
    if (flow->is_spelt[index])
      take(flow, index, &stretch->statements);
    return flow->is_spelt[index];
  case OP_MAKE_CELL:
    return make_cell(flow, index, &stretch->statements);
  case OP_STORE_FAST:
    return store(flow, index, &stretch->statements);
  default:
    return false;
  }
}
