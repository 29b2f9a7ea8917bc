// Walks two functions in step, along every jump and handler. It sees through jumps, the order of
// blocks, which way round a branch is written, and code that one side has twice.
//
// Steps that have matched are put in one set, and a pair within a set is not walked again. That is
// Hopcroft and Karp's test for two automata, and takes nearly linear time.
#include "diff/paths.h"

typedef struct {
  uint32_t old, new;
} Pair;

typedef struct {
  Arena *arena;
  const Steps *old, *new;
  uint32_t *old_landings, *new_landings; // by step: the first from there on that is no plain jump
  uint32_t *sets;                        // a forest, over the old steps and then the new
  LIST(Pair) waiting;
  Comparison result;
  uint32_t parted_at; // the old step of `result`
} Walk;

static const OpInfo *info_of(const Steps *steps, uint32_t number) {
  return op_info(steps->code->version, step_at(steps, number)->op);
}

// An endless ring of jumps lands on one of them.
static uint32_t *find_landings(Arena *arena, const Steps *steps) {
  enum { UNDER_WAY = NONE - 1 };
  uint32_t *landings = arena_nones(arena, steps->list.count);
  for (uint32_t start = 0; landings && start < steps->list.count; start++) {
    uint32_t at = start;
    for (; landings[at] == NONE && info_of(steps, at)->flow == FLOW_JUMP;
         at = step_at(steps, at)->target)
      landings[at] = UNDER_WAY;
    uint32_t landing = landings[at] >= UNDER_WAY ? at : landings[at];
    for (at = start; landings[at] == UNDER_WAY; at = step_at(steps, at)->target)
      landings[at] = landing;
    landings[at] = landing;
  }
  return landings;
}

static uint32_t set_of(Walk *walk, uint32_t member) {
  while (walk->sets[member] != member)
    member = walk->sets[member] = walk->sets[walk->sets[member]];
  return member;
}

static Pair landing_of(const Walk *walk, uint32_t old, uint32_t new) {
  return (Pair){walk->old_landings[old], walk->new_landings[new]};
}

static void follow(Walk *walk, uint32_t old, uint32_t new) {
  (void)APPEND(walk->arena, walk->waiting, landing_of(walk, old, new));
}

// Keeps the parting that stands first in the old listing.
static void part(Walk *walk, Pair pair, const char *reason) {
  if (pair.old >= walk->parted_at)
    return;
  walk->parted_at = pair.old;
  walk->result = (Comparison){VERDICT_DIFFERENT, reason, step_at(walk->old, pair.old)->index,
                              step_at(walk->new, pair.new)->index};
}

static bool follow_handlers(Walk *walk, Pair pair) {
  const Step *a = step_at(walk->old, pair.old);
  const Step *b = step_at(walk->new, pair.new);
  if ((a->handler == NONE) != (b->handler == NONE) || a->depth != b->depth ||
      a->lasti != b->lasti) {
    part(walk, pair, "their handlers differ");
    return false;
  }
  if (a->handler != NONE)
    follow(walk, a->handler, b->handler);
  return true;
}

static void follow_successors(Walk *walk, Pair pair, bool is_turned) {
  const Step *a = step_at(walk->old, pair.old);
  const Step *b = step_at(walk->new, pair.new);
  const OpInfo *info = info_of(walk->old, pair.old);
  bool is_crossed = (a->is_negated != b->is_negated) != is_turned;
  if (op_jumps(info))
    follow(walk, a->target, is_crossed ? pair.new + 1 : b->target);
  if (op_falls_through(info) && a->op != OP_INVALID)
    follow(walk, pair.old + 1, is_crossed ? b->target : pair.new + 1);
}

static bool tests_truth(const Steps *steps, uint32_t number) {
  Op action = step_at(steps, number)->action;
  return action == OP_POP_JUMP_IF_FALSE || action == OP_POP_JUMP_BACKWARD_IF_FALSE;
}

// `a in b` with a branch on true is `a not in b` with a branch on false.
static bool follow_opposite_tests(Walk *walk, Pair pair) {
  const Step *a = step_at(walk->old, pair.old);
  const Step *b = step_at(walk->new, pair.new);
  if (a->op != b->op || (a->op != OP_IS_OP && a->op != OP_CONTAINS_OP) ||
      (a->operand ^ b->operand) != 1)
    return false;
  Pair branches = landing_of(walk, pair.old + 1, pair.new + 1);
  if (!tests_truth(walk->old, branches.old) || !tests_truth(walk->new, branches.new))
    return false;
  if (follow_handlers(walk, pair) && follow_handlers(walk, branches))
    follow_successors(walk, branches, true);
  return true;
}

static bool do_the_same(const Walk *walk, Pair pair) {
  const Step *a = step_at(walk->old, pair.old);
  const Step *b = step_at(walk->new, pair.new);
  bool are_endless = info_of(walk->old, pair.old)->flow == FLOW_JUMP &&
                     info_of(walk->new, pair.new)->flow == FLOW_JUMP;
  return are_endless || (a->action == b->action && steps_have_same_operand(a, b));
}

static void visit(Walk *walk, Pair pair, CodePairs *nested) {
  uint32_t old_set = set_of(walk, pair.old);
  uint32_t new_set = set_of(walk, walk->old->list.count + pair.new);
  if (old_set == new_set)
    return;
  if (do_the_same(walk, pair)) {
    if (!follow_handlers(walk, pair))
      return;
    follow_successors(walk, pair, false);
  } else if (!follow_opposite_tests(walk, pair)) {
    part(walk, pair, "their instructions differ");
    return;
  }
  walk->sets[new_set] = old_set;
  const Object *function = step_at(walk->old, pair.old)->function;
  if (function)
    (void)APPEND(walk->arena, *nested,
                 (CodePair){function, step_at(walk->new, pair.new)->function});
}

Comparison paths_compare(Arena *arena, const Steps *old, const Steps *new, CodePairs *nested) {
  uint32_t count = old->list.count + new->list.count;
  Walk walk = {.arena = arena,
               .old = old,
               .new = new,
               .old_landings = find_landings(arena, old),
               .new_landings = find_landings(arena, new),
               .sets = TAKE(arena, uint32_t, count),
               .result = {VERDICT_EQUIVALENT, NULL, NONE, NONE},
               .parted_at = NONE};
  if (!walk.old_landings || !walk.new_landings || !walk.sets)
    return walk.result;
  for (uint32_t i = 0; i < count; i++)
    walk.sets[i] = i;
  follow(&walk, 0, 0);
  while (walk.waiting.count && arena_ok(arena))
    visit(&walk, walk.waiting.items[--walk.waiting.count], nested);
  return walk.result;
}
