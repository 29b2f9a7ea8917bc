// Constants as Python literals, both ways.
#pragma once

#include "base/buffer.h"
#include "base/reader.h"
#include "format/object.h"
#include "opcodes/opcodes.h"

// As repr() gives it, cut off with "..." after about `limit` bytes.
const char *literal_brief(Arena *arena, const Object *object, size_t limit);

// How code objects among the constants are spelt is the caller's business.
typedef struct {
  void (*write)(void *context, Buffer *buffer, const Object *code);
  const Object *(*read)(void *context, uint32_t number, unsigned depth); // after `@`
  void *context;
  unsigned depth; // how deep in other objects the literal is read
} CodeSpelling;

// In a form that literal_read gives back exactly. It stops once the buffer is past `limit`.
void literal_write(Buffer *buffer, const Object *object, const CodeSpelling *codes, size_t limit);
// NULL, with ERROR_INPUT, for what is no literal. `codes` may be NULL.
const Object *literal_read(Arena *arena, const Version *version, Reader *reader,
                           const CodeSpelling *codes);
