// The tree of a whole text: one code object's, with those nested in it made part of it.
#pragma once

#include "base/map.h"
#include "decompile/tree/body.h"

typedef struct {
  Arena *arena;
  Forest forest;
  const DecompileOptions *options;
  const Object *object; // the code that was asked for
  BodyKind kind;        // of that
  Suite statements;     // for a function or class, its def or class alone
  const char *inexact;
  bool annotations_are_text;   // they stand as under `from __future__ import annotations`
  bool wraps_comprehension;    // the code is that of the comprehension which the def returns
  LIST(Temporary *) constants; // those that have no literal
  Map constant_indices;
  size_t spent;
  struct Helpers *helpers; // of the def that the spelling stage is in
} Program;

// Code and constants can be shared, so that a small input would give a huge tree. False if the
// amount, in bytes of them, is past the limit.
static inline bool program_spend(Program *program, size_t amount) {
  program->spent += amount;
  if (program->spent > program->options->limit)
    fail(program->arena->error, ERROR_LIMIT, NONE,
         "the text is past the limit for an input of this size");
  return arena_ok(program->arena);
}

// The first reason given is kept.
static inline void program_inexact(Program *program, const char *reason) {
  if (!program->inexact)
    program->inexact = reason;
}
