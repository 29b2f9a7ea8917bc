#pragma once

#include "base/arena.h"

typedef struct {
  uint32_t old, new; // indices; NONE on a side that has no row there
  bool is_same;
} AlignedRow;
typedef LIST(AlignedRow) Alignment;

// Lines up two sequences so that as many equal keys as possible stand side by side. Between those,
// what was taken out stands beside what took its place.
bool align(Arena *arena, const Indices *old, const Indices *new, Alignment *rows);
