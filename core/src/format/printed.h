// What a printed listing says about its code, beyond what a code object can hold.
#pragma once

#include "base/arena.h"

// Instructions that the text leaves out. The code object has NOPs there, which are never shown.
typedef struct {
  uint32_t start, end; // `end` is NONE for the rest of the code
} Gap;

typedef struct {
  LIST(Gap) gaps;
  const char **specialised; // by offset / 2: the name that was printed; the array may be NULL
  bool has_positions;
} Printed;

static inline bool printed_is_partial(const Printed *printed) {
  return printed && printed->gaps.count;
}

static inline bool printed_lacks(const Printed *printed, uint32_t offset) {
  uint32_t low = 0;
  for (uint32_t high = printed ? printed->gaps.count : 0; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (printed->gaps.items[middle].start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low && offset < printed->gaps.items[low - 1].end;
}
