// Finds the places where a generator or coroutine suspends. Each is a sequence that the interpreter
// reads as a whole, so nothing may be put inside it:
//
//   yield          [wrap the value]  YIELD_VALUE  RESUME
//   yield from,    [get the iterator]  None  SEND  YIELD_VALUE  RESUME  JUMP_BACKWARD  END_SEND
//   await                                                `-> CLEANUP_THROW  [jump] -----^
//
// On 3.10 there is no RESUME, and YIELD_FROM is the whole loop. Every sequence takes one value from
// the stack and leaves one.
#pragma once

#include "analysis/stack.h"

typedef struct {
  uint32_t first, last; // inclusive
  uint32_t yield;       // the instruction that suspends
  uint32_t send;        // NONE where there is no loop
  uint32_t cleanup;     // its CLEANUP_THROW, which may stand elsewhere with a jump back, or NONE
} Suspension;

typedef struct {
  LIST(Suspension) list; // the reachable ones, in order
  uint32_t *number_of;   // by instruction: the one that it belongs to, or NONE; NULL if none
} Suspensions;

// A sequence of another shape than the compiler's is an ERROR_REFUSED.
bool suspensions_find(Arena *arena, const Stacks *stacks, Suspensions *suspensions);
// Makes each `await` start at its GET_AWAITABLE, where that may be parted from what comes before.
void suspensions_widen(const Code *code, Suspensions *suspensions);
// The one that the instruction belongs to, or NULL.
const Suspension *suspension_of(const Suspensions *suspensions, uint32_t index);
// The instruction that raises what was thrown in and no delegate has caught.
static inline uint32_t suspension_raiser(const Suspension *suspension) {
  return suspension->cleanup == NONE ? suspension->yield : suspension->cleanup;
}
// Where the function goes on if it wakes with an exception that no delegate catches. NONE if that
// leaves the function.
uint32_t suspension_handler(const Stacks *stacks, const Suspension *suspension);
// Whether it starts the handler that turns an escaping StopIteration into a RuntimeError (3.12+).
bool converts_stop_iteration(const Code *code, uint32_t index);
