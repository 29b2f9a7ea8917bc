// The end of a part: it empties its stack, makes the next part's function, and passes the state.
// The list __nested_frame_values, which the program never sees, stands in for what is missing.
#include "split/call/call.h"

#include "split/stand_in.h"

static void load_stand_in(void *writer) {
  lists_load(writer, HELPER_FRAME_VALUES);
}

static void pass_variable(Writer *writer, uint32_t slot, bool optional, uint32_t depth) {
  Builder *builder = writer->builder;
  if (!arena_ok(builder->arena))
    return;
  builder_explain(builder, optional ? ROLE_TEST_BOUND : ROLE_PASS_VALUE,
                  code_variable_name(&builder->code, slot));
  if (optional)
    emit_load_or_stand_in(builder, slot, depth, false, load_stand_in, writer);
  else
    builder_add(builder, OP_LOAD_FAST, slot);
}

// Gives how many it pushed. `depth` is how deep the stack is already.
static uint32_t pass_state(Writer *writer, const State *state, uint32_t depth, bool releases) {
  Builder *builder = writer->builder;
  uint32_t count = 0;
  for (uint32_t i = 0; i < state->stack.items.count; i++) {
    const StackItem *item = &state->stack.items.items[i];
    for (uint32_t nth = 0; nth < item->values; nth++)
      pass_variable(writer, spiller_variable(&writer->spiller, item->number + nth),
                    item->way == SPILL_OPTIONAL, depth + count++);
    for (uint32_t nth = 0; releases && is_released(item) && nth < item->values; nth++) {
      builder_explain(builder, ROLE_RELEASE,
                      item->way == SPILL_HANDLER ? "the exception" : "the iterator");
      builder_add(builder, OP_DELETE_FAST, spiller_variable(&writer->spiller, item->number + nth));
    }
  }
  for (uint32_t i = 0; i < state->locals.count; i++, count++) {
    const LocalItem *local = &state->locals.items[i];
    if (local->recipe == NONE) {
      pass_variable(writer, writer_slot(writer, local->slot), local->is_optional, depth + count);
      continue;
    }
    builder_explain(builder, ROLE_PASS_VALUE, recipe_name(writer->prepared->stacks, local->recipe));
    load_factory(writer, local->recipe);
  }
  if (state->carries_namespace)
    pass_variable(writer, writer_helper(writer, HELPER_NAMESPACE), false, depth + count++);
  return count;
}

static void pass_list(Writer *writer, Helper list, bool is_made) {
  builder_explain(writer->builder, ROLE_PASS_NESTED, helper_name(writer->prepared, list));
  if (is_made)
    lists_load(writer, list);
  else
    builder_add(writer->builder, OP_BUILD_LIST, 0);
}

static void call_resume_function(Writer *writer, const Break *at, const Part *next,
                                 const Object *code) {
  Builder *builder = writer->builder;
  const State *state = &next->state;
  bool takes_back = next->recovery != NONE;
  if (state->has_optional && !at->callee)
    list_open(writer, HELPER_FRAME_VALUES);
  Catch attempt = takes_back ? take_back_open(writer, at, next) : (Catch){0};
  builder_explain(builder, ROLE_MAKE_RESUME, NULL);
  emit_before_callable(builder);
  writer_make_function(writer, code);
  emit_after_callable(builder);
  pass_list(writer, HELPER_RESUME_FNS, at->callee || takes_back);
  pass_list(writer, HELPER_FRAME_VALUES, at->callee || state->has_optional);
  uint32_t count = pass_state(writer, state, callable_slots(builder->code.version) + 2,
                              !(takes_back && at->callee));
  builder_explain(builder, ROLE_CALL_RESUME, object_text(code->code->header.name));
  emit_call(builder, count + 2);
  if (code->code->header.flags & CO_SUSPENDS)
    delegate_to(writer, next);
  builder_explain(builder, ROLE_RETURN_RESULT, NULL);
  if (takes_back)
    emit_try_end(builder, &attempt);
  builder_add(builder, OP_RETURN_VALUE, 0);
  if (takes_back)
    take_back_close(writer, at, next, &attempt);
}

static void append_and_drop_list(Builder *builder) {
  builder_add(builder, OP_LIST_APPEND, 1);
  emit_pops(builder, 1);
}

// An inner head leaves the call to its caller.
static void return_state(Writer *writer, const State *state, const Object *code) {
  Builder *builder = writer->builder;
  builder_explain(builder, ROLE_MAKE_RESUME, NULL);
  lists_load(writer, HELPER_RESUME_FNS);
  writer_make_function(writer, code);
  builder_explain(builder, ROLE_KEEP_ALIVE, NULL);
  emit_own_frame(builder, 2);
  emit_copy(builder, 2);
  emit_named(builder, OP_STORE_ATTR, "__kept__");
  builder_explain(builder, ROLE_RETURN_STATE, "the resume function");
  append_and_drop_list(builder);
  lists_load(writer, HELPER_FRAME_VALUES);
  uint32_t count = pass_state(writer, state, 1, true);
  builder_explain(builder, ROLE_RETURN_STATE, "the state");
  builder_add(builder, OP_BUILD_LIST, count);
  append_and_drop_list(builder);
  emit_singleton(builder, OBJECT_NONE);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

static void leave(Writer *writer, const Break *at, const Part *next) {
  const Object *code = writer->output->objects[next - writer->output->plan->parts.items];
  writer_stand_between(writer, at->index);
  namespace_save(writer, &next->state);
  stack_spill(&writer->spiller, &next->state.stack);
  if (writer->is_inner)
    return_state(writer, &next->state, code);
  else
    call_resume_function(writer, at, next, code);
}

// It has the function's own variables and tuples, so unchanged instructions keep their bytes.
static void start_head(Writer *writer) {
  Builder *builder = writer->builder;
  const Code *code = writer->prepared->code;
  uint32_t free_count = 0;
  builder->code.constants = code->constants;
  builder->code.names = code->names;
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    const Variable *variable = &code->variables.items[slot];
    writer->slots[slot] = builder_variable(builder, variable->name, variable->kind);
    free_count += !!(variable->kind & VARIABLE_FREE);
  }
  writer_open_converter(writer);
  if (!writer->is_inner)
    return;
  for (Helper list = HELPER_RESUME_FNS; list <= HELPER_FRAME_VALUES; list++)
    writer->helpers[list] = builder_variable(
        builder, object_string(builder->arena, helper_name(writer->prepared, list)), VARIABLE_FREE);
  builder_explain(builder, ROLE_PREFIX, NULL);
  if (version_has(code->version, OP_COPY_FREE_VARS))
    builder_add(builder, OP_COPY_FREE_VARS, free_count + 2);
}

static void enter(Writer *writer) {
  reenter_start(writer);
  if (writer->part->after == NONE)
    start_head(writer);
  else
    prologue_write(writer);
}

const HandOver HAND_OVER_BY_CALL = {
    .name = "call",
    .nests_parts = true,
    .way = CROSSES_AS_ARGUMENT,
    .way_if_optional = CROSSES_IF_BOUND,
    .first_piece = PIECE_HEAD,
    .prepare = delegate_prepare,
    .plan = relay_plan,
    .enter = enter,
    .leave = leave,
};
