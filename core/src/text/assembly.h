// The assembly text form, which docs/formats.md defines:
//
//   opsplit-assembly 1
//   python 3.12
//
//   code @0 f
//     variable x local
//     const None
//       RESUME 0           at 1:0..1:0
//     try L1 depth 0
//       LOAD_FAST x        at 2:11..2:12
//   L1:
//   ...
#pragma once

#include "code/faults.h"
#include "format/functions.h"

enum { ASSEMBLY_VERSION = 1 };

// `module->root` and every code object inside it.
bool assembly_write(Arena *arena, const Module *module, Buffer *buffer);

// What the verifier finds in a block.
typedef struct {
  const Object *object;
  Fault fault;
  uint32_t line;
} TextFault;
typedef LIST(TextFault) TextFaults;

// The first block is the module's root. An error's position is its line.
bool assembly_read(Arena *arena, const uint8_t *text, size_t size, Module *module,
                   TextFaults *faults);
