// What a variable's slot holds. From 3.12 an inlined comprehension swaps the cell in a slot for
// another, or for a plain value. Python has words for that only while the comprehension is whole.
#pragma once

#include "decompile/flow/flow.h"

typedef enum {
  HOLDING_USUAL,    // what the text's variable has: a value, or a cell of its own
  HOLDING_LENT,     // a whole comprehension's plain variable, in the place of a cell
  HOLDING_AS_VALUE, // the text's variable stands for the slot, and so has a cell as its value
  HOLDING_REPLACED, // the same, but another variable does, as this one has the frame's first cell
} Holding;

// Before the instruction, which names the variable.
Holding holding_at(FlowGraph *flow, uint32_t index);
// Whether the frame starts with a cell there.
bool is_born_with_cell(FlowGraph *flow, uint32_t variable);
// Whether the variable that stands for the slot must do so even while that has its first cell.
bool is_mirrored(FlowGraph *flow, uint32_t variable);
// Whether the slot has its first cell once the instruction has run.
bool leaves_first_cell(FlowGraph *flow, uint32_t index);
