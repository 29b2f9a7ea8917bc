// What lives at a break, and the way in which each thing crosses it.
#pragma once

#include "rewrite/spill.h"
#include "split/prepared.h"

typedef struct {
  uint32_t slot;
  bool is_optional; // it crosses with a stand-in if it is unbound
  uint32_t recipe;  // unless NONE, it holds a manager, and what made that crosses in its place
} LocalItem;

typedef struct {
  // A claimed item is a manager to make again, and its tag is the recipe. It opens a block if it
  // stands for the manager's pending exit.
  StackLayout stack;
  LIST(LocalItem) locals;
  Indices null_locals; // with `--like`: unbound ones that TorchDynamo sets to NULL
  bool has_optional, has_context;
  bool carries_namespace; // the frame's own dict, where exec() leaves names
} State;

// `breaks_again` says that the part which takes the state hands over in its turn.
bool state_after_break(const Prepared *prepared, const Break *at, Successor next, bool breaks_again,
                       State *state);
// The stack alone, before the breaking instruction.
bool state_before_break(const Prepared *prepared, const Break *at, State *state);
// For the driver: all that the frame holds before a reachable instruction.
bool state_at(const Prepared *prepared, uint32_t index, State *state);
// For the driver: the locals, wherever the function ends.
bool state_at_end(const Prepared *prepared, State *state);
// Whether the variable's own slot is one that crosses: not a cell of the closure.
bool crosses_as_local(const Prepared *prepared, uint32_t slot);
