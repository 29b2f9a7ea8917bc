// Instruction sequences whose spelling differs between versions.
#pragma once

#include "code/builder.h"

// ---- Values ----

void emit_constant(Builder *builder, const Object *value);
void emit_singleton(Builder *builder, ObjectKind kind);
void emit_int(Builder *builder, int32_t value);
// An instruction whose operand is a name, with no flag set.
void emit_named(Builder *builder, Op op, const char *name);

// A builtin, reached without a name that the program could have shadowed. A split never uses one.
void emit_builtin(Builder *builder, const char *name);
// object -> its type, without the help of any builtin.
void emit_type_of(Builder *builder);
// The module itself, also for a dotted name.
void emit_import(Builder *builder, const char *module);
// container, key -> item
void emit_subscript(Builder *builder);
// By its symbol, such as "+", "//=", "<" or "is not". False if there is none.
bool emit_operator(Builder *builder, const char *symbol);

// Raises if the variable is unbound. For one known to be bound, add OP_LOAD_FAST.
void emit_load_checked(Builder *builder, uint32_t slot);
// Loads a bound local and unbinds it, so that the stack has the only reference.
void emit_take(Builder *builder, uint32_t slot);
// list -> nothing. It empties the list with no call, so no signal is looked for.
void emit_clear_list(Builder *builder);
// The cell itself.
void emit_load_cell(Builder *builder, uint32_t slot);

// ---- The stack, counted from 1 at the top ----

void emit_copy(Builder *builder, uint32_t depth);
void emit_swap(Builder *builder, uint32_t depth);
// Moves the top down to `depth`.
void emit_rotate(Builder *builder, uint32_t depth);
// Brings the slot at `depth` to the top.
void emit_lift(Builder *builder, uint32_t depth);
void emit_pops(Builder *builder, uint32_t count);

// ---- Jumps, in each direction: the assembler picks the opcode ----

void emit_jump(Builder *builder, Label target);
// These two go one way only, and do not look for signals where the version allows that.
void emit_jump_ahead(Builder *builder, Label target);
void emit_jump_back(Builder *builder, Label target);
// Pops a bool.
void emit_jump_if(Builder *builder, bool truth, Label target);
// Makes any value fit for emit_jump_if.
void emit_to_bool(Builder *builder);

// ---- Calls and functions ----

// A callable is loaded between these two, which add the NULL on the side where it belongs.
void emit_before_callable(Builder *builder);
void emit_after_callable(Builder *builder);
// Adds the NULL to a callable that is already on top.
void emit_make_callable(Builder *builder);
void emit_global_callable(Builder *builder, const char *name);
// object -> its method, ready for emit_call_method.
void emit_method(Builder *builder, const char *name);
// The slots that a callable takes with its NULL.
uint32_t callable_slots(const Version *version);
// How deep the callable lies under that many arguments.
uint32_t callable_depth(const Version *version, uint32_t argument_count);
void emit_call(Builder *builder, uint32_t argument_count);
void emit_call_method(Builder *builder, uint32_t argument_count);
// The last arguments go by the names in the tuple.
void emit_call_keywords(Builder *builder, uint32_t argument_count, const Object *names);
// callable, sequence [, mapping] -> result
void emit_call_star(Builder *builder, bool with_mapping);

// A function of `code` whose closure is the cells in `slots`.
void emit_function(Builder *builder, const Object *code, const uint32_t *slots, uint32_t count);
// The same, for a closure that is on the stack already, if it has one.
void emit_function_of_closure(Builder *builder, const Object *code, bool has_closure);
// What a function starts with. Its cells and free variables must be declared.
void emit_prefix(Builder *builder, bool make_cells);
// The same for a generator or coroutine, by the header's flags.
void emit_generator_prefix(Builder *builder);
// `name`, with the same scope before it as `outer` has, for versions that keep a qualified name.
void header_rename(Arena *arena, CodeHeader *header, const char *name);
// Of a function that does not suspend, with that many plain parameters, otherwise like `model`.
CodeHeader header_like(const CodeHeader *model, uint32_t parameter_count);
// Declares the next positional parameter.
uint32_t builder_parameter(Builder *builder, const Object *name, uint8_t kind);
