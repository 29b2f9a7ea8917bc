// Sequences that need a handler, from the exception table or 3.10's block stack.
#pragma once

#include "rewrite/emit.h"

// 3.10 spells an exception as traceback, value and type.
enum { EXCEPTION_TRIPLE = 3 };

typedef struct {
  Label handler;
  uint32_t outer, depth;
} Catch;

// Catch c = emit_try(b, depth); ...; emit_try_end(b, &c); jump away; then one of the handlers.
Catch emit_try(Builder *builder, uint32_t depth);
// Once on each path that leaves the try.
void emit_try_end(Builder *builder, const Catch *attempt);
// Forgets the exception, and leaves the stack `depth` deep.
void emit_catch(Builder *builder, const Catch *attempt);
// Leaves the exception as one value. It is not the one being handled.
void emit_catch_as_value(Builder *builder, const Catch *attempt);
// Such a value -> the exception object.
void emit_exception_of_value(Builder *builder);
// Lets such a value go on its way, with no change to its traceback or context.
void emit_reraise_value(Builder *builder);
// Calls a global with no arguments, then raises the exception again.
void emit_catch_and_call(Builder *builder, const Catch *attempt, const char *name);

// Starts the body of a running handler, whose saved exception lies `depth` deep.
Catch emit_handler_body(Builder *builder, uint32_t depth);
// The code that leaves that handler if its body raises. Nothing may fall into it.
void emit_handler_cleanup(Builder *builder, const Catch *running);

// Raises and catches a throwaway exception, and leaves what only the interpreter can push: lasti,
// or on 3.10 a running handler with the exception state that it saved.
void emit_throwaway(Builder *builder, uint32_t depth);
// The same on 3.10, which looks for signals where a handler starts, but not if a try starts there.
void emit_throwaway_unbroken(Builder *builder);

// The running frame, taken from a throwaway exception, so that it needs no builtin or import.
void emit_own_frame(Builder *builder, uint32_t depth);

// value -> the value that is sent. The yield is inside a try.
void emit_yield(Builder *builder);
typedef enum { DELEGATE_YIELD_FROM = 2, DELEGATE_AWAIT } Delegation; // RESUME's arguments
// iterable or awaitable -> a loop's slots
void emit_get_delegate(Builder *builder, Delegation how);
// Those slots, on a stack that is `depth` deep under them -> the result
void emit_delegate(Builder *builder, Delegation how, uint32_t depth);

// manager -> exit slots. On 3.10 this opens a block with that handler.
void emit_with_enter(Builder *builder, Label handler);
// exit slots -> nothing, by calling __exit__(None, None, None). Any block is already closed.
void emit_with_exit(Builder *builder);
uint32_t with_exit_slots(const Version *version);
