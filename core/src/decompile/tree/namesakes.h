// From 3.12 a comprehension's variable is a local of its function, which can also use a global of
// that name. Once a split has cut the comprehension, the text needs two names for them.
#pragma once

#include "code/code.h"

// False for a cell, whose place in a closure follows from its name, and for code that is not split.
bool has_global_namesake(Arena *arena, const Code *code, uint32_t slot);
