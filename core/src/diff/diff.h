// Compares two trees of code objects. The stages are files:
//
//   values.c   constants and names become numbers
//   steps.c    instructions lose what follows from their positions
//   compare.c  one pair's verdict: its fields, and whether its steps are identical
//   paths.c    ...or equivalent
//   diff.c     which code object is compared with which
//   align.c    two listings are lined up, to be shown
#pragma once

#include "diff/compare.h"
#include "format/functions.h"

typedef struct {
  uint32_t old, new; // numbers of functions; NONE on the side that lacks it
  Comparison comparison;
} Match;
typedef LIST(Match) Matches;

typedef struct {
  const Version *version;
  const Functions *old, *new;
} DiffSubject;

// Compares those two functions, and all that is nested in them. Each function of the new tree has
// one match, in its order; those that were removed follow.
bool diff_functions(Arena *arena, const DiffSubject *subject, uint32_t old_root, uint32_t new_root,
                    Matches *matches);
