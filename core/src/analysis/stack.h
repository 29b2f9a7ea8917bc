// The value stack and the block stack before each instruction, from analysis alone.
#pragma once

#include "code/code.h"
#include "code/faults.h"

typedef enum {
  SLOT_VALUE,
  SLOT_NULL,
  SLOT_MAYBE_NULL,
  SLOT_METHOD, // either half of a method pair
  SLOT_ITERATOR,
  SLOT_LOOP_INDEX, // above the iterator from 3.15: NULL, or a raw index into a sequence
  SLOT_WITH_EXIT,  // from 3.14 two slots: the function, and the manager or NULL
  SLOT_SAVED_EXCEPTION,
  SLOT_LASTI,
  SLOT_SAVED_VARIABLE, // what an inlined comprehension hides; NULL if that was unbound
} SlotKind;

// What a slot can hold at run time. A raw integer is no object and must stay on the stack.
enum { HOLDS_OBJECT = 1, HOLDS_NULL = 2, HOLDS_RAW = 4 };

// Slot.output stops counting at OUTPUT_LAST; the two above it are pushed by an exception.
enum { OUTPUT_LAST = 253, OUTPUT_LASTI, OUTPUT_CAUGHT };

typedef struct Merge Merge;

// A stack is its top slot. Stacks share what lies below, down to a floor of depth 0.
typedef struct Slot {
  const struct Slot *below;
  Merge *merge;      // where paths brought different values; then `producer` is one of several
  uint32_t depth;    // this slot included
  uint32_t producer; // an instruction; for what an exception pushes, the handler's first
  uint8_t output;    // which of the producer's results
  uint8_t kind, holds;
  uint8_t objects; // how many slots from here down surely hold an object, up to 255
} Slot;

// An entry of 3.10's block stack.
typedef struct Block {
  const struct Block *outer;
  uint32_t setup;  // the SETUP_ instruction
  uint32_t level;  // the stack depth under it
  uint8_t count;   // this block included
  bool is_handler; // its handler is running, with three saved slots above `level`
} Block;

typedef struct {
  const Code *code;
  const Slot **before;  // by instruction; NULL where unreachable
  const Block **blocks; // by instruction; the array is NULL where the version has no block stack
  uint32_t deepest;
  uint32_t searches; // stamps the merges that slot_producers has seen
} Stacks;

// NULL only for an error of the arena. Faults go to `faults`, and analysis goes on as far as it
// can; if `faults` is NULL the first one is an error.
Stacks *stacks_analyse(Arena *arena, const Code *code, Faults *faults);

// After a reachable instruction, on falling through or on jumping. NULL if it underflows.
const Slot *stack_after(Arena *arena, const Stacks *stacks, uint32_t index, bool jumped);
// The slot `count` below `top`, which must be that deep.
static inline const Slot *slot_below(const Slot *top, uint32_t count) {
  while (count--)
    top = top->below;
  return top;
}
// Appends the instructions that can have produced the slot's value, in order.
bool slot_producers(Arena *arena, Stacks *stacks, const Slot *slot, Indices *producers);
// A stable name such as "with-exit".
const char *slot_kind_key(SlotKind kind);

// The block whose handler an exception at a reachable instruction goes to, or NULL.
const Block *stacks_protecting_block(const Stacks *stacks, uint32_t index);
// The instruction that an exception there goes to, on any version, or NONE.
uint32_t stacks_handler_target(const Stacks *stacks, uint32_t index);
