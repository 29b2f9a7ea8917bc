// Opcodes explained in words.
#pragma once

#include "opcodes/specialised.h"

// A sentence or two on what the instruction does in that version, or NULL.
const char *op_help(const Version *version, Op op);
// What that form counts on, and what it saves; or NULL.
const char *specialised_help(const Specialised *form);
