#include "decompile/statements/variables.h"

#include "decompile/tree/build.h"

typedef enum {
  HOLDING_USUAL,      // what the variable's kind says
  HOLDING_LENT,       // a comprehension's plain variable, in the place of a cell
  HOLDING_GIVEN_CELL, // a cell that is an ordinary value to the text
} Holding;

static bool is_given_cell(FlowGraph *flow, uint32_t variable) {
  const Code *code = flow->code;
  if (variable >= header_parameter_count(&code->header))
    return false;
  for (uint32_t i = 0; code_op(code, i) == OP_COPY_FREE_VARS || code_op(code, i) == OP_MAKE_CELL;
       i++)
    if (!flow_spend(flow, 1) ||
        (code_op(code, i) == OP_MAKE_CELL && code_at(code, i)->arg == variable))
      return false;
  return true;
}

// The innermost comprehension that has saved the slot decides: it makes a new cell, or does not.
static Holding holding_at(FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  uint32_t variable = code_at(code, index)->arg;
  uint8_t kind = code->variables.items[variable].kind;
  if (!code->version->has_one_variable_list || !(kind & VARIABLE_CELL) || !(kind & VARIABLE_LOCAL))
    return HOLDING_USUAL;
  for (const Slot *slot = flow->stacks->before[index];
       slot->depth && !flow->is_literal && flow_spend(flow, 1); slot = slot->below) {
    if (slot->kind != SLOT_SAVED_VARIABLE || code_at(code, slot->producer)->arg != variable ||
        flow->is_spelt[slot->producer])
      continue;
    return code_op(code, slot->producer + 1) == OP_MAKE_CELL ? HOLDING_USUAL : HOLDING_LENT;
  }
  return is_given_cell(flow, variable) ? HOLDING_GIVEN_CELL : HOLDING_USUAL;
}

static Node *bare_variable(FlowGraph *flow, uint32_t index) {
  uint32_t slot = code_at(flow->code, index)->arg;
  Node *variable =
      node_text(&flow->forest, NODE_VARIABLE, code_variable_name(flow->code, slot), NULL, NULL);
  variable->slot = slot;
  return variable;
}

// x.cell_contents if x != CellType() else <the error>. Only an empty cell equals an empty one.
static Node *checked_contents(FlowGraph *flow, uint32_t index) {
  Forest *forest = &flow->forest;
  Node *empty = build_call(forest, build_imported(forest, "types", "CellType"), NULL, NULL);
  Node *choice = node_of(forest, NODE_CHOICE,
                         build_comparison(forest, bare_variable(flow, index), "!=", empty),
                         build_attribute(forest, bare_variable(flow, index), "cell_contents"));
  return node_add(forest, choice, build_unbound(forest, bare_variable(flow, index)));
}

Node *variable_of(FlowGraph *flow, uint32_t index) {
  const OpInfo *info = code_info(flow->code, index);
  uint8_t kind = flow->code->variables.items[code_at(flow->code, index)->arg].kind;
  Holding holding = holding_at(flow, index);
  bool is_about_slot = info->operand == OPERAND_LOCAL;
  if (is_about_slot && holding == HOLDING_USUAL && kind & (VARIABLE_CELL | VARIABLE_FREE))
    flow_inexact(flow, "a cell that is replaced");
  if (holding != HOLDING_GIVEN_CELL || is_about_slot || info->access == ACCESS_NONE)
    return bare_variable(flow, index);
  if (info->access == ACCESS_LOAD)
    return checked_contents(flow, index);
  return build_attribute(&flow->forest, bare_variable(flow, index), "cell_contents");
}

Node *check_before_delete(FlowGraph *flow, uint32_t index) {
  if (code_op(flow->code, index) != OP_DELETE_DEREF ||
      holding_at(flow, index) != HOLDING_GIVEN_CELL)
    return NULL;
  return node_of(&flow->forest, NODE_EXPRESSION, checked_contents(flow, index), NULL);
}

// A split passes a cell with LOAD_FAST, also where the compiler would use LOAD_CLOSURE.
bool loads_cell(FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  const Instr *instr = code_at(code, index);
  bool is_passed = instr->op == OP_LOAD_FAST && code->version->has_one_variable_list &&
                   code->variables.items[instr->arg].kind & VARIABLE_CELL;
  return (is_passed || instr_loads_cell(code, instr)) && holding_at(flow, index) == HOLDING_USUAL;
}
