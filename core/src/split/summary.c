#include "split/summary.h"

#include "analysis/describe.h"
#include "split/graph_call.h"

static CrossingWay way_of(const Prepared *prepared, bool is_optional) {
  return is_optional ? prepared->hand_over->way_if_optional : prepared->hand_over->way;
}

static const char *factory_words(const Prepared *prepared, uint32_t recipe) {
  return arena_printf(prepared->arena, "%s, to make the manager again",
                      recipe_name(prepared->stacks, recipe));
}

static void list_stack_item(const Prepared *prepared, const StackItem *item, Piece *piece) {
  static const char *const TRIPLE[] = {"the traceback of the exception being handled",
                                       "the exception being handled",
                                       "the type of the exception being handled"};
  Arena *arena = prepared->arena;
  const char *what = item->way == SPILL_CLAIMED
                         ? factory_words(prepared, item->tag)
                         : slot_describe(arena, prepared->stacks, item->slot, item->above);
  bool is_triple = item->values == LENGTH(TRIPLE);
  if (item->way == SPILL_HANDLER)
    what = TRIPLE[1];
  if (!item->values)
    (void)APPEND(arena, piece->crossings, (Crossing){CROSSES_REBUILT, item->slot->depth - 1, what});
  for (uint32_t nth = 0; nth < item->values; nth++)
    (void)APPEND(
        arena, piece->crossings,
        (Crossing){way_of(prepared, item->way == SPILL_OPTIONAL), item->slot->depth - 1 + nth,
                   is_triple ? TRIPLE[nth] : what,
                   generated_name(prepared, stack_variable_name(arena, item->number + nth))});
}

static void list_variables(const Prepared *prepared, const State *state, Piece *piece) {
  Arena *arena = prepared->arena;
  for (uint32_t i = 0; i < state->locals.count; i++) {
    const LocalItem *local = &state->locals.items[i];
    const char *name = code_variable_name(prepared->code, local->slot);
    const char *what = local->recipe == NONE ? arena_printf(arena, "the local %s", name)
                                             : factory_words(prepared, local->recipe);
    (void)APPEND(arena, piece->crossings,
                 (Crossing){way_of(prepared, local->is_optional), NONE, what, name});
  }
  if (state->carries_namespace)
    (void)APPEND(arena, piece->crossings,
                 (Crossing){way_of(prepared, false), NONE, "the dict of locals()",
                            helper_name(prepared, HELPER_NAMESPACE)});
  for (uint32_t i = 0; i < prepared->closure.count; i++) {
    const char *name = code_variable_name(prepared->code, prepared->closure.items[i]);
    bool was_local = prepared->is_shared && prepared->is_shared[prepared->closure.items[i]];
    const char *what = arena_printf(arena, "the %s %s", was_local ? "local" : "cell", name);
    (void)APPEND(arena, piece->crossings, (Crossing){CROSSES_IN_CLOSURE, NONE, what, name});
  }
}

// Code that a graph call has replaced has no origin, and stands for the graph's first instruction.
static uint32_t origin_of_start(const Prepared *prepared, uint32_t index) {
  uint32_t before = index;
  while (before > 0 && code_at(prepared->code, --before)->origin == NONE)
    ;
  uint32_t origin = code_at(prepared->code, index)->origin;
  for (uint32_t i = 0; origin == NONE && i < prepared->graphs.count; i++) {
    const Code *graph = prepared->graphs.items[i].code;
    uint32_t first = code_at(graph, code_prefix_length(graph))->origin;
    if (first > code_at(prepared->code, before)->origin || i + 1 == prepared->graphs.count)
      origin = first;
  }
  return origin;
}

static Piece describe_part(const Output *output, uint32_t number, const uint32_t *piece_of_break) {
  const Prepared *prepared = output->plan->prepared;
  const Part *part = &output->plan->parts.items[number];
  Piece piece = {.kind = prepared->hand_over->first_piece,
                 .code = output->codes[number],
                 .object = output->objects[number],
                 .callee = NONE};
  for (uint32_t i = 0; i < part->breaks.count; i++)
    for (uint32_t nth = 0; nth < output->plan->parts_of[part->breaks.items[i]].count; nth++)
      (void)APPEND(prepared->arena, piece.calls, piece_of_break[part->breaks.items[i]] + nth);
  if (part->after == NONE)
    return piece;
  const Break *at = &prepared->breaks.items[part->after];
  piece.kind = PIECE_RESUME;
  piece.break_offset = at->offset;
  piece.resume_offset = origin_of_start(prepared, part->start.resume);
  piece.jumped = part->start.jumped;
  piece.callee = at->callee ? at->callee->function : NONE;
  for (uint32_t i = 0; i < part->state.stack.items.count; i++)
    list_stack_item(prepared, &part->state.stack.items.items[i], &piece);
  if (part->state.takes_sent)
    (void)APPEND(prepared->arena, piece.crossings,
                 (Crossing){way_of(prepared, false), part->state.stack.depth,
                            "the result of the yield or await",
                            helper_name(prepared, HELPER_SENT)});
  list_variables(prepared, &part->state, &piece);
  return piece;
}

bool split_summarise(const Output *output, const Piece *driver, const Piece *inner_head,
                     Split *split) {
  const Plan *plan = output->plan;
  const Prepared *prepared = plan->prepared;
  Arena *arena = prepared->arena;
  uint32_t *piece_of_break = TAKE(arena, uint32_t, prepared->breaks.count);
  if (!piece_of_break)
    return false;
  split->hand_over = prepared->hand_over->name;
  split->hand_over_reason = hand_over_reason(prepared->options->hand_over, &prepared->code->header);
  split->idle_graph_call = graph_calls_idle_note(prepared);
  if (driver->object && APPEND(arena, split->pieces, *driver))
    (void)APPEND(arena, split->pieces.items[0].calls, 1);
  for (uint32_t i = 0, next = split->pieces.count + 1; i < prepared->breaks.count;
       next += plan->parts_of[i++].count)
    piece_of_break[i] = next;
  Piece first = describe_part(output, 0, piece_of_break);
  (void)APPEND(arena, split->pieces, first);
  for (uint32_t i = 0; i < prepared->breaks.count; i++) {
    (void)APPEND(arena, split->breaks, prepared->breaks.items[i].offset);
    for (uint32_t nth = 0; nth < plan->parts_of[i].count; nth++)
      (void)APPEND(arena, split->pieces,
                   describe_part(output, plan->parts_of[i].first + nth, piece_of_break));
  }
  if (inner_head->object && APPEND(arena, split->pieces, *inner_head))
    split->pieces.items[split->pieces.count - 1].calls = first.calls;
  for (uint32_t i = 0; i < prepared->graphs.count; i++)
    (void)APPEND(arena, split->pieces, prepared->graphs.items[i]);
  return arena_ok(arena);
}
