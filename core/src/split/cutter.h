// The work of splitting one function, shared by the stages in this order:
//
//   prepare.c   rewrites the code until every break has a state that can be carried
//   plan.c      decides which blocks each part holds, and where it hands over
//   state.c     lists what crosses each break
//   part.c      writes each part, with prologue.c, handover.c and carry.c
#pragma once

#include "analysis/facts.h"
#include "split/contexts.h"
#include "split/split.h"
#include "split/state.h"

// A function that a nested break goes through.
typedef struct {
  uint32_t function;
  const Object *head, *inner_head;
} Callee;

typedef struct {
  uint32_t index;       // of the breaking instruction, in the code as it is now
  uint32_t offset;      // in the original
  const Callee *callee; // for a call that breaks only if the callee does
  uint32_t first_part, part_count;
  enum { SITE_NEW, SITE_OPEN, SITE_DONE } progress;
} Site;

// The head, or the resume function for one successor of a site.
typedef struct {
  uint32_t site; // NONE for the head
  uint32_t resume;
  bool jumped;
  Indices blocks, sites; // those that it holds, and those where it hands over
  State state;
  const Code *code;
  const Object *object;
} Part;

// For a table by block, handler or site that each part fills in afresh.
typedef struct {
  uint32_t stamp, value;
} Stamped;

typedef struct {
  Arena *arena;
  const SplitOptions *options;
  Scope *scope;
  uint32_t *graphs_made; // in the whole module
  bool reenters;         // the option is set, and the function has a with block
  bool is_described;     // someone will read what each instruction is for
  const Code *code;
  Stacks *stacks;
  LIST(Site) sites; // in order
  LIST(Piece) graphs;
  uint32_t first_factory; // the variables from here on remember what made a manager
  // Once it is prepared:
  Facts facts;
  Recipes recipes;
  bool *rebound;   // by variable: a cell whose slot a comprehension takes over
  Indices closure; // the other cells and free variables
  uint32_t first_reader;
  // Once it is planned:
  LIST(Part) parts;  // the head first
  Indices order;     // of the parts, each after those that it hands over to
  uint32_t *site_at; // by block: the site that ends it, or NONE
  Stamped *labels, *handlers, *cuts;
  uint32_t stamp;
} Cutter;

// Starts from `code`, `stacks` and `sites`.
bool cutter_prepare(Cutter *cutter);
bool cutter_plan(Cutter *cutter);

// Where control goes from a site: falling through, jumping, or both. Returns how many.
unsigned site_successors(const Code *code, uint32_t index, Part parts[2]);
// The line that names a site's resume functions.
int32_t site_line(const Code *code, uint32_t index);
// The stack and blocks at one of a site's successors, or with NULL before the site.
bool state_of_stack(Cutter *cutter, const Site *site, const Part *part, State *state);
bool state_of_part(Cutter *cutter, Part *part);

// Whether a variable is a cell that resume functions get through their closure.
static inline bool cutter_closes_over(const Cutter *cutter, uint32_t slot) {
  return cutter->code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE) &&
         !cutter->rebound[slot];
}
// Whether the instruction can find one of the function's own cells empty.
bool may_find_cell_empty(Cutter *cutter, uint32_t index);

// For prepare.c's stages: takes the builder's result as the code, and moves the sites with it.
bool cutter_adopt(Cutter *cutter, Builder *builder);
bool cutter_analyse(Cutter *cutter);
bool graph_calls_add(Cutter *cutter);

// Gives the code object, not yet verified. `kept` receives the code, which lives in `arena`.
const Object *part_write(Arena *arena, Cutter *cutter, const Part *part, bool is_inner,
                         const Code **kept);
