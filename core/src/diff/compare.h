// The verdict on two code objects, leaving aside the code nested in them.
#pragma once

#include "diff/steps.h"

// From best to worst.
typedef enum {
  VERDICT_IDENTICAL,
  VERDICT_EQUIVALENT,
  VERDICT_DIFFERENT,
  VERDICT_ADDED,
  VERDICT_REMOVED,
} Verdict;

typedef struct {
  Verdict verdict;
  const char *reason;            // why they are different
  uint32_t old_index, new_index; // the instructions at which they first part, or NONE
} Comparison;

typedef struct {
  const Object *old, *new;
} CodePair;
typedef LIST(CodePair) CodePairs;

// Unless they are different, `nested` gets the code objects that they load at the same step.
Comparison compare_code(Arena *arena, Values *values, const Version *version, const CodeObject *old,
                        const CodeObject *new, CodePairs *nested);
// A stable name such as "identical".
const char *verdict_key(Verdict verdict);
