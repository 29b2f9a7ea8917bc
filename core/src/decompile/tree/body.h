// One code object as a tree.
#pragma once

#include "analysis/stack.h"
#include "decompile/decompile.h"
#include "decompile/tree/tree.h"

typedef enum { BODY_FUNCTION, BODY_CLASS, BODY_MODULE } BodyKind;

typedef struct {
  const Code *code;
  BodyKind kind;
  Suite statements;
  const Slot *const *reached; // by instruction; NULL where it is unreachable
  const char *inexact;        // why it is not Python, or NULL
  bool starts_early;          // a generator expression that does something before it is resumed
  const char *obstacle;       // something is left in the tree that has no meaning where it stands
} Body;

// NULL on failure. Code that does not verify is an ERROR_BYTECODE.
Body *body_make(Arena *arena, const Object *object, const DecompileOptions *options);
// Fills in `obstacle`.
void body_survey(Arena *arena, Body *body);
