// Instruction sequences whose spelling differs between versions.
#pragma once

#include "code/builder.h"

void emit_constant(Builder *builder, const Object *value);
void emit_none(Builder *builder);
void emit_int(Builder *builder, int32_t value);
void emit_attribute(Builder *builder, const char *name);
void emit_global(Builder *builder, const char *name);
// A builtin, reached without a name that the program could have shadowed.
void emit_builtin(Builder *builder, const char *name);
// container, key -> item
void emit_subscript(Builder *builder);

// Raises if the variable is unbound. For one known to be bound, add OP_LOAD_FAST.
void emit_load_checked(Builder *builder, uint32_t slot);
// The cell itself.
void emit_load_cell(Builder *builder, uint32_t slot);

// Counted from 1, the top of the stack.
void emit_copy(Builder *builder, uint32_t depth);
void emit_swap(Builder *builder, uint32_t depth);
// Moves the top down to `depth`.
void emit_rotate(Builder *builder, uint32_t depth);

// Each direction: the assembler picks the opcode.
void emit_jump(Builder *builder, Label target);
// Pops a bool.
void emit_jump_if(Builder *builder, bool truth, Label target);

// A callable is loaded between these two, which add the NULL on the side where it belongs.
void emit_before_callable(Builder *builder);
void emit_after_callable(Builder *builder);
// Adds the NULL to a callable that is already on top.
void emit_make_callable(Builder *builder);
// The slots that a callable takes with its NULL.
uint32_t callable_slots(const Version *version);
void emit_call(Builder *builder, uint32_t argument_count);
// callable, sequence [, mapping] -> result
void emit_call_star(Builder *builder, bool with_mapping);

// A function of `code` whose closure is the cells in `slots`.
void emit_function(Builder *builder, const Object *code, const uint32_t *slots, uint32_t count);
// What a function starts with. Call it once its variables are all declared.
void emit_prefix(Builder *builder);

// try: ... except: with no exception state, for code that only wants to know that it failed.
//   Catch c = emit_try(b, depth); ...; emit_try_end(b, &c); jump away; emit_catch(b, &c); ...
// After emit_catch the stack is `depth` deep and the exception is forgotten.
typedef struct {
  Label handler;
  uint32_t outer;
} Catch;
Catch emit_try(Builder *builder, uint32_t depth);
void emit_try_end(Builder *builder, const Catch *attempt);
void emit_catch(Builder *builder, const Catch *attempt);

// manager -> exit slots, result of __enter__. On 3.10 this opens a block with that handler.
void emit_with_enter(Builder *builder, Label handler);
// exit slots -> nothing, by calling __exit__(None, None, None). Any block is already closed.
void emit_with_exit(Builder *builder);
uint32_t with_exit_slots(const Version *version);
