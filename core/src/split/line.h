// Where the break for a line goes: after the last call that is written there, or else at the line's
// end. The compiler copies `finally` bodies, loop tests and short exits, and each copy gets one.
#pragma once

#include "analysis/stack.h"

// Appends the instructions in order. None if the line has no point.
bool line_breaks(Arena *arena, const Stacks *stacks, int32_t line, Indices *found);
