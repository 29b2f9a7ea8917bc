// Runs the passes that change the instructions themselves. Most code needs none of them.
#include "decompile/flow/flow.h"

#include "decompile/flow/pieces.h"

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

static void adopt_copies(Arena *arena, Normalised *normalised, const Copied *copied) {
  enum { TURNS_OF_A_PASS = 1 << 11 };
  const Slot **reached = NEW(arena, const Slot *, copied->code->instrs.count);
  if (!reached || !adopt(arena, normalised, copied->code))
    return;
  for (uint32_t i = 0; i < copied->code->instrs.count; i++) {
    uint32_t source = copied->sources[i];
    reached[i] = source == NONE ? NULL : normalised->reached[source];
    if (source != NONE && normalised->turns)
      copied->turns[i] += normalised->turns[source] * TURNS_OF_A_PASS;
  }
  normalised->reached = reached;
  normalised->turns = copied->turns;
}

Normalised normalise(Arena *arena, const Stacks *stacks) {
  Normalised normalised = {stacks, stacks->before};
  Copied copied;
  if (adopt(arena, &normalised, selves_bind(arena, stacks)))
    normalised.reached = normalised.stacks->before;
  adopt(arena, &normalised, guards_drop(arena, normalised.stacks));
  adopt(arena, &normalised, iterator_tests_drop(arena, normalised.stacks));
  adopt(arena, &normalised, continues_redirect(arena, normalised.stacks));
  if (blocks_unshare(arena, normalised.stacks, &copied))
    adopt_copies(arena, &normalised, &copied);
  if (loops_peel(arena, normalised.stacks, &copied))
    adopt_copies(arena, &normalised, &copied);
  if (entrances_separate(arena, normalised.stacks, &copied)) {
    adopt_copies(arena, &normalised, &copied);
    if (loops_peel(arena, normalised.stacks, &copied)) // a copy can lead into a loop's middle
      adopt_copies(arena, &normalised, &copied);
  }
  adopt(arena, &normalised, tails_merge(arena, normalised.stacks, normalised.turns));
  return normalised;
}
