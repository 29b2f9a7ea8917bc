// One code object as it is shown. All of it is read back from the object's own bytes.
#pragma once

#include "analysis/stack.h"
#include "format/exception_table.h"
#include "format/printed.h"
#include "report/json.h"

typedef struct {
  Arena *arena;
  const CodeObject *object;
  const Code *code;
  Stacks *stacks; // NULL for code that does not decode whole
  Faults faults;
  ExceptionEntries ranges; // on 3.10, those that its blocks protect
  // Set by the caller:
  const Code *written; // what it was assembled from, for origins and purposes
  const Printed
      *printed;     // if it was made from a log: then only instructions, ranges and lines are true
  bool shows_bytes; // of the tables
} Listing;

bool listing_make(Arena *arena, const Version *version, const CodeObject *object, Listing *listing);
// The whole argument, as dis gives it, or -1 for an instruction that takes none.
int64_t listing_argument(const Listing *listing, uint32_t index);
// The name that a log printed for it, where that is not its opcode's own. Otherwise NULL.
static inline const char *listing_specialised(const Listing *listing, uint32_t index) {
  const char **names = listing->printed ? listing->printed->specialised : NULL;
  return names ? names[code_at(listing->code, index)->origin / 2] : NULL;
}
// What the argument stands for.
const char *listing_meaning(const Listing *listing, uint32_t index);

void listing_print(const Listing *listing, const char *title, Buffer *buffer);
// Adds its members to `object`.
void listing_report(const Listing *listing, Json object);
void fault_report(const Fault *fault, Json object);
// The stack and the variables at an instruction.
void state_report(const Listing *listing, uint32_t index, Json object);
