// Between a frame and the tuple ___state. It holds a new list to stand in for what is unbound, if
// anything may be; the variables that are no cells; the frame's dict; and last the stack's values.
#include "split/driver/driver.h"

#include "split/stand_in.h"

typedef struct {
  uint32_t slot;
  bool is_optional;
} Member;
typedef LIST(Member) Members;

uint32_t state_size(const State *state) {
  return state->has_optional + state->locals.count + state->carries_namespace + state->stack.values;
}

static Members list_members(Writer *writer, const State *state) {
  Arena *arena = writer->builder->arena;
  Members members = {0};
  if (state->has_optional)
    (void)APPEND(arena, members, (Member){writer_helper(writer, HELPER_MISSING)});
  for (uint32_t i = 0; i < state->locals.count; i++)
    (void)APPEND(arena, members,
                 (Member){writer_slot(writer, state->locals.items[i].slot),
                          state->locals.items[i].is_optional});
  if (state->carries_namespace)
    (void)APPEND(arena, members, (Member){writer_helper(writer, HELPER_NAMESPACE)});
  for (uint32_t i = 0; i < state->stack.items.count; i++) {
    const StackItem *item = &state->stack.items.items[i];
    for (uint32_t nth = 0; nth < item->values; nth++)
      (void)APPEND(arena, members,
                   (Member){spiller_variable(&writer->spiller, item->number + nth),
                            item->way == SPILL_OPTIONAL});
  }
  return arena_ok(arena) ? members : (Members){0};
}

static void load_stand_in(void *context) {
  Writer *writer = context;
  builder_add(writer->builder, OP_LOAD_FAST, writer_helper(writer, HELPER_MISSING));
}

void state_pack(Writer *writer, const State *state) {
  Builder *builder = writer->builder;
  stack_spill(&writer->spiller, &state->stack);
  Members members = list_members(writer, state);
  if (!members.count)
    return;
  if (state->has_optional) {
    builder_explain(builder, ROLE_MAKE_STATE, NULL);
    builder_add(builder, OP_BUILD_LIST, 0);
    builder_add(builder, OP_STORE_FAST, members.items[0].slot);
  }
  for (uint32_t i = 0; i < members.count; i++) {
    Member member = members.items[i];
    builder_explain(builder, ROLE_PACK_STATE, code_variable_name(&builder->code, member.slot));
    if (member.is_optional)
      emit_load_or_stand_in(builder, member.slot, i, true, load_stand_in, writer);
    else
      builder_add(builder, OP_LOAD_FAST, member.slot);
  }
  builder_explain(builder, ROLE_MAKE_STATE, NULL);
  builder_add(builder, OP_BUILD_TUPLE, members.count);
  cell_store(writer, HELPER_STATE);
  // A traceback can keep this frame.
  for (uint32_t i = 0; i < members.count; i++) {
    Member member = members.items[i];
    builder_explain(builder, ROLE_PACK_STATE, code_variable_name(&builder->code, member.slot));
    if (!member.is_optional)
      builder_add(builder, OP_DELETE_FAST, member.slot);
  }
}

void state_unpack(Writer *writer, const State *state) {
  Builder *builder = writer->builder;
  Members members = list_members(writer, state);
  if (members.count) {
    builder_explain(builder, ROLE_UNPACK_STATE, "each value");
    cell_load(writer, HELPER_STATE);
    builder_add(builder, OP_UNPACK_SEQUENCE, members.count);
  }
  for (uint32_t i = 0; i < members.count; i++) {
    builder_explain(builder, ROLE_UNPACK_STATE,
                    code_variable_name(&builder->code, members.items[i].slot));
    builder_add(builder, OP_STORE_FAST, members.items[i].slot);
  }
  for (uint32_t i = 0; i < members.count; i++)
    if (members.items[i].is_optional)
      emit_unbind_stand_in(builder, members.items[i].slot, members.items[0].slot);
  if (members.count && state->has_optional) {
    builder_explain(builder, ROLE_HIDE_HELPER, helper_name(writer->prepared, HELPER_MISSING));
    builder_add(builder, OP_DELETE_FAST, members.items[0].slot);
  }
  namespace_adopt(writer, state);
  stack_restore(&writer->spiller, &state->stack);
}

void state_load(Writer *writer, uint32_t index) {
  cell_load(writer, HELPER_STATE);
  emit_int(writer->builder, (int32_t)index);
  emit_subscript(writer->builder);
}
