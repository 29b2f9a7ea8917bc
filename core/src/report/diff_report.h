// Two listings side by side, as text and as JSON.
#pragma once

#include "diff/align.h"
#include "diff/compare.h"
#include "report/listing.h"

typedef struct {
  Listing old, new;
  Alignment rows;
  uint32_t parting; // the row at which they first part, or NONE
} SideBySide;

bool side_by_side_make(Arena *arena, const Version *version, const CodeObject *old,
                       const CodeObject *new, const Comparison *comparison, SideBySide *sides);
// The rows around the parting, as lines of text. NULL if there is no parting.
const char *side_by_side_excerpt(const SideBySide *sides);
// Adds every row to the array.
void side_by_side_report(const SideBySide *sides, Json rows);
