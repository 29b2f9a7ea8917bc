// A code object without what follows from its positions: no NOP, fused pair or borrowed load.
#pragma once

#include "code/code.h"
#include "diff/values.h"

typedef struct {
  uint8_t op;      // as it is written
  uint8_t action;  // the one op that stands for all that do the same, however code is laid out
  bool is_negated; // a branch that is taken when its action's would not be
  bool lasti;
  uint8_t flags;
  uint32_t operand; // a number, or that of a value or a variable's name
  uint32_t
      variant; // tells apart variables that share a name, and a constant from a builtin's number
  uint32_t target, handler; // steps, or NONE
  uint32_t depth;           // that the handler keeps
  uint32_t index;           // of the instruction that it comes from
  const Object *function;   // the code that it loads, whose name is its operand
} Step;

typedef struct {
  const Code *code;
  const CodeObject *object;
  LIST(Step) list; // the last is an OP_INVALID, which stands for running off the end
} Steps;

// False on failure, and for code that does not decode.
bool steps_make(Arena *arena, Values *values, const Version *version, const CodeObject *object,
                Steps *steps);

static inline const Step *step_at(const Steps *steps, uint32_t number) {
  return &steps->list.items[number];
}
static inline bool steps_have_same_operand(const Step *a, const Step *b) {
  return a->operand == b->operand && a->flags == b->flags && a->variant == b->variant &&
         !a->function == !b->function;
}
