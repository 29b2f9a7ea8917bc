// Where TorchDynamo (PyTorch 2.10) would not make a resume function.
#pragma once

#include "analysis/stack.h"

// For each instruction, the reason or NULL.
const char **dynamo_refusals(Arena *arena, const Stacks *stacks, bool reenter);
