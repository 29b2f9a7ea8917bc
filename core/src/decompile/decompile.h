// Shows a code object as Python. Each stage is a folder, and all but the first and the last go from
// tree to tree:
//
//   flow, statements   one code object's instructions become statements, and those are nested
//   simplify           what only moves a split's values about is taken out
//   definitions        nested code becomes def, class, lambda and annotations, in one tree
//   spelling           what has no syntax where it stands becomes Python that does the same
//   scopes             names are spelt and declared, so that each keeps its scope
//   check.c            whatever is left that is not Python gives the reason why it is not exact
//   print              the tree becomes text, with the instructions that each piece stands for
#pragma once

#include "decompile/scopes/module_names.h"
#include "format/object.h"
#include "opcodes/opcodes.h"

typedef struct {
  uint32_t start; // in bytes of the text
  const Object
      *nested;    // the function or class whose body the line is in, or NULL for the code's own
  bool is_helper; // it is in the def of one of the text's helpers
} TextLine;

// A piece of the text, and an instruction that it stands for.
typedef struct {
  uint32_t offset;
  uint32_t line;
  uint32_t start, end; // in bytes of the text; equal for what is no expression
} TextMark;

// What stands around a function's or class's text in a module that compiles it as it was.
typedef struct {
  const char *opening;  // lines
  uint32_t indent;      // levels
  const char *function; // the qualified name that the code then has
} Surroundings;

// A name in the text that stands for a constant which has no literal.
typedef struct {
  const char *name;
  const Object *value;
} NamedConstant;

typedef struct {
  const char *text;
  size_t size;
  const char *inexact; // why the text is not Python that behaves as the code does, or NULL
  LIST(TextLine) lines;
  LIST(TextMark) marks; // by line; at least one for each reachable instruction
  Surroundings surroundings;
  LIST(NamedConstant) constants;
} Decompiled;

typedef struct {
  const Version *version;
  bool is_printed; // read from a log, which gives no signature
  size_t limit;    // of the text, in bytes
  const char *qualified_name;
  ModuleNames *module_names;
} DecompileOptions;

// Code whose stack does not add up is an ERROR_BYTECODE.
bool decompile(Arena *arena, const Object *object, const DecompileOptions *options,
               Decompiled *result);
// The text in its surroundings.
const char *decompiled_module(Arena *arena, const Decompiled *decompiled);
// Whether the compiler made it to evaluate annotations, type parameters or, from 3.14, their bounds
// or an alias.
bool code_is_helper(const CodeObject *code);
