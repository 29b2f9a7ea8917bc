// The start of a resume function, in TorchDynamo's order.
#include "split/writer.h"

static uint32_t declare_parameter(Builder *builder, const char *name) {
  return builder_parameter(builder, object_string(builder->arena, name), VARIABLE_LOCAL);
}

static void declare_variables(Writer *writer) {
  Builder *builder = writer->builder;
  const Cutter *cutter = writer->cutter;
  const State *state = &writer->part->state;
  for (Helper list = HELPER_RESUME_FNS; list <= HELPER_FRAME_VALUES; list++)
    writer->helpers[list] = declare_parameter(builder, helper_name(list));
  for (uint32_t i = 0; i < state->stack_values; i++) {
    uint32_t slot = declare_parameter(builder, stack_parameter_name(builder->arena, i));
    (void)APPEND(builder->arena, writer->stack_slots, slot);
  }
  for (uint32_t i = 0; i < state->locals.count; i++) {
    uint32_t slot = state->locals.items[i].slot;
    const Variable *model = &cutter->code->variables.items[slot];
    uint8_t cell = model->kind & (VARIABLE_CELL | VARIABLE_FREE) ? VARIABLE_CELL : 0;
    writer->slots[slot] = builder_parameter(builder, model->name, VARIABLE_LOCAL | cell);
  }
  if (state->carries_namespace)
    writer->helpers[HELPER_NAMESPACE] = declare_parameter(builder, helper_name(HELPER_NAMESPACE));
  builder->code.header = header_like(&builder->code.header, builder->code.variables.count);
  for (uint32_t i = 0; i < cutter->closure.count; i++)
    writer->slots[cutter->closure.items[i]] = builder_variable(
        builder, cutter->code->variables.items[cutter->closure.items[i]].name, VARIABLE_FREE);
}

static void set_flag(Writer *writer, bool in_prologue) {
  builder_explain(writer->builder, ROLE_PROLOGUE_FLAG, in_prologue ? "start" : "end");
  emit_singleton(writer->builder, in_prologue ? OBJECT_TRUE : OBJECT_FALSE);
  builder_add(writer->builder, OP_STORE_FAST, writer_helper(writer, HELPER_PROLOGUE_FLAG));
}

static void unbind_if_missing(Writer *writer, uint32_t slot) {
  Builder *builder = writer->builder;
  Label present = builder_label(builder);
  builder_explain(builder, ROLE_UNBIND, code_variable_name(&builder->code, slot));
  builder_add(builder, OP_LOAD_FAST, slot);
  lists_load(writer, HELPER_FRAME_VALUES);
  emit_operator(builder, "is");
  emit_jump_if(builder, false, present);
  builder_add(builder, OP_DELETE_FAST, slot);
  builder_bind(builder, present);
}

static void unbind_missing(Writer *writer, const State *state) {
  for (uint32_t i = 0; i < state->stack.count; i++)
    if (state->stack.items[i].how == CARRY_OPTIONAL)
      unbind_if_missing(writer, writer_stack_slot(writer, state->stack.items[i].number));
  for (uint32_t i = 0; i < state->locals.count; i++)
    if (state->locals.items[i].how == CARRY_OPTIONAL)
      unbind_if_missing(writer, writer_slot(writer, state->locals.items[i].slot));
}

// After the stack, so that a handler can take an exception.
static void remake_managers_in_locals(Writer *writer, const State *state) {
  for (uint32_t i = 0; i < state->locals.count; i++) {
    const LocalItem *local = &state->locals.items[i];
    if (local->how != CARRY_MANAGER)
      continue;
    builder_explain(writer->builder, ROLE_REMAKE_CONTEXT,
                    recipe_name(writer->cutter->stacks, local->recipe));
    builder_add(writer->builder, OP_LOAD_FAST, writer_slot(writer, local->slot));
    remake_manager(writer, local->recipe);
    builder_add(writer->builder, OP_STORE_FAST, writer_slot(writer, local->slot));
  }
}

static void adopt_namespace(Writer *writer) {
  Builder *builder = writer->builder;
  builder_explain(builder, ROLE_CARRY_NAMESPACE, NULL);
  emit_locals(builder);
  emit_copy(builder, 1);
  emit_method(builder, "clear");
  emit_call_method(builder, 0);
  emit_pops(builder, 1);
  builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_NAMESPACE));
  builder_add(builder, OP_DICT_UPDATE, 1);
  emit_pops(builder, 1);
}

static void delete_variable(Writer *writer, Role role, uint32_t slot) {
  builder_explain(writer->builder, role, code_variable_name(&writer->builder->code, slot));
  builder_add(writer->builder, OP_DELETE_FAST, slot);
}

static void delete_helpers(Writer *writer, const State *state) {
  bool all = writer->cutter->facts.liveness->keeps_all;
  for (uint32_t i = 0; i < state->stack.count; i++) {
    const StackItem *item = &state->stack.items[i];
    bool is_iterator = item->slot->kind == SLOT_ITERATOR;
    for (uint32_t nth = 0;
         (all || is_iterator) && item->how != CARRY_OPTIONAL && nth < item->values; nth++)
      delete_variable(writer, all ? ROLE_HIDE_HELPER : ROLE_RELEASE,
                      writer_stack_slot(writer, item->number + nth));
  }
  for (Helper helper = 0; all && helper < HELPER_NULL; helper++)
    if (writer->helpers[helper] != NONE)
      delete_variable(writer, ROLE_HIDE_HELPER, writer->helpers[helper]);
}

void prologue_write(Writer *writer) {
  Builder *builder = writer->builder;
  const State *state = &writer->part->state;
  const Site *site = &writer->cutter->sites.items[writer->part->site];
  declare_variables(writer);
  builder_explain(builder, ROLE_PREFIX, NULL);
  emit_prefix(builder, false);
  writer_stand_between(writer, site);
  set_flag(writer, true);
  if (!arena_ok(builder->arena))
    return;
  unbind_missing(writer, state);
  if (state->carries_namespace)
    adopt_namespace(writer);
  state_restore(writer, site, state);
  writer_stand_at(writer, site->callee ? site->index : writer->part->resume);
  remake_managers_in_locals(writer, state);
  writer_stand_between(writer, site);
  if (site->callee)
    nested_resume_call(writer, site);
  set_flag(writer, false);
  if (arena_ok(builder->arena))
    delete_helpers(writer, state);
  if (site->callee) {
    writer_stand_at(writer, site->index);
    builder_explain(builder, ROLE_CALL_INNER_RESUME,
                    object_text(site->callee->head->code->header.name));
    emit_call_star(builder, false);
    writer_stand_between(writer, site);
  }
  builder_explain(builder, ROLE_JUMP_IN, NULL);
  emit_jump(builder, writer_label(writer, writer->part->resume));
}
