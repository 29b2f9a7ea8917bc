// Between a code object's lists of variable names and Code.variables.
#pragma once

#include "code/code.h"
#include "code/faults.h"

bool variables_decode(Arena *arena, const CodeObject *object, Code *code, Faults *faults);
// Puts locals before cells before free variables, and renumbers the instructions' slots.
bool variables_order(Arena *arena, Code *code);
// They must be in order.
bool variables_encode(Arena *arena, const Code *code, CodeObject *object);
// The slot that a cell operand of 0 stands for, once they are in order.
uint32_t variables_first_cell_operand(const Code *code);
