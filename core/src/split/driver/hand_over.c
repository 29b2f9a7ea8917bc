// How a part that a driver runs begins and ends. It is a plain function, and however it ends it
// returns a step and a state.
#include "split/driver/driver.h"

#include "base/indices.h"

// ---- Entering ----

// Every variable is declared, in the function's own order, which locals() shows.
static void declare_variables(Writer *writer) {
  const Prepared *prepared = writer->prepared;
  writer->helpers[HELPER_STATE] = writer_parameter(writer, helper_name(prepared, HELPER_STATE));
  if (writer->part->suspensions.count)
    writer->helpers[HELPER_ENTRY] = writer_parameter(writer, helper_name(prepared, HELPER_ENTRY));
  uint32_t parameter_count = writer->builder->code.variables.count;
  for (uint32_t slot = 0; slot < prepared->code->variables.count; slot++)
    if (crosses_as_local(prepared, slot))
      writer_slot(writer, slot);
  writer_declare_resume_function(writer, parameter_count);
}

static void write_entry(Writer *writer, const State *state, uint32_t index) {
  Builder *builder = writer->builder;
  if (writer->part->suspensions.count) {
    builder_explain(builder, ROLE_HIDE_HELPER, helper_name(writer->prepared, HELPER_ENTRY));
    builder_add(builder, OP_DELETE_FAST, writer_helper(writer, HELPER_ENTRY));
  }
  state_unpack(writer, state, 0);
  namespace_adopt(writer, state);
  builder_explain(builder, ROLE_FINISH, NULL);
  if (!builder->code.version->has_exception_table)
    builder_add_jump(builder, OP_SETUP_FINALLY, writer->escape.handler);
  stack_restore(&writer->spiller, &state->stack);
  builder_explain(builder, ROLE_JUMP_IN, NULL);
  emit_jump(builder, writer_label(writer, index));
}

// The instructions at which the part goes on after one of its suspensions.
static Indices list_wakes(const Writer *writer) {
  const Prepared *prepared = writer->prepared;
  Indices wakes = {0};
  for (uint32_t i = 0; i < writer->part->suspensions.count; i++) {
    const Suspension *suspension =
        &prepared->suspensions.list.items[writer->part->suspensions.items[i]];
    uint32_t handler = suspension_handler(prepared->stacks, suspension);
    if (plan_break_after(writer->output->plan, suspension) == NONE)
      (void)APPEND(writer->builder->arena, wakes, suspension->last + 1);
    if (handler != NONE)
      (void)APPEND(writer->builder->arena, wakes, handler);
  }
  indices_sort_unique(&wakes, 0);
  return wakes;
}

static void enter(Writer *writer) {
  Builder *builder = writer->builder;
  const Prepared *prepared = writer->prepared;
  const Part *part = writer->part;
  declare_variables(writer);
  writer->finish = builder_label(builder);
  writer->escape = (Catch){builder_label(builder), NONE, 0};
  if (builder->code.version->has_exception_table)
    writer->last_handler = builder_handler(builder, writer->escape.handler, 0, false);
  Indices wakes = list_wakes(writer);
  Case *cases = TAKE(builder->arena, Case, wakes.count + 1);
  if (!arena_ok(builder->arena))
    return;
  for (uint32_t i = 0; i <= wakes.count; i++)
    cases[i] = (Case){i ? entry_of_instruction(wakes.items[i - 1]) : 0, builder_label(builder)};
  int32_t line = builder->code.header.first_line;
  builder->position = (Position){line, line, -1, -1};
  builder_explain(builder, ROLE_CHOOSE_ENTRY, NULL);
  if (wakes.count)
    emit_dispatch(builder, writer_helper(writer, HELPER_ENTRY), cases, wakes.count + 1);
  builder_bind(builder, cases[0].label);
  write_entry(writer, &part->state, part->start.resume);
  State state;
  for (uint32_t i = 0; i < wakes.count && state_at(prepared, wakes.items[i], &state); i++) {
    builder_bind(builder, cases[i + 1].label);
    write_entry(writer, &state, wakes.items[i]);
  }
}

// ---- Leaving ----

static void close_escape(Writer *writer) {
  builder_explain(writer->builder, ROLE_FINISH, NULL);
  emit_try_end(writer->builder, &writer->escape);
}

static void return_step(Writer *writer, const State *state, uint32_t step, const Purpose *purpose) {
  Builder *builder = writer->builder;
  namespace_save(writer, state);
  stack_spill(&writer->spiller, &state->stack);
  close_escape(writer);
  builder->purpose = purpose;
  emit_int(builder, (int32_t)step);
  state_pack(writer, state, 1, true);
  builder->purpose = purpose;
  builder_add(builder, OP_BUILD_TUPLE, 2);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

static void leave(Writer *writer, const Break *at, const Part *next) {
  Arena *arena = writer->builder->arena;
  const char *name = arena_printf(arena, "the resume function of line %d",
                                  nearest_line(writer->prepared->code, at->index));
  writer_stand_between(writer, at->index);
  return_step(writer, &next->state, (uint32_t)(next - writer->output->plan->parts.items),
              purpose_new(arena, ROLE_NEXT_PART, name));
}

static void suspend(Writer *writer, const Suspension *suspension) {
  const Prepared *prepared = writer->prepared;
  uint32_t number = (uint32_t)(suspension - prepared->suspensions.list.items);
  State state;
  writer_stand_between(writer, suspension->first);
  if (state_at(prepared, suspension->first, &state))
    return_step(writer, &state, step_of_suspension(writer->output->plan, number),
                purpose_new(writer->builder->arena, ROLE_SUSPEND, NULL));
}

// The result is on the stack, and goes over the step.
static void jump_to_finish(Writer *writer, uint32_t step) {
  emit_int(writer->builder, (int32_t)step);
  emit_swap(writer->builder, 2);
  emit_jump(writer->builder, writer->finish);
}

static void write_return(Writer *writer, const Instr *instr) {
  Builder *builder = writer->builder;
  close_escape(writer);
  builder->origin = instr->origin;
  if (instr->op == OP_RETURN_CONST)
    emit_constant(builder, instr->value);
  jump_to_finish(writer, step_of_return(writer->output->plan));
}

// The locals are copied here, not moved, so that a traceback of this frame still shows them.
static void end(Writer *writer) {
  Builder *builder = writer->builder;
  builder->position = NO_POSITION;
  builder->origin = NONE;
  builder_explain(builder, ROLE_FINISH, NULL);
  emit_catch_as_value(builder, &writer->escape);
  emit_int(builder, (int32_t)step_of_raise(writer->output->plan));
  emit_swap(builder, 2);
  builder_bind(builder, writer->finish);
  state_pack(writer, &writer->output->plan->at_end, 2, false);
  builder_explain(builder, ROLE_FINISH, NULL);
  emit_swap(builder, 2);
  builder_add(builder, OP_LIST_APPEND, 1);
  builder_add(builder, OP_BUILD_TUPLE, 2);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

const HandOver HAND_OVER_BY_DRIVER = {enter, leave, write_return, suspend, end};
