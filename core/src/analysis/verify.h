#pragma once

#include "analysis/stack.h"

// Both append to `faults`, and return false only for an error of the arena.
// One code object, not those among its constants.
bool verify_object(Arena *arena, const Version *version, const CodeObject *object, Faults *faults);
// Symbolic code: faults have an index but no offset, and the stack size is not checked.
bool verify_code(Arena *arena, const Code *code, Faults *faults);

// Assembles, then verifies the bytes. A fault is an ERROR_BYTECODE.
const Object *assemble_verified(Arena *arena, Code *code);
// The same with no second decoding, for code whose operands are known to be in range, as they are
// in what was decoded and then rewritten. It verifies the instructions that it then assembles.
const Object *verify_and_assemble(Arena *arena, Code *code);
// The code object itself, or NULL with its first fault as the error.
const Object *verified(Arena *arena, const Version *version, const Object *object);
