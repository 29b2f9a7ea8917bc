// The hand-over by a driver. The head is a loop that calls one part at a time, and each part
// returns the number of the next step and the state, in a list:
//
//     state = [the arguments];  step = 0
//     while True:
//         if step is a part:        step, state = that_part(state)
//         if step is a suspension:  unpack state;  yield or await;  pack state;  back to that part
//         if step is the end:       unpack state;  return or raise
//
// Values are moved, never copied: whoever takes the list empties it. So each object has exactly the
// owners that it had in the unsplit function, and is freed at the same moment. The driver has that
// function's variables and cells, and holds the locals whenever no part is running.
#pragma once

#include "split/writer.h"

extern const HandOver HAND_OVER_BY_DRIVER;

// The head, once all parts are written. It is not yet verified.
const Object *driver_write(Arena *arena, Output *output, const Code **kept);

// The steps are the parts, then the suspensions, then the two ways to end.
static inline uint32_t step_of_suspension(const Plan *plan, uint32_t number) {
  return plan->parts.count + number;
}
static inline uint32_t step_of_return(const Plan *plan) {
  return step_of_suspension(plan, plan->prepared->suspensions.list.count);
}
static inline uint32_t step_of_raise(const Plan *plan) {
  return step_of_return(plan) + 1;
}

// A part that suspends is entered at its start, which is entry 0, or at the instruction where the
// function wakes.
static inline uint32_t entry_of_instruction(uint32_t index) {
  return index + 1;
}

// state_list.c. The list is its own stand-in for what is unbound.

// Pushes a new list on a stack that is `depth` deep. The stack's values must have been spilled.
void state_pack(Writer *writer, const State *state, uint32_t depth, bool takes);
// Empties the list in the helper ___state, and deletes that. Its last `extra` values, which are no
// part of `state`, stay on the stack.
void state_unpack(Writer *writer, const State *state, uint32_t extra);
