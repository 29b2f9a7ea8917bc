#include "decompile/statements/cells.h"

enum { MAY_BE_FIRST = 1, MAY_BE_OTHER = 2, MAY_BE_EITHER = MAY_BE_FIRST | MAY_BE_OTHER };

struct CellHistory {
  bool is_born, is_replaced, is_mirrored;
  uint8_t *before; // MAY_BE_ bits by instruction, once they are needed
};

static bool writes_slot(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  return op == OP_STORE_FAST || op == OP_DELETE_FAST || op == OP_LOAD_FAST_AND_CLEAR ||
         op == OP_MAKE_CELL;
}

static struct CellHistory *history_of(FlowGraph *flow, uint32_t variable) {
  const Code *code = flow->code;
  if (flow->cells)
    return &flow->cells[variable];
  flow->cells = NEW(flow->arena, struct CellHistory, code->variables.count);
  if (!flow->cells)
    return NULL;
  uint32_t prefix = code_prefix_length(code);
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    flow->cells[slot].is_born = code->variables.items[slot].kind & VARIABLE_FREE;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    if (i < prefix && code_op(code, i) == OP_MAKE_CELL)
      flow->cells[code_at(code, i)->arg].is_born = true;
    else if (writes_slot(code, i))
      flow->cells[code_at(code, i)->arg].is_replaced = true;
  }
  return &flow->cells[variable];
}

// ---- Where a slot has its first cell ----

static uint8_t state_after(const FlowGraph *flow, uint32_t variable, const uint8_t *before,
                           uint32_t index) {
  const Code *code = flow->code;
  const Slot *top = flow->stacks->before[index];
  if (!writes_slot(code, index) || code_at(code, index)->arg != variable)
    return before[index];
  return puts_back(flow, index) ? before[top->producer] : MAY_BE_OTHER;
}

static bool spread(uint8_t *before, uint32_t to, uint8_t state) {
  bool changes = to != NONE && (before[to] | state) != before[to];
  if (changes)
    before[to] |= state;
  return changes;
}

static bool spread_once(const FlowGraph *flow, uint32_t variable, uint8_t *before) {
  const Code *code = flow->code;
  bool changed = false;
  for (uint32_t i = code_prefix_length(code); i < code->instrs.count; i++) {
    if (!flow->stacks->before[i])
      continue;
    uint8_t after = state_after(flow, variable, before, i);
    if (op_falls_through(code_info(code, i)))
      changed |= spread(before, i + 1, after);
    if (op_jumps(code_info(code, i)))
      changed |= spread(before, code_at(code, i)->target, after);
    if (!writes_slot(code, i) && !is_noise(flow, i))
      changed |= spread(before, stacks_handler_target(flow->stacks, i), before[i]);
  }
  return changed;
}

// One that is cleared and then read must be unbound, whatever an earlier turn has left in it.
static bool needs_mirror(FlowGraph *flow, uint32_t variable, const uint8_t *before,
                         uint32_t index) {
  const Code *code = flow->code;
  Operand operand = code_info(code, index)->operand;
  if ((operand != OPERAND_LOCAL && operand != OPERAND_CELL) ||
      code_at(code, index)->arg != variable)
    return false;
  bool stays_empty =
      code_op(code, index) == OP_DELETE_FAST ||
      (code_op(code, index) == OP_LOAD_FAST_AND_CLEAR && flow->is_spelt[index] &&
       code_op(code, index + 1) != OP_MAKE_CELL && is_live_at(flow, index + 1, variable));
  return before[index] == MAY_BE_EITHER || (before[index] == MAY_BE_FIRST && stays_empty);
}

// NULL if the slot keeps its first cell throughout.
static const struct CellHistory *replacements_of(FlowGraph *flow, uint32_t variable) {
  uint32_t count = flow->code->instrs.count;
  struct CellHistory *history = history_of(flow, variable);
  if (!history || !history->is_born || !history->is_replaced)
    return NULL;
  if (history->before)
    return history;
  history->before = NEW(flow->arena, uint8_t, count + 1);
  if (!history->before)
    return NULL;
  history->before[code_prefix_length(flow->code)] = MAY_BE_FIRST;
  while (flow_spend(flow, count / 8) && spread_once(flow, variable, history->before))
    ;
  for (uint32_t i = 0; i < count; i++)
    history->is_mirrored |= needs_mirror(flow, variable, history->before, i);
  return history;
}

// ---- Questions ----

static bool may_have_cell(const Code *code, uint32_t variable) {
  return code->version->has_one_variable_list &&
         code->variables.items[variable].kind & (VARIABLE_CELL | VARIABLE_FREE);
}

bool is_born_with_cell(FlowGraph *flow, uint32_t variable) {
  const struct CellHistory *history =
      may_have_cell(flow->code, variable) ? history_of(flow, variable) : NULL;
  return history && history->is_born;
}

bool is_mirrored(FlowGraph *flow, uint32_t variable) {
  const struct CellHistory *history =
      may_have_cell(flow->code, variable) ? replacements_of(flow, variable) : NULL;
  return history && history->is_mirrored;
}

bool leaves_first_cell(FlowGraph *flow, uint32_t index) {
  uint32_t variable = code_at(flow->code, index)->arg;
  const struct CellHistory *history =
      may_have_cell(flow->code, variable) ? replacements_of(flow, variable) : NULL;
  return history && state_after(flow, variable, history->before, index) == MAY_BE_FIRST;
}

// The innermost comprehension that has saved the slot decides: it makes a new cell, or does not.
Holding holding_at(FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  uint32_t variable = code_at(code, index)->arg;
  if (!may_have_cell(code, variable))
    return HOLDING_USUAL;
  const struct CellHistory *history = history_of(flow, variable);
  if (!history || (history->is_born && !history->is_replaced))
    return HOLDING_USUAL;
  for (const Slot *slot = flow->stacks->before[index];
       slot->depth && !flow->is_literal && flow_spend(flow, 1); slot = slot->below) {
    if (slot->kind != SLOT_SAVED_VARIABLE || code_at(code, slot->producer)->arg != variable)
      continue;
    if (flow->is_spelt[slot->producer] || slot->merge)
      break;
    return code_op(code, slot->producer + 1) == OP_MAKE_CELL ? HOLDING_USUAL : HOLDING_LENT;
  }
  if (!history->is_born)
    return HOLDING_AS_VALUE;
  history = replacements_of(flow, variable);
  return history && history->before[index] & MAY_BE_OTHER ? HOLDING_REPLACED : HOLDING_USUAL;
}
