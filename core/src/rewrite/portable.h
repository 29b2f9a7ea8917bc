// Some slots cannot be stored in a variable as they are: half of a method pair, a borrowed
// reference (3.14) and a loop's raw index (3.15). This finds the instructions that push them, and
// gives each a form whose results can be stored.
#pragma once

#include "analysis/stack.h"
#include "base/map.h"
#include "code/builder.h"

typedef struct {
  Arena *arena;
  Stacks *stacks;
  bool *marked; // by instruction: it needs its portable form
  bool any;
  Map seen;
  Indices producers;
} Portable;

// `marked` is NULL on failure.
Portable portable_new(Arena *arena, Stacks *stacks);
void portable_mark_slot(Portable *portable, const Slot *slot);
// The slot and all under it.
void portable_mark_stack(Portable *portable, const Slot *top);

// In the place of a marked instruction.
void emit_portable_form(Builder *builder, const Stacks *stacks, uint32_t index);
