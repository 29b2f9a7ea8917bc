#include "split/driver/driver.h"

bool needs_cell(const Plan *plan, Helper helper) {
  if (helper == HELPER_ENTRY || helper == HELPER_SENT)
    return plan->prepared->suspensions.list.count > 0;
  return helper != HELPER_ERROR || plan->keeps_errors;
}

void declare_cells(Writer *writer, uint8_t kind) {
  Builder *builder = writer->builder;
  for (Helper helper = HELPER_PART; helper < HELPER_COUNT; helper++)
    if (needs_cell(writer->output->plan, helper))
      writer->helpers[helper] = builder_variable(
          builder, object_string(builder->arena, helper_name(writer->prepared, helper)), kind);
}

void cell_load(Writer *writer, Helper helper) {
  builder_add(writer->builder, OP_LOAD_DEREF, writer->helpers[helper]);
}

void cell_store(Writer *writer, Helper helper) {
  builder_add(writer->builder, OP_STORE_DEREF, writer->helpers[helper]);
}

void cell_delete(Writer *writer, Helper helper) {
  builder_add(writer->builder, OP_DELETE_DEREF, writer->helpers[helper]);
}

void cell_store_number(Writer *writer, Helper helper, uint32_t number) {
  emit_int(writer->builder, (int32_t)number);
  cell_store(writer, helper);
}

void cell_store_none(Writer *writer, Helper helper) {
  emit_singleton(writer->builder, OBJECT_NONE);
  cell_store(writer, helper);
}

// ---- Choosing by a number ----

typedef enum { TEST_EQUAL, TEST_LESS } Test;

// A part that was called at the recursion limit must still get to its handlers. So where comparing
// counts against that limit, it does arithmetic.
static void jump_unless(const Switch *how, Test test, uint32_t number, Label other) {
  Builder *builder = how->writer->builder;
  bool calculates = how->writer->part && builder->code.version->comparisons_recurse;
  builder->purpose = how->purpose;
  cell_load(how->writer, how->cell);
  if (!calculates) {
    emit_int(builder, (int32_t)number);
    emit_operator(builder, test == TEST_EQUAL ? "==" : "<");
  } else if (number) {
    emit_int(builder, (int32_t)number);
    emit_operator(builder, test == TEST_EQUAL ? "-" : "//");
  }
  emit_jump_if(builder, calculates, other);
}

void switch_write(const Switch *how, const uint32_t *numbers, uint32_t count) {
  enum { LONGEST_CHAIN = 8 };
  Builder *builder = how->writer->builder;
  if (count == 1) {
    how->write_case(how->context, numbers[0]);
    return;
  }
  Position position = builder->position;
  uint32_t handler = builder->handler;
  uint32_t first_count = count > LONGEST_CHAIN ? count / 2 : 1;
  Label rest = builder_label(builder);
  if (first_count == 1)
    jump_unless(how, TEST_EQUAL, numbers[0], rest);
  else
    jump_unless(how, TEST_LESS, numbers[first_count], rest);
  switch_write(how, numbers, first_count);
  builder_bind(builder, rest);
  builder->position = position;
  builder->handler = handler;
  builder->origin = NONE;
  switch_write(how, numbers + first_count, count - first_count);
}
