// The hand-over by a call, which is TorchDynamo's: a part makes the next part's function, calls it
// with the state as arguments, and returns its result. In a generator or coroutine the next part is
// one too, and the result is that of `yield from` or `await`.
#pragma once

#include "split/writer.h"

// Whether both parts let go of the item once it is passed, so that it dies with its loop or
// handler.
static inline bool is_released(const StackItem *item) {
  return item->way == SPILL_HANDLER ||
         (item->way == SPILL_VALUE && item->slot->kind == SLOT_ITERATOR);
}

// prologue.c: declares a resume function's parameters, and puts the state back.
void prologue_write(Writer *writer);

// take_back.c: for a part that has a recovery point. The call goes between the first two.
Catch take_back_open(Writer *writer, const Break *at, const Part *next);
void take_back_close(Writer *writer, const Break *at, const Part *next, const Catch *attempt);
// In that part's prologue.
void take_state(Writer *writer);

// delegate.c: makes room for a hand-over after each suspension that has a break.
bool delegate_prepare(Prepared *prepared);
// The flags that a resume function has if the function is a generator or coroutine, or else 0.
uint32_t delegate_flags(const Writer *writer);
// The next part's generator or coroutine -> its result.
void delegate_to(Writer *writer, const Part *next);

// relay.c: fills in the plan's `may_refuse_close`.
bool relay_plan(Plan *plan);
// As delegate_to, for a part that may refuse to close.
void relay_to(Writer *writer, Delegation how);

// lists.c: the two lists that nested breaks fill. An inner head has its caller's.
void list_open(Writer *writer, Helper list);
void lists_load(Writer *writer, Helper which);

// nested.c: exchanges the callable of the break's call for the callee's inner head.
void nested_call_prepare(Writer *writer, const Break *at);
// After that call: goes on as usual unless the callee stopped at a break.
void nested_call_test(Writer *writer, const Break *at);
// Pushes the callee's resume function and its arguments.
void nested_resume_call(Writer *writer, const Break *at);

// reenter.c: lets the writer's spiller leave and enter `with` blocks.
void reenter_start(Writer *writer);
// Loads what a recipe called.
void load_factory(Writer *writer, uint32_t recipe);
// That -> a new manager.
void remake_manager(Writer *writer, uint32_t recipe);
// The breaking instruction runs inside managers of its own.
void renew_contexts(Writer *writer, const Break *at);
