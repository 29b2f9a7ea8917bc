// What an instruction can do, and what can be told of the locals there. Code as the compiler
// writes it seldom asks, so the analyses are made only on demand.
#include "decompile/flow/flow.h"

#include "code/generated_names.h"

static const Graph *graph_of(FlowGraph *flow) {
  if (!flow->graph)
    flow->graph = graph_build(flow->arena, flow->stacks, NULL);
  return flow->graph;
}

static const Bindings *bindings_of(FlowGraph *flow) {
  if (!flow->bindings)
    flow->bindings = bindings_of_slots(flow->arena, graph_of(flow), RAISERS_TRACER);
  return flow->bindings;
}

Binding binding_at(FlowGraph *flow, uint32_t index) {
  const Bindings *bindings = bindings_of(flow);
  unsigned found = bindings ? bindings->found[index] & BINDING_EITHER : 0;
  return found ? (Binding)found : BINDING_EITHER;
}

bool is_live_at(FlowGraph *flow, uint32_t index, uint32_t variable) {
  if (!flow->liveness)
    flow->liveness = liveness_analyse(flow->arena, graph_of(flow));
  const Bits *live = flow->liveness ? live_before(flow->arena, flow->liveness, index) : NULL;
  return !live || bits_has(live, variable);
}

uint8_t slot_holds(FlowGraph *flow, const Slot *slot) {
  const Bindings *bindings = slot->holds == HOLDS_OBJECT ? NULL : bindings_of(flow);
  uint8_t holds = bindings ? bindings_slot_holds(bindings, slot) : 0;
  return holds ? holds : slot->holds;
}

bool may_hold_locals(FlowGraph *flow) {
  if (!flow->first_reader)
    flow->first_reader = first_reader_of_locals(flow->code);
  return flow->first_reader != NONE && !flow->code->version->locals_are_a_snapshot;
}

static bool tests_identity(const FlowGraph *flow, uint32_t index) {
  const OpInfo *info = code_info(flow->code, index);
  const Slot *top = flow->stacks->before[index];
  if (info->condition == CONDITION_NONE || info->condition == CONDITION_NOT_NONE)
    return true;
  return op_tests_truth(info) && (version_has(flow->code->version, OP_TO_BOOL) ||
                                  (!top->merge && code_op(flow->code, top->producer) == OP_IS_OP));
}

// A split turns a jump on None into three instructions: None, IS_OP and a jump on that.
static bool prepares_none_test(Arena *arena, const Code *code, uint32_t index) {
  uint32_t test = code_op(code, index) == OP_IS_OP ? index : index + 1;
  return code_op(code, test) == OP_IS_OP && test && op_tests_truth(code_info(code, test + 1)) &&
         code_loads_none(arena, code, test - 1);
}

bool only_steers(Arena *arena, const Code *code, uint32_t index) {
  const OpInfo *info = code_info(code, index);
  return info->flow == FLOW_JUMP || (version_has(code->version, OP_TO_BOOL) &&
                                     (info->negated || prepares_none_test(arena, code, index)));
}

bool names_generated(const Code *code, uint32_t index) {
  Operand operand = code_info(code, index)->operand;
  if (operand != OPERAND_LOCAL && operand != OPERAND_CELL)
    return false;
  return is_splitters_name(code_variable_name(code, code_at(code, index)->arg));
}

// A prologue reads and empties the splitter's own cells and list, outside every handler.
static bool is_bookkeeping(const FlowGraph *flow, uint32_t index) {
  uint32_t handler = stacks_handler_target(flow->stacks, index);
  if (handler != NONE && !converts_stop_iteration(flow->code, handler))
    return false;
  if (code_op(flow->code, index) != OP_DELETE_SUBSCR)
    return names_generated(flow->code, index);
  const Slot *list = flow->stacks->before[index]->below;
  return !list->merge && names_generated(flow->code, list->producer);
}

// As an except clause does with its name.
static bool empties_filled_cell(const FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  return code_op(code, index) == OP_DELETE_DEREF && code_op(code, index - 1) == OP_STORE_DEREF &&
         !flow->is_joined[index] && code_at(code, index - 1)->arg == code_at(code, index)->arg;
}

bool is_harmless(FlowGraph *flow, uint32_t index) {
  const OpInfo *info = code_info(flow->code, index);
  if (info->operand == OPERAND_LOCAL)
    return (info->access != ACCESS_LOAD && info->access != ACCESS_DELETE) ||
           binding_at(flow, index) == BINDING_BOUND;
  if (flow->sites && reads_handled_exception(flow, index))
    return true;
  switch (code_op(flow->code, index)) {
  case OP_BUILD_LIST:
  case OP_BUILD_SLICE:
  case OP_BUILD_TUPLE:
  case OP_IS_OP:
  case OP_LIST_APPEND:
  case OP_LOAD_CLOSURE:
  case OP_MAKE_FUNCTION:
  case OP_POP_EXCEPT:
  case OP_PUSH_EXC_INFO:
  case OP_SET_FUNCTION_ATTRIBUTE:
  case OP_STORE_DEREF:
    return true;
  default:
    return info->is_quiet || info->flow == FLOW_JUMP || is_noise(flow, index) ||
           tests_identity(flow, index) || is_bookkeeping(flow, index) ||
           empties_filled_cell(flow, index);
  }
}
