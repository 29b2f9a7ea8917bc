// Shows a code object as Python. flow.h says how the tree is made, and printer.h how it is printed.
#pragma once

#include "format/object.h"
#include "opcodes/opcodes.h"

typedef struct {
  uint32_t start; // in bytes of the text
  const Object
      *nested; // the function or class whose body the line is in, or NULL for the code's own
} TextLine;

// A piece of the text, and an instruction that it stands for.
typedef struct {
  uint32_t offset;
  uint32_t line;
  uint32_t start, end; // in bytes of the text; equal for what is no expression
} TextMark;

typedef struct {
  const char *text;
  size_t size;
  const char *inexact; // why the text is not Python that behaves as the code does, or NULL
  LIST(TextLine) lines;
  LIST(TextMark) marks; // by line; at least one for each reachable instruction
} Decompiled;

typedef struct {
  const Version *version;
  bool is_printed; // read from a log, which gives no signature
  size_t limit;    // of the text, in bytes
} DecompileOptions;

// Code whose stack does not add up is an ERROR_BYTECODE.
bool decompile(Arena *arena, const Object *object, const DecompileOptions *options,
               Decompiled *result);
