#include "rewrite/emit.h"

#include "opcodes/operands.h"

#include <string.h>

static bool has(const Builder *builder, Op op) {
  return version_has(builder->code.version, op);
}

// ---- Values ----

void emit_constant(Builder *builder, const Object *value) {
  if (value && value->kind == OBJECT_INT && value->integer >= 0 && value->integer < 256 &&
      has(builder, OP_LOAD_SMALL_INT))
    builder_add(builder, OP_LOAD_SMALL_INT, (uint32_t)value->integer);
  else
    builder_add_value(builder, OP_LOAD_CONST, value);
}

void emit_singleton(Builder *builder, ObjectKind kind) {
  emit_constant(builder, object_singleton(kind));
}

void emit_int(Builder *builder, int32_t value) {
  emit_constant(builder, object_int(builder->arena, value));
}

void emit_named(Builder *builder, Op op, const char *name) {
  builder_add_value(builder, op, object_string(builder->arena, name));
}

void emit_builtin(Builder *builder, const char *name) {
  builder_add(builder, OP_LOAD_BUILD_CLASS, 0);
  emit_named(builder, OP_LOAD_ATTR, "__self__");
  emit_named(builder, OP_LOAD_ATTR, name);
}

void emit_type_of(Builder *builder) {
  emit_singleton(builder, OBJECT_NONE);
  emit_named(builder, OP_LOAD_ATTR, "__class__");
  emit_named(builder, OP_LOAD_ATTR, "__class__");
  emit_make_callable(builder);
  emit_lift(builder, callable_slots(builder->code.version) + 1);
  emit_call(builder, 1);
}

// With any from-list, an import gives the last module of a dotted name instead of the first.
void emit_import(Builder *builder, const char *module) {
  const Object *name = object_string(builder->arena, "__name__");
  emit_int(builder, 0);
  emit_constant(builder, object_tuple(builder->arena, &name, 1));
  emit_named(builder, OP_IMPORT_NAME, module);
}

void emit_subscript(Builder *builder) {
  emit_operator(builder, "[]");
}

bool emit_operator(Builder *builder, const char *symbol) {
  uint32_t arg = 0;
  Op op = operator_named(builder->code.version, symbol, &arg);
  if (op != OP_INVALID)
    builder_add(builder, op, arg);
  return op != OP_INVALID;
}

void emit_load_checked(Builder *builder, uint32_t slot) {
  builder_add(builder, has(builder, OP_LOAD_FAST_CHECK) ? OP_LOAD_FAST_CHECK : OP_LOAD_FAST, slot);
}

void emit_take(Builder *builder, uint32_t slot) {
  builder_add(builder, OP_LOAD_FAST, slot);
  builder_add(builder, OP_DELETE_FAST, slot);
}

void emit_clear_list(Builder *builder) {
  emit_singleton(builder, OBJECT_NONE);
  emit_singleton(builder, OBJECT_NONE);
  builder_add(builder, OP_BUILD_SLICE, 2);
  builder_add(builder, OP_DELETE_SUBSCR, 0);
}

void emit_load_cell(Builder *builder, uint32_t slot) {
  builder_add(builder, has(builder, OP_LOAD_CLOSURE) ? OP_LOAD_CLOSURE : OP_LOAD_FAST, slot);
}

// ---- The stack ----

void emit_lift(Builder *builder, uint32_t depth) {
  if (has(builder, OP_SWAP)) {
    for (uint32_t i = 2; i <= depth && arena_ok(builder->arena); i++)
      builder_add(builder, OP_SWAP, i);
    return;
  }
  for (uint32_t i = 1; i < depth && arena_ok(builder->arena); i++)
    emit_rotate(builder, depth);
}

void emit_copy(Builder *builder, uint32_t depth) {
  if (has(builder, OP_COPY)) {
    builder_add(builder, OP_COPY, depth);
    return;
  }
  emit_lift(builder, depth);
  builder_add(builder, OP_DUP_TOP, 0);
  emit_rotate(builder, depth > 1 ? depth + 1 : 0);
}

void emit_swap(Builder *builder, uint32_t depth) {
  if (depth > 1 && has(builder, OP_SWAP)) {
    builder_add(builder, OP_SWAP, depth);
  } else if (depth > 1) {
    emit_rotate(builder, depth);
    emit_lift(builder, depth - 1);
  }
}

void emit_rotate(Builder *builder, uint32_t depth) {
  static const Op SHORT[] = {[2] = OP_ROT_TWO, OP_ROT_THREE, OP_ROT_FOUR};
  if (has(builder, OP_SWAP))
    for (; depth > 1 && arena_ok(builder->arena); depth--)
      emit_swap(builder, depth);
  else if (depth >= LENGTH(SHORT))
    builder_add(builder, OP_ROT_N, depth);
  else if (depth > 1)
    builder_add(builder, SHORT[depth], 0);
}

void emit_pops(Builder *builder, uint32_t count) {
  while (count--)
    builder_add(builder, OP_POP_TOP, 0);
}

// ---- Jumps ----

void emit_jump(Builder *builder, Label target) {
  builder_add_jump(builder, has(builder, OP_JUMP_ABSOLUTE) ? OP_JUMP_ABSOLUTE : OP_JUMP_FORWARD,
                   target);
}

void emit_jump_ahead(Builder *builder, Label target) {
  builder_add_jump(builder, OP_JUMP_FORWARD, target);
}

void emit_jump_back(Builder *builder, Label target) {
  if (has(builder, OP_JUMP_BACKWARD_NO_INTERRUPT))
    builder_add_jump(builder, OP_JUMP_BACKWARD_NO_INTERRUPT, target);
  else
    emit_jump(builder, target);
}

void emit_jump_if(Builder *builder, bool truth, Label target) {
  Op op = has(builder, OP_POP_JUMP_IF_TRUE) ? OP_POP_JUMP_IF_TRUE : OP_POP_JUMP_FORWARD_IF_TRUE;
  builder_add_jump(builder, truth ? op : op_info(builder->code.version, op)->negated, target);
}

void emit_to_bool(Builder *builder) {
  if (has(builder, OP_TO_BOOL))
    builder_add(builder, OP_TO_BOOL, 0);
}

// ---- Calls and functions ----

void emit_before_callable(Builder *builder) {
  if (builder->code.version->null_place == NULL_BELOW_CALLABLE)
    builder_add(builder, OP_PUSH_NULL, 0);
}

void emit_after_callable(Builder *builder) {
  if (builder->code.version->null_place == NULL_ABOVE_CALLABLE)
    builder_add(builder, OP_PUSH_NULL, 0);
}

void emit_make_callable(Builder *builder) {
  NullPlace place = builder->code.version->null_place;
  if (place != NULL_ABSENT)
    builder_add(builder, OP_PUSH_NULL, 0);
  if (place == NULL_BELOW_CALLABLE)
    emit_swap(builder, 2);
}

static void emit_flagged(Builder *builder, Op op, const char *name) {
  builder_add_value(builder, op, object_string(builder->arena, name))->flags =
      op_info(builder->code.version, op)->flag_bits ? FLAG_CALLABLE : 0;
}

void emit_global_callable(Builder *builder, const char *name) {
  emit_flagged(builder, OP_LOAD_GLOBAL, name);
}

void emit_method(Builder *builder, const char *name) {
  emit_flagged(builder, has(builder, OP_LOAD_METHOD) ? OP_LOAD_METHOD : OP_LOAD_ATTR, name);
}

uint32_t callable_slots(const Version *version) {
  return version->null_place == NULL_ABSENT ? 1 : 2;
}

uint32_t callable_depth(const Version *version, uint32_t argument_count) {
  return argument_count + (version->null_place == NULL_ABOVE_CALLABLE ? 2 : 1);
}

void emit_call(Builder *builder, uint32_t argument_count) {
  if (has(builder, OP_PRECALL))
    builder_add(builder, OP_PRECALL, argument_count);
  builder_add(builder, has(builder, OP_CALL) ? OP_CALL : OP_CALL_FUNCTION, argument_count);
}

void emit_call_method(Builder *builder, uint32_t argument_count) {
  if (has(builder, OP_CALL_METHOD))
    builder_add(builder, OP_CALL_METHOD, argument_count);
  else
    emit_call(builder, argument_count);
}

void emit_call_keywords(Builder *builder, uint32_t argument_count, const Object *names) {
  builder_add_value(builder, has(builder, OP_KW_NAMES) ? OP_KW_NAMES : OP_LOAD_CONST, names);
  if (has(builder, OP_KW_NAMES))
    emit_call(builder, argument_count);
  else
    builder_add(builder, has(builder, OP_CALL_KW) ? OP_CALL_KW : OP_CALL_FUNCTION_KW,
                argument_count);
}

void emit_call_star(Builder *builder, bool with_mapping) {
  bool has_argument = op_info(builder->code.version, OP_CALL_FUNCTION_EX)->operand != OPERAND_NONE;
  if (!has_argument && !with_mapping)
    builder_add(builder, OP_PUSH_NULL, 0);
  builder_add(builder, OP_CALL_FUNCTION_EX, has_argument && with_mapping);
}

void emit_function_of_closure(Builder *builder, const Object *code, bool has_closure) {
  enum { CLOSURE = 8 };
  emit_constant(builder, code);
  if (code && !code->code->header.qualified_name)
    emit_constant(builder, code->code->header.name);
  bool sets_later = has(builder, OP_SET_FUNCTION_ATTRIBUTE);
  builder_add(builder, OP_MAKE_FUNCTION, has_closure && !sets_later ? CLOSURE : 0);
  if (has_closure && sets_later)
    builder_add(builder, OP_SET_FUNCTION_ATTRIBUTE, CLOSURE);
}

void emit_function(Builder *builder, const Object *code, const uint32_t *slots, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    emit_load_cell(builder, slots[i]);
  if (count)
    builder_add(builder, OP_BUILD_TUPLE, count);
  emit_function_of_closure(builder, code, count > 0);
}

static void start_frame(Builder *builder, bool make_cells, bool suspends) {
  Position kept = builder->position;
  uint32_t handler = builder->handler;
  int32_t line = builder->code.header.first_line;
  uint32_t free_count = 0;
  for (uint32_t slot = 0; slot < builder->code.variables.count; slot++)
    free_count += !!(builder->code.variables.items[slot].kind & VARIABLE_FREE);
  builder->position = NO_POSITION;
  builder->handler = NONE;
  if (free_count)
    builder_add(builder, OP_COPY_FREE_VARS, free_count);
  for (uint32_t slot = 0; make_cells && slot < builder->code.variables.count; slot++)
    if (builder->code.variables.items[slot].kind & VARIABLE_CELL)
      builder_add(builder, OP_MAKE_CELL, slot);
  if (suspends) {
    builder->position = (Position){line, line, -1, -1};
    builder_add(builder, OP_RETURN_GENERATOR, 0);
    emit_pops(builder, 1);
  }
  builder->position = (Position){line, line, 0, 0};
  builder->handler = handler;
  builder_add(builder, OP_RESUME, 0);
  builder->position = kept;
}

void emit_prefix(Builder *builder, bool make_cells) {
  if (has(builder, OP_RESUME))
    start_frame(builder, make_cells, false);
}

void emit_generator_prefix(Builder *builder) {
  if (has(builder, OP_RESUME))
    start_frame(builder, false, true);
  else
    builder_add(builder, OP_GEN_START, !!(builder->code.header.flags & CO_COROUTINE));
}

void header_rename(Arena *arena, CodeHeader *header, const char *name) {
  header->name = object_string(arena, name);
  if (!name || !header->qualified_name)
    return;
  const char *old = object_text(header->qualified_name);
  const char *dot = strrchr(old, '.');
  header->qualified_name =
      dot ? object_string(arena, arena_printf(arena, "%.*s.%s", (int)(dot - old), old, name))
          : header->name;
}

CodeHeader header_like(const CodeHeader *model, uint32_t parameter_count) {
  CodeHeader header = *model;
  header.flags &= ~(uint32_t)(CO_VARARGS | CO_VARKEYWORDS | CO_HAS_DOCSTRING | CO_SUSPENDS);
  header.argument_count = parameter_count;
  header.positional_only_count = header.keyword_only_count = header.stack_size = 0;
  return header;
}

uint32_t builder_parameter(Builder *builder, const Object *name, uint8_t kind) {
  uint8_t marks =
      builder->code.version->marks_argument_kinds ? VARIABLE_POSITIONAL | VARIABLE_KEYWORD : 0;
  return builder_variable(builder, name, kind | marks);
}
