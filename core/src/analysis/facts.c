#include "analysis/facts.h"

static bool has_own_cell(const Code *code) {
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (code->variables.items[slot].kind & VARIABLE_CELL)
      return true;
  return false;
}

bool facts_gather(Arena *arena, Stacks *stacks, const Indices *cuts, Raisers raisers,
                  Facts *facts) {
  const Graph *graph = graph_build(arena, stacks, cuts);
  if (!graph)
    return false;
  *facts = (Facts){.code = stacks->code,
                   .stacks = stacks,
                   .graph = graph,
                   .slots = bindings_of_slots(arena, graph, raisers),
                   .cells = has_own_cell(stacks->code) ? bindings_of_cells(arena, graph) : NULL,
                   .liveness = liveness_analyse(arena, graph)};
  return arena_ok(arena);
}
