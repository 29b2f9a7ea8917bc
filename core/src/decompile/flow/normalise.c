// Runs the passes that change the instructions themselves. Most code needs none of them.
#include "decompile/flow/flow.h"

Code *code_to_edit(Arena *arena, const Code *code) {
  Code *copy = arena_copy(arena, code, 1, sizeof *code);
  Instr *instrs = arena_copy(arena, code->instrs.items, code->instrs.count, sizeof *instrs);
  if (!copy || !instrs)
    return NULL;
  copy->instrs.items = instrs;
  copy->instrs.capacity = copy->instrs.count;
  return copy;
}

// A pass whose result does not add up is left out.
static bool adopt(Arena *arena, Normalised *normalised, const Code *code) {
  const Stacks *stacks = code ? stacks_analyse(arena, code, NULL) : NULL;
  if (stacks)
    normalised->stacks = stacks;
  else
    error_catch(arena->error, ERROR_BYTECODE, &(Error){0});
  return stacks != NULL;
}

static void adopt_peeled(Arena *arena, Normalised *normalised, const Peeled *peeled) {
  const Slot **reached = NEW(arena, const Slot *, peeled->code->instrs.count);
  if (!reached || !adopt(arena, normalised, peeled->code))
    return;
  for (uint32_t i = 0; i < peeled->code->instrs.count; i++)
    reached[i] = peeled->sources[i] == NONE ? NULL : normalised->reached[peeled->sources[i]];
  normalised->reached = reached;
  normalised->turns = peeled->turns;
}

Normalised normalise(Arena *arena, const Stacks *stacks) {
  Normalised normalised = {stacks, stacks->before};
  Peeled peeled;
  if (loops_peel(arena, normalised.stacks, &peeled))
    adopt_peeled(arena, &normalised, &peeled);
  adopt(arena, &normalised, tails_merge(arena, normalised.stacks, normalised.turns));
  return normalised;
}
