// A .pyc file:
//
//   | magic 2 | \r \n | flags 4 | time 4, size 4 -or- hash 8 | marshalled code object |
#pragma once

#include "base/buffer.h"
#include "format/object.h"
#include "opcodes/opcodes.h"

enum { MAX_INPUT_SIZE = 64 << 20 };

typedef struct {
  const Version *version;
  uint8_t header[12]; // what follows the magic number
  const Object *root; // a code object
  size_t size;        // of the input that it was read from
} Module;

// Fails for input past MAX_INPUT_SIZE. `what` names it.
bool input_within_limit(Arena *arena, size_t size, const char *what);
// The module may point into `bytes`.
bool pyc_read(Arena *arena, const uint8_t *bytes, size_t size, Module *module);
// The same for marshalled code of that version, whatever header it has or lacks.
bool pyc_read_as(Arena *arena, const uint8_t *bytes, size_t size, const Version *version,
                 Module *module);
// Whether it starts as the .pyc of any Python does.
bool pyc_has_magic(const uint8_t *bytes, size_t size);
// What a well-formed header says, or NULL.
const Version *pyc_version(const uint8_t *bytes, size_t size);
// For input that its header does not fit, a clause that says how. NULL if it holds no code at all.
const char *pyc_header_fault(Arena *arena, const uint8_t *bytes, size_t size);
bool pyc_write(Arena *arena, const Module *module, Buffer *buffer);

// Shared objects let a small file stand for a huge listing, so text made from it has a limit.
static inline size_t output_limit(const Module *module) {
  return module->size < 4 << 20 ? (4 << 20) + 250 * module->size : 1 << 30;
}
bool output_within_limit(Arena *arena, const Module *module, size_t size);
