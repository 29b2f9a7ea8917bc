// From 2.14, TorchDynamo runs an inlined list or dict comprehension that holds a break as a whole,
// and resumes when it has ended.
#pragma once

#include "code/code.h"

// By instruction: the last instruction of the outermost such comprehension around it, or NONE.
const uint32_t *comprehension_ends(Arena *arena, const Code *code);
