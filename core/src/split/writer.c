#include "split/writer.h"

const char *helper_name(Helper helper) {
  static const char *const NAMES[HELPER_COUNT] = {"__nested_resume_fns", "__nested_frame_values",
                                                  "__is_tracing_resume_prologue", "___namespace",
                                                  "___null"};
  return NAMES[helper];
}

const char *stack_parameter_name(Arena *arena, uint32_t number) {
  static const char *const FIRST[] = {"___stack0", "___stack1", "___stack2", "___stack3"};
  return number < LENGTH(FIRST) ? FIRST[number] : arena_printf(arena, "___stack%u", number);
}

static uint32_t declare_local(Builder *builder, const char *name) {
  return builder_variable(builder, object_string(builder->arena, name), VARIABLE_LOCAL);
}

uint32_t writer_slot(Writer *writer, uint32_t variable) {
  const Variable *model = &writer->cutter->code->variables.items[variable];
  uint8_t cell = model->kind & (VARIABLE_CELL | VARIABLE_FREE) ? VARIABLE_CELL : 0;
  if (writer->slots[variable] == NONE)
    writer->slots[variable] = builder_variable(writer->builder, model->name, VARIABLE_LOCAL | cell);
  return writer->slots[variable];
}

uint32_t writer_helper(Writer *writer, Helper helper) {
  if (writer->helpers[helper] == NONE)
    writer->helpers[helper] = declare_local(writer->builder, helper_name(helper));
  return writer->helpers[helper];
}

uint32_t writer_stack_slot(Writer *writer, uint32_t number) {
  Arena *arena = writer->builder->arena;
  while (writer->stack_slots.count <= number) {
    uint32_t slot =
        declare_local(writer->builder, stack_parameter_name(arena, writer->stack_slots.count));
    if (!APPEND(arena, writer->stack_slots, slot))
      return NONE;
  }
  return writer->stack_slots.items[number];
}

Label writer_label(const Writer *writer, uint32_t index) {
  const Cutter *cutter = writer->cutter;
  const Stamped *label = &cutter->labels[cutter->facts.graph->block_of[index]];
  return label->stamp == cutter->stamp ? label->value : NONE;
}

static uint32_t handler_for(Writer *writer, uint32_t number) {
  Cutter *cutter = writer->cutter;
  const Handler *handler = &cutter->code->handlers.items[number];
  if (cutter->handlers[number].stamp != cutter->stamp)
    cutter->handlers[number] = (Stamped){
        cutter->stamp, builder_handler(writer->builder, writer_label(writer, handler->target),
                                       handler->depth, handler->lasti)};
  return cutter->handlers[number].value;
}

void writer_stand_at(Writer *writer, uint32_t index) {
  const Instr *instr = code_at(writer->cutter->code, index);
  writer->builder->position = instr->position;
  writer->builder->handler = instr->handler == NONE ? NONE : handler_for(writer, instr->handler);
  writer->builder->origin = NONE;
}

void writer_stand_between(Writer *writer, const Site *site) {
  const Code *code = writer->cutter->code;
  Position position = code_at(code, site->index)->position;
  int32_t line = site_line(code, site->index);
  writer->builder->position = position.line >= 0 ? position : (Position){line, line, -1, -1};
  writer->builder->handler = writer->builder->origin = NONE;
}
