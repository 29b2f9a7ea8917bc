// Writes symbolic code. While it is built, jumps and handlers hold labels. After a failure every
// call is harmless and builder_finish gives NULL, so nothing in between needs a check.
#pragma once

#include "code/code.h"

typedef uint32_t Label;

typedef struct {
  Arena *arena;
  const Code *source;
  Code code;
  Indices labels;
  // What the next instructions get:
  Position position;
  uint32_t handler, origin;
  const Purpose *purpose;
  bool rearranges; // instructions get new neighbours, so a NOP is added where a call needs one
  const char *name_suffix; // goes after the names of generated locals; see code_fresh_suffix
  uint32_t names_given;
  Instr spare; // written to once memory has run out
} Builder;

// New code with no instructions or variables.
void builder_start(Builder *builder, Arena *arena, const Version *version,
                   const CodeHeader *header);
// A new form of `source`, with its header, variables, handlers and tuples. Label N stands for its
// instruction N, so copied jumps need no change.
void builder_start_from(Builder *builder, Arena *arena, const Code *source);
// A label that is used but was never bound is an error.
Code *builder_finish(Builder *builder);

// After builder_finish: where the replacement of a source instruction ends (inclusive).
uint32_t builder_last_of(const Builder *builder, uint32_t index);

Label builder_label(Builder *builder);
// To the next instruction that is added.
void builder_bind(Builder *builder, Label label);

// Binds the source instruction's label, and takes its position, handler, origin and purpose for
// what is added next. With nothing added, jumps to it go on to whatever follows.
void builder_replace(Builder *builder, uint32_t index);
// builder_replace, then the instruction itself. Like all below, the pointer is good until the
// next instruction is added.
Instr *builder_copy(Builder *builder, uint32_t index);
// The same for all from `first` up to `end`, in a builder that does not rearrange.
void builder_copy_run(Builder *builder, uint32_t first, uint32_t end);
// Adds `instr` as it is.
Instr *builder_append(Builder *builder, const Instr *instr);

// The same operation and operand as `model`, in the present place.
Instr *builder_add_like(Builder *builder, const Instr *model);
// `arg` is a number or a variable's slot.
Instr *builder_add(Builder *builder, Op op, uint32_t arg);
Instr *builder_add_value(Builder *builder, Op op, const Object *constant_or_name);
Instr *builder_add_jump(Builder *builder, Op op, Label target);

void builder_explain(Builder *builder, Role role, const char *subject);
// The variable with that name and any of those kind bits, added if there is none.
uint32_t builder_named_variable(Builder *builder, const char *name, uint8_t kind);
// A new local with that name and the builder's suffix.
uint32_t builder_generated_local(Builder *builder, const char *name);
// A new local named `prefix`, `_` and a number that this builder has not given out before.
uint32_t builder_temporary(Builder *builder, const char *prefix);
// These two always add, and give the new slot or handler.
uint32_t builder_variable(Builder *builder, const Object *name, uint8_t kind);
uint32_t builder_handler(Builder *builder, Label target, uint32_t depth, bool lasti);
