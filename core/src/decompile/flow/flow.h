// The stages that turn one code object into a tree. Each is a file:
//
//   normalise.c   the instructions are changed into shapes that can be nested:
//   selves.c      ...a with's exit that was carried in two parts becomes one
//   guards.c      ...what generated code does only about interrupts is left out
//   iterators.c   ...and what it does only to have a real iterator
//   continues.c   ...a continue goes to the test at its loop's end
//   unshare.c     ...a with or handler that has several ways in is copied for each
//   peel.c        ...a loop that is entered midway gets a copy of the rest of its turn
//   entrances.c   ...and so does a block that is entered both midway and at its top
//   regions.c     which try, with or except each instruction is in
//   clauses.c     which except clauses have an `as`
//   stars.c       ...and which are `except*`
//   copies.c      the compiler's copies of a function's last instructions
//   finally.c     ...and of a finally body
//   blocks.c      instructions become stretches of statements; walk.h lists its helpers
//   translate.c   ...one instruction at a time, with a temporary for each value
//   fold.c        temporaries are folded into the expressions that use them
//   reduce.c      stretches that only compute a value or a condition become expressions
//   entries.c     a try that is entered at several places gets one entrance
//   heads.c       two loops that start together, with a finally between them, get a head each
//   dominators.c  what comes before what, and the loops
//   nest.c        stretches are nested into compound statements, joined by gotos
//   gotos.c       gotos become else, break, continue and return
//   flags.c       ...and those that are left become flags
//   tidy.c        asserts, empty blocks and the like
//
// idioms.c knows the fixed sequences, exits.c the way out of several blocks, effects.c what can
// raise or be read, and written.c what the positions say of the source.
//
// A with, a finally or a comprehension that is not in one piece, as where a split has cut it, is
// *spelt out* in plainer statements. The stage that finds this calls flow_spell_out, and the
// stages start again. Merging the compiler's copies, and placing jumps where the source had them,
// can make a shape that does not nest. The code is then translated *plainly*, without either. Where
// even that fails, it is translated *literally*: no sequence is left out, and handlers are shown as
// jumps.
#pragma once

#include "analysis/stack.h"
#include "analysis/suspensions.h"
#include "analysis/variables.h"
#include "base/map.h"
#include "decompile/tree/tree.h"

typedef struct Stretch Stretch;

typedef enum { REGION_TRY, REGION_WITH, REGION_EXCEPT } RegionKind;

typedef struct Region {
  RegionKind kind;
  uint32_t handler; // its first instruction
  uint32_t depth;   // regions from the outermost to this one
  struct Region *outer;
  struct Region *handling; // of a try: where its handler runs
  bool is_finally, is_open;
  bool is_raw;      // its handler only takes the exception as a value, and does not handle it
  Stretch *catcher; // the handler's first stretch
  Stretch *entrance;
  Suite opening; // its body is to stand in the except clause with which these end
  // Of a running handler:
  Temporary *error;
  bool error_escapes; // it is used after the handler has ended
  Temporary *handled; // what a cut `except*` has put in the place of `error`
} Region;

// What is known of an instruction, in code that has handlers.
typedef struct {
  Region *region; // that it is in, once `has_region`
  bool has_region;
  uint32_t tail_model; // if it is in the copy of a tail: its counterpart. Otherwise 0
  Region *finishes;    // a copy of that try's finally body starts here
  // If it starts a handler:
  Region *caught;     // the try or with that has the handler
  uint32_t protected; // how many instructions have it
  uint32_t tidy_end;  // see end_of_tidying; 0 until that is known
  // If it pushes a with exit or a saved exception:
  uint32_t keeper;   // a handler that keeps that on top of its stack, or 0
  uint32_t leaver;   // a POP_EXCEPT that pops it, and has a handler, or 0
  Region *reentered; // the try that enters a handler again in its place
  // If it belongs to an except clause that has an `as`:
  bool binds;
  uint32_t unbinding_end; // at a POP_EXCEPT: what follows the unbinding of the name, or 0
  // Of a whole `except*`, or else 0:
  uint32_t star_end; // at its handler: the POP_EXCEPT that ends it
  uint32_t star_of;  // at a clause's test: its handler
} Site;

// What the source had, where only positions tell. A jump can be either of two.
enum {
  WRITTEN_BREAK = 1,
  WRITTEN_CONTINUE = 2,
  WRITTEN_JUMP = WRITTEN_BREAK | WRITTEN_CONTINUE,
  WRITTEN_PASS = 4,
  WRITTEN_PERHAPS = 8,
  WRITTEN_RETURN = 16,  // of a constant, which is loaded only once the blocks are left
  WRITTEN_ENDLESS = 32, // the body of a `while True` starts here
};

// What the jumps to an instruction say of it.
enum {
  JUMPED_FROM_ITS_PLACE = 1, // it has the position of such a jump, and so none of its own
  JUMPED_BACK_TO = 2,
  JUMPED_TO_BY_CONTINUE = 4,
  JUMPED_BACK_FROM_HEADING = 8, // by a jump on the line of the instruction before it
  JUMPED_TO_ALWAYS = 16,        // by a jump that has no condition
};

// Each Target of the tree is one of these.
typedef struct {
  Target target;
  bool is_awaited;   // a goto to it has been passed, and is still there
  bool is_passed_by; // each goto to it now leads where the goto after it does
  uint8_t written;   // of a placeholder
} Landmark;

static inline Landmark *landmark_of(Target *target) {
  return (Landmark *)target;
}

static inline unsigned jump_written(const Node *statement) {
  return node_is(statement, NODE_LABEL) ? landmark_of(statement->label)->written : 0;
}

// A basic block of statements. One that has two successors ends in an if, for or with that has no
// body yet; next[0] is then the body, and next[1] what follows it.
struct Stretch {
  Suite statements;
  Stretch *next[2];
  uint32_t first;     // instruction
  uint32_t last_copy; // of it, where the compiler has made any
  uint32_t entries;   // edges that lead here
  Region *region;
  const Slot *stack;    // at its first statement
  const Slot *iterator; // if it ends in a for
  bool is_anchor;       // it marks where a try with a finally is left
  bool left_loop;       // a loop or an if ends just before it, so it is not joined to what is above
  Stretch *last_tester; // the latest stretch seen to branch here
  // From dominators.c:
  uint32_t order, forward_entries;
  uint32_t searched_by;
  uint32_t rank;                      // among the labels of one suite
  uint32_t first_number, last_number; // of it and all that it dominates, in a walk of that tree
  Stretch *dominator, *first_child, *next_sibling;
  Stretch *loop;        // the head of the innermost loop that it is in; a head's is itself
  Stretch *outer_loop;  // of a head
  Stretch *after_loop;  // of a head: where it is left for, if it has one way out
  Stretch *after_break; // of a head: where a break of the source leads
  uint32_t ways_out;    // of a head, not counting those that only return or raise
  LIST(Stretch *) sources;
  Landmark label;
  bool ends_in_written_jump;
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
  bool is_plain, is_literal, is_function;
  bool is_comprehension; // the code is that of a comprehension or generator expression
  bool starts_early;     // it does something before it makes its generator
  const char *obstacle;  // why it must be translated literally
  const char *inexact;   // why the tree is not Python

  bool wants_retry;     // something more is to be spelt out
  const Region *region; // of the stretch that is being filled
  Temporary *missing;   // stands for the NULL of a variable that is unbound
  const Graph *graph;   // these five are made when they are first needed
  const Bindings *bindings;
  const Liveness *liveness;
  uint32_t first_reader;     // of the locals by name; 0 until that is known
  struct CellHistory *cells; // by variable; see cells.h

  // By instruction:
  Site *sites;           // NULL in code without handlers
  bool *is_spelt;        // what it starts is to be spelt out; this outlasts an attempt
  const uint32_t *turns; // the peeled turn that it is in, or 0; NULL if there is none
  uint32_t *stand_ins;   // where the code of which this is a copy goes on, or NONE
  Temporaries *results;
  Stretch **stretch_at;
  uint8_t *jumped; // JUMPED_ bits
  bool *is_joined; // paths can meet there

  Map merges;          // to indices of `merged`
  Map awaited_merges;  // to whether each holds one await's result, and nothing else
  Map handler_merges;  // to whether each holds what one handler is given, and nothing else
  Map callable_merges; // to whether each is the `self` or NULL of a callable
  Temporaries merged;
  Stretches stretches, ordered;
  Stretch *entry, *end; // going to `end` returns None
  uint32_t gotos_left;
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

static inline void flow_spell_out(FlowGraph *flow, uint32_t index) {
  if (flow->is_spelt[index] && !flow->wants_retry)
    flow_obstacle(flow, "a block that is left midway");
  flow->wants_retry |= !flow->is_spelt[index];
  flow->is_spelt[index] = true;
}
// False, with an obstacle, once too much has been searched.
static inline bool flow_spend(FlowGraph *flow, uint32_t steps) {
  if (steps > flow->budget)
    return flow_obstacle(flow, "blocks that are nested too deeply");
  flow->budget -= steps;
  return true;
}

// ---- normalise.c ----

// Code that does the same, in shapes that the stages can nest.
typedef struct {
  const Stacks *stacks;
  const Slot *const *reached; // by instruction: NULL unless the code as it was can reach it
  const uint32_t *turns;      // as in FlowGraph
} Normalised;

Normalised normalise(Arena *arena, const Stacks *stacks);
// A copy whose instructions can be changed.
Code *code_to_edit(Arena *arena, const Code *code);

// ---- selves.c, guards.c, iterators.c and continues.c ----

// NULL if there are none.
const Code *guards_drop(Arena *arena, const Stacks *stacks);
const Code *continues_redirect(Arena *arena, const Stacks *stacks);
const Code *iterator_tests_drop(Arena *arena, const Stacks *stacks);
const Code *selves_bind(Arena *arena, const Stacks *stacks);
// Whether a driver calls it with the number of the yield after which it is to go on.
bool is_part_of_generator(const Code *code);

// ---- written.c ----

// Fills in `jumped`.
void written_prepare(FlowGraph *flow);
// WRITTEN_ bits, if such a statement starts at the instruction.
unsigned written_at(FlowGraph *flow, uint32_t index);
// For a return of None, which is loaded at `first`.
bool is_written_return(const FlowGraph *flow, uint32_t first, uint32_t index);
// Whether it says `return None`, and not `return`.
bool spells_out_none(const FlowGraph *flow, uint32_t index);
bool starts_endless_loop(const FlowGraph *flow, uint32_t index);
// Of the try's first clause. INT32_MAX where that is not known.
int32_t clause_line(const FlowGraph *flow, const Region *region);
// Whether the source had the instruction below that line.
bool is_written_after_clause(const FlowGraph *flow, uint32_t index, const Region *region);
// Whether a comprehension's test was on another line than its element. Only then does the compiler
// of some versions leave it a jump to the loop's own jump.
bool is_filter_on_own_line(const FlowGraph *flow, uint32_t index);
// Whether two instructions come from two statements, and so are no copies of one another.
bool are_written_apart(const FlowGraph *flow, uint32_t one, uint32_t other);
// A jump forward, between statements, past code that something else leads to.
bool jumps_over_else(const FlowGraph *flow, uint32_t index);
// From 3.12 a test cannot jump backward, so it does the opposite: it skips a jump that does.
bool is_turned_round(const FlowGraph *flow, uint32_t index);

// ---- effects.c ----

// Whether the local that the instruction names is bound when it is reached.
Binding binding_at(FlowGraph *flow, uint32_t index);
// Whether the local can be read, from that instruction on, before it is assigned.
bool is_live_at(FlowGraph *flow, uint32_t index, uint32_t variable);
// HOLDS_ bits, knowing which variables are bound.
uint8_t slot_holds(FlowGraph *flow, const Slot *slot);
// A jump, or a test that cannot raise, as from 3.13.
bool only_steers(Arena *arena, const Code *code, uint32_t index);
// Whether its variable is one that the splitter or TorchDynamo adds.
bool names_generated(const Code *code, uint32_t index);
// Whether it may have the frame's dict, which a call of locals() by the text would change.
bool may_hold_locals(FlowGraph *flow);
// It cannot raise and runs no other code, so it does the same under any handler.
bool is_harmless(FlowGraph *flow, uint32_t index);

// ---- regions.c ----

bool has_handlers(const Code *code);
// Fills in what `sites` says of handlers.
void regions_prepare(FlowGraph *flow);
// NULL outside all.
Region *region_at(FlowGraph *flow, uint32_t index);
Region *region_of_handler(FlowGraph *flow, uint32_t handler);
// The with statement whose exit that instruction pushes, unless it is spelt out.
Region *region_of_exit(FlowGraph *flow, uint32_t producer);
// The try whose handler has saved that slot.
Region *region_of_saved(FlowGraph *flow, const Slot *saved);
// The try that stands for a PUSH_EXC_INFO that no exception leads to.
Region *region_reentered(FlowGraph *flow, uint32_t index);
bool region_within(const Region *inner, const Region *outer);
// Whether an exception at the instruction goes where one in the region would.
bool region_protects(FlowGraph *flow, const Region *region, uint32_t index);
// What is left of the stack under what the exception pushed.
const Slot *kept_stack(const Stacks *stacks, uint32_t handler);
// The first instruction of the try's handler that its clauses have written.
uint32_t handler_start(const FlowGraph *flow, const Region *region);
// The handler that a slot of exception state, saved or caught, belongs to.
uint32_t handler_of_saved(const FlowGraph *flow, const Slot *slot);

// ---- clauses.c and stars.c ----

// Sets `binds` and `unbinding_end`, and `tidy_end` for the handlers that unbind.
void clauses_find(FlowGraph *flow);
// The same for `except*`, whose bodies get its end as the stand-in for what follows them.
void stars_find(FlowGraph *flow);

// ---- idioms.c ----
// Those that give an index give the instruction after the sequence, or NONE if it is not there.

// It changes no value, and at most moves the stack about.
bool is_noise(const FlowGraph *flow, uint32_t index);
bool code_loads_none(Arena *arena, const Code *code, uint32_t index);
static inline bool loads_none(const FlowGraph *flow, uint32_t index) {
  return code_loads_none(flow->arena, flow->code, index);
}
// The first instruction from there on that is no plain jump or NOP.
uint32_t past_jumps(const Code *code, uint32_t index);
// Whether it gives a variable back what a comprehension has saved of it.
bool puts_back(const FlowGraph *flow, uint32_t index);
// The same, where the comprehension is in one piece, so that its own scope does that in the text.
bool unhides(const FlowGraph *flow, uint32_t index);
uint32_t after_await(const FlowGraph *flow, uint32_t index);
uint32_t after_with_entry(const FlowGraph *flow, uint32_t index, bool *is_async);
// Of a with statement that is not spelt out.
uint32_t after_with_exit(FlowGraph *flow, uint32_t index);
// The exit that a with's handler calls. It may have been carried, and is then a plain value.
const Slot *exit_of_handler(const FlowGraph *flow, uint32_t handler);
// Where a with statement goes on after its exit has swallowed an exception.
uint32_t after_with_handler(const FlowGraph *flow, uint32_t handler);
// `raise None`, caught at once and dropped. Generated code does that for what a handler pushes.
uint32_t after_throwaway(const FlowGraph *flow, uint32_t index);
// The same, but for its traceback's `tb_frame.f_locals`: what locals() gives, without that name.
uint32_t after_own_locals(const FlowGraph *flow, uint32_t index);
// A split passes a stand-in for a local that is unbound, which it learns by trying to load it.
typedef struct {
  uint32_t load, stand_in; // the two instructions that load them
  bool is_null;            // the local has just been given the NULL of a with's exit
} OptionalLoad;
bool load_with_stand_in(FlowGraph *flow, uint32_t index, OptionalLoad *found);
// A bare `raise`, caught at once and stored.
bool reads_handled_exception(const FlowGraph *flow, uint32_t index);
// It puts back the exception that was handled before, and raises again.
bool is_cleanup(const FlowGraph *flow, uint32_t handler);
// For an instruction of a running handler. A break can put a hand-over into its cleanup.
bool has_whole_cleanup(const FlowGraph *flow, uint32_t index);
// For a handler that only unbinds an except clause's name: its RERAISE.
uint32_t end_of_unbinding_handler(const FlowGraph *flow, uint32_t handler);
// `name = None; del name`, which ends an except clause.
uint32_t after_unbinding(const FlowGraph *flow, uint32_t index);
// From 3.14, any(...) and the like have a shortcut for the real builtin. Gives the plain way.
uint32_t after_builtin_shortcut(const FlowGraph *flow, uint32_t index);
// For a handler that only tidies up: the instruction from which it raises again. Otherwise NONE.
uint32_t end_of_tidying(FlowGraph *flow, uint32_t handler);

// ---- exits.c ----

// If all that is done from there on is to leave the region and those around it, and to return a
// constant: the instruction that loads it. Otherwise NONE.
uint32_t constant_returned_from(FlowGraph *flow, uint32_t index, const Region *region);
// Of a written break, continue, pass or return that starts there.
Region *region_of_jump(FlowGraph *flow, uint32_t index);
// Of a `while True` whose body starts there.
Region *region_of_loop(FlowGraph *flow, uint32_t index);

// ---- copies.c and finally.c ----

// Whether the two do the same to their operands. Their targets are not compared.
bool same_operation(const Code *code, uint32_t one, uint32_t other);
bool same_stack(const Slot *a, const Slot *b);
// NULL if nothing changes.
const Code *tails_merge(Arena *arena, const Stacks *stacks, const uint32_t *turns);
// These fill in `stand_ins`. The second marks the regions that are a try with a finally.
void tails_find(FlowGraph *flow);
void finally_find(FlowGraph *flow);
// Whether it is a try with a finally that is not empty.
bool finally_acts(const FlowGraph *flow, const Region *region);
// The try whose finally is the next thing to run from there, or NULL.
Region *finally_ahead(const FlowGraph *flow, uint32_t index);
// The innermost try with a finally that the code is in both before and after an idle instruction.
Region *finally_around(FlowGraph *flow, uint32_t index);

// ---- values.c ----

bool slot_same_value(const Slot *a, const Slot *b);
// Whether the two stacks hold the same values, though an await gives its result in two ways.
bool stacks_hold_same(FlowGraph *flow, const Slot *a, const Slot *b);
Node *value_of(FlowGraph *flow, const Slot *slot);
// The same, but a slot that is NULL on some paths is allowed. It then holds `missing`.
Node *value_or_missing(FlowGraph *flow, const Slot *slot);
Node *missing_value(FlowGraph *flow);
// The exception that a running handler has.
Node *error_of(FlowGraph *flow, Region *handling);
// Whether it can hold different values. On 3.10, several SETUP_s can push one handler's state.
bool slot_is_merged(FlowGraph *flow, const Slot *slot);
bool slot_is_caught(FlowGraph *flow, const Slot *slot);
Temporary *temporary_named(FlowGraph *flow, const char *stem);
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
// A statement that does nothing, but keeps its stretch from being dropped. It is never printed.
Node *placeholder_new(FlowGraph *flow);
// Appends the statement, and folds into it what it can of those before it.
void fold_append(FlowGraph *flow, Suite *suite, Node *statement);
// The same for all of `more`, which is folded in itself already.
void fold_join(FlowGraph *flow, Suite *suite, Suite *more);
// The rules of fold.c for assignments. True if the suite's end has changed.
bool fold_assignment(FlowGraph *flow, Suite *suite);
void reduce(FlowGraph *flow);
void entries_unite(FlowGraph *flow);
void heads_separate(FlowGraph *flow);
void dominators_find(FlowGraph *flow);
bool dominates(const Stretch *above, const Stretch *below);
bool loop_holds(const Stretch *head, const Stretch *stretch);
// Whether it returns a constant, which the source did not do inside that region.
bool returns_after(const FlowGraph *flow, const Stretch *stretch, const Region *region);
// It can stand in any region: it is empty, or only returns what is at hand.
bool stretch_is_free(const Stretch *stretch);
Suite nest(FlowGraph *flow);
// For literal code with handlers: the stretches one after another.
Suite lay_flat(FlowGraph *flow);
void gotos_resolve(FlowGraph *flow, Suite *body, bool is_flat);
void flags_add(FlowGraph *flow, Suite *body);
// For the gotos from the body of a with to a label of its suite, and for those that stay within it.
void flag_way_out(FlowGraph *flow, Suite *suite, Node *with, const Node *label);
// It raises or jumps.
bool ends_flow(const Node *statement);
void tidy(FlowGraph *flow, Suite *suite);
// The test of a case, which can stand only in an if.
bool is_case_test(const Node *condition);
