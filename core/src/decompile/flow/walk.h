// The walk that makes the stretches. blocks.c leads it, and these files take its special steps:
//
//   edges.c       from one stretch to the next, past the compiler's copies
//   withs.c       entering and leaving a with
//   exceptions.c  catching, testing, handling and raising again
//   rethrow.c     ...so that the exception stays as it was
//   stars.c       the clauses of an `except*`
//   cut_stars.c   ...and of one that a split has cut
//   variables.c   locals that may be unbound, or that a comprehension hides
#pragma once

#include "decompile/flow/flow.h"

typedef struct {
  FlowGraph *flow;
  Stretches pending; // still to be translated
} Walk;

// ---- edges.c ----

// Counts one more edge that leads to it.
Stretch *counted(Stretch *stretch);
// `region` holds until one of its instructions says otherwise.
Stretch *stretch_from(Walk *walk, uint32_t index, Region *region);
// Where to go for instruction `to`. `passing` holds what must be done on the way.
Stretch *edge_with(Walk *walk, Suite passing, Region *region, const Slot *stack, uint32_t to);
Stretch *edge(Walk *walk, const Stretch *from, const Slot *stack, uint32_t to);
// Ends the stretch at an instruction that leaves the region.
void leave_region(Walk *walk, Stretch *stretch, const Region *region, uint32_t next);
void end_in(Stretch *stretch, Node *statement, bool is_async);
// Assigns what a for or with hands over. Empty for a NULL slot.
Suite incoming(FlowGraph *flow, const Slot *slot);
// Once the stretches are folded: sees to it that no finally is lost with an empty stretch.
void keep_anchors(FlowGraph *flow);

// ---- Steps ----
// False if the instruction is not theirs. They can move `next`, to NONE if they end the stretch.

bool with_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next);
bool exception_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next);
bool star_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next);
bool cut_star_step(Walk *walk, Stretch *stretch, uint32_t index);
bool variable_step(Walk *walk, Stretch *stretch, uint32_t index, uint32_t *next);

// ---- exceptions.c ----

// Adds the handlers of the region, and of those around it, to the walk.
void need_catchers(Walk *walk, Region *region);
// Whether the exception under the top of the stack is of the class on top.
Node *exception_test(FlowGraph *flow, uint32_t index);
// The innermost around the region, or NULL.
Region *running_handler(Region *region);

// ---- rethrow.c ----

typedef struct {
  Node *raise, *restore;
} Rethrow;

// Adds what must come before the two statements.
Rethrow prepare_rethrow(FlowGraph *flow, Node *value, Suite *statements);
// Adds a try of the first, and the second in its NODE_FINALLY or bare NODE_EXCEPT.
void rethrow(FlowGraph *flow, Node *value, NodeKind clause_kind, Suite *statements);

// ---- cut_stars.c ----

// Sets `handled` for the handlers that need it.
void cut_stars_find(FlowGraph *flow);
// What sys.exception() gives there. An `except*` changes that from clause to clause.
Node *exception_handled_in(FlowGraph *flow, Region *handling);
// For a try that has just got its catcher: starts `handled` off, or sets `opening`.
void cut_star_catch(FlowGraph *flow, Region *region);

// ---- variables.c ----

// Gives `missing`, and what mirrors a slot, their values at the start.
void variables_start(FlowGraph *flow);
