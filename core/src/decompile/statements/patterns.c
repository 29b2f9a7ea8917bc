#include "decompile/statements/patterns.h"

bool pattern_read(FlowGraph *flow, uint32_t index, CaseTest *result) {
  (void)flow, (void)index, (void)result;
  return false;
}
