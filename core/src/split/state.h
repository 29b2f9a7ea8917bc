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
  bool takes_sent;        // on top of this stack goes the value that the head was sent
  bool carries_namespace; // the frame's own dict, where exec() leaves names
} State;

// `breaks_again` says that the part which takes the state hands over in its turn.
bool state_after_break(const Prepared *prepared, const Break *at, Successor next, bool breaks_again,
                       State *state);
// The stack alone, before the breaking instruction.
bool state_before_break(const Prepared *prepared, const Break *at, State *state);
// All that the frame holds where the function's body starts.
bool state_at_start(const Prepared *prepared, State *state);
// All that it holds while it is suspended.
bool state_in_suspension(const Prepared *prepared, const Suspension *suspension, State *state);
// Whether the variable's own slot is one that crosses: not a cell of the closure.
bool crosses_as_local(const Prepared *prepared, uint32_t slot);
