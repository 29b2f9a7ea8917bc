// It sweeps the instructions in order with one word of state, and needs no graph. It is more
// careful than bindings.c: any instruction may raise, and what a comprehension restores is unbound.
#include "analysis/quick_bindings.h"

enum { MOST_VARIABLES = 64, MOST_SWEEPS = 4 };

typedef struct {
  const Stacks *stacks;
  uint64_t *arriving; // by instruction: the slots that may be empty before it
  bool is_stale;      // more has arrived at an instruction that this sweep has passed
} Sweep;

static void arrive(Sweep *sweep, uint32_t from, uint32_t to, uint64_t empty) {
  sweep->is_stale |= to <= from && empty & ~sweep->arriving[to];
  sweep->arriving[to] |= empty;
}

static bool stores_object(const Slot *top, unsigned nth) {
  return top->depth > nth && slot_below(top, nth)->holds == HOLDS_OBJECT;
}

static bool use_variables(const Sweep *sweep, uint32_t index, uint64_t *empty) {
  const Code *code = sweep->stacks->code;
  VariableUse uses[2];
  unsigned count = instr_variable_uses(code->version, code_at(code, index), uses);
  for (unsigned nth = 0; nth < count; nth++) {
    uint64_t slot = (uint64_t)1 << uses[nth].slot;
    Access access = uses[nth].access;
    if (access == ACCESS_TRUST && *empty & slot)
      return false;
    bool unbinds = access == ACCESS_TAKE || access == ACCESS_DELETE ||
                   (access == ACCESS_STORE && !stores_object(sweep->stacks->before[index], nth));
    *empty = unbinds ? *empty | slot : *empty & ~slot;
  }
  return true;
}

static bool sweep_once(Sweep *sweep) {
  const Code *code = sweep->stacks->code;
  uint64_t empty = 0;
  sweep->is_stale = false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    const OpInfo *info = code_info(code, i);
    if (!sweep->stacks->before[i])
      continue;
    empty |= sweep->arriving[i];
    sweep->arriving[i] = empty;
    if (instr->handler != NONE)
      arrive(sweep, i, code->handlers.items[instr->handler].target, empty);
    if (info->operand >= OPERAND_LOCAL && !use_variables(sweep, i, &empty))
      return false;
    if (op_jumps(info))
      arrive(sweep, i, instr->target, empty);
    if (!op_falls_through(info))
      empty = 0;
  }
  return true;
}

bool trusted_loads_are_bound(Arena *arena, const Stacks *stacks) {
  const Code *code = stacks->code;
  if (code->variables.count > MOST_VARIABLES || !code->instrs.count)
    return false;
  Sweep sweep = {stacks, NEW(arena, uint64_t, code->instrs.count)};
  if (!sweep.arriving)
    return false;
  for (uint32_t slot = header_parameter_count(&code->header); slot < code->variables.count; slot++)
    if (!(code->variables.items[slot].kind & VARIABLE_FREE))
      sweep.arriving[0] |= (uint64_t)1 << slot;
  for (unsigned nth = 0; nth < MOST_SWEEPS && sweep_once(&sweep); nth++)
    if (!sweep.is_stale)
      return true;
  return false;
}
