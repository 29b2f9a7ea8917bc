// From 3.12 a name can be a cell and also an inlined comprehension's variable, in the same slot.
// A resume function is then given the cell itself, as an argument.
#pragma once

#include "decompile/flow/flow.h"

// The variable that the instruction names, or what is in it if that is a cell that was given.
Node *variable_of(FlowGraph *flow, uint32_t index);
// What must come before the instruction's `del`, as emptying an empty cell is no error. Or NULL.
Node *check_before_delete(FlowGraph *flow, uint32_t index);
// Whether the instruction pushes the cell of one of the text's variables, as for a closure.
bool loads_cell(FlowGraph *flow, uint32_t index);
