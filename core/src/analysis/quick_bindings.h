// A quick proof, good for nearly all compiled code, that no load trusts an empty slot.
#pragma once

#include "analysis/stack.h"

// False if it cannot tell. Then bindings_of_slots decides.
bool trusted_loads_are_bound(Arena *arena, const Stacks *stacks);
