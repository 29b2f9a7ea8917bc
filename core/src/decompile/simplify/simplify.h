#pragma once

#include "decompile/tree/body.h"

// Takes the bookkeeping out of a head or resume function, ours or TorchDynamo's, and gives the
// temporaries of any code telling names. It changes no effect, nor the order of any two.
void simplify(Arena *arena, Body *body);
