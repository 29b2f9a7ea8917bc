#include "rewrite/emit_blocks.h"

static bool has_table(const Builder *builder) {
  return builder->code.version->has_exception_table;
}

static Catch open_try(Builder *builder, uint32_t depth, bool lasti) {
  Catch attempt = {builder_label(builder), builder->handler, depth};
  if (has_table(builder))
    builder->handler = builder_handler(builder, attempt.handler, depth, lasti);
  else
    builder_add_jump(builder, OP_SETUP_FINALLY, attempt.handler);
  return attempt;
}

static void start_handler(Builder *builder, const Catch *attempt) {
  builder->handler = attempt->outer;
  builder_bind(builder, attempt->handler);
}

Catch emit_try(Builder *builder, uint32_t depth) {
  return open_try(builder, depth, false);
}

void emit_try_end(Builder *builder, const Catch *attempt) {
  builder->handler = attempt->outer;
  if (!has_table(builder))
    builder_add(builder, OP_POP_BLOCK, 0);
}

void emit_catch(Builder *builder, const Catch *attempt) {
  start_handler(builder, attempt);
  emit_pops(builder, has_table(builder) ? 1 : EXCEPTION_TRIPLE);
  if (!has_table(builder))
    builder_add(builder, OP_POP_EXCEPT, 0);
}

// On 3.10 the value is the tuple (traceback, value, type).
void emit_catch_as_value(Builder *builder, const Catch *attempt) {
  start_handler(builder, attempt);
  if (has_table(builder))
    return;
  builder_add(builder, OP_BUILD_TUPLE, EXCEPTION_TRIPLE);
  emit_rotate(builder, EXCEPTION_TRIPLE + 1);
  builder_add(builder, OP_POP_EXCEPT, 0);
}

void emit_exception_of_value(Builder *builder) {
  if (has_table(builder))
    return;
  emit_int(builder, 1);
  emit_subscript(builder);
}

// 3.10 can raise again only from a running handler.
void emit_reraise_value(Builder *builder) {
  if (!has_table(builder)) {
    emit_throwaway(builder, 0);
    emit_copy(builder, EXCEPTION_TRIPLE + 1);
    builder_add(builder, OP_UNPACK_SEQUENCE, EXCEPTION_TRIPLE);
    emit_swap(builder, EXCEPTION_TRIPLE);
  }
  builder_add(builder, OP_RERAISE, 0);
}

Catch emit_handler_body(Builder *builder, uint32_t depth) {
  return has_table(builder) ? open_try(builder, depth, true) : (Catch){NONE, NONE, depth};
}

void emit_handler_cleanup(Builder *builder, const Catch *running) {
  if (!has_table(builder))
    return;
  start_handler(builder, running);
  emit_copy(builder, 3);
  builder_add(builder, OP_POP_EXCEPT, 0);
  builder_add(builder, OP_RERAISE, 1);
}

void emit_catch_and_call(Builder *builder, const Catch *attempt, const char *name) {
  start_handler(builder, attempt);
  if (has_table(builder))
    builder_add(builder, OP_PUSH_EXC_INFO, 0);
  Catch running = emit_handler_body(builder, attempt->depth + 1);
  emit_global_callable(builder, name);
  emit_call(builder, 0);
  emit_pops(builder, 1);
  builder_add(builder, OP_RERAISE, 0);
  emit_handler_cleanup(builder, &running);
}

static void raise_and_catch(Builder *builder, uint32_t depth) {
  Catch attempt = open_try(builder, depth, true);
  emit_singleton(builder, OBJECT_NONE);
  builder_add(builder, OP_RAISE_VARARGS, 1);
  start_handler(builder, &attempt);
}

void emit_throwaway(Builder *builder, uint32_t depth) {
  raise_and_catch(builder, depth);
  emit_pops(builder, has_table(builder) ? 1 : EXCEPTION_TRIPLE);
}

void emit_throwaway_unbroken(Builder *builder) {
  const Purpose *purpose = builder->purpose;
  Label past = builder_label(builder);
  raise_and_catch(builder, 0);
  builder_explain(builder, ROLE_HOLD_SIGNALS, NULL);
  Catch empty = emit_try(builder, 0);
  emit_try_end(builder, &empty);
  emit_jump_ahead(builder, past);
  start_handler(builder, &empty);
  builder_add(builder, OP_RERAISE, 0);
  builder_bind(builder, past);
  builder->purpose = purpose;
  emit_pops(builder, EXCEPTION_TRIPLE);
}

void emit_own_frame(Builder *builder, uint32_t depth) {
  Catch attempt = emit_try(builder, depth);
  emit_singleton(builder, OBJECT_NONE);
  builder_add(builder, OP_RAISE_VARARGS, 1);
  emit_catch_as_value(builder, &attempt);
  if (has_table(builder)) {
    emit_named(builder, OP_LOAD_ATTR, "__traceback__");
  } else {
    emit_int(builder, 0);
    emit_subscript(builder);
  }
  emit_named(builder, OP_LOAD_ATTR, "tb_frame");
}

// close() skips the handlers of a yield that says it has only the compiler's own.
static void add_yield(Builder *builder, bool delegates) {
  enum { HANDLERS = 2 };
  const Version *version = builder->code.version;
  bool has_argument = op_info(version, OP_YIELD_VALUE)->operand != OPERAND_NONE;
  uint32_t arg = version->yield_counts_handlers ? HANDLERS : delegates;
  builder_add(builder, OP_YIELD_VALUE, has_argument ? arg : 0);
}

void emit_yield(Builder *builder) {
  enum { AFTER_YIELD = 1 };
  add_yield(builder, false);
  if (version_has(builder->code.version, OP_RESUME))
    builder_add(builder, OP_RESUME, AFTER_YIELD);
}

void emit_get_delegate(Builder *builder, Delegation how) {
  enum { FOR_YIELD_FROM = 3 }; // GET_ITER's argument
  const Version *version = builder->code.version;
  if (how == DELEGATE_AWAIT) {
    builder_add(builder, OP_GET_AWAITABLE, 0);
    if (version->loop_slots > 1)
      builder_add(builder, OP_PUSH_NULL, 0);
  } else if (version_has(version, OP_GET_YIELD_FROM_ITER)) {
    builder_add(builder, OP_GET_YIELD_FROM_ITER, 0);
  } else {
    builder_add(builder, OP_GET_ITER, FOR_YIELD_FROM);
  }
}

void emit_delegate(Builder *builder, Delegation how, uint32_t depth) {
  const Version *version = builder->code.version;
  emit_singleton(builder, OBJECT_NONE);
  if (version_has(version, OP_YIELD_FROM)) {
    builder_add(builder, OP_YIELD_FROM, 0);
    return;
  }
  bool cleans_up = version_has(version, OP_CLEANUP_THROW);
  Label send = builder_label(builder);
  Label done = builder_label(builder);
  Catch thrown = {.outer = builder->handler};
  builder_bind(builder, send);
  builder_add_jump(builder, OP_SEND, done);
  if (cleans_up)
    thrown = emit_try(builder, depth + version->loop_slots + 1);
  add_yield(builder, true);
  emit_try_end(builder, &thrown);
  builder_add(builder, OP_RESUME, how);
  emit_jump_back(builder, send);
  if (cleans_up) {
    start_handler(builder, &thrown);
    builder_add(builder, OP_CLEANUP_THROW, 0);
  }
  builder_bind(builder, done);
  if (cleans_up)
    builder_add(builder, OP_END_SEND, 0);
}

void emit_with_enter(Builder *builder, Label handler) {
  enum { SPECIAL_ENTER, SPECIAL_EXIT };
  if (version_has(builder->code.version, OP_LOAD_SPECIAL)) {
    emit_copy(builder, 1);
    builder_add(builder, OP_LOAD_SPECIAL, SPECIAL_EXIT);
    emit_swap(builder, 2);
    emit_swap(builder, 3);
    builder_add(builder, OP_LOAD_SPECIAL, SPECIAL_ENTER);
    emit_call(builder, 0);
  } else if (has_table(builder)) {
    builder_add(builder, OP_BEFORE_WITH, 0);
  } else {
    builder_add_jump(builder, OP_SETUP_WITH, handler);
  }
  emit_pops(builder, 1);
}

uint32_t with_exit_slots(const Version *version) {
  return version_has(version, OP_LOAD_SPECIAL) ? 2 : 1;
}

// Where the exit has no self slot of its own, the first None takes that place.
void emit_with_exit(Builder *builder) {
  enum { ARGUMENTS = 3 };
  const Version *version = builder->code.version;
  for (unsigned i = 0; i < ARGUMENTS; i++)
    emit_singleton(builder, OBJECT_NONE);
  emit_call(builder, ARGUMENTS + with_exit_slots(version) - callable_slots(version));
  emit_pops(builder, 1);
}
