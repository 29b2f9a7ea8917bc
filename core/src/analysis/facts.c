#include "analysis/facts.h"

static bool has_own_cell(const Code *code) {
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (code->variables.items[slot].kind & VARIABLE_CELL)
      return true;
  return false;
}

static const Bits *as_set(Arena *arena, const Code *code, const Indices *instructions) {
  Bits *set = NEW(arena, Bits, bits_words(code->instrs.count));
  for (uint32_t i = 0; set && i < instructions->count; i++)
    bits_put(set, instructions->items[i], true);
  return set;
}

bool facts_gather(Arena *arena, Stacks *stacks, const Seams *seams, Raisers raisers, Facts *facts) {
  Graph *graph = graph_build(arena, stacks, seams ? &seams->cuts : NULL);
  if (!graph)
    return false;
  if (seams && seams->interrupted.count)
    graph->interrupted = as_set(arena, stacks->code, &seams->interrupted);
  *facts = (Facts){.code = stacks->code,
                   .stacks = stacks,
                   .graph = graph,
                   .slots = bindings_of_slots(arena, graph, raisers),
                   .cells = has_own_cell(stacks->code) ? bindings_of_cells(arena, graph) : NULL,
                   .liveness = seams && seams->passes_all ? NULL : liveness_analyse(arena, graph)};
  return arena_ok(arena);
}
