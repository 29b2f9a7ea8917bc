#pragma once

#include "opcodes/opcodes.h"

// A sentence or two on what the instruction does in that version, or NULL.
const char *op_help(const Version *version, Op op);
