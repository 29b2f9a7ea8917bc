// Two runs side by side: which places and uncompiled functions are new, and which places are gone.
#pragma once

#include "log/causes.h"

typedef struct {
  const Causes *earlier;
  Indices added, gone;   // sites of the later run, and of the earlier
  LIST(Uncompiled) lost; // functions that the later run no longer compiles
} Comparison;

bool compare_runs(Arena *arena, const Causes *earlier, const Causes *later, Comparison *comparison);
