// One code object as a tree, with what its text must declare.
#pragma once

#include "analysis/stack.h"
#include "decompile/decompile.h"
#include "decompile/tree/tree.h"

typedef enum { BODY_FUNCTION, BODY_CLASS, BODY_MODULE } BodyKind;

enum { USE_MENTIONED = 1, USE_ASSIGNED = 2 };

typedef struct {
  const char *name;
  uint32_t slot;
} NamedSlot;

typedef struct {
  const Code *code;
  BodyKind kind;
  Suite statements;
  const Slot *const *reached; // by instruction; NULL where it is unreachable
  const char *inexact;        // why it is not Python, or NULL
  bool starts_early;          // a generator expression that does something before it is resumed

  // From survey.c:
  uint8_t *uses;      // by variable, outside the comprehensions that bind it
  NamedSlot *by_name; // the variables, sorted
  LIST(const Node *) globals, assigned_globals; // each name once
  bool yields, has_temporaries, reads_temporaries;
  const char *obstacle; // something is left in the tree that has no meaning where it stands
} Body;

// NULL on failure. Code that does not verify is an ERROR_BYTECODE.
Body *body_make(Arena *arena, const Object *object, const DecompileOptions *options);
// Fills in the fields that are from survey.c.
void body_survey(Arena *arena, Body *body);
// Whether the text makes that name a variable of the body.
bool body_has_variable(const Body *body, const char *name);
