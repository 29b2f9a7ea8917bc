#include "split/cutter.h"

#include "rewrite/emit_blocks.h"
#include "split/dynamo.h"

unsigned site_successors(const Code *code, uint32_t index, Part parts[2]) {
  const OpInfo *info = code_info(code, index);
  unsigned count = 0;
  if (op_falls_through(info))
    parts[count++] = (Part){.resume = index + 1};
  if (info->flow == FLOW_BRANCH || info->flow == FLOW_JUMP) {
    // An exhausted FOR_ITER and the end of its loop cannot be parted.
    unsigned skipped = code_op(code, index) == OP_FOR_ITER ? code->version->loop_end_length : 0;
    parts[count++] = (Part){.resume = code_at(code, index)->target + skipped, .jumped = true};
  }
  return count;
}

int32_t site_line(const Code *code, uint32_t index) {
  for (uint32_t i = index + 1; i-- > 0;)
    if (code_at(code, i)->position.line >= 0)
      return code_at(code, i)->position.line;
  return code->header.first_line;
}

bool may_find_cell_empty(Cutter *cutter, uint32_t index) {
  const OpInfo *info = code_info(cutter->code, index);
  if (info->operand != OPERAND_CELL ||
      (info->access != ACCESS_LOAD && info->access != ACCESS_DELETE) ||
      !(cutter->code->variables.items[code_at(cutter->code, index)->arg].kind & VARIABLE_CELL))
    return false;
  return cutter->facts.cells->found[index] & BINDING_UNBOUND ||
         scope_known(cutter->arena, cutter->scope)->deletes_free_variable;
}

// ---- The stack ----

// It must protect the breaking instruction, and be left where it is by it.
static bool is_reentered(Cutter *cutter, const Site *site, const Slot *exit) {
  const Stacks *stacks = cutter->stacks;
  if (!cutter->reenters || !with_block_protects(stacks, exit, site->index))
    return false;
  Op op = code_op(cutter->code, site->index);
  const Slot *before = stacks->before[site->index];
  uint32_t top = exit->depth + with_exit_slots(cutter->code->version) - 1;
  if (op == OP_POP_BLOCK)
    return stacks->blocks && stacks->blocks[site->index] &&
           stacks->blocks[site->index]->setup != exit->producer;
  uint32_t moved = op == OP_SWAP ? code_at(cutter->code, site->index)->arg : 0;
  return before->depth >= top + moved;
}

static StackItem classify(Cutter *cutter, const Site *site, const Slot *slot) {
  const Version *version = cutter->code->version;
  if (slot->kind == SLOT_SAVED_EXCEPTION && !version->has_exception_table)
    return (StackItem){CARRY_HANDLER, .width = EXCEPTION_TRIPLE, .values = EXCEPTION_TRIPLE};
  if (slot->kind == SLOT_LASTI)
    return (StackItem){CARRY_LASTI, .width = 1};
  if (is_reentered(cutter, site, slot))
    return (StackItem){CARRY_CONTEXT, .width = with_exit_slots(version), .values = 1,
                       .recipe = recipe_of_exit(&cutter->recipes, slot)};
  uint8_t holds = bindings_slot_holds(cutter->facts.slots, slot);
  if (holds & HOLDS_RAW || (holds > HOLDS_NULL && !version_has(version, OP_LOAD_FAST_AND_CLEAR)))
    fail(cutter->arena->error, ERROR_REFUSED, site->offset,
         "the stack holds a raw index or a possible NULL that no instruction can put back");
  Carry how = holds == HOLDS_OBJECT ? CARRY_VALUE
              : holds == HOLDS_NULL ? CARRY_NULL
                                    : CARRY_OPTIONAL;
  return (StackItem){how, .width = 1, .values = how != CARRY_NULL};
}

static const Slot *stack_at(Cutter *cutter, const Site *site, const Part *part) {
  if (!part)
    return cutter->stacks->before[code_group_start(cutter->code, site->index)];
  if (part->jumped && code_op(cutter->code, site->index) == OP_FOR_ITER)
    return cutter->stacks->before[part->resume];
  const Slot *stack = stack_after(cutter->arena, cutter->stacks, site->index, part->jumped);
  return stack && site->callee ? stack->below : stack;
}

static void note_unentered_manager(Cutter *cutter, const Part *part, State *state) {
  StackItem *top = &state->stack.items[state->stack.count - 1];
  uint32_t recipe = recipe_of_top(&cutter->recipes, top->slot, part->resume);
  if (top->how == CARRY_VALUE && recipe != NONE) {
    top->how = CARRY_MANAGER;
    top->recipe = recipe;
  }
}

bool state_of_stack(Cutter *cutter, const Site *site, const Part *part, State *state) {
  Arena *arena = cutter->arena;
  const Slot *top = stack_at(cutter, site, part);
  const Slot **slots = top ? NEW(arena, const Slot *, top->depth + EXCEPTION_TRIPLE) : NULL;
  if (!slots)
    return fail(arena->error, ERROR_BYTECODE, site->offset, "the stack underflows at the break");
  *state = (State){.depth = top->depth};
  if (cutter->stacks->blocks)
    state->blocks = cutter->stacks->blocks[part ? part->resume : site->index];
  for (; top->depth; top = top->below)
    slots[top->depth - 1] = top;
  for (uint32_t at = 0; at < state->depth && arena_ok(arena);) {
    StackItem item = classify(cutter, site, slots[at]);
    item.slot = slots[at];
    item.above = slots[at + 1];
    item.number = state->stack_values;
    if (item.how == CARRY_CONTEXT && item.recipe == NONE)
      fail(arena->error, ERROR_REFUSED, site->offset, "a with block's manager cannot be rebuilt");
    state->stack_values += item.values;
    state->has_optional |= item.how == CARRY_OPTIONAL;
    state->has_context |= item.how == CARRY_CONTEXT;
    at += item.width;
    (void)APPEND(arena, state->stack, item);
  }
  if (cutter->reenters && part && !site->callee && state->stack.count)
    note_unentered_manager(cutter, part, state);
  return arena_ok(arena);
}

// ---- Variables ----

// On 3.10 an argument that is a cell leaves its own slot empty.
static bool is_vacated(const Code *code, uint32_t slot) {
  return !code->version->has_one_variable_list && slot < header_parameter_count(&code->header) &&
         code_find_variable(code, code_variable_name(code, slot), VARIABLE_CELL) != NONE;
}

bool state_of_part(Cutter *cutter, Part *part) {
  Arena *arena = cutter->arena;
  const Facts *facts = &cutter->facts;
  const Site *site = &cutter->sites.items[part->site];
  State *state = &part->state;
  // A callee's resume function can still raise into this function's handler.
  const Bits *live = live_before(arena, facts->liveness, site->callee ? site->index : part->resume);
  const Bits *bound = bindings_after(arena, facts->slots, site->index);
  if (!state_of_stack(cutter, site, part, state))
    return false;
  // So can the entering of a context, even where the block ends straight after the break.
  uint32_t handler = state->has_context ? stacks_handler_target(facts->stacks, site->index) : NONE;
  const Bits *in_handler = handler == NONE ? live : live_before(arena, facts->liveness, handler);
  const Bits *for_dynamo =
      cutter->options->reenter ? dynamo_live_before(arena, facts->stacks, part->resume) : live;
  bool keeps_all = facts->liveness->keeps_all;
  for (uint32_t slot = 0; arena_ok(arena) && slot < cutter->code->variables.count; slot++) {
    Binding binding = binding_in(facts->slots, bound, slot);
    bool needed = slot >= cutter->first_factory
                      ? part->sites.count > 0
                      : bits_has(live, slot) || bits_has(in_handler, slot) ||
                            (binding == BINDING_BOUND && bits_has(for_dynamo, slot));
    if (!needed || cutter_closes_over(cutter, slot) || is_vacated(cutter->code, slot) ||
        (binding == BINDING_UNBOUND && !keeps_all))
      continue;
    uint32_t recipe = cutter->reenters ? cutter->recipes.of_local[slot] : NONE;
    Carry how = binding != BINDING_BOUND ? CARRY_OPTIONAL
                : recipe != NONE         ? CARRY_MANAGER
                                         : CARRY_VALUE;
    state->has_optional |= how == CARRY_OPTIONAL;
    (void)APPEND(arena, state->locals, (LocalItem){how, slot, recipe});
  }
  state->carries_namespace =
      keeps_all && !cutter->code->version->locals_are_a_snapshot &&
      (cutter->first_reader <= site->index || tuple_has_text(cutter->code->names, "exec"));
  return arena_ok(arena);
}
