#include "split/state.h"

// ---- The stack ----

typedef struct {
  const Prepared *prepared;
  const Break *at;
  const Slot *top; // a manager there may be about to be entered; NULL not to look
  uint32_t resume;
  uint32_t carried_depth; // no block is re-entered whose exit lies this deep or deeper
} Claimant;

// It must protect the breaking instruction, and be left where it is by it.
static bool is_reentered(const Prepared *prepared, const Break *at, const Slot *exit) {
  const Stacks *stacks = prepared->stacks;
  if (!with_block_protects(stacks, exit, at->index) || is_in_comprehension(stacks, at->index))
    return false;
  Op op = code_op(prepared->code, at->index);
  uint32_t top = exit->depth + with_exit_slots(prepared->code->version) - 1;
  if (op == OP_POP_BLOCK)
    return stacks->blocks && stacks->blocks[at->index] &&
           stacks->blocks[at->index]->setup != exit->producer;
  uint32_t moved = op == OP_SWAP ? code_at(prepared->code, at->index)->arg : 0;
  return stacks->before[at->index]->depth >= top + moved;
}

// A manager that is not yet entered is made again only if making it does nothing else.
static uint32_t remade_unentered(const Prepared *prepared, uint32_t recipe) {
  return recipe == NONE || recipe_acts_at_once(&prepared->recipes, recipe) ? NONE : recipe;
}

static bool claim_manager(const void *owner, const Slot *slot, StackItem *item) {
  const Claimant *claimant = owner;
  const Prepared *prepared = claimant->prepared;
  *item = (StackItem){SPILL_CLAIMED, .width = 1, .values = 1, .tag = NONE};
  if (slot->depth > claimant->carried_depth && is_reentered(prepared, claimant->at, slot)) {
    item->width = with_exit_slots(prepared->code->version);
    item->opens_block = true;
    item->tag = recipe_of_exit(&prepared->recipes, slot);
  } else if (slot == claimant->top && slot->holds == HOLDS_OBJECT) {
    item->tag =
        remade_unentered(prepared, recipe_of_top(&prepared->recipes, slot, claimant->resume));
  }
  return item->tag != NONE;
}

// With `--like`, entering a block again would undo what a manager inside it has set, unless that
// one is entered again after it. So the blocks around a carried manager are carried too.
static uint32_t find_carried_depth(const Prepared *prepared, const Break *at, const Slot *slot) {
  if (prepared->recipes.sets_mode_for_good)
    return NONE;
  for (; slot && slot->depth; slot = slot->below) {
    uint32_t recipe = recipe_of_slot(&prepared->recipes, slot);
    bool is_exit = slot->kind == SLOT_WITH_EXIT;
    if (is_exit && !slot->output && (recipe == NONE || !is_reentered(prepared, at, slot)))
      return slot->depth;
    if (!is_exit && recipe != NONE && recipe_acts_at_once(&prepared->recipes, recipe))
      return slot->depth;
  }
  return 0;
}

// The blocks are those before the claimant's `resume`.
static bool lay_out_stack(Claimant *claimant, const Slot *top, State *state) {
  const Prepared *prepared = claimant->prepared;
  if (prepared->recipes.known && claimant->at)
    claimant->carried_depth = find_carried_depth(prepared, claimant->at, top);
  LayoutRequest request = {prepared->facts.slots, top, claimant->resume,
                           prepared->reenters && claimant->at ? claim_manager : NULL, claimant};
  *state = (State){0};
  if (!top)
    return fail(prepared->arena->error, ERROR_BYTECODE, NONE, "the stack underflows at the break");
  if (!stack_layout(prepared->arena, &request, &state->stack))
    return false;
  state->has_optional = state->stack.has_optional;
  for (uint32_t i = 0; i < state->stack.items.count; i++)
    state->has_context |= state->stack.items.items[i].opens_block;
  return true;
}

bool state_before_break(const Prepared *prepared, const Break *at, State *state) {
  const Slot *top = prepared->stacks->before[code_group_start(prepared->code, at->index)];
  return lay_out_stack(&(Claimant){prepared, at, NULL, at->index}, top, state);
}

// ---- Variables ----

// On 3.10 an argument that is a cell leaves its own slot empty.
static bool is_vacated(const Code *code, uint32_t slot) {
  return !code->version->has_one_variable_list && slot < header_parameter_count(&code->header) &&
         code_find_variable(code, code_variable_name(code, slot), VARIABLE_CELL) != NONE;
}

bool crosses_as_local(const Prepared *prepared, uint32_t slot) {
  return !closes_over(prepared, slot) && !is_vacated(prepared->code, slot);
}

static void add_local(const Prepared *prepared, uint32_t slot, Binding binding, State *state) {
  // A driver's parts declare every variable, but a call's parameters are all that locals() knows.
  bool needs_name = prepared->keeps_all && !prepared->hand_over->keeps_lifetimes;
  if (!crosses_as_local(prepared, slot) || (binding == BINDING_UNBOUND && !needs_name))
    return;
  LocalItem local = {slot, binding != BINDING_BOUND, NONE};
  if (prepared->reenters && !local.is_optional)
    local.recipe = remade_unentered(prepared, prepared->recipes.of_local[slot]);
  state->has_optional |= local.is_optional;
  (void)APPEND(prepared->arena, state->locals, local);
}

static bool add_all_locals(const Prepared *prepared, const Bits *bound, State *state) {
  for (uint32_t slot = 0; bound && slot < prepared->code->variables.count; slot++)
    add_local(prepared, slot, binding_in(prepared->facts.slots, bound, slot), state);
  return arena_ok(prepared->arena);
}

static Bits *find_needed(const Prepared *prepared, const Break *at, Successor next,
                         const State *state) {
  Arena *arena = prepared->arena;
  const Liveness *liveness = prepared->facts.liveness;
  // A callee's resume function can still raise into this function's handler.
  const Bits *live = live_before(arena, liveness, at->callee ? at->index : next.resume);
  // So can the entering of a context, even where the block ends straight after the break.
  uint32_t handler = state->has_context ? stacks_handler_target(prepared->stacks, at->index) : NONE;
  const Bits *in_handler = handler == NONE ? live : live_before(arena, liveness, handler);
  Bits *needed = arena_ok(arena) ? arena_copy(arena, live, liveness->words, sizeof(Bits)) : NULL;
  if (needed)
    bits_unite(needed, in_handler, liveness->words);
  return needed;
}

// With `--like` the order is TorchDynamo's, and what it would pass comes first.
static void add_needed_locals(const Prepared *prepared, const Break *at, Successor next,
                              const Bits *bound, State *state) {
  Bits *needed = find_needed(prepared, at, next, state);
  const Bits *for_dynamo = prepared->options->reenter
                               ? dynamo_live_before(prepared->arena, prepared->stacks, next.resume)
                               : needed;
  Bits *added = NEW(prepared->arena, Bits, prepared->facts.liveness->words);
  const Indices *first =
      prepared->frame_locals
          ? &prepared->frame_locals[at - prepared->breaks.items].after[next.jumped]
          : &(Indices){0};
  for (uint32_t i = 0; arena_ok(prepared->arena) && i < first->count; i++) {
    uint32_t slot = first->items[i];
    Binding binding = binding_in(prepared->facts.slots, bound, slot);
    if (slot >= prepared->first_factory)
      continue;
    bits_put(added, slot, true);
    if (binding == BINDING_UNBOUND && crosses_as_local(prepared, slot))
      (void)APPEND(prepared->arena, state->null_locals, slot);
    add_local(prepared, slot, binding, state);
  }
  for (uint32_t slot = 0; arena_ok(prepared->arena) && slot < prepared->code->variables.count &&
                          slot < prepared->first_factory;
       slot++) {
    Binding binding = binding_in(prepared->facts.slots, bound, slot);
    if (!bits_has(added, slot) &&
        (bits_has(needed, slot) || (binding == BINDING_BOUND && bits_has(for_dynamo, slot))))
      add_local(prepared, slot, binding, state);
  }
}

// A manager that crosses as it is may be re-entered at a later break, which needs what made it.
static void add_factory(const Prepared *prepared, uint32_t recipe, const Bits *bound,
                        State *state) {
  if (recipe == NONE ||
      code_op(prepared->code, code_group_start(prepared->code, recipe) - 1) != OP_STORE_FAST)
    return;
  uint32_t slot = factory_variable(prepared, recipe);
  for (uint32_t i = 0; i < state->locals.count; i++)
    if (state->locals.items[i].slot == slot)
      return;
  if (slot >= prepared->first_factory)
    add_local(prepared, slot, binding_in(prepared->facts.slots, bound, slot), state);
}

static void add_factories(const Prepared *prepared, const Bits *bound, State *state) {
  for (uint32_t i = 0, count = state->locals.count; i < count; i++)
    if (state->locals.items[i].recipe == NONE)
      add_factory(prepared, prepared->recipes.of_local[state->locals.items[i].slot], bound, state);
  for (uint32_t i = 0; i < state->stack.items.count; i++) {
    const StackItem *item = &state->stack.items.items[i];
    if (item->way != SPILL_CLAIMED)
      add_factory(prepared, recipe_of_slot(&prepared->recipes, item->slot), bound, state);
  }
}

// ---- The whole state ----

// `top` is the stack before the instruction, or a part of it.
static bool state_at(const Prepared *prepared, uint32_t index, const Slot *top, State *state) {
  const Bindings *slots = prepared->facts.slots;
  if (!lay_out_stack(&(Claimant){prepared, .resume = index}, top, state))
    return false;
  state->carries_namespace = namespace_crosses(&prepared->namespace, prepared->code, NONE);
  const Bits *bound =
      prepared->locals.count ? bindings_before(prepared->arena, slots, index) : NULL;
  for (uint32_t i = 0; bound && i < prepared->locals.count; i++) {
    uint32_t slot = prepared->locals.items[i];
    add_local(prepared, slot, binding_in(slots, bound, slot), state);
  }
  return arena_ok(prepared->arena);
}

bool state_at_start(const Prepared *prepared, State *state) {
  uint32_t start = code_body_start(prepared->code);
  return state_at(prepared, start, prepared->stacks->before[start], state);
}

bool state_in_suspension(const Prepared *prepared, const Suspension *suspension, State *state) {
  const Slot *operand = prepared->stacks->before[suspension->first];
  if (!state_at(prepared, suspension->first, operand ? operand->below : NULL, state))
    return false;
  state->takes_sent = true;
  return true;
}

bool state_after_break(const Prepared *prepared, const Break *at, Successor next, bool breaks_again,
                       State *state) {
  const Suspension *suspension = suspension_for_head(prepared, at->index);
  bool passes_all = prepared->hand_over->keeps_lifetimes;
  if (suspension)
    return state_in_suspension(prepared, suspension, state);
  const Slot *top = stack_after_break(prepared, at, next);
  const Bits *bound = bindings_after(prepared->arena, prepared->facts.slots, at->index);
  if (!lay_out_stack(&(Claimant){prepared, at, at->callee ? NULL : top, next.resume}, top, state))
    return false;
  state->carries_namespace =
      namespace_crosses(&prepared->namespace, prepared->code, passes_all ? NONE : next.resume);
  if (passes_all || prepared->keeps_all)
    return add_all_locals(prepared, bound, state);
  add_needed_locals(prepared, at, next, bound, state);
  if (prepared->reenters && breaks_again && arena_ok(prepared->arena))
    add_factories(prepared, bound, state);
  return arena_ok(prepared->arena);
}
