// One code object as it is shown. All of it is read back from the object's own bytes.
#pragma once

#include "analysis/stack.h"
#include "format/exception_table.h"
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
  bool is_printed;     // made from a log, so that only instructions, ranges and lines are true
  bool shows_bytes;    // of the tables
} Listing;

bool listing_make(Arena *arena, const Version *version, const CodeObject *object, Listing *listing);
// The whole argument, as dis gives it, or -1 for an instruction that takes none.
int64_t listing_argument(const Listing *listing, uint32_t index);
// What the argument stands for.
const char *listing_meaning(const Listing *listing, uint32_t index);

void listing_print(const Listing *listing, const char *title, Buffer *buffer);
// Adds its members to `object`.
void listing_report(const Listing *listing, Json object);
void fault_report(const Fault *fault, Json object);
// The stack and the variables at an instruction.
void state_report(const Listing *listing, uint32_t index, Json object);
