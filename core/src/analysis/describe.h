// Words for what the stack holds.
#pragma once

#include "analysis/stack.h"

// The name that a value was loaded by ("g", or "first" for `box.first`), or NULL.
const char *slot_name(const Stacks *stacks, const Slot *slot);
// Such as "the NULL of the pending call to g". `above` is the next slot up, or NULL.
const char *slot_describe(Arena *arena, const Stacks *stacks, const Slot *slot, const Slot *above);
// The instruction whose own result the slot is, or NONE where that depends on the path.
uint32_t slot_producer(const Slot *slot);
// For a pending exit or enter method: whether its statement is an `async with`.
bool slot_is_of_async_with(const Stacks *stacks, const Slot *slot);
// The slot that holds what a reachable call instruction calls.
const Slot *call_callable(const Stacks *stacks, uint32_t index);
// Whether the instruction is a reachable call of something loaded by that name.
bool calls_name(const Stacks *stacks, uint32_t index, const char *name);
// How many arguments a call has on the stack, or NONE for a call with `*` or keywords.
uint32_t call_plain_argument_count(const Code *code, uint32_t index);
