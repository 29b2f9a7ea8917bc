// What TorchDynamo (PyTorch 2.10) would do at a break.
#pragma once

#include "analysis/stack.h"
#include "base/bits.h"

// The variables that it passes to a resume function. It counts an assignment only before the first
// jump, so passes some that are dead.
const Bits *dynamo_live_before(Arena *arena, const Stacks *stacks, uint32_t index);
// For each instruction, why it would not resume there, or NULL.
const char **dynamo_refusals(Arena *arena, const Stacks *stacks, bool reenter);
