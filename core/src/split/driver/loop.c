// The driver itself. It is a new form of the function, with its variables, flags and handlers, and
// of its instructions only those that start the frame and those that suspend. Each of those runs on
// the stack and locals that it had, so send(), throw() and close() find what they always found.
#include "split/driver/driver.h"

#include "code/assemble.h"

typedef struct {
  Writer writer;
  Builder *builder;
  const Plan *plan;
  const Prepared *prepared;
  Case *steps;
  Label next_step;    // takes a step and a state from the stack
  Label choose;       // goes to the step in ___step
  bool *is_caught;    // by instruction: it starts a handler that the driver names
  uint32_t converter; // the handler that converts a StopIteration, or NONE
} Driver;

static void store_number(Driver *driver, Helper helper, uint32_t number) {
  emit_int(driver->builder, (int32_t)number);
  builder_add(driver->builder, OP_STORE_FAST, writer_helper(&driver->writer, helper));
}

static void stand_in_loop(Driver *driver) {
  int32_t line = driver->prepared->code->header.first_line;
  driver->builder->position = (Position){line, line, -1, -1};
  driver->builder->handler = driver->builder->origin = NONE;
}

static bool suspends(const Driver *driver) {
  return driver->prepared->suspensions.list.count > 0;
}

static void save_state(Driver *driver, const State *state) {
  stack_spill(&driver->writer.spiller, &state->stack);
  state_pack(&driver->writer, state, 0, true);
  builder_explain(driver->builder, ROLE_MAKE_STATE, NULL);
  builder_add(driver->builder, OP_STORE_FAST, writer_helper(&driver->writer, HELPER_STATE));
}

// ---- Running the parts ----

static void write_start(Driver *driver) {
  Builder *builder = driver->builder;
  const Part *first = driver->plan->parts.items;
  for (uint32_t i = 0; i < first->start.resume; i++)
    builder_copy(builder, i);
  stand_in_loop(driver);
  if (first->state.carries_namespace) {
    builder_explain(builder, ROLE_CARRY_NAMESPACE, NULL);
    builder_add(builder, OP_BUILD_MAP, 0);
    builder_add(builder, OP_STORE_FAST, writer_helper(&driver->writer, HELPER_NAMESPACE));
  }
  save_state(driver, &first->state);
  if (suspends(driver))
    store_number(driver, HELPER_ENTRY, 0);
}

static void call_part(Driver *driver, uint32_t number) {
  Builder *builder = driver->builder;
  Writer *writer = &driver->writer;
  const Object *code = writer->output->objects[number];
  bool has_entry = driver->plan->parts.items[number].suspensions.count > 0;
  builder_bind(builder, driver->steps[number].label);
  builder_explain(builder, ROLE_DRIVER_CALL, object_text(code->code->header.name));
  if (suspends(driver))
    store_number(driver, HELPER_PART, number);
  emit_before_callable(builder);
  writer_make_function(writer, code);
  emit_after_callable(builder);
  builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_STATE));
  if (has_entry)
    builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_ENTRY));
  emit_call(builder, 1 + has_entry);
  if (number + 1 < driver->plan->parts.count)
    emit_jump(builder, driver->next_step);
}

static void write_loop(Driver *driver) {
  Builder *builder = driver->builder;
  Writer *writer = &driver->writer;
  for (uint32_t i = 0; i < driver->plan->parts.count; i++)
    call_part(driver, i);
  builder_bind(builder, driver->next_step);
  builder_explain(builder, ROLE_DRIVER_LOOP, NULL);
  builder_add(builder, OP_UNPACK_SEQUENCE, 2);
  builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_STEP));
  builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_STATE));
  if (suspends(driver))
    store_number(driver, HELPER_ENTRY, 0);
  builder_bind(builder, driver->choose);
  builder_explain(builder, ROLE_DRIVER_CHOOSE, NULL);
  emit_dispatch(builder, writer_helper(writer, HELPER_STEP), driver->steps,
                step_of_raise(driver->plan) + 1);
}

static void write_finish(Driver *driver) {
  Builder *builder = driver->builder;
  Case ways[] = {{step_of_return(driver->plan), builder_label(builder)},
                 {step_of_raise(driver->plan), builder_label(builder)}};
  stand_in_loop(driver);
  builder_bind(builder, driver->steps[ways[0].number].label);
  builder_bind(builder, driver->steps[ways[1].number].label);
  state_unpack(&driver->writer, &driver->plan->at_end, 1);
  builder_explain(builder, ROLE_DRIVER_FINISH, NULL);
  emit_dispatch(builder, writer_helper(&driver->writer, HELPER_STEP), ways, LENGTH(ways));
  builder_bind(builder, ways[1].label);
  builder->handler = driver->converter;
  emit_reraise_value(builder);
  builder->handler = NONE;
  builder_bind(builder, ways[0].label);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

// ---- Suspending ----

// Goes back to the part that suspended, which goes on at that instruction.
static void wake_part(Driver *driver, uint32_t index) {
  Builder *builder = driver->builder;
  State state;
  if (!state_at(driver->prepared, index, &state))
    return;
  save_state(driver, &state);
  builder_explain(builder, ROLE_WAKE, NULL);
  store_number(driver, HELPER_ENTRY, entry_of_instruction(index));
  builder_add(builder, OP_LOAD_FAST, writer_helper(&driver->writer, HELPER_PART));
  builder_add(builder, OP_STORE_FAST, writer_helper(&driver->writer, HELPER_STEP));
  emit_jump(builder, driver->choose);
}

static void wake_at_break(Driver *driver, uint32_t at) {
  uint32_t part = driver->plan->parts_of[at].first;
  save_state(driver, &driver->plan->parts.items[part].state);
  builder_explain(driver->builder, ROLE_WAKE, NULL);
  store_number(driver, HELPER_ENTRY, 0);
  emit_jump(driver->builder, driver->steps[part].label);
}

static void note_handlers(Driver *driver, const Suspension *suspension, const State *state) {
  const Stacks *stacks = driver->prepared->stacks;
  uint32_t handler = suspension_handler(stacks, suspension);
  if (handler != NONE)
    driver->is_caught[handler] = true;
  for (const Block *block = state->stack.blocks; block; block = block->outer)
    if (!block->is_handler)
      driver->is_caught[code_at(stacks->code, block->setup)->target] = true;
}

// The compiler leaves some instructions that cannot raise outside the handlers of their neighbours.
static void copy_suspending(Driver *driver, const Suspension *suspension, uint32_t index,
                            Label after) {
  const Code *code = driver->prepared->code;
  uint32_t handler = stacks_handler_target(driver->prepared->stacks, index);
  Instr *instr = builder_copy(driver->builder, index);
  instr->least_prefixes = 0;
  if (op_jumps(code_info(code, index)) && instr->target == suspension->last + 1)
    instr->target = after;
  if (handler != NONE && handler != suspension->cleanup && !converts_stop_iteration(code, handler))
    driver->is_caught[handler] = true;
}

static void write_suspension(Driver *driver, uint32_t number) {
  Builder *builder = driver->builder;
  Writer *writer = &driver->writer;
  const Suspension *suspension = &driver->prepared->suspensions.list.items[number];
  Label after = builder_label(builder);
  State state;
  if (!state_at(driver->prepared, suspension->first, &state))
    return;
  note_handlers(driver, suspension, &state);
  builder_bind(builder, driver->steps[step_of_suspension(driver->plan, number)].label);
  writer_stand_between(writer, suspension->first);
  builder_explain(builder, ROLE_DRIVER_SUSPEND, NULL);
  builder_add(builder, OP_DELETE_FAST, writer_helper(writer, HELPER_STEP));
  builder_add(builder, OP_DELETE_FAST, writer_helper(writer, HELPER_ENTRY));
  state_unpack(writer, &state, 0);
  stack_restore(&writer->spiller, &state.stack);
  for (uint32_t i = suspension->first; i <= suspension->last; i++)
    copy_suspending(driver, suspension, i, after);
  builder_bind(builder, after);
  writer_stand_between(writer, suspension->yield);
  uint32_t at = plan_break_after(driver->plan, suspension);
  if (at == NONE)
    wake_part(driver, suspension->last + 1);
  else
    wake_at_break(driver, at);
  bool is_inside =
      suspension->cleanup >= suspension->first && suspension->cleanup <= suspension->last;
  for (uint32_t nth = 0; suspension->cleanup != NONE && !is_inside && nth < 2; nth++)
    copy_suspending(driver, suspension, suspension->cleanup + nth, after);
}

// Each handler of the function stands here only to pass the exception to the part that has it.
static void write_handlers(Driver *driver) {
  const Code *code = driver->prepared->code;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    if (converts_stop_iteration(code, i) && i + 1 < code->instrs.count) {
      builder_copy(driver->builder, i);
      builder_copy(driver->builder, i + 1);
    } else if (driver->is_caught[i]) {
      builder_bind(driver->builder, i);
      stand_in_loop(driver);
      wake_part(driver, i);
    }
  }
}

static uint32_t find_converter(Builder *builder, const Code *code) {
  uint32_t found = NONE;
  for (uint32_t i = 0; i < builder->code.handlers.count; i++)
    if (converts_stop_iteration(code, code->handlers.items[i].target)) {
      builder->code.handlers.items[i].depth = 0;
      found = i;
    }
  return found;
}

const Object *driver_write(Arena *arena, Output *output, const Code **kept) {
  const Plan *plan = output->plan;
  const Code *code = plan->prepared->code;
  Builder builder;
  builder_start_from(&builder, arena, code);
  Driver driver = {.builder = &builder,
                   .plan = plan,
                   .prepared = plan->prepared,
                   .steps = TAKE(arena, Case, step_of_raise(plan) + 1),
                   .next_step = builder_label(&builder),
                   .choose = builder_label(&builder),
                   .is_caught = NEW(arena, bool, code->instrs.count),
                   .converter = find_converter(&builder, code)};
  writer_start(&driver.writer, &builder, output, NULL);
  if (!arena_ok(arena))
    return NULL;
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    driver.writer.slots[slot] = slot;
  for (uint32_t step = 0; step <= step_of_raise(plan); step++)
    driver.steps[step] = (Case){step, builder_label(&builder)};
  write_start(&driver);
  write_loop(&driver);
  write_finish(&driver);
  for (uint32_t i = 0; i < plan->prepared->suspensions.list.count; i++)
    write_suspension(&driver, i);
  write_handlers(&driver);
  Code *written = builder_finish(&builder);
  *kept = written;
  return assemble(arena, written);
}
