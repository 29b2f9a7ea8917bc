#pragma once

#include "diff/compare.h"

// Equivalent, if on every path both take the same steps under the same handlers. Else different.
Comparison paths_compare(Arena *arena, const Steps *old, const Steps *new, CodePairs *nested);
