// The hand-over by a call, which is TorchDynamo's: a part makes the next part's function, calls it
// with the state as arguments, and returns its result.
#pragma once

#include "split/writer.h"

extern const HandOver HAND_OVER_BY_CALL;

// prologue.c: declares a resume function's parameters, and puts the state back.
void prologue_write(Writer *writer);

// lists.c: the two lists that nested breaks fill. An inner head has its caller's.
void lists_open(Writer *writer);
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
