// The making of a function, whole or in the pieces that a break leaves.
#pragma once

#include "decompile/flow/flow.h"

// For MAKE_FUNCTION. It takes in the instructions that set the function's attributes, and gives the
// index after them.
uint32_t translate_function(FlowGraph *flow, uint32_t index, Suite *statements);
// For a SET_FUNCTION_ATTRIBUTE that stands apart. NULL if it is not one that the compiler writes.
Node *part_given(FlowGraph *flow, uint32_t index);
