// Between a frame's variables and the list that carries them.
#include "split/driver/driver.h"

#include "split/stand_in.h"

typedef struct {
  uint32_t slot;
  bool is_optional;
} Member;
typedef LIST(Member) Members;

// The variables in the order of the list: the stack's values, the locals, the frame's dict.
static Members list_members(Writer *writer, const State *state) {
  Arena *arena = writer->builder->arena;
  Members members = {0};
  for (uint32_t i = 0; i < state->stack.items.count; i++) {
    const StackItem *item = &state->stack.items.items[i];
    for (uint32_t nth = 0; nth < item->values; nth++)
      (void)APPEND(arena, members,
                   (Member){spiller_variable(&writer->spiller, item->number + nth),
                            item->way == SPILL_OPTIONAL});
  }
  for (uint32_t i = 0; i < state->locals.count; i++)
    (void)APPEND(arena, members,
                 (Member){writer_slot(writer, state->locals.items[i].slot),
                          state->locals.items[i].is_optional});
  if (state->carries_namespace)
    (void)APPEND(arena, members, (Member){writer_helper(writer, HELPER_NAMESPACE)});
  return arena_ok(arena) ? members : (Members){0};
}

static void copy_list(void *builder) {
  emit_copy(builder, 1);
}

static void load_member(Builder *builder, Member member, uint32_t depth, bool takes) {
  builder_explain(builder, ROLE_PACK_STATE, code_variable_name(&builder->code, member.slot));
  if (member.is_optional) {
    emit_load_or_stand_in(builder, member.slot, depth + 1, takes, copy_list, builder);
    return;
  }
  builder_add(builder, OP_LOAD_FAST, member.slot);
  if (takes)
    builder_add(builder, OP_DELETE_FAST, member.slot);
}

void state_pack(Writer *writer, const State *state, uint32_t depth, bool takes) {
  Builder *builder = writer->builder;
  Members members = list_members(writer, state);
  uint32_t next = 0;
  for (; next < members.count && !members.items[next].is_optional; next++)
    load_member(builder, members.items[next], depth, takes);
  builder_explain(builder, ROLE_MAKE_STATE, NULL);
  builder_add(builder, OP_BUILD_LIST, next);
  for (; next < members.count; next++) {
    load_member(builder, members.items[next], depth, takes);
    builder_add(builder, OP_LIST_APPEND, 1);
  }
}

void state_unpack(Writer *writer, const State *state, uint32_t extra) {
  Builder *builder = writer->builder;
  uint32_t list = writer_helper(writer, HELPER_STATE);
  Members members = list_members(writer, state);
  if (members.count + extra) {
    builder_explain(builder, ROLE_UNPACK_STATE, "each value");
    builder_add(builder, OP_LOAD_FAST, list);
    builder_add(builder, OP_UNPACK_SEQUENCE, members.count + extra);
  }
  for (uint32_t i = 0; i < members.count; i++) {
    builder_explain(builder, ROLE_UNPACK_STATE,
                    code_variable_name(&builder->code, members.items[i].slot));
    builder_add(builder, OP_STORE_FAST, members.items[i].slot);
  }
  for (uint32_t i = 0; i < members.count; i++)
    if (members.items[i].is_optional)
      emit_unbind_stand_in(builder, members.items[i].slot, list);
  builder_explain(builder, ROLE_DROP_STATE, NULL);
  builder_add(builder, OP_LOAD_FAST, list);
  emit_method(builder, "clear");
  emit_call_method(builder, 0);
  emit_pops(builder, 1);
  builder_add(builder, OP_DELETE_FAST, list);
}
