// Every analysis of one piece of code.
#pragma once

#include "analysis/variables.h"

typedef struct {
  const Code *code;
  Stacks *stacks;
  const Graph *graph;
  const Bindings *slots;
  const Bindings *cells; // NULL where the code has no cell of its own
  Liveness *liveness;
} Facts;

// `cuts` is as for graph_build.
bool facts_gather(Arena *arena, Stacks *stacks, const Indices *cuts, Raisers raisers, Facts *facts);
