// One instruction's effect on a stack.
#pragma once

#include "analysis/stack.h"

struct Merge {
  uint32_t at, depth, seen_by;
  LIST(const Slot *) inputs;
  const Slot *first_inputs[2]; // where the list starts out, as most merges have no more
};

// Hands out slots and counts the work, which a few bytes of UNPACK_SEQUENCE or SWAP could
// otherwise make huge.
typedef struct {
  Arena *arena;
  const Code *code;
  Slot *spare;
  uint32_t spare_count, batch;
  uint64_t budget;
} Machine;

Machine machine_new(Arena *arena, const Code *code);
bool machine_spend(Machine *machine, uint64_t steps);
// A copy of `model` on top of `below`. NULL if `below` is, or on failure.
const Slot *machine_push(Machine *machine, const Slot *below, const Slot *model);

// How deep the stack must be for the instruction to run.
static inline uint64_t instr_stack_need(const Version *version, const Instr *instr) {
  const OpInfo *info = op_info(version, instr->op);
  if (info->spread == SPREAD_POPS_PAIRS || info->spread == SPREAD_POPS_BITS)
    return op_pops(info, instr->arg);
  bool counts = (info->spread >= SPREAD_REACHES) | (info->spread == SPREAD_POPS);
  return (uint64_t)info->pop_count + only_if(counts, instr->arg) + info->reaches_further;
}

// The stack must be that deep.
const Slot *machine_step(Machine *machine, uint32_t index, const Slot *stack, bool jumped);
// What a handler of the exception table starts with, on top of `kept`.
const Slot *machine_catch(Machine *machine, const Handler *handler, const Slot *kept);
