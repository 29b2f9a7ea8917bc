// Reads the pattern of a case from the tests that it is compiled to.
#pragma once

#include "decompile/flow/flow.h"

typedef struct {
  Node *test; // a NODE_FITS
  // Where the code goes on if the subject fits and if it does not, and the stacks that arrive.
  uint32_t fitted, failed;
  const Slot *fitted_stack, *failed_stack;
} CaseTest;

// False if no pattern starts at the instruction. Nothing else leads into those that it covers.
bool pattern_read(FlowGraph *flow, uint32_t index, CaseTest *result);
// Such a copy stands for its whole pattern, which can raise.
bool copy_starts_pattern(FlowGraph *flow, uint32_t index);
