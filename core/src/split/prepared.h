// One function with its breaks, in a form in which its state can cross each of them.
#pragma once

#include "analysis/facts.h"
#include "split/like/locals.h"
#include "split/obstacles.h"

// A function that a nested break goes through.
typedef struct {
  uint32_t function;
  const Object *head, *inner_head;
} Callee;

struct Break {
  uint32_t index;       // of the breaking instruction, in the code as it is now
  uint32_t offset;      // in the original
  const Callee *callee; // for a call that breaks only if the callee does
};
typedef LIST(Break) Breaks;

// Where control goes on after a break.
typedef struct {
  uint32_t resume;
  bool jumped;
} Successor;

struct Prepared {
  Arena *arena;
  const SplitOptions *options;
  Scope *scope;
  const HandOver *hand_over;
  bool is_like_dynamo, reenters; // as in Candidate
  bool is_described;             // someone will read what each instruction is for
  bool keeps_all;                // every local crosses, and no generated one may show
  const char *suffix;            // keeps generated names apart from the function's own

  const Code *code;
  Stacks *stacks;
  Suspensions suspensions;
  Breaks breaks; // in order
  LIST(Piece) graphs;
  uint32_t own_variables; // how many the function came with
  const bool *is_shared;  // by variable: a local that was made a cell; it may be NULL
  uint32_t first_factory; // the variables from here on remember what made a manager

  // After prepared_analyse:
  Facts facts;
  uint32_t converter; // the handler that converts a StopIteration starts here, or NONE
  Recipes recipes;
  Namespace namespace;
  const FrameLocals *frame_locals; // by break; with `--like` alone
  bool *rebound;                   // by variable: a cell whose slot a comprehension takes over
  Indices closure;                 // the other cells and free variables
  Indices locals;                  // the variables whose own slots cross
};

// Falling through, jumping, or both. Returns how many.
unsigned break_successors(const Prepared *prepared, const Break *at, Successor successors[2]);
// The stack that a successor starts with. Through a callee, it lacks the call's result.
const Slot *stack_after_break(const Prepared *prepared, const Break *at, Successor next);
// See recovery.h.
uint32_t recovery_after_break(const Prepared *prepared, const Break *at, Successor next);
// The suspension that the instruction belongs to, if a part must leave that to the head; or NULL.
const Suspension *suspension_for_head(const Prepared *prepared, uint32_t index);
// The line of the instruction, or else of the last one before it that has a line.
int32_t nearest_line(const Code *code, uint32_t index);
// Whether a variable is a cell that resume functions get through their closure.
static inline bool closes_over(const Prepared *prepared, uint32_t slot) {
  return prepared->code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE) &&
         !prepared->rebound[slot];
}
// Whether the instruction can find one of the function's own cells empty.
bool may_find_cell_empty(const Prepared *prepared, uint32_t index);
// The variable that remembers what a recipe called.
uint32_t factory_variable(const Prepared *prepared, uint32_t recipe);

// For the steps of preparing. Each writes a new form of the code between these two.
void prepared_start_rewrite(const Prepared *prepared, Builder *builder);
bool prepared_adopt(Prepared *prepared, Builder *builder);
// Does nothing if the code has not changed since.
bool prepared_analyse(Prepared *prepared);
