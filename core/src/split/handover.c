// The end of a part: it empties its stack, makes the next part's function, and passes the state.
// The list __nested_frame_values, which the program never sees, stands in for what is missing.
#include "split/writer.h"

void lists_open(Writer *writer) {
  for (Helper list = HELPER_RESUME_FNS; !writer->is_inner && list <= HELPER_FRAME_VALUES; list++) {
    builder_explain(writer->builder, ROLE_PASS_NESTED, helper_name(list));
    builder_add(writer->builder, OP_BUILD_LIST, 0);
    builder_add(writer->builder, OP_STORE_FAST, writer_helper(writer, list));
  }
}

void lists_load(Writer *writer, Helper which) {
  builder_add(writer->builder, writer->is_inner ? OP_LOAD_DEREF : OP_LOAD_FAST,
              writer_helper(writer, which));
}

static void load_or_stand_in(Writer *writer, uint32_t slot, uint32_t depth) {
  Builder *builder = writer->builder;
  Label done = builder_label(builder);
  Catch attempt = emit_try(builder, depth);
  emit_load_checked(builder, slot);
  emit_try_end(builder, &attempt);
  emit_jump(builder, done);
  emit_catch(builder, &attempt);
  lists_load(writer, HELPER_FRAME_VALUES);
  builder_bind(builder, done);
}

static void pass_variable(Writer *writer, uint32_t slot, bool optional, uint32_t depth) {
  Builder *builder = writer->builder;
  if (!arena_ok(builder->arena))
    return;
  builder_explain(builder, optional ? ROLE_TEST_BOUND : ROLE_PASS_VALUE,
                  code_variable_name(&builder->code, slot));
  if (optional)
    load_or_stand_in(writer, slot, depth);
  else
    builder_add(builder, OP_LOAD_FAST, slot);
}

// Gives how many it pushed. `depth` is how deep the stack is already.
static uint32_t pass_state(Writer *writer, const State *state, uint32_t depth) {
  Builder *builder = writer->builder;
  uint32_t count = 0;
  for (uint32_t i = 0; i < state->stack.count; i++) {
    const StackItem *item = &state->stack.items[i];
    for (uint32_t nth = 0; nth < item->values; nth++)
      pass_variable(writer, writer_stack_slot(writer, item->number + nth),
                    item->how == CARRY_OPTIONAL, depth + count++);
    if (item->slot->kind == SLOT_ITERATOR && item->how == CARRY_VALUE) {
      builder_explain(builder, ROLE_RELEASE, "the iterator");
      builder_add(builder, OP_DELETE_FAST, writer_stack_slot(writer, item->number));
    }
  }
  for (uint32_t i = 0; i < state->locals.count; i++, count++) {
    const LocalItem *local = &state->locals.items[i];
    if (local->how != CARRY_MANAGER) {
      pass_variable(writer, writer_slot(writer, local->slot), local->how == CARRY_OPTIONAL,
                    depth + count);
      continue;
    }
    builder_explain(builder, ROLE_PASS_VALUE, recipe_name(writer->cutter->stacks, local->recipe));
    load_factory(writer, local->recipe);
  }
  if (state->carries_namespace)
    pass_variable(writer, writer_helper(writer, HELPER_NAMESPACE), false, depth + count++);
  return count;
}

static void make_resume_function(Writer *writer, const Part *next) {
  const Indices *closure = &writer->cutter->closure;
  uint32_t *slots = TAKE(writer->builder->arena, uint32_t, closure->count);
  for (uint32_t i = 0; slots && i < closure->count; i++)
    slots[i] = writer_slot(writer, closure->items[i]);
  if (slots)
    emit_function(writer->builder, next->object, slots, closure->count);
}

static void call_resume_function(Writer *writer, const Site *site, const Part *next) {
  Builder *builder = writer->builder;
  bool has_lists = site->callee || next->state.has_optional;
  if (has_lists && !site->callee)
    lists_open(writer);
  builder_explain(builder, ROLE_MAKE_RESUME, NULL);
  emit_before_callable(builder);
  make_resume_function(writer, next);
  emit_after_callable(builder);
  for (Helper list = HELPER_RESUME_FNS; list <= HELPER_FRAME_VALUES; list++) {
    builder_explain(builder, ROLE_PASS_NESTED, helper_name(list));
    if (has_lists)
      lists_load(writer, list);
    else
      builder_add(builder, OP_BUILD_LIST, 0);
  }
  uint32_t count = pass_state(writer, &next->state, callable_slots(builder->code.version) + 2);
  builder_explain(builder, ROLE_CALL_RESUME, object_text(next->object->code->header.name));
  emit_call(builder, count + 2);
  builder_explain(builder, ROLE_RETURN_RESULT, NULL);
}

static void append_and_drop_list(Builder *builder) {
  builder_add(builder, OP_LIST_APPEND, 1);
  emit_pops(builder, 1);
}

static void return_state(Writer *writer, const Part *next) {
  Builder *builder = writer->builder;
  builder_explain(builder, ROLE_MAKE_RESUME, NULL);
  lists_load(writer, HELPER_RESUME_FNS);
  make_resume_function(writer, next);
  builder_explain(builder, ROLE_KEEP_ALIVE, NULL);
  emit_locals(builder);
  emit_copy(builder, 2);
  emit_named(builder, OP_STORE_ATTR, "__kept__");
  builder_explain(builder, ROLE_RETURN_STATE, "the resume function");
  append_and_drop_list(builder);
  lists_load(writer, HELPER_FRAME_VALUES);
  uint32_t count = pass_state(writer, &next->state, 1);
  builder_explain(builder, ROLE_RETURN_STATE, "the state");
  builder_add(builder, OP_BUILD_LIST, count);
  append_and_drop_list(builder);
  emit_singleton(builder, OBJECT_NONE);
}

void handover_write(Writer *writer, const Site *site, const Part *next) {
  Builder *builder = writer->builder;
  writer_stand_between(writer, site);
  if (next->state.carries_namespace) {
    builder_explain(builder, ROLE_CARRY_NAMESPACE, NULL);
    emit_locals(builder);
    builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_NAMESPACE));
  }
  state_spill(writer, site, &next->state);
  if (writer->is_inner)
    return_state(writer, next);
  else
    call_resume_function(writer, site, next);
  builder_add(builder, OP_RETURN_VALUE, 0);
}
