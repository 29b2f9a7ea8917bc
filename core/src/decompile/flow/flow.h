// The stages that turn one code object into a tree. Each is a file:
//
//   regions.c     which try, with or except each instruction is in
//   idioms.c      the compiler's fixed sequences, and the copies that it makes of code
//   blocks.c      instructions become stretches of statements, with a temporary for each value
//   translate.c   ...one instruction at a time
//   fold.c        temporaries are folded into the expressions that use them
//   reduce.c      stretches that only compute a value or a condition become expressions
//   dominators.c  what comes before what, and the loops
//   nest.c        stretches are nested into compound statements, joined by gotos
//   gotos.c       gotos become else, break, continue and return
//
// Where the code does not have the shapes that Python compiles to, it is translated again
// *literally*: no sequence is left out, and handlers are shown as jumps.
#pragma once

#include "analysis/stack.h"
#include "analysis/suspensions.h"
#include "base/map.h"
#include "decompile/tree/tree.h"

typedef struct Stretch Stretch;

typedef enum { REGION_TRY, REGION_WITH, REGION_EXCEPT } RegionKind;

typedef struct Region {
  RegionKind kind;
  uint32_t handler;      // its first instruction
  uint32_t depth, withs; // regions from the outermost to this one, and those that are a `with`
  struct Region *outer;
  struct Region *handling; // of a try: where its handler runs
  bool is_finally, is_open;
  Stretch *catcher; // the handler's first stretch
  Indices named;    // of a running handler: the first and the end of each clause that has an `as`
} Region;

// A basic block of statements. One that has two successors ends in an if, for or with that has no
// body yet; next[0] is then the body, and next[1] what follows it.
struct Stretch {
  Suite statements;
  Stretch *next[2];
  uint32_t first;   // instruction
  uint32_t entries; // edges that lead here
  Region *region;
  const Slot *stack;    // at its first statement
  const Slot *iterator; // if it ends in a for
  bool left_loop;       // a loop's iterator was dropped just before it
  Stretch *last_tester; // the latest stretch seen to branch here
  // From dominators.c:
  uint32_t order, forward_entries;
  uint32_t first_number, last_number; // of it and all that it dominates, in a walk of that tree
  Stretch *dominator, *first_child, *next_sibling;
  Stretch *loop;       // the head of the innermost loop that it is in; a head's is itself
  Stretch *outer_loop; // of a head
  Stretch *after_loop; // of a head: where it is left for, if it has one way out
  uint32_t ways_out;   // of a head, not counting those that only return or raise
  LIST(Stretch *) sources;
  Target label;
  bool is_placed;
};

typedef LIST(Stretch *) Stretches;
typedef LIST(Temporary *) Temporaries;

typedef struct {
  Forest forest;
  Arena *arena;
  const Code *code;
  const Stacks *stacks;
  Suspensions suspensions;
  bool is_literal, is_function;
  bool is_comprehension; // the code is that of a comprehension or generator expression
  bool starts_early;     // it does something before it makes its generator
  const char *obstacle;  // why it must be translated literally
  const char *inexact;   // why the tree is not Python

  // By instruction:
  Region **regions;    // of the handler that starts there
  uint32_t *stand_ins; // where the code of which this is a copy goes on, or NONE
  Temporaries *results;
  Stretch **stretch_at;
  bool *is_joined; // paths can meet there

  Map merges; // to indices of `merged`
  Temporaries merged;
  Stretches stretches, ordered;
  Stretch *entry, *end; // going to `end` returns None
  uint32_t labels_passed;
  uint64_t budget; // of steps that search
} FlowGraph;

// The first reason given is kept. These return false.
static inline bool flow_obstacle(FlowGraph *flow, const char *reason) {
  flow->obstacle = flow->obstacle ? flow->obstacle : reason;
  return false;
}
static inline bool flow_ok(const FlowGraph *flow) {
  return arena_ok(flow->arena) && (flow->is_literal || !flow->obstacle);
}
static inline void flow_inexact(FlowGraph *flow, const char *reason) {
  flow->inexact = flow->inexact ? flow->inexact : reason;
}

// ---- regions.c ----

// NULL outside all.
Region *region_at(FlowGraph *flow, uint32_t index);
Region *region_of_handler(FlowGraph *flow, uint32_t handler);
bool region_within(const Region *inner, const Region *outer);
// What is left of the stack under what the exception pushed.
const Slot *kept_stack(const FlowGraph *flow, uint32_t handler);
// The handler that a slot of saved exception state belongs to.
uint32_t handler_of_saved(const FlowGraph *flow, const Slot *slot);
// Whether the exits on the stack are those of the with blocks that the instruction is in.
bool region_fits_stack(FlowGraph *flow, const Region *region, uint32_t index);

// ---- idioms.c ----
// Those that give an index give the instruction after the sequence, or NONE if it is not there.

// It changes no value, and at most moves the stack about.
bool is_noise(const FlowGraph *flow, uint32_t index);
uint32_t after_await(const FlowGraph *flow, uint32_t index);
uint32_t after_with_entry(const FlowGraph *flow, uint32_t index, bool *is_async);
uint32_t after_with_exit(const FlowGraph *flow, uint32_t index);
// Where a with statement goes on after its exit has swallowed an exception.
uint32_t after_with_handler(const FlowGraph *flow, uint32_t handler);
// `name = None; del name`, which ends an except clause.
uint32_t after_unbinding(const FlowGraph *flow, uint32_t index);
// From 3.14, any(...) and the like have a shortcut for the real builtin. Gives the plain way.
uint32_t after_builtin_shortcut(const FlowGraph *flow, uint32_t index);
// For a handler that only tidies up: the instruction from which it raises again. Otherwise NONE.
uint32_t end_of_tidying(const FlowGraph *flow, uint32_t handler);

// ---- copies.c ----

// Fills in `stand_ins`, and marks the regions that are a try with a finally.
void copies_find(FlowGraph *flow);

// ---- values.c ----

bool slot_same_value(const Slot *a, const Slot *b);
Node *value_of(FlowGraph *flow, const Slot *slot);
Node *target_of(FlowGraph *flow, const Slot *slot);
// Gives the values of `stack` to the temporaries that stand for them in `wanted`.
void values_pass(FlowGraph *flow, const Slot *stack, const Slot *wanted, Suite *statements);
// On falling into `next` from the instruction or suspension before it.
const Slot *stack_reaching(FlowGraph *flow, uint32_t next);

// ---- translate.c ----

// For an instruction that does not jump. Gives the index of the next.
uint32_t translate(FlowGraph *flow, uint32_t index, Suite *statements);
// The variable or name that a store, load or delete is about.
Node *name_of(FlowGraph *flow, uint32_t index);
// Its name and operands, for one that Python cannot spell.
Node *operation_of(FlowGraph *flow, uint32_t index);
// What the instruction pops, from the bottom, without NULLs: the kids of a new node.
Node *operands_of(FlowGraph *flow, uint32_t index, NodeKind kind);
// Assigns what the instruction pushes.
void assign_results(FlowGraph *flow, uint32_t index, bool jumped, Node *value, Suite *statements);

// ---- expressions.c ----

// What the instruction computes, or NULL if it is not one that only computes a value.
Node *expression_of(FlowGraph *flow, uint32_t index);
// It takes in the instructions that set the function's attributes, and moves `next` past them.
Node *function_of(FlowGraph *flow, uint32_t index, uint32_t *next);

// ---- imports.c ----

// Gives the index after the whole statement, or NONE if it is not one that Python compiles to.
uint32_t translate_import(FlowGraph *flow, uint32_t index, Suite *statements);

// ---- The stages ----

void blocks_make(FlowGraph *flow);
Stretch *stretch_new(FlowGraph *flow, uint32_t first, Region *region);
// Appends the statement, and folds into it what it can of those before it.
void fold_append(FlowGraph *flow, Suite *suite, Node *statement);
// The same for all of `more`, which is folded in itself already.
void fold_join(FlowGraph *flow, Suite *suite, Suite *more);
// The rules of fold.c for assignments. True if the suite's end has changed.
bool fold_assignment(FlowGraph *flow, Suite *suite);
void reduce(FlowGraph *flow);
void dominators_find(FlowGraph *flow);
bool dominates(const Stretch *above, const Stretch *below);
bool loop_holds(const Stretch *head, const Stretch *stretch);
Suite nest(FlowGraph *flow);
// For literal code with handlers: the stretches one after another.
Suite lay_flat(FlowGraph *flow);
void gotos_resolve(FlowGraph *flow, Suite *body, bool is_flat);
