#pragma once

#include "format/object.h"
#include "opcodes/opcodes.h"

typedef struct {
  const Version *version;
  uint8_t header[12]; // what follows the magic number: flags, then time and size or a hash
  const Object *root; // a code object
} Module;

// The module may point into `bytes`.
bool pyc_read(Arena *arena, const uint8_t *bytes, size_t size, Module *module);
// A bytes object. An object that is reached twice is written once.
const Object *pyc_write(Arena *arena, const Module *module);
