// The driver itself. It has the function's name, parameters and flags, and of its instructions only
// those that start the frame and those that suspend.
#include "split/driver/driver.h"

#include "code/assemble.h"

typedef struct {
  Writer writer;
  Builder *builder;
  const Plan *plan;
  const Prepared *prepared;
  Label top, called;
  bool shares_closure; // one tuple of cells is made for whichever part is called
} Driver;

static void stand_in_loop(Driver *driver) {
  int32_t line = driver->prepared->code->header.first_line;
  driver->builder->position = (Position){line, line, -1, -1};
  driver->builder->origin = NONE;
}

static uint32_t *count_up(Arena *arena, uint32_t count) {
  uint32_t *numbers = TAKE(arena, uint32_t, count);
  for (uint32_t i = 0; numbers && i < count; i++)
    numbers[i] = i;
  return numbers;
}

// ---- Starting ----

static void make_cell(Builder *builder, uint32_t slot) {
  builder_explain(builder, ROLE_MAKE_CELL, code_variable_name(&builder->code, slot));
  builder_add(builder, OP_MAKE_CELL, slot);
}

static void make_cells(Driver *driver) {
  const Prepared *prepared = driver->prepared;
  if (!version_has(prepared->code->version, OP_MAKE_CELL))
    return;
  for (uint32_t slot = 0; slot < prepared->code->variables.count; slot++)
    if (prepared->is_shared[slot])
      make_cell(driver->builder, slot);
  for (Helper helper = HELPER_PART; helper < HELPER_COUNT; helper++)
    if (needs_cell(driver->plan, helper))
      make_cell(driver->builder, driver->writer.helpers[helper]);
}

static Instr *copy_instruction(Driver *driver, uint32_t index, uint32_t handler) {
  Instr *instr = builder_append(driver->builder, code_at(driver->prepared->code, index));
  instr->handler = handler;
  instr->least_prefixes = 0;
  return instr;
}

// A generator expression of 3.15 makes its iterator here, and making that a real one takes a try.
static void copy_prefix(Driver *driver, uint32_t end) {
  Builder *builder = driver->builder;
  const Code *code = driver->prepared->code;
  Label first_label = builder->labels.count;
  for (uint32_t i = 0; i < end; i++)
    builder_label(builder);
  uint32_t cells_before = code_op(code, 0) == OP_COPY_FREE_VARS;
  for (uint32_t i = 0; i < end; i++) {
    const Instr *model = code_at(code, i);
    uint32_t handler = model->handler == NONE ? NONE : driver->writer.last_handler;
    const Handler *own = model->handler == NONE ? NULL : &code->handlers.items[model->handler];
    if (own && own->target < end)
      handler = builder_handler(builder, first_label + own->target, own->depth, own->lasti);
    if (i == cells_before)
      make_cells(driver);
    builder_bind(builder, first_label + i);
    Instr *instr = copy_instruction(driver, i, handler);
    if (op_has_target(code_info(code, i)))
      instr->target = model->target < end ? first_label + model->target : NONE;
  }
}

static void write_start(Driver *driver) {
  Builder *builder = driver->builder;
  Writer *writer = &driver->writer;
  const Part *first = driver->plan->parts.items;
  copy_prefix(driver, first->start.resume);
  builder->handler = writer->last_handler;
  stand_in_loop(driver);
  if (first->state.carries_namespace) {
    builder_explain(builder, ROLE_CARRY_NAMESPACE, NULL);
    builder_add(builder, OP_BUILD_MAP, 0);
    builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_NAMESPACE));
  }
  state_pack(writer, &first->state);
  builder_explain(builder, ROLE_DRIVER_START, NULL);
  cell_store_number(writer, HELPER_PART, 0);
  if (needs_cell(driver->plan, HELPER_ENTRY))
    cell_store_number(writer, HELPER_ENTRY, 0);
}

// ---- Calling a part ----

// A function that outlived its call would hold the cells, and change the order in which they die.
static void start_closure(Driver *driver) {
  Builder *builder = driver->builder;
  const Indices *closure = &driver->prepared->closure;
  uint32_t count = closure->count;
  emit_before_callable(builder);
  for (Helper helper = HELPER_PART; helper < HELPER_COUNT; helper++)
    if (needs_cell(driver->plan, helper)) {
      emit_load_cell(builder, driver->writer.helpers[helper]);
      count++;
    }
  for (uint32_t i = 0; i < closure->count; i++)
    emit_load_cell(builder, closure->items[i]);
  builder_add(builder, OP_BUILD_TUPLE, count);
}

static void call_part(void *context, uint32_t number) {
  Driver *driver = context;
  Builder *builder = driver->builder;
  const Object *code = driver->writer.output->objects[number];
  builder_explain(builder, ROLE_DRIVER_CALL, object_text(code->code->header.name));
  if (!driver->shares_closure)
    start_closure(driver);
  emit_function_of_closure(builder, code, true);
  emit_after_callable(builder);
  emit_call(builder, 0);
  builder_add(builder, OP_STORE_FAST, writer_helper(&driver->writer, HELPER_RESULT));
  if (number + 1 < driver->plan->parts.count)
    emit_jump_ahead(builder, driver->called);
}

static void call_next_part(Driver *driver) {
  Builder *builder = driver->builder;
  uint32_t count = driver->plan->parts.count;
  Switch parts = {&driver->writer, HELPER_PART,
                  purpose_new(builder->arena, ROLE_DRIVER_CHOOSE, "the part"), call_part, driver};
  const uint32_t *numbers = count_up(builder->arena, count);
  builder_explain(builder, ROLE_DRIVER_CALL, "the next part");
  if (driver->shares_closure)
    start_closure(driver);
  if (numbers)
    switch_write(&parts, numbers, count);
  builder_bind(builder, driver->called);
}

// Goes on if the cell is bound, with its value on the stack. `emit_catch` starts the other way.
static Catch try_to_load(Driver *driver, Helper cell) {
  Catch attempt = emit_try(driver->builder, 0);
  cell_load(&driver->writer, cell);
  emit_try_end(driver->builder, &attempt);
  return attempt;
}

static void return_if_finished(Driver *driver, const Catch *around) {
  Builder *builder = driver->builder;
  Label goes_on = builder_label(builder);
  builder_explain(builder, ROLE_DRIVER_FINISH, NULL);
  Catch unnamed = try_to_load(driver, HELPER_PART);
  emit_pops(builder, 1);
  emit_jump_ahead(builder, goes_on);
  emit_catch(builder, &unnamed);
  if (around)
    emit_try_end(builder, around);
  builder_add(builder, OP_LOAD_FAST, writer_helper(&driver->writer, HELPER_RESULT));
  builder_add(builder, OP_RETURN_VALUE, 0);
  builder->handler = unnamed.outer;
  builder_bind(builder, goes_on);
}

// ---- Suspending ----

// ___result -> ___sent, on a stack that is `depth` deep.
static void write_suspension(Driver *driver, const Suspension *suspension, uint32_t depth) {
  enum { PLACE_MASK = 3 };
  Builder *builder = driver->builder;
  const Code *code = driver->prepared->code;
  builder_explain(builder, ROLE_DRIVER_SUSPEND, NULL);
  emit_take(builder, writer_helper(&driver->writer, HELPER_RESULT));
  uint32_t end = suspension->send == NONE ? suspension->last + 1 : suspension->send - 1;
  for (uint32_t i = suspension->first; i < end; i++)
    copy_instruction(driver, i, builder->handler);
  if (suspension->send != NONE) {
    builder->origin = code_at(code, suspension->yield)->origin;
    emit_delegate(builder, (Delegation)(code_at(code, suspension->yield + 1)->arg & PLACE_MASK),
                  depth);
    builder->origin = NONE;
  }
  builder_explain(builder, ROLE_WAKE, NULL);
  cell_store(&driver->writer, HELPER_SENT);
}

// With no handler to go to, the values wait on this stack, so that an exception frees them.
static void suspend_holding_state(Driver *driver, const Suspension *suspension, uint32_t size) {
  Builder *builder = driver->builder;
  builder_explain(builder, ROLE_UNPACK_STATE, "each value");
  for (uint32_t i = 0; i < size; i++)
    state_load(&driver->writer, i);
  cell_delete(&driver->writer, HELPER_STATE);
  write_suspension(driver, suspension, size);
  builder_explain(builder, ROLE_MAKE_STATE, NULL);
  builder_add(builder, OP_BUILD_TUPLE, size);
  cell_store(&driver->writer, HELPER_STATE);
}

// A delegate sees the exception being handled, and one that is thrown in gets it for its context.
static void suspend_in_handler(Driver *driver, const Suspension *suspension, const State *state,
                               StackItem handler) {
  Builder *builder = driver->builder;
  Spiller *spiller = &driver->writer.spiller;
  Label done = builder_label(builder);
  uint32_t first = state_size(state) - state->stack.values + handler.number;
  handler.number = 0;
  builder_explain(builder, ROLE_UNPACK_STATE, "the exception being handled");
  for (uint32_t nth = 0; nth < handler.values; nth++) {
    state_load(&driver->writer, first + nth);
    builder_add(builder, OP_STORE_FAST, spiller_variable(spiller, nth));
  }
  stack_restore(spiller, &(StackLayout){.items = {&handler, 1, 1}, .depth = handler.width});
  Catch running = emit_handler_body(builder, handler.width);
  write_suspension(driver, suspension, handler.width);
  builder_explain(builder, ROLE_LEAVE_HANDLER, NULL);
  builder->handler = running.outer;
  builder_add(builder, OP_POP_EXCEPT, 0);
  emit_jump_ahead(builder, done);
  emit_handler_cleanup(builder, &running);
  builder_bind(builder, done);
}

static const StackItem *innermost_handler(const State *state) {
  for (uint32_t i = state->stack.items.count; i-- > 0;)
    if (state->stack.items.items[i].way == SPILL_HANDLER)
      return &state->stack.items.items[i];
  return NULL;
}

// The part has named the entry for an exception. Without one, the function may go on elsewhere.
static void name_entry_after(Driver *driver, const Suspension *suspension, Entry named) {
  Writer *writer = &driver->writer;
  uint32_t at = plan_break_after(driver->plan, suspension);
  Entry entry = entry_after_suspension(driver->prepared, suspension);
  builder_explain(driver->builder, ROLE_WAKE, NULL);
  if (at != NONE) {
    uint32_t part = driver->plan->parts_of[at].first;
    entry = entry_of_part(&driver->plan->parts.items[part]);
    builder_explain(driver->builder, ROLE_NEXT_PART, "the resume function");
    cell_store_number(writer, HELPER_PART, part);
  }
  if (entry.number != named.number)
    cell_store_number(writer, HELPER_ENTRY, entry.number);
  if (entry.recovery != NONE && named.recovery == NONE)
    cell_store_none(writer, HELPER_ERROR);
  if (entry.recovery == NONE && named.recovery != NONE)
    cell_delete(writer, HELPER_ERROR);
}

static void suspend_for_entry(Driver *driver, uint32_t number) {
  Builder *builder = driver->builder;
  const Suspension *suspension = suspension_of_entry(driver->prepared, number);
  Entry named = entry_in_suspension(driver->prepared, suspension);
  uint32_t around = builder->handler;
  State state;
  if (!state_in_suspension(driver->prepared, suspension, &state))
    return;
  writer_stand_between(&driver->writer, suspension->yield);
  builder->handler = around;
  if (innermost_handler(&state))
    suspend_in_handler(driver, suspension, &state, *innermost_handler(&state));
  else if (named.recovery == NONE && state_size(&state))
    suspend_holding_state(driver, suspension, state_size(&state));
  else
    write_suspension(driver, suspension, 0);
  name_entry_after(driver, suspension, named);
}

static void go_round(void *context, uint32_t entry) {
  Driver *driver = context;
  if (entry)
    suspend_for_entry(driver, entry);
  builder_explain(driver->builder, ROLE_DRIVER_LOOP, NULL);
  emit_jump_back(driver->builder, driver->top);
}

// ---- The loop ----

static void write_loop(Driver *driver, const Catch *around) {
  Builder *builder = driver->builder;
  Switch entries = {&driver->writer, HELPER_ENTRY,
                    purpose_new(builder->arena, ROLE_DRIVER_CHOOSE, "the yield or await"), go_round,
                    driver};
  uint32_t count = driver->prepared->suspensions.list.count + 1;
  const uint32_t *numbers = count_up(builder->arena, count);
  builder_bind(builder, driver->top);
  call_next_part(driver);
  return_if_finished(driver, around);
  if (numbers)
    switch_write(&entries, numbers, count);
}

// If ___error holds one already, the part has failed to start twice, and there is no way in.
static void write_loop_that_keeps_errors(Driver *driver) {
  Builder *builder = driver->builder;
  Writer *writer = &driver->writer;
  uint32_t caught = writer_helper(writer, HELPER_CAUGHT);
  Label again = builder_label(builder);
  Label raises = builder_label(builder);
  builder_bind(builder, again);
  builder_explain(builder, ROLE_DRIVER_CATCH, NULL);
  Catch around = emit_try(builder, 0);
  write_loop(driver, &around);
  stand_in_loop(driver);
  builder_explain(builder, ROLE_DRIVER_CATCH, NULL);
  emit_catch_as_value(builder, &around);
  builder_add(builder, OP_STORE_FAST, caught);
  Catch unexpected = try_to_load(driver, HELPER_ERROR);
  emit_singleton(builder, OBJECT_NONE);
  emit_operator(builder, "is");
  emit_jump_if(builder, false, raises);
  emit_take(builder, caught);
  cell_store(writer, HELPER_ERROR);
  emit_jump_back(builder, again);
  emit_catch(builder, &unexpected);
  builder_bind(builder, raises);
  emit_take(builder, caught);
  emit_reraise_value(builder);
}

const Object *driver_write(Arena *arena, Output *output, const Code **kept) {
  enum { MOST_CELL_LOADS = 4096 };
  const Plan *plan = output->plan;
  const Code *code = plan->prepared->code;
  Builder builder;
  builder_start(&builder, arena, code->version, &code->header);
  builder.code.constants = code->constants;
  Driver driver = {.builder = &builder,
                   .plan = plan,
                   .prepared = plan->prepared,
                   .top = builder_label(&builder),
                   .called = builder_label(&builder),
                   .shares_closure = (uint64_t)plan->parts.count * plan->prepared->closure.count >
                                     MOST_CELL_LOADS};
  writer_start(&driver.writer, &builder, output, NULL);
  for (uint32_t slot = 0; arena_ok(arena) && slot < code->variables.count; slot++)
    driver.writer.slots[slot] = builder_variable(&builder, code->variables.items[slot].name,
                                                 code->variables.items[slot].kind);
  declare_cells(&driver.writer, VARIABLE_CELL);
  writer_open_converter(&driver.writer);
  if (!arena_ok(arena))
    return NULL;
  write_start(&driver);
  if (plan->keeps_errors)
    write_loop_that_keeps_errors(&driver);
  else
    write_loop(&driver, NULL);
  writer_close_converter(&driver.writer);
  Code *written = builder_finish(&builder);
  *kept = written;
  return assemble(arena, written);
}
