// How a part that a driver runs is entered and left. It is a plain function with no parameters.
#include "split/driver/driver.h"

#include "base/indices.h"

// ---- Entering ----

static void raise_error(Writer *writer, Entry entry) {
  Builder *builder = writer->builder;
  const Instr *next = entry.next == NONE ? NULL : code_at(writer->prepared->code, entry.next);
  Position position = builder->position;
  writer_stand_at(writer, entry.recovery);
  builder->position = position;
  builder_explain(builder, ROLE_RAISE_KEPT, NULL);
  if (next && next->op == OP_SETUP_ASYNC_WITH && entry.recovery > entry.next)
    builder_add_jump(builder, next->op, writer_label(writer, next->target));
  cell_load(writer, HELPER_ERROR);
  cell_delete(writer, HELPER_ERROR);
  emit_reraise_value(builder);
}

// Nothing here looks for signals once the driver's cells are emptied: on 3.10 that is why the way
// on falls through the test. An entry with no `next` is used only for an error.
static void write_entry(Writer *writer, Entry entry, const State *state) {
  Builder *builder = writer->builder;
  Label raises = builder_label(builder);
  state_unpack(writer, state);
  if (state->takes_sent) {
    builder_explain(builder, ROLE_WAKE, NULL);
    cell_load(writer, HELPER_SENT);
  }
  builder_explain(builder, ROLE_DROP_STATE, NULL);
  cell_delete(writer, HELPER_PART);
  if (needs_cell(writer->output->plan, HELPER_ENTRY))
    cell_delete(writer, HELPER_ENTRY);
  if (state_size(state))
    cell_delete(writer, HELPER_STATE);
  if (state->takes_sent)
    cell_delete(writer, HELPER_SENT);
  if (entry.recovery != NONE && entry.next != NONE) {
    builder_explain(builder, ROLE_RAISE_KEPT, NULL);
    cell_load(writer, HELPER_ERROR);
    emit_singleton(builder, OBJECT_NONE);
    emit_operator(builder, "is");
    emit_jump_if(builder, false, raises);
    cell_delete(writer, HELPER_ERROR);
  }
  if (entry.next != NONE) {
    builder_explain(builder, ROLE_JUMP_IN, NULL);
    emit_jump_ahead(builder, writer_label(writer, entry.next));
  }
  builder_bind(builder, raises);
  if (entry.recovery != NONE)
    raise_error(writer, entry);
}

static bool is_break(const Writer *writer, const Suspension *suspension) {
  return plan_break_after(writer->output->plan, suspension) != NONE;
}

static void write_numbered_entry(void *context, uint32_t number) {
  Writer *writer = context;
  const Prepared *prepared = writer->prepared;
  if (!number) {
    write_entry(writer, entry_of_part(writer->part), &writer->part->state);
    return;
  }
  const Suspension *suspension = suspension_of_entry(prepared, number);
  Entry entry = entry_after_suspension(prepared, suspension);
  if (entry.number != number || is_break(writer, suspension)) {
    entry = entry_in_suspension(prepared, suspension);
    entry.next = NONE;
  }
  State state;
  if (state_in_suspension(prepared, suspension, &state))
    write_entry(writer, entry, &state);
}

static Indices list_entries(const Writer *writer) {
  Arena *arena = writer->builder->arena;
  const Prepared *prepared = writer->prepared;
  Indices numbers = {0};
  (void)APPEND(arena, numbers, 0);
  for (uint32_t i = 0; i < writer->part->suspensions.count; i++) {
    const Suspension *suspension =
        &prepared->suspensions.list.items[writer->part->suspensions.items[i]];
    Entry raising = entry_in_suspension(prepared, suspension);
    if (raising.recovery != NONE)
      (void)APPEND(arena, numbers, raising.number);
    if (!is_break(writer, suspension))
      (void)APPEND(arena, numbers, entry_after_suspension(prepared, suspension).number);
  }
  indices_sort_unique(&numbers, 0);
  return numbers;
}

static void enter(Writer *writer) {
  Builder *builder = writer->builder;
  const Prepared *prepared = writer->prepared;
  for (uint32_t i = 0; i < prepared->locals.count; i++)
    writer_slot(writer, prepared->locals.items[i]);
  declare_cells(writer, VARIABLE_FREE);
  writer_declare_resume_function(writer, 0, 0);
  int32_t line = builder->code.header.first_line;
  builder->position = (Position){line, line, -1, -1};
  Switch entries = {writer, HELPER_ENTRY, purpose_new(builder->arena, ROLE_CHOOSE_ENTRY, NULL),
                    write_numbered_entry, writer};
  Indices numbers = list_entries(writer);
  if (arena_ok(builder->arena))
    switch_write(&entries, numbers.items, numbers.count);
}

// ---- Leaving ----

static void name_next(Writer *writer, const Part *part, Entry entry, const State *state,
                      const Purpose *purpose) {
  Builder *builder = writer->builder;
  const Plan *plan = writer->output->plan;
  namespace_save(writer, state);
  state_pack(writer, state);
  if (entry.recovery != NONE) {
    builder_explain(builder, ROLE_EXPECT_ERROR, NULL);
    cell_store_none(writer, HELPER_ERROR);
    if (state->takes_sent)
      cell_store_none(writer, HELPER_SENT);
  }
  builder->purpose = purpose;
  cell_store_number(writer, HELPER_PART, (uint32_t)(part - plan->parts.items));
  if (needs_cell(plan, HELPER_ENTRY))
    cell_store_number(writer, HELPER_ENTRY, entry.number);
}

static void leave(Writer *writer, const Break *at, const Part *next) {
  Builder *builder = writer->builder;
  const char *name = arena_printf(builder->arena, "the resume function of line %d",
                                  nearest_line(writer->prepared->code, at->index));
  writer_stand_between(writer, at->index);
  name_next(writer, next, entry_of_part(next), &next->state,
            purpose_new(builder->arena, ROLE_NEXT_PART, name));
  emit_singleton(builder, OBJECT_NONE);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

static void suspend(Writer *writer, const Suspension *suspension) {
  Builder *builder = writer->builder;
  const Purpose *purpose = purpose_new(builder->arena, ROLE_SUSPEND, NULL);
  uint32_t operand = writer_helper(writer, HELPER_RESULT);
  State state;
  if (!state_in_suspension(writer->prepared, suspension, &state))
    return;
  writer_stand_between(writer, suspension->first);
  builder->purpose = purpose;
  builder_add(builder, OP_STORE_FAST, operand);
  name_next(writer, writer->part, entry_in_suspension(writer->prepared, suspension), &state,
            purpose);
  emit_take(builder, operand);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

const HandOver HAND_OVER_BY_DRIVER = {
    .name = "driver",
    .keeps_lifetimes = true,
    .way = CROSSES_IN_STATE,
    .way_if_optional = CROSSES_IN_STATE,
    .first_piece = PIECE_START,
    .prepare = share_locals,
    .plan = entries_plan,
    .enter = enter,
    .leave = leave,
    .suspend = suspend,
    .write_head = driver_write,
};
