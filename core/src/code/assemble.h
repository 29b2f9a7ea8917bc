#pragma once

#include "code/code.h"

// Gives a code object, or NULL with an error. It does not verify: see assemble_verified.
// First `code` itself is put into a form that the version can encode (variables in order, jumps
// turned round, oversized pairs apart), so that afterwards its instruction N is instruction N of
// the result.
const Object *assemble(Arena *arena, Code *code);
