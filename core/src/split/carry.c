// Takes the stack apart into variables, and puts it together again. The two halves mirror each
// other, case for case.
#include "split/writer.h"

#include "analysis/describe.h"

static void explain_item(Writer *writer, Role role, const StackItem *item) {
  Builder *builder = writer->builder;
  builder_explain(
      builder, role,
      writer->cutter->is_described
          ? slot_describe(builder->arena, writer->cutter->stacks, item->slot, item->above)
          : NULL);
}

static void store_value(Writer *writer, uint32_t number) {
  builder_add(writer->builder, OP_STORE_FAST, writer_stack_slot(writer, number));
}

static void load_value(Writer *writer, uint32_t number) {
  builder_add(writer->builder, OP_LOAD_FAST, writer_stack_slot(writer, number));
}

// ---- Context managers ----

void load_factory(Writer *writer, uint32_t recipe) {
  const Code *code = writer->cutter->code;
  const Instr *store = code_at(code, code_group_start(code, recipe) - 1);
  emit_load_checked(writer->builder, writer_slot(writer, store->arg));
}

static void add_arguments(Writer *writer, const Slot *top, const Slot *callable) {
  Builder *builder = writer->builder;
  Indices producers = {0};
  for (; top != callable; top = top->below)
    if (top->kind != SLOT_NULL)
      (void)APPEND(builder->arena, producers, top->producer);
  while (producers.count)
    builder_add_like(builder, code_at(writer->cutter->code, producers.items[--producers.count]));
}

void remake_manager(Writer *writer, uint32_t recipe) {
  const Stacks *stacks = writer->cutter->stacks;
  builder_explain(writer->builder, ROLE_REMAKE_CONTEXT, recipe_name(stacks, recipe));
  emit_make_callable(writer->builder);
  add_arguments(writer, stacks->before[recipe], call_callable(stacks, recipe));
  for (uint32_t i = code_group_start(stacks->code, recipe); i <= recipe; i++)
    builder_add_like(writer->builder, code_at(stacks->code, i));
}

static void exit_context(Writer *writer, const StackItem *item) {
  writer_stand_at(writer, item->slot->producer);
  builder_explain(writer->builder, ROLE_EXIT_CONTEXT,
                  recipe_name(writer->cutter->stacks, item->recipe));
  emit_with_exit(writer->builder);
}

static void enter_context(Writer *writer, const StackItem *item) {
  const Instr *enter = code_at(writer->cutter->code, item->slot->producer);
  builder_explain(writer->builder, ROLE_ENTER_CONTEXT,
                  recipe_name(writer->cutter->stacks, item->recipe));
  emit_with_enter(writer->builder,
                  enter->op == OP_SETUP_WITH ? writer_label(writer, enter->target) : NONE);
}

// ---- 3.10's running handlers ----
// What a handler saved may be NULL, so it goes back to the interpreter. The exception being
// handled is what a second handler saves.

static void leave_handler(Writer *writer, const StackItem *item) {
  Builder *builder = writer->builder;
  builder_explain(builder, ROLE_SAVE_EXCEPTION, NULL);
  emit_throwaway(builder, 0);
  for (uint32_t nth = EXCEPTION_TRIPLE; nth-- > 0;)
    store_value(writer, item->number + nth);
  for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++)
    load_value(writer, item->number + nth);
  builder_add(builder, OP_POP_EXCEPT, 0);
  builder_explain(builder, ROLE_LEAVE_BLOCK, NULL);
  builder_add(builder, OP_POP_EXCEPT, 0);
}

static void enter_handler(Writer *writer, const StackItem *item) {
  Builder *builder = writer->builder;
  builder_explain(builder, ROLE_RESTORE_BLOCK, NULL);
  emit_throwaway(builder, 0);
  builder_explain(builder, ROLE_RESTORE_EXCEPTION, NULL);
  emit_throwaway(builder, 0);
  emit_pops(builder, EXCEPTION_TRIPLE);
  for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++)
    load_value(writer, item->number + nth);
  builder_add(builder, OP_POP_EXCEPT, 0);
}

// ---- One item ----

static void spill_item(Writer *writer, const StackItem *item) {
  Builder *builder = writer->builder;
  switch (item->how) {
  case CARRY_VALUE:
  case CARRY_OPTIONAL:
    explain_item(writer, ROLE_SAVE_SLOT, item);
    store_value(writer, item->number);
    return;
  case CARRY_NULL:
    explain_item(writer, ROLE_DROP_NULL, item);
    builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_NULL));
    return;
  case CARRY_LASTI:
    builder_explain(builder, ROLE_DROP_LASTI, NULL);
    emit_pops(builder, 1);
    return;
  case CARRY_HANDLER:
    leave_handler(writer, item);
    return;
  case CARRY_CONTEXT:
    exit_context(writer, item);
    break;
  case CARRY_MANAGER:
    break;
  }
  builder_explain(builder, ROLE_KEEP_FACTORY, recipe_name(writer->cutter->stacks, item->recipe));
  emit_pops(builder, item->how == CARRY_MANAGER);
  load_factory(writer, item->recipe);
  store_value(writer, item->number);
}

static void restore_item(Writer *writer, const StackItem *item) {
  Builder *builder = writer->builder;
  switch (item->how) {
  case CARRY_VALUE:
    explain_item(writer, ROLE_RESTORE_SLOT, item);
    load_value(writer, item->number);
    break;
  case CARRY_OPTIONAL:
    explain_item(writer, ROLE_RESTORE_SLOT, item);
    builder_add(builder, OP_LOAD_FAST_AND_CLEAR, writer_stack_slot(writer, item->number));
    break;
  case CARRY_NULL:
    explain_item(writer, ROLE_RESTORE_NULL, item);
    if (item->slot->kind == SLOT_NULL)
      builder_add(builder, OP_PUSH_NULL, 0);
    else // it will be stored back into a variable
      builder_add(builder, OP_LOAD_FAST_AND_CLEAR, writer_helper(writer, HELPER_NULL));
    break;
  case CARRY_LASTI:
    builder_explain(builder, ROLE_RESTORE_LASTI, NULL);
    emit_throwaway(builder, item->slot->depth - 1);
    break;
  case CARRY_HANDLER:
    enter_handler(writer, item);
    break;
  case CARRY_CONTEXT:
  case CARRY_MANAGER:
    writer_stand_at(writer,
                    item->how == CARRY_CONTEXT ? item->slot->producer : writer->part->resume);
    builder_explain(builder, ROLE_REMAKE_CONTEXT,
                    recipe_name(writer->cutter->stacks, item->recipe));
    load_value(writer, item->number);
    remake_manager(writer, item->recipe);
    if (item->how == CARRY_CONTEXT)
      enter_context(writer, item);
  }
}

// ---- The whole stack ----

void state_spill(Writer *writer, const Site *site, const State *state) {
  const Block *block = state->blocks;
  uint32_t depth = state->depth;
  for (uint32_t i = state->stack.count;; depth -= state->stack.items[i].width) {
    writer_stand_between(writer, site);
    for (; block && !block->is_handler && block->level >= depth; block = block->outer) {
      builder_explain(writer->builder, ROLE_LEAVE_BLOCK, NULL);
      builder_add(writer->builder, OP_POP_BLOCK, 0);
    }
    if (i-- == 0)
      return;
    spill_item(writer, &state->stack.items[i]);
    if (block && state->stack.items[i].how == CARRY_HANDLER)
      block = block->outer;
  }
}

void state_restore(Writer *writer, const Site *site, const State *state) {
  const Block *blocks[MAX_BLOCKS + 1] = {0};
  for (const Block *block = state->blocks; block; block = block->outer)
    blocks[block->count - 1] = block;
  const Block **next = blocks;
  uint32_t depth = 0;
  for (uint32_t i = 0;; depth += state->stack.items[i++].width) {
    writer_stand_between(writer, site);
    for (; *next && !(*next)->is_handler && (*next)->level <= depth; next++) {
      builder_explain(writer->builder, ROLE_RESTORE_BLOCK, NULL);
      builder_add_jump(writer->builder, OP_SETUP_FINALLY,
                       writer_label(writer, code_at(writer->cutter->code, (*next)->setup)->target));
    }
    if (i == state->stack.count)
      return;
    const StackItem *item = &state->stack.items[i];
    restore_item(writer, item);
    next += *next && (item->how == CARRY_HANDLER || item->how == CARRY_CONTEXT);
  }
}
