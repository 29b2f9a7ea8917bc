// An unbound variable crosses a break as a stand-in: an object that the program never sees.
#pragma once

#include "rewrite/emit_blocks.h"

// Pushes the stand-in.
typedef void StandIn(void *context);

// Pushes the variable, or else the stand-in, on a stack that is `depth` deep. `takes` unbinds it.
void emit_load_or_stand_in(Builder *builder, uint32_t slot, uint32_t depth, bool takes,
                           StandIn *stand_in, void *context);
// Unbinds the variable if it holds what the variable `stand_in` does.
void emit_unbind_stand_in(Builder *builder, uint32_t slot, uint32_t stand_in);
