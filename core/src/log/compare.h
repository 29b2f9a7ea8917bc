// Two runs side by side: which places and uncompiled functions are new, and which places are gone.
#pragma once

#include "log/causes.h"

typedef struct {
  const Causes *earlier;
  Indices added, gone; // sites of the later run, and of the earlier
  Indices lost;        // of the later run's `uncompiled`
} Comparison;

bool compare_runs(Arena *arena, const Causes *earlier, const Causes *later, Comparison *comparison);
