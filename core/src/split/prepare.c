#include "split/prepare.h"

#include "analysis/describe.h"
#include "code/generated_names.h"
#include "rewrite/portable.h"
#include "split/graph_call.h"
#include "split/like/maker.h"
#include "split/state.h"

#include <stdlib.h>

// Straight before the call, where factory_variable finds it.
static void add_factory_store(const Prepared *prepared, Builder *builder, uint32_t index) {
  const Stacks *stacks = prepared->stacks;
  uint32_t call = code_group_end(stacks->code, index);
  if (prepared->recipes.known) {
    builder_explain(builder, ROLE_KEEP_MAKER, recipe_name(stacks, call));
    emit_maker(builder, stacks, call, prepared->recipes.known[call]);
  } else {
    builder_explain(builder, ROLE_KEEP_FACTORY, recipe_name(stacks, call));
    emit_copy(builder, stacks->before[call]->depth - call_callable(stacks, call)->depth + 1);
  }
  builder_add(builder, OP_STORE_FAST, builder_temporary(builder, FACTORY_PREFIX));
}

// `keeps_factory` is by instruction, or NULL.
static bool rewrite_marked(Prepared *prepared, const Portable *portable,
                           const bool *keeps_factory) {
  const Code *code = prepared->code;
  if (!arena_ok(prepared->arena) || (!portable->any && !keeps_factory))
    return arena_ok(prepared->arena);
  Builder builder;
  prepared_start_rewrite(prepared, &builder);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    builder_replace(&builder, i);
    if (keeps_factory && keeps_factory[i])
      add_factory_store(prepared, &builder, i);
    if (portable->marked[i])
      emit_portable_form(&builder, prepared->stacks, i);
    else
      builder_append(&builder, code_at(code, i));
  }
  return prepared_adopt(prepared, &builder);
}

// ---- Slots that cannot be stored as they are ----

// The state also crosses where a head of its own starts, suspends and wakes.
static void mark_for_head(const Prepared *prepared, Portable *portable) {
  const Stacks *stacks = prepared->stacks;
  portable_mark_stack(portable, stacks->before[code_body_start(prepared->code)]);
  for (uint32_t i = 0; i < prepared->suspensions.list.count; i++) {
    const Suspension *suspension = &prepared->suspensions.list.items[i];
    portable_mark_stack(portable, stacks->before[suspension->first]);
  }
}

static bool make_crossing_slots_portable(Prepared *prepared) {
  Portable portable = portable_new(prepared->arena, prepared->stacks);
  for (uint32_t i = 0; i < prepared->breaks.count; i++) {
    const Break *at = &prepared->breaks.items[i];
    Successor next[2];
    for (unsigned nth = break_successors(prepared, at, next); nth-- > 0;)
      portable_mark_stack(
          &portable, stack_after(prepared->arena, prepared->stacks, at->index, next[nth].jumped));
    if (at->callee || prepared->reenters || prepared->options->graph_call)
      portable_mark_stack(&portable, prepared->stacks->before[at->index]);
  }
  if (prepared->hand_over->write_head)
    mark_for_head(prepared, &portable);
  return rewrite_marked(prepared, &portable, NULL);
}

// ---- Managers that will be made again ----

typedef struct {
  Portable portable;
  bool *keeps_factory; // by instruction
} Factories;

static void mark_recipe(Factories *factories, uint32_t recipe) {
  const Stacks *stacks = factories->portable.stacks;
  if (recipe == NONE)
    return;
  factories->keeps_factory[code_group_start(stacks->code, recipe)] = true;
  portable_mark_slot(&factories->portable, call_callable(stacks, recipe));
}

static void mark_recipes(Factories *factories, const State *state) {
  for (uint32_t i = 0; i < state->stack.items.count; i++)
    if (state->stack.items.items[i].way == SPILL_CLAIMED)
      mark_recipe(factories, state->stack.items.items[i].tag);
  for (uint32_t i = 0; i < state->locals.count; i++)
    mark_recipe(factories, state->locals.items[i].recipe);
}

static bool keep_factories(Prepared *prepared) {
  Factories factories = {portable_new(prepared->arena, prepared->stacks),
                         NEW(prepared->arena, bool, prepared->code->instrs.count)};
  for (uint32_t i = 0; arena_ok(prepared->arena) && i < prepared->breaks.count; i++) {
    Successor next[2];
    State state;
    for (unsigned nth = break_successors(prepared, &prepared->breaks.items[i], next); nth-- > 0;)
      if (state_after_break(prepared, &prepared->breaks.items[i], next[nth], false, &state))
        mark_recipes(&factories, &state);
  }
  prepared->first_factory = prepared->code->variables.count;
  return rewrite_marked(prepared, &factories.portable, factories.keeps_factory);
}

// ---- Variables ----

static int compare_names(const void *left, const void *right) {
  const Variable *a = *(const Variable *const *)left;
  const Variable *b = *(const Variable *const *)right;
  int order = strcmp(object_text(a->name), object_text(b->name));
  return order ? order : (a > b) - (a < b);
}

// Sorted by name, as TorchDynamo has it, unless every local crosses: locals() shows the order.
static bool list_closure(Prepared *prepared) {
  const Code *code = prepared->code;
  LIST(const Variable *) cells = {0};
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (closes_over(prepared, slot))
      (void)APPEND(prepared->arena, cells, &code->variables.items[slot]);
  if (cells.count && !prepared->keeps_all && !prepared->hand_over->keeps_lifetimes)
    qsort(cells.items, cells.count, sizeof(const Variable *), compare_names);
  for (uint32_t i = 0; i < cells.count; i++)
    (void)APPEND(prepared->arena, prepared->closure,
                 (uint32_t)(cells.items[i] - code->variables.items));
  return arena_ok(prepared->arena);
}

static bool list_locals(Prepared *prepared) {
  for (uint32_t slot = 0; slot < prepared->code->variables.count; slot++)
    if (crosses_as_local(prepared, slot))
      (void)APPEND(prepared->arena, prepared->locals, slot);
  return arena_ok(prepared->arena);
}

bool prepare(Prepared *prepared, uint32_t *graphs_made) {
  prepared->first_factory = NONE;
  prepared->own_variables = prepared->code->variables.count;
  if (!make_crossing_slots_portable(prepared))
    return false;
  // A graph's frame would hide the locals from whoever reads them by name.
  if (prepared->options->graph_call && !prepared->keeps_all &&
      !(prepared_analyse(prepared) && graph_calls_add(prepared, graphs_made)))
    return false;
  if (prepared->reenters && !(prepared_analyse(prepared) && keep_factories(prepared)))
    return false;
  return prepared->hand_over->prepare(prepared) && prepared_analyse(prepared) &&
         list_closure(prepared) && list_locals(prepared);
}
