// The forms that the interpreter swaps in for an instruction while it runs, from 3.11 on: faster
// ones for the types that it has met, and instrumented ones for sys.monitoring. No .pyc holds them.
#pragma once

#include "opcodes/opcodes.h"

typedef struct {
  const char *name;
  uint8_t minor, opcode;
  uint8_t base; // the Op that it stands for
} Specialised;

// Each gives NULL if that version has none.
const Specialised *specialised_named(const Version *version, const char *name, size_t size);
const Specialised *specialised_numbered(const Version *version, uint8_t opcode);
