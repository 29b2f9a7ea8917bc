#include "split/summary.h"

#include "analysis/describe.h"
#include "split/writer.h"

static CrossingWay way_of(Carry how) {
  return how == CARRY_OPTIONAL                     ? CROSSES_IF_BOUND
         : how == CARRY_NULL || how == CARRY_LASTI ? CROSSES_REBUILT
                                                   : CROSSES_AS_ARGUMENT;
}

static const char *factory_words(const Cutter *cutter, uint32_t recipe) {
  return arena_printf(cutter->arena, "%s, to make the manager again",
                      recipe_name(cutter->stacks, recipe));
}

static void list_stack(const Cutter *cutter, const State *state, Piece *piece) {
  static const char *const TRIPLE[] = {"the traceback of the exception being handled",
                                       "the exception being handled",
                                       "the type of the exception being handled"};
  Arena *arena = cutter->arena;
  for (uint32_t i = 0; i < state->stack.count; i++) {
    const StackItem *item = &state->stack.items[i];
    const char *what = item->how >= CARRY_CONTEXT
                           ? factory_words(cutter, item->recipe)
                           : slot_describe(arena, cutter->stacks, item->slot, item->above);
    for (uint32_t nth = 0; nth == 0 || nth < item->values; nth++)
      (void)APPEND(
          arena, piece->crossings,
          (Crossing){way_of(item->how), item->slot->depth - 1 + nth,
                     item->how == CARRY_HANDLER ? TRIPLE[nth] : what,
                     item->values ? stack_parameter_name(arena, item->number + nth) : NULL});
  }
}

static void list_variables(const Cutter *cutter, const State *state, Piece *piece) {
  Arena *arena = cutter->arena;
  for (uint32_t i = 0; i < state->locals.count; i++) {
    const LocalItem *local = &state->locals.items[i];
    const char *name = code_variable_name(cutter->code, local->slot);
    const char *what = local->how == CARRY_MANAGER ? factory_words(cutter, local->recipe)
                                                   : arena_printf(arena, "the local %s", name);
    (void)APPEND(arena, piece->crossings, (Crossing){way_of(local->how), NONE, what, name});
  }
  if (state->carries_namespace)
    (void)APPEND(arena, piece->crossings,
                 (Crossing){CROSSES_AS_ARGUMENT, NONE, "the dict of locals()",
                            helper_name(HELPER_NAMESPACE)});
  for (uint32_t i = 0; i < cutter->closure.count; i++) {
    const char *name = code_variable_name(cutter->code, cutter->closure.items[i]);
    (void)APPEND(
        arena, piece->crossings,
        (Crossing){CROSSES_IN_CLOSURE, NONE, arena_printf(arena, "the cell %s", name), name});
  }
}

// Code that a graph call has replaced has no origin, and stands for the graph's first instruction.
static uint32_t origin_from(const Cutter *cutter, uint32_t index, uint32_t after) {
  uint32_t origin = code_at(cutter->code, index)->origin;
  for (uint32_t i = 0; origin == NONE && i < cutter->graphs.count; i++) {
    const Code *graph = cutter->graphs.items[i].code;
    uint32_t first = code_at(graph, code_prefix_length(graph))->origin;
    if (first > after || i + 1 == cutter->graphs.count)
      origin = first;
  }
  return origin;
}

static Piece describe_part(const Cutter *cutter, const Part *part, const uint32_t *piece_of_site) {
  Piece piece = {.kind = PIECE_HEAD, .code = part->code, .object = part->object, .callee = NONE};
  for (uint32_t i = 0; i < part->sites.count; i++)
    for (uint32_t nth = 0; nth < cutter->sites.items[part->sites.items[i]].part_count; nth++)
      (void)APPEND(cutter->arena, piece.calls, piece_of_site[part->sites.items[i]] + nth);
  if (part->site == NONE)
    return piece;
  const Site *site = &cutter->sites.items[part->site];
  uint32_t before = part->resume;
  while (before > 0 && code_at(cutter->code, --before)->origin == NONE)
    ;
  piece.kind = PIECE_RESUME;
  piece.break_offset = site->offset;
  piece.resume_offset = origin_from(cutter, part->resume, code_at(cutter->code, before)->origin);
  piece.jumped = part->jumped;
  piece.callee = site->callee ? site->callee->function : NONE;
  list_stack(cutter, &part->state, &piece);
  list_variables(cutter, &part->state, &piece);
  return piece;
}

bool split_summarise(const Cutter *cutter, const Piece *inner_head, Split *split) {
  Arena *arena = cutter->arena;
  uint32_t *piece_of_site = TAKE(arena, uint32_t, cutter->sites.count);
  if (!piece_of_site)
    return false;
  for (uint32_t i = 0, next = 1; i < cutter->sites.count;
       next += cutter->sites.items[i++].part_count)
    piece_of_site[i] = next;
  Piece head = describe_part(cutter, &cutter->parts.items[0], piece_of_site);
  (void)APPEND(arena, split->pieces, head);
  for (uint32_t i = 0; i < cutter->sites.count; i++) {
    const Site *site = &cutter->sites.items[i];
    (void)APPEND(arena, split->breaks, site->offset);
    for (uint32_t nth = 0; nth < site->part_count; nth++)
      (void)APPEND(
          arena, split->pieces,
          describe_part(cutter, &cutter->parts.items[site->first_part + nth], piece_of_site));
  }
  if (inner_head->object && APPEND(arena, split->pieces, *inner_head))
    split->pieces.items[split->pieces.count - 1].calls = head.calls;
  for (uint32_t i = 0; i < cutter->graphs.count; i++)
    (void)APPEND(arena, split->pieces, cutter->graphs.items[i]);
  return arena_ok(arena);
}
