// A depth-first walk over the breaks. A part hands over at every break that it reaches, with one
// exception when parts call each other: a break that the walk is still inside. A loop has come
// round to that one, so it runs as plain code. Parts thus never call each other in a circle, each
// is made once, and frames do not pile up.
#include "split/plan.h"

#include "base/indices.h"
#include "split/recovery.h"

enum { BREAK_NEW, BREAK_OPEN, BREAK_DONE };

typedef struct {
  Arena *arena;
  const Prepared *prepared;
  Plan *plan;
  uint8_t *progress;    // by break
  uint32_t *reached_by; // by block: the last search that reached it
  uint32_t search;
} Planner;

uint32_t plan_break_after(const Plan *plan, const Suspension *suspension) {
  return plan->break_at[plan->prepared->facts.graph->block_of[suspension->last]];
}

// `index` starts a block, or is NONE. The writer adds the handler that converts a StopIteration.
static void reach(Planner *planner, Part *part, uint32_t index) {
  if (index == NONE || converts_stop_iteration(planner->prepared->code, index))
    return;
  uint32_t block = planner->prepared->facts.graph->block_of[index];
  if (planner->reached_by[block] != planner->search)
    (void)APPEND(planner->arena, part->blocks, block);
  planner->reached_by[block] = planner->search;
}

static void reach_recovery(Planner *planner, Part *part, const Break *at, Successor next) {
  uint32_t recovery = recovery_after_break(planner->prepared, at, next);
  if (recovery != NONE)
    reach(planner, part, stacks_handler_target(planner->prepared->stacks, recovery));
}

static void follow_suspension(Planner *planner, Part *part, const Suspension *suspension) {
  const Prepared *prepared = planner->prepared;
  uint32_t at = plan_break_after(planner->plan, suspension);
  (void)APPEND(planner->arena, part->suspensions,
               (uint32_t)(suspension - prepared->suspensions.list.items));
  reach(planner, part, suspension_handler(prepared->stacks, suspension));
  if (at == NONE)
    reach(planner, part, suspension->last + 1);
  else
    (void)APPEND(planner->arena, part->breaks, at);
}

static void follow_block(Planner *planner, Part *part, uint32_t number) {
  const Prepared *prepared = planner->prepared;
  const BasicBlock *block = &prepared->facts.graph->blocks.items[number];
  const Suspension *suspension = suspension_for_head(prepared, block->first);
  if (suspension) {
    follow_suspension(planner, part, suspension);
    return;
  }
  const OpInfo *last = code_info(prepared->code, block->end - 1);
  uint32_t target = code_at(prepared->code, block->end - 1)->target;
  uint32_t at = planner->plan->break_at[number];
  reach(planner, part, stacks_handler_target(prepared->stacks, block->first));
  if (last->flow == FLOW_SETUP)
    reach(planner, part, target);
  bool nests = prepared->hand_over->nests_parts;
  if (at != NONE && (!nests || planner->progress[at] != BREAK_OPEN)) {
    Successor next[2];
    (void)APPEND(planner->arena, part->breaks, at);
    for (unsigned nth = break_successors(prepared, &prepared->breaks.items[at], next);
         nests && nth-- > 0;)
      reach_recovery(planner, part, &prepared->breaks.items[at], next[nth]);
    if (!prepared->breaks.items[at].callee)
      return;
  }
  reach(planner, part, op_falls_through(last) ? block->end : NONE);
  reach(planner, part, op_jumps(last) ? target : NONE);
}

// A prologue that calls the program's code does so under the handlers of the break.
static bool prologue_can_raise(const Prepared *prepared, const Part *part) {
  const Break *at = &prepared->breaks.items[part->after];
  State state;
  return at->callee ||
         (prepared->reenters && state_after_break(prepared, at, part->start, false, &state) &&
          state.has_context);
}

static bool find_blocks(Planner *planner, Part *part) {
  const Prepared *prepared = planner->prepared;
  const Stacks *stacks = prepared->stacks;
  planner->search++;
  reach(planner, part, part->start.resume);
  if (part->after != NONE && prologue_can_raise(prepared, part))
    reach(planner, part, stacks_handler_target(stacks, prepared->breaks.items[part->after].index));
  if (part->after != NONE && !prepared->hand_over->nests_parts)
    reach_recovery(planner, part, &prepared->breaks.items[part->after], part->start);
  // The prologue opens 3.10's blocks again, whatever the part does next.
  for (const Block *block = stacks->blocks ? stacks->blocks[part->start.resume] : NULL; block;
       block = block->outer)
    if (!block->is_handler)
      reach(planner, part, code_at(prepared->code, block->setup)->target);
  for (uint32_t i = 0; i < part->blocks.count; i++)
    follow_block(planner, part, part->blocks.items[i]);
  indices_sort_unique(&part->blocks, 0);
  indices_sort_unique(&part->breaks, 0);
  indices_sort_unique(&part->suspensions, 0);
  return arena_ok(planner->arena);
}

// A block that is re-entered has been left during the hand-over, and needs no cleaning up.
static uint32_t find_recovery(const Prepared *prepared, const Break *at, const Part *part) {
  uint32_t recovery = recovery_after_break(prepared, at, part->start);
  if (recovery == NONE || !part->state.has_context)
    return recovery;
  uint32_t handlers_of_with = prepared->code->version->has_exception_table ? 2 : 1;
  uint32_t left = 0;
  for (uint32_t i = 0; i < part->state.stack.items.count; i++)
    left += part->state.stack.items.items[i].opens_block ? handlers_of_with : 0;
  return count_handlers(prepared->stacks, recovery) > left ? recovery : NONE;
}

static bool open_break(Planner *planner, uint32_t number) {
  Plan *plan = planner->plan;
  const Break *at = &planner->prepared->breaks.items[number];
  Successor next[2];
  planner->progress[number] = BREAK_OPEN;
  plan->parts_of[number] =
      (PartRange){plan->parts.count, break_successors(planner->prepared, at, next)};
  for (uint32_t nth = 0; nth < plan->parts_of[number].count; nth++) {
    Part part = {number, next[nth]};
    if (!find_blocks(planner, &part) ||
        !state_after_break(planner->prepared, at, part.start, part.breaks.count > 0, &part.state))
      return false;
    part.recovery = find_recovery(planner->prepared, at, &part);
    if (!APPEND(planner->arena, plan->parts, part))
      return false;
  }
  return true;
}

typedef struct {
  uint32_t part, next; // the next of its breaks to visit
} Step;

static bool walk(Planner *planner) {
  Plan *plan = planner->plan;
  LIST(Step) path = {0};
  for (bool going = APPEND(planner->arena, path, (Step){0, 0}); going && path.count;) {
    Step *step = &path.items[path.count - 1];
    const Part *part = &plan->parts.items[step->part];
    if (step->next < part->breaks.count) {
      uint32_t number = part->breaks.items[step->next++];
      if (planner->progress[number] == BREAK_NEW)
        going = open_break(planner, number) &&
                APPEND(planner->arena, path, (Step){plan->parts_of[number].first, 0});
      continue;
    }
    going = APPEND(planner->arena, plan->order, step->part);
    *step = (Step){step->part + 1, 0};
    if (part->after != NONE &&
        step->part < plan->parts_of[part->after].first + plan->parts_of[part->after].count)
      continue;
    path.count--;
    if (part->after != NONE)
      planner->progress[part->after] = BREAK_DONE;
  }
  return arena_ok(planner->arena);
}

bool plan_make(const Prepared *prepared, Plan *plan) {
  Arena *arena = prepared->arena;
  const Graph *graph = prepared->facts.graph;
  *plan = (Plan){prepared, .parts_of = NEW(arena, PartRange, prepared->breaks.count),
                 .break_at = arena_nones(arena, graph->blocks.count),
                 .jump_back = arena_nones(arena, graph->blocks.count)};
  Planner planner = {arena, prepared, plan, NEW(arena, uint8_t, prepared->breaks.count),
                     NEW(arena, uint32_t, graph->blocks.count)};
  if (!arena_ok(arena))
    return false;
  for (uint32_t i = 0; i < prepared->breaks.count; i++)
    plan->break_at[graph->block_of[prepared->breaks.items[i].index]] = i;
  for (uint32_t number = 0; number < graph->blocks.count; number++)
    if (graph->blocks.items[number].jump <= number)
      plan->jump_back[graph->blocks.items[number].jump] = graph->blocks.items[number].end - 1;
  Part first = {.after = NONE, .recovery = NONE};
  if (prepared->hand_over->write_head) {
    first.start.resume = code_body_start(prepared->code);
    if (!state_at_start(prepared, &first.state))
      return false;
  }
  return find_blocks(&planner, &first) && APPEND(arena, plan->parts, first) && walk(&planner) &&
         prepared->hand_over->plan(plan);
}
