#pragma once

#include "code/code.h"

// Gives a code object, or NULL with an error. It does not verify: see assemble_verified.
// First `code` itself is put into a form that the version can encode (variables in order, jumps
// turned round, oversized pairs apart), so that afterwards its instruction N is instruction N of
// the result.
const Object *assemble(Arena *arena, Code *code);
// For code that is in that form already (see legalise.h), and whose stack gets just so deep.
const Object *assemble_legal(Arena *arena, const Code *code, uint32_t stack_size);
