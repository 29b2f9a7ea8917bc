// What differs between the PyTorch releases that `--like` can follow. release.c has a row for each.
#pragma once

#include "analysis/stack.h"
#include "base/bits.h"
#include "rewrite/passes.h"

// One of the values that TorchDynamo gives a manager when it makes it again.
typedef struct {
  enum { VALUE_END, VALUE_NONE, VALUE_FALSE, VALUE_TRUE, VALUE_TEXT, VALUE_LIVE } kind;
  const char *text; // for VALUE_TEXT
  // Where the program's own call can give another value in the place of that one:
  const char *keyword;
  uint8_t position; // from 1; 0 for nowhere
} ManagerValue;

enum { MAX_MANAGER_VALUES = 4 };

// A context manager that TorchDynamo knows, and so can resume inside.
typedef struct {
  const char *package, *name; // it is `package.name`, with any modules in between
  ManagerValue values[MAX_MANAGER_VALUES];
  bool acts_when_made; // and not only when it is entered
  bool keeps_results;  // a new one would lose them, so opsplit carries it
} KnownManager;

typedef struct {
  const char *resume_prefix; // before the function's name and `_at_LINE`

  const char *lists[2]; // the first two parameters
  const char *prologue_flag;
} ResumeNames;

// The variables that a frame may still read, from the instruction on.
typedef const Bits *LivenessRule(Arena *arena, const Stacks *stacks, uint32_t index);

typedef struct {
  const char *name;  // as `--like` takes it
  const char *title; // for people
  const ResumeNames *names;
  LivenessRule *live_before;
  const KnownManager *managers; // up to one with no name
  // Where it resumes, beside calls and tests of truth; up to OP_INVALID.
  const Op *resumes_at;
  PassSet passes;        // beside passes_before_split
  uint8_t newest_python; // the minor version
  // Its locals are parameters in the order in which they were assigned, not that of their slots.
  bool passes_locals_as_assigned;
  // A break in an inlined list or dict comprehension takes effect when that has ended.
  bool resumes_after_comprehension;
} Release;

// Oldest first; NULL past the end.
const Release *release_at(size_t index);
// An unknown name is ERROR_USAGE.
const Release *release_required(Arena *arena, const char *name);
// Whether it can resume after this kind of instruction, wherever that stands.
bool release_resumes_at(const Release *release, const Code *code, uint32_t index);

// Without `--like`, names and verdicts are those of the oldest.
static inline const Release *release_or_default(const Release *like) {
  return like ? like : release_at(0);
}
