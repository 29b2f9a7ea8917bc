// Why a function, or one point in it, cannot be split.
#pragma once

#include "split/contexts.h"
#include "split/hand_over.h"
#include "split/namespace.h"

typedef struct {
  const Code *original, *code; // as decoded, and after the passes that a split needs
  Stacks *stacks;              // of `code`
  const char *refusal;         // of every point; if set, only `original` may be there
  const SplitOptions *options;
  const Scope *scope;
  const HandOver *hand_over;
  bool is_like_dynamo; // a plain function that hands over by a call, so TorchDynamo's ways apply
  bool reenters;
  Suspensions suspensions;
  Namespace namespace;
  Recipes recipes;                    // if it re-enters
  const uint32_t *comprehension_ends; // of `code`, if breaks move there
} Candidate;

// False only for an error; code that cannot be decoded is one.
bool candidate_examine(Arena *arena, const SplitOptions *options, Scope *scope,
                       const CodeObject *object, Candidate *candidate);
// For the original instruction at `offset`, which must be a point. NULL if it can be split, and
// then `index` is where the break goes in the candidate's code: the end of its group or suspension.
const char *candidate_refusal_at(Arena *arena, const Candidate *candidate, uint32_t offset,
                                 uint32_t *index);
// Whether the instruction stands in an inlined comprehension that hides a variable.
bool is_in_comprehension(const Stacks *stacks, uint32_t index);
// Why the instruction is no point, or NULL if it is one.
const char *not_a_point(const Code *code, uint32_t index, uint32_t prefix, bool reachable);
// Turns a refusal or a fault that the arena's error holds into a reason, and clears it.
const char *refusal_from_error(Arena *arena);
