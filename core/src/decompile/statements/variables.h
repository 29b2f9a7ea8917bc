// From 3.12 an inlined comprehension can use the slot of a cell for a plain variable of its own.
#pragma once

#include "decompile/flow/flow.h"

// Whether the variable that the instruction names is such a one.
bool is_lent_slot(FlowGraph *flow, uint32_t index);
// Whether the instruction pushes a cell itself, as for a closure.
bool loads_cell(FlowGraph *flow, uint32_t index);
