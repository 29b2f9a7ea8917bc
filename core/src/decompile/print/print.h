// Prints a finished tree, and notes which instructions each piece of the text stands for.
#pragma once

#include "decompile/tree/program.h"

// Fills in the text, lines and marks. A mark's `offset` is still the index of its instruction.
void program_print(Program *program, Decompiled *result);
// NULL on failure.
const char *expression_text(Program *program, const Node *expression);
