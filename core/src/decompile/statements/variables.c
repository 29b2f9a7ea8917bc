#include "decompile/statements/variables.h"

// The innermost comprehension that has saved the slot decides: it makes a new cell, or does not.
bool is_lent_slot(FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  uint32_t variable = code_at(code, index)->arg;
  if (!version_has(code->version, OP_LOAD_FAST_AND_CLEAR) || flow->is_literal ||
      !(code->variables.items[variable].kind & VARIABLE_LOCAL))
    return false;
  for (const Slot *slot = flow->stacks->before[index]; slot->depth && flow_spend(flow, 1);
       slot = slot->below) {
    const Instr *saver = code_at(code, slot->producer);
    if (slot->kind == SLOT_SAVED_VARIABLE && saver->arg == variable)
      return !flow->is_spelt[slot->producer] && code_op(code, slot->producer + 1) != OP_MAKE_CELL;
  }
  return false;
}

bool loads_cell(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  return instr_loads_cell(flow->code, instr) &&
         (instr->op == OP_LOAD_CLOSURE || !is_lent_slot(flow, index));
}
