// Every analysis of one piece of code.
#pragma once

#include "analysis/variables.h"

typedef struct {
  const Code *code;
  Stacks *stacks;
  const Graph *graph;
  const Bindings *slots;
  const uint8_t *cells; // as bindings_of_cells gives; NULL where the code has no cell of its own
  Liveness *liveness;   // NULL if every local crosses
} Facts;

// What a split adds to the flow.
typedef struct {
  Indices cuts;        // as for graph_build
  Indices interrupted; // an exception can arrive before each, even if it cannot raise
  bool passes_all;     // every local crosses, so nobody asks which are live
} Seams;

// `seams` may be NULL.
bool facts_gather(Arena *arena, Stacks *stacks, const Seams *seams, Raisers raisers, Facts *facts);
