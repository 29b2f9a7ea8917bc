// Takes the value stack apart into the variables ___stack0, ___stack1..., and puts it together
// again, in the same code or in another. On 3.10 the blocks are closed and opened with it.
// The slots must be portable: see portable.h.
#pragma once

#include "analysis/variables.h"
#include "rewrite/emit_blocks.h"

// ---- What is on the stack ----

typedef enum {
  SPILL_VALUE,
  SPILL_OPTIONAL, // its variable is unbound if it is NULL
  SPILL_NULL,
  SPILL_LASTI,
  SPILL_HANDLER, // in the place of what a running handler saved, the exception that it handles
  SPILL_CLAIMED, // the caller spills and restores it
} SpillWay;

typedef struct {
  SpillWay way;
  const Slot *slot, *above; // its lowest slot, and the next one up or NULL
  uint32_t width;           // in slots
  uint32_t number, values;  // it is kept in that many variables, from ___stack<number>
  // For a claimed item:
  bool opens_block; // restoring it opens the block that stands on it
  uint32_t tag;     // the caller's own
} StackItem;

typedef struct {
  LIST(StackItem) items; // from the bottom
  uint32_t depth, values;
  const Block *blocks;
  bool has_optional;
} StackLayout;

typedef struct {
  const Bindings *bindings;
  const Slot *top;
  uint32_t next; // the instruction that runs on this stack
  // May be NULL. It fills in `item`, and says so, if it claims what starts at the slot.
  bool (*claim)(const void *owner, const Slot *slot, StackItem *item);
  const void *owner;
} LayoutRequest;

// A slot that no instruction can put back is an ERROR_REFUSED.
bool stack_layout(Arena *arena, const LayoutRequest *request, StackLayout *layout);

// The part of it that the handler of the instruction keeps.
StackLayout stack_layout_kept(const StackLayout *layout, const Stacks *stacks, uint32_t index);

// ---- Moving it ----

typedef struct {
  Builder *builder;
  const Stacks *stacks; // of the code that the layouts describe
  bool describes;       // someone will read what each instruction is for
  bool takes;           // restoring unbinds the variables
  bool holds_signals;   // for the item in hand
  Indices variables;
  uint32_t null_variable; // never bound
  // These get `owner`. Without `label_of`, label N stands for instruction N.
  Label (*label_of)(const void *owner, uint32_t index);
  void (*spill_claimed)(void *owner, const StackItem *item);
  void (*restore_claimed)(void *owner, const StackItem *item);
  void *owner;
} Spiller;

Spiller spiller_new(Builder *builder, const Stacks *stacks);
// Without the builder's suffix.
const char *stack_variable_name(Arena *arena, uint32_t number);
// The slot of ___stack<number>, declared when it is first asked for.
uint32_t spiller_variable(Spiller *spiller, uint32_t number);

// Both work at the builder's position and under its handler, and leave those as they are.
void stack_spill(Spiller *spiller, const StackLayout *layout);
void stack_restore(Spiller *spiller, const StackLayout *layout);
