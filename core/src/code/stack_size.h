#pragma once

#include "code/code.h"

// The deepest that the stack gets. Code with unequal depths still gets an answer; the verifier
// finds the fault.
uint32_t code_stack_size(Arena *arena, const Code *code);
// The depth before each instruction, NONE where it cannot be reached.
const uint32_t *code_stack_depths(Arena *arena, const Code *code);
