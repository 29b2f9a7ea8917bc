// The text for what an instruction does with a variable, by what cells.h says that its slot holds.
#pragma once

#include "decompile/flow/flow.h"

// The variable that the instruction names, or what is in it if its value is a cell.
Node *variable_of(FlowGraph *flow, uint32_t index);
// The variable whose value is what the slot holds, be that a cell. Where it is not the slot's own
// variable, its `slot` is past those of the code.
Node *slot_variable(FlowGraph *flow, uint32_t variable);
// The cell of one of the text's variables.
Node *own_cell(FlowGraph *flow, uint32_t variable);
// What must come before the instruction's `del`, as emptying an empty cell is no error. Or NULL.
Node *check_before_delete(FlowGraph *flow, uint32_t index);
// Whether the instruction pushes the cell of one of the text's variables, as for a closure.
bool loads_cell(FlowGraph *flow, uint32_t index);
