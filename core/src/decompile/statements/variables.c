#include "decompile/statements/variables.h"

#include "decompile/statements/cells.h"
#include "decompile/tree/build.h"

static Node *bare_variable(FlowGraph *flow, uint32_t slot) {
  Node *variable =
      node_text(&flow->forest, NODE_VARIABLE, code_variable_name(flow->code, slot), NULL, NULL);
  variable->slot = slot;
  return variable;
}

// A name that is no identifier gets a stand-in, such as ___x.
Node *slot_variable(FlowGraph *flow, uint32_t variable) {
  Node *name = bare_variable(flow, variable);
  const char *other =
      is_born_with_cell(flow, variable) ? arena_printf(flow->arena, "%s*", name->text) : NULL;
  if (other) {
    name->text = other;
    name->slot += flow->code->variables.count;
  }
  return name;
}

Node *own_cell(FlowGraph *flow, uint32_t variable) {
  Node *cell = node_new(&flow->forest, NODE_CELL);
  cell->slot = variable;
  return cell;
}

static bool holds_cell_as_value(Holding holding) {
  return holding == HOLDING_AS_VALUE || holding == HOLDING_REPLACED;
}

// An empty cell must raise what an unbound variable does.
static Node *checked_contents(FlowGraph *flow, uint32_t variable) {
  Forest *forest = &flow->forest;
  Node *load =
      node_text(forest, NODE_OPERATION, op_name(OP_LOAD_DEREF), slot_variable(flow, variable),
                build_string(forest, code_variable_name(flow->code, variable)));
  load->op = OP_LOAD_DEREF;
  return load;
}

Node *variable_of(FlowGraph *flow, uint32_t index) {
  const OpInfo *info = code_info(flow->code, index);
  uint32_t variable = code_at(flow->code, index)->arg;
  Holding holding = holding_at(flow, index);
  bool is_about_slot = info->operand == OPERAND_LOCAL || info->access == ACCESS_NONE;
  if (holding == HOLDING_LENT || (holding == HOLDING_USUAL && !is_about_slot))
    return bare_variable(flow, variable);
  if (holding == HOLDING_USUAL && info->operand == OPERAND_LOCAL &&
      flow->code->variables.items[variable].kind & (VARIABLE_CELL | VARIABLE_FREE) &&
      !flow->code->version->has_one_variable_list)
    flow_inexact(flow, "a cell that is replaced");
  if (is_about_slot)
    return slot_variable(flow, variable);
  if (info->access == ACCESS_LOAD)
    return checked_contents(flow, variable);
  return build_attribute(&flow->forest, slot_variable(flow, variable), "cell_contents");
}

Node *check_before_delete(FlowGraph *flow, uint32_t index) {
  if (code_op(flow->code, index) != OP_DELETE_DEREF ||
      !holds_cell_as_value(holding_at(flow, index)))
    return NULL;
  return node_of(&flow->forest, NODE_EXPRESSION,
                 checked_contents(flow, code_at(flow->code, index)->arg), NULL);
}

// A split passes a cell with LOAD_FAST, also where the compiler would use LOAD_CLOSURE.
bool loads_cell(FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  const Instr *instr = code_at(code, index);
  bool is_passed = (instr->op == OP_LOAD_FAST || instr->op == OP_LOAD_FAST_CHECK) &&
                   code->version->has_one_variable_list &&
                   code->variables.items[instr->arg].kind & (VARIABLE_CELL | VARIABLE_FREE);
  return (is_passed || instr_loads_cell(code, instr)) && holding_at(flow, index) == HOLDING_USUAL;
}
