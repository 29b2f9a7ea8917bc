// A call can fail before its callee has run: by a RecursionError, or a signal at its first
// instruction. If the break is under a handler, the part that left then has to run that handler:
//
//     __nested_resume_fns = [None]
//     try:
//         return resume(__nested_resume_fns, [], ___stack0, x)
//     except BaseException:
//         if not __nested_resume_fns: raise
//         <put the stack back, and raise where the break was>
//
// The resume function empties the list as soon as its own handlers stand. Until then the list also
// holds what this part lets go of as it passes it.
#include "split/call/call.h"

static StackLayout stack_for_handler(const Writer *writer, const Part *next) {
  return stack_layout_kept(&next->state.stack, writer->prepared->stacks, next->recovery);
}

// After a nested call the list is full already, so nothing is let go of.
static Indices list_released(Writer *writer, const Break *at, const Part *next) {
  StackLayout kept = stack_for_handler(writer, next);
  Indices slots = {0};
  for (uint32_t i = 0; !at->callee && i < kept.items.count; i++) {
    const StackItem *item = &kept.items.items[i];
    for (uint32_t nth = 0; is_released(item) && nth < item->values; nth++)
      (void)APPEND(writer->builder->arena, slots,
                   spiller_variable(&writer->spiller, item->number + nth));
  }
  return slots;
}

Catch take_back_open(Writer *writer, const Break *at, const Part *next) {
  Builder *builder = writer->builder;
  Indices released = list_released(writer, at, next);
  builder_explain(builder, ROLE_WATCH_START, NULL);
  if (!at->callee) {
    for (uint32_t i = 0; i < released.count; i++)
      builder_add(builder, OP_LOAD_FAST, released.items[i]);
    if (!released.count)
      emit_singleton(builder, OBJECT_NONE);
    builder_add(builder, OP_BUILD_LIST, released.count ? released.count : 1);
    builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_RESUME_FNS));
  }
  return emit_try(builder, 0);
}

static void raise_caught(Writer *writer) {
  builder_explain(writer->builder, ROLE_TAKE_BACK, NULL);
  emit_take(writer->builder, writer_helper(writer, HELPER_CAUGHT));
  emit_reraise_value(writer->builder);
}

void take_back_close(Writer *writer, const Break *at, const Part *next, const Catch *attempt) {
  Builder *builder = writer->builder;
  Indices released = list_released(writer, at, next);
  StackLayout kept = stack_for_handler(writer, next);
  Label not_started = builder_label(builder);
  builder_explain(builder, ROLE_TAKE_BACK, NULL);
  emit_catch_as_value(builder, attempt);
  builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_CAUGHT));
  lists_load(writer, HELPER_RESUME_FNS);
  emit_to_bool(builder);
  emit_jump_if(builder, true, not_started);
  raise_caught(writer);
  builder_bind(builder, not_started);
  if (released.count) {
    emit_take(builder, writer_helper(writer, HELPER_RESUME_FNS));
    builder_add(builder, OP_UNPACK_SEQUENCE, released.count);
  }
  for (uint32_t i = 0; i < released.count; i++)
    builder_add(builder, OP_STORE_FAST, released.items[i]);
  stack_restore(&writer->spiller, &kept);
  Position position = builder->position;
  writer_stand_at(writer, next->recovery);
  builder->position = position;
  raise_caught(writer);
}

void take_state(Writer *writer) {
  Builder *builder = writer->builder;
  bool has_callee = writer->prepared->breaks.items[writer->part->after].callee != NULL;
  builder_explain(builder, ROLE_TAKE_STATE, NULL);
  // The callee's resume function is in that list, so the prologue goes on with a copy.
  if (has_callee) {
    builder_add(builder, OP_BUILD_LIST, 0);
    lists_load(writer, HELPER_RESUME_FNS);
    builder_add(builder, OP_LIST_EXTEND, 1);
  }
  lists_load(writer, HELPER_RESUME_FNS);
  emit_clear_list(builder);
  if (has_callee)
    builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_RESUME_FNS));
}
