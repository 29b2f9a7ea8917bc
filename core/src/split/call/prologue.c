// The start of a resume function, in TorchDynamo's order.
#include "split/call/call.h"

#include "split/stand_in.h"

static void declare_variables(Writer *writer) {
  Builder *builder = writer->builder;
  const Prepared *prepared = writer->prepared;
  const State *state = &writer->part->state;
  for (Helper list = HELPER_RESUME_FNS; list <= HELPER_FRAME_VALUES; list++)
    writer->helpers[list] = writer_parameter(writer, helper_name(prepared, list));
  for (uint32_t i = 0; i < state->stack.values; i++) {
    uint32_t slot =
        writer_parameter(writer, generated_name(prepared, stack_variable_name(builder->arena, i)));
    (void)APPEND(builder->arena, writer->spiller.variables, slot);
  }
  for (uint32_t i = 0; i < state->locals.count; i++) {
    uint32_t slot = state->locals.items[i].slot;
    const Variable *model = &prepared->code->variables.items[slot];
    uint8_t cell = model->kind & (VARIABLE_CELL | VARIABLE_FREE) ? VARIABLE_CELL : 0;
    writer->slots[slot] = builder_parameter(builder, model->name, VARIABLE_LOCAL | cell);
  }
  if (state->carries_namespace)
    writer->helpers[HELPER_NAMESPACE] =
        writer_parameter(writer, helper_name(prepared, HELPER_NAMESPACE));
  writer_declare_resume_function(writer, builder->code.variables.count, delegate_flags(writer));
}

static void set_flag(Writer *writer, bool in_prologue) {
  builder_explain(writer->builder, ROLE_PROLOGUE_FLAG, in_prologue ? "start" : "end");
  emit_singleton(writer->builder, in_prologue ? OBJECT_TRUE : OBJECT_FALSE);
  builder_add(writer->builder, OP_STORE_FAST, writer_helper(writer, HELPER_PROLOGUE_FLAG));
}

static void unbind_missing(Writer *writer, const State *state) {
  uint32_t stand_in = writer_helper(writer, HELPER_FRAME_VALUES);
  for (uint32_t i = 0; i < state->stack.items.count; i++)
    if (state->stack.items.items[i].way == SPILL_OPTIONAL)
      emit_unbind_stand_in(writer->builder,
                           spiller_variable(&writer->spiller, state->stack.items.items[i].number),
                           stand_in);
  for (uint32_t i = 0; i < state->locals.count; i++)
    if (state->locals.items[i].is_optional)
      emit_unbind_stand_in(writer->builder, writer_slot(writer, state->locals.items[i].slot),
                           stand_in);
}

// After the stack, so that a handler can take an exception.
static void remake_managers_in_locals(Writer *writer, const State *state) {
  for (uint32_t i = 0; i < state->locals.count; i++) {
    const LocalItem *local = &state->locals.items[i];
    if (local->recipe == NONE)
      continue;
    builder_explain(writer->builder, ROLE_REMAKE_CONTEXT,
                    recipe_name(writer->prepared->stacks, local->recipe));
    builder_add(writer->builder, OP_LOAD_FAST, writer_slot(writer, local->slot));
    remake_manager(writer, local->recipe);
    builder_add(writer->builder, OP_STORE_FAST, writer_slot(writer, local->slot));
  }
}

static bool part_hides(const Writer *writer, uint32_t slot) {
  const Code *code = writer->prepared->code;
  for (uint32_t nth = 0; nth < writer->part->blocks.count; nth++) {
    const BasicBlock *block =
        &writer->prepared->facts.graph->blocks.items[writer->part->blocks.items[nth]];
    for (uint32_t i = block->first; i < block->end; i++)
      if (code_op(code, i) == OP_LOAD_FAST_AND_CLEAR && code_at(code, i)->arg == slot)
        return true;
  }
  return false;
}

// Only a variable that a comprehension hides may be given a NULL.
static void set_null_locals(Writer *writer, const State *state) {
  for (uint32_t i = 0; i < state->null_locals.count; i++) {
    uint32_t slot = state->null_locals.items[i];
    if (!part_hides(writer, slot))
      continue;
    builder_explain(writer->builder, ROLE_NULL_LOCAL,
                    code_variable_name(writer->prepared->code, slot));
    builder_add(writer->builder, OP_PUSH_NULL, 0);
    builder_add(writer->builder, OP_STORE_FAST, writer_slot(writer, slot));
  }
}

static void delete_variable(Writer *writer, Role role, uint32_t slot) {
  builder_explain(writer->builder, role, code_variable_name(&writer->builder->code, slot));
  builder_add(writer->builder, OP_DELETE_FAST, slot);
}

static void delete_helpers(Writer *writer, const State *state) {
  bool all = writer->prepared->keeps_all;
  for (uint32_t i = 0; i < state->stack.items.count; i++) {
    const StackItem *item = &state->stack.items.items[i];
    if (item->way == SPILL_OPTIONAL || (!all && !is_released(item)))
      continue;
    for (uint32_t nth = 0; nth < item->values; nth++)
      delete_variable(writer, all ? ROLE_HIDE_HELPER : ROLE_RELEASE,
                      spiller_variable(&writer->spiller, item->number + nth));
  }
  for (Helper helper = 0; all && helper <= HELPER_PROLOGUE_FLAG; helper++)
    delete_variable(writer, ROLE_HIDE_HELPER, writer->helpers[helper]);
}

void prologue_write(Writer *writer) {
  Builder *builder = writer->builder;
  const State *state = &writer->part->state;
  const Break *at = &writer->prepared->breaks.items[writer->part->after];
  declare_variables(writer);
  writer_stand_between(writer, at->index);
  set_flag(writer, true);
  if (!arena_ok(builder->arena))
    return;
  unbind_missing(writer, state);
  namespace_adopt(writer, state);
  // Entering a manager runs the program's code, under the handlers of this part.
  bool takes = writer->part->recovery != NONE;
  if (takes && state->has_context)
    take_state(writer);
  stack_restore(&writer->spiller, &state->stack);
  if (takes && !state->has_context)
    take_state(writer);
  writer_stand_at(writer, at->callee ? at->index : writer->part->start.resume);
  remake_managers_in_locals(writer, state);
  writer_stand_between(writer, at->index);
  set_null_locals(writer, state);
  if (at->callee)
    nested_resume_call(writer, at);
  set_flag(writer, false);
  if (arena_ok(builder->arena))
    delete_helpers(writer, state);
  if (at->callee) {
    writer_stand_at(writer, at->index);
    builder_explain(builder, ROLE_CALL_INNER_RESUME,
                    object_text(at->callee->head->code->header.name));
    emit_call_star(builder, false);
    writer_stand_between(writer, at->index);
  }
  builder_explain(builder, ROLE_JUMP_IN, NULL);
  emit_jump(builder, writer_label(writer, writer->part->start.resume));
}
