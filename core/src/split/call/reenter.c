// Leaves `with` blocks before a break and enters new managers after it. What crosses in the place
// of a pending exit is the factory: the callable that made the manager.
#include "split/call/call.h"

#include "analysis/describe.h"
#include "split/like/maker.h"

static void explain(Writer *writer, Role role, uint32_t recipe) {
  builder_explain(writer->builder, role, recipe_name(writer->prepared->stacks, recipe));
}

void load_factory(Writer *writer, uint32_t recipe) {
  emit_load_checked(writer->builder,
                    writer_slot(writer, factory_variable(writer->prepared, recipe)));
}

static void add_arguments(Writer *writer, const Slot *top, const Slot *callable) {
  Builder *builder = writer->builder;
  Indices producers = {0};
  for (; top != callable; top = top->below)
    if (top->kind != SLOT_NULL)
      (void)APPEND(builder->arena, producers, top->producer);
  while (producers.count)
    builder_add_like(builder, code_at(writer->prepared->code, producers.items[--producers.count]));
}

void remake_manager(Writer *writer, uint32_t recipe) {
  const Prepared *prepared = writer->prepared;
  const Stacks *stacks = prepared->stacks;
  // A later break needs the factory again.
  if (writer->part->breaks.count) {
    explain(writer, ROLE_KEEP_FACTORY, recipe);
    emit_copy(writer->builder, 1);
    builder_add(writer->builder, OP_STORE_FAST,
                writer_slot(writer, factory_variable(prepared, recipe)));
  }
  explain(writer, ROLE_REMAKE_CONTEXT, recipe);
  if (prepared->recipes.known) {
    emit_maker_call(writer->builder, stacks, recipe, prepared->recipes.known[recipe]);
    return;
  }
  emit_make_callable(writer->builder);
  add_arguments(writer, stacks->before[recipe], call_callable(stacks, recipe));
  for (uint32_t i = code_group_start(stacks->code, recipe); i <= recipe; i++)
    builder_add_like(writer->builder, code_at(stacks->code, i));
}

static void spill_manager(void *owner, const StackItem *item) {
  Writer *writer = owner;
  if (item->opens_block) {
    writer_stand_at(writer, item->slot->producer);
    explain(writer, ROLE_EXIT_CONTEXT, item->tag);
    emit_with_exit(writer->builder);
  }
  explain(writer, ROLE_KEEP_FACTORY, item->tag);
  emit_pops(writer->builder, !item->opens_block);
  load_factory(writer, item->tag);
  builder_add(writer->builder, OP_STORE_FAST, spiller_variable(&writer->spiller, item->number));
}

static void restore_manager(void *owner, const StackItem *item) {
  Writer *writer = owner;
  writer_stand_at(writer, item->opens_block ? item->slot->producer : writer->part->start.resume);
  explain(writer, ROLE_REMAKE_CONTEXT, item->tag);
  builder_add(writer->builder, OP_LOAD_FAST, spiller_variable(&writer->spiller, item->number));
  remake_manager(writer, item->tag);
  if (!item->opens_block)
    return;
  const Instr *enter = code_at(writer->prepared->code, item->slot->producer);
  explain(writer, ROLE_ENTER_CONTEXT, item->tag);
  emit_with_enter(writer->builder,
                  enter->op == OP_SETUP_WITH ? writer_label(writer, enter->target) : NONE);
}

void reenter_start(Writer *writer) {
  writer->spiller.spill_claimed = spill_manager;
  writer->spiller.restore_claimed = restore_manager;
}

void renew_contexts(Writer *writer, const Break *at) {
  const Code *code = writer->prepared->code;
  State state;
  if (code_op(code, code_group_start(code, at->index)) == OP_END_FOR ||
      !state_before_break(writer->prepared, at, &state))
    return;
  writer_stand_between(writer, at->index);
  stack_spill(&writer->spiller, &state.stack);
  stack_restore(&writer->spiller, &state.stack);
}
