#include "split/stand_in.h"

void emit_load_or_stand_in(Builder *builder, uint32_t slot, uint32_t depth, bool takes,
                           StandIn *stand_in, void *context) {
  Label done = builder_label(builder);
  Catch attempt = emit_try(builder, depth);
  emit_load_checked(builder, slot);
  emit_try_end(builder, &attempt);
  if (takes)
    builder_add(builder, OP_DELETE_FAST, slot);
  emit_jump(builder, done);
  emit_catch(builder, &attempt);
  stand_in(context);
  builder_bind(builder, done);
}

void emit_unbind_stand_in(Builder *builder, uint32_t slot, uint32_t stand_in) {
  Label present = builder_label(builder);
  if (!arena_ok(builder->arena))
    return;
  builder_explain(builder, ROLE_UNBIND, code_variable_name(&builder->code, slot));
  builder_add(builder, OP_LOAD_FAST, slot);
  builder_add(builder, OP_LOAD_FAST, stand_in);
  emit_operator(builder, "is");
  emit_jump_if(builder, false, present);
  builder_add(builder, OP_DELETE_FAST, slot);
  builder_bind(builder, present);
}
