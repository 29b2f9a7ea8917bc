// Turns the ways of asking for a break into functions and offsets.
#pragma once

#include "analysis/describe.h"
#include "split/split.h"

typedef struct {
  Locations breaks;
  Indices empty_lines; // asked for, but without a point
} Choice;

// In each below, `function` may be NONE for the whole module.

// Leaves out those on `skipped_lines`.
bool choose_markers(Arena *arena, const SplitSubject *subject, uint32_t function,
                    const Indices *skipped_lines, Locations *breaks);
// As line.h says, in the outermost function that can be split there. False if the line has no
// point.
bool choose_line(Arena *arena, const SplitSubject *subject, uint32_t function, int32_t line,
                 Locations *breaks);
// One point that can be split in each function. A seed always gives the same ones.
bool choose_at_random(Arena *arena, const SplitSubject *subject, uint32_t function, uint64_t seed,
                      Locations *breaks);
