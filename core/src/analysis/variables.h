// Which variable slots are live, and which are bound, before an instruction.
#pragma once

#include "analysis/graph.h"

typedef enum { BINDING_BOUND = 1, BINDING_UNBOUND = 2, BINDING_EITHER = 3 } Binding;

typedef struct {
  const Graph *graph;
  uint32_t words;
  uint32_t first; // the slot that the sets start with
  // For each block, the slots that may be bound, then those that may be unbound. Blocks share a
  // state where they can, and one that nothing reaches has none.
  Bits **entries;
  uint8_t *found; // by instruction: the Binding of what it reads; a second read is in bits 2, 3
  bool contents;
} Bindings;

// What is expected to raise. Each includes the one before.
typedef enum {
  RAISERS_INSTRUCTIONS, // so a handler that nothing in its range can raise to has no state
  RAISERS_TRACER,       // which can reach such a handler too
  RAISERS_TEMPLATE,     // which can stand before a plain load or store
} Raisers;

// The handlers around an inlined comprehension count on nothing raising while it does that.
bool hides_or_restores_variable(const Stacks *stacks, uint32_t index);

// Of the slots themselves: a cell's slot is bound as soon as it holds the cell.
Bindings *bindings_of_slots(Arena *arena, const Graph *graph, Raisers raisers);
// Only its `found`, which needs far less memory where there are thousands of variables.
const uint8_t *bindings_found(Arena *arena, const Graph *graph, Raisers raisers);
// By instruction, the Binding of the cell's contents that it reads, as far as this function's own
// instructions decide it.
const uint8_t *bindings_of_cells(Arena *arena, const Graph *graph);
// The state before or after a reachable instruction, to be read with binding_in.
const Bits *bindings_before(Arena *arena, const Bindings *bindings, uint32_t index);
const Bits *bindings_after(Arena *arena, const Bindings *bindings, uint32_t index);
Binding binding_in(const Bindings *bindings, const Bits *state, uint32_t slot);
// What a stack slot can hold, knowing whether a saved variable was bound.
uint8_t bindings_slot_holds(const Bindings *bindings, const Slot *slot);

typedef struct {
  const Graph *graph;
  uint32_t words;
  Bits *entries;
  bool keeps_all; // the function can read its locals by name
} Liveness;

Liveness *liveness_analyse(Arena *arena, const Graph *graph);
// Counts a variable as read where a block starts. `liveness_solve` then tells the blocks before.
void liveness_demand(Liveness *liveness, uint32_t index, uint32_t slot);
bool liveness_solve(Arena *arena, Liveness *liveness);
const Bits *live_before(Arena *arena, const Liveness *liveness, uint32_t index);

// Whether the instruction names locals, vars, dir, eval or exec.
bool reads_locals_by_name(const Code *code, uint32_t index);
// The first that does, or NONE.
uint32_t first_reader_of_locals(const Code *code);
