// Where an exception goes that arrives during a hand-over: a signal, or a RecursionError from the
// call of the next part. It must reach the handler that the break had, and only once.
#pragma once

#include "analysis/stack.h"

// The instruction whose handler takes such an exception, or NONE if it leaves the function.
// The instruction `last` has run and left the stack `top`, and `next` is to run.
uint32_t recovery_point(const Stacks *stacks, uint32_t last, uint32_t next, const Slot *top);
// How many handlers an exception at the instruction would pass, if each raised it again.
uint32_t count_handlers(const Stacks *stacks, uint32_t index);
