// Splices the body of a compiled function into other code. Its return value is left on the stack.
#pragma once

#include "rewrite/emit.h"

typedef struct {
  const Code *code;
  uint32_t *slots;   // the builder's, by the template's
  Label first_label; // of its first instruction; one more stands for its end
  uint32_t first_handler, outer_handler;
  uint32_t next; // the instruction that the rest starts at
  const uint32_t *depths;
} Splice;

// Adds the body up to the statement `placeholder`, or all of it if that is NULL. Until
// template_finish, new instructions have the placeholder's handler. `names` are the new names of
// its variables, by slot. `depth` is how deep the stack is already. `handler_depths`, unless NULL,
// gives that for each of the template's handlers by itself.
bool template_start(Builder *builder, Splice *splice, const Code *code, const char *const *names,
                    uint32_t depth, const uint32_t *handler_depths, const char *placeholder);
// The compiler copies the last statements of a function into each path that leads to them. This
// makes every copy of the placeholder jump to the first.
void template_merge_copies(Arena *arena, Code *code, const char *placeholder);
// The instruction that loads the placeholder, or NONE unless that statement stands exactly once.
uint32_t template_placeholder(const Code *code, const char *name);
void template_finish(Builder *builder, Splice *splice);
