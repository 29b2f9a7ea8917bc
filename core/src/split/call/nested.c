// A break inside a called function. The callee's inner head appends its resume function and its
// state to two lists, and returns. Seeing that, the caller hands over too, and the prologue of its
// resume function takes the callee's off the lists and calls it.
#include "split/call/call.h"

#include "analysis/describe.h"
#include "analysis/verify.h"

// ---- The function that stands between a call and its callee ----
//
//   def __split_call(called, fns, values):
//       target = called.__func__ if type(called) is MethodType else called
//       if type(target) is not FunctionType or target.__code__ is not HEAD:
//           return called
//       inner = <target, with INNER_HEAD for code and two more cells>
//       return inner if target is called else MethodType(inner, called.__self__)
//
// A name is only a guess at what a call will reach, hence the check. The two types are taken from
// a sample function, since an import or a builtin may be gone or replaced.
enum { CALLED, FNS, VALUES, TARGET, INNER, FUNCTION_TYPE, METHOD_TYPE, FNS_CELL, VALUES_CELL };
enum { PARAMETER_COUNT = TARGET };

static void load_attribute(Builder *builder, uint32_t slot, const char *name) {
  builder_add(builder, OP_LOAD_FAST, slot);
  emit_named(builder, OP_LOAD_ATTR, name);
}

static void load_type_to_call(Builder *builder, uint32_t type) {
  builder_add(builder, OP_LOAD_FAST, type);
  emit_make_callable(builder);
}

static void jump_unless_of_type(Builder *builder, uint32_t slot, uint32_t type, Label other) {
  builder_add(builder, OP_LOAD_FAST, slot);
  emit_type_of(builder);
  builder_add(builder, OP_LOAD_FAST, type);
  emit_operator(builder, "is");
  emit_jump_if(builder, false, other);
}

static void start_helper(Builder *builder, const Builder *outer, const char *name,
                         uint32_t parameter_count) {
  CodeHeader header = header_like(&outer->code.header, parameter_count);
  header_rename(outer->arena, &header, name);
  builder_start(builder, outer->arena, outer->code.version, &header);
  builder->position = outer->position;
}

static const Object *sample_code(const Builder *outer) {
  Builder builder;
  start_helper(&builder, outer, "__split_sample", 0);
  emit_prefix(&builder, false);
  emit_singleton(&builder, OBJECT_NONE);
  builder_add(&builder, OP_RETURN_VALUE, 0);
  return assemble_verified(outer->arena, builder_finish(&builder));
}

static void find_types(Builder *builder) {
  emit_function(builder, sample_code(builder), NULL, 0);
  emit_copy(builder, 1);
  emit_type_of(builder);
  builder_add(builder, OP_STORE_FAST, FUNCTION_TYPE);
  emit_method(builder, "__get__");
  emit_int(builder, 0);
  emit_call_method(builder, 1);
  emit_type_of(builder);
  builder_add(builder, OP_STORE_FAST, METHOD_TYPE);
}

static void find_target(Builder *builder, const Callee *callee, Label stranger) {
  Label plain = builder_label(builder);
  builder_add(builder, OP_LOAD_FAST, CALLED);
  builder_add(builder, OP_STORE_FAST, TARGET);
  jump_unless_of_type(builder, CALLED, METHOD_TYPE, plain);
  load_attribute(builder, CALLED, "__func__");
  builder_add(builder, OP_STORE_FAST, TARGET);
  builder_bind(builder, plain);
  jump_unless_of_type(builder, TARGET, FUNCTION_TYPE, stranger);
  load_attribute(builder, TARGET, "__code__");
  emit_constant(builder, callee->head);
  emit_operator(builder, "is");
  emit_jump_if(builder, false, stranger);
}

static bool has_free_variables(const CodeObject *code) {
  const Object *kinds = code->variable_kinds;
  return kinds ? kinds->size && kinds->bytes[kinds->size - 1] & VARIABLE_FREE
               : code->free_names->size > 0;
}

static void make_inner_function(Builder *builder, const Callee *callee) {
  static const char *const PASSED[] = {"__globals__", "__name__", "__defaults__"};
  static const char *const COPIED[] = {"__kwdefaults__", "__qualname__"};
  bool has_closure = has_free_variables(callee->head->code);
  load_type_to_call(builder, FUNCTION_TYPE);
  emit_constant(builder, callee->inner_head);
  for (size_t i = 0; i < LENGTH(PASSED); i++)
    load_attribute(builder, TARGET, PASSED[i]);
  if (has_closure)
    load_attribute(builder, TARGET, "__closure__");
  for (uint32_t list = FNS; list <= VALUES; list++) {
    builder_add(builder, OP_LOAD_FAST, list);
    builder_add(builder, OP_STORE_DEREF, FNS_CELL + list - FNS);
    emit_load_cell(builder, FNS_CELL + list - FNS);
  }
  builder_add(builder, OP_BUILD_TUPLE, 2);
  if (has_closure)
    emit_operator(builder, "+");
  emit_call(builder, LENGTH(PASSED) + 2);
  builder_add(builder, OP_STORE_FAST, INNER);
  for (size_t i = 0; i < LENGTH(COPIED); i++) {
    load_attribute(builder, TARGET, COPIED[i]);
    builder_add(builder, OP_LOAD_FAST, INNER);
    emit_named(builder, OP_STORE_ATTR, COPIED[i]);
  }
}

static void return_local(Builder *builder, Label label, uint32_t slot) {
  builder_bind(builder, label);
  builder_add(builder, OP_LOAD_FAST, slot);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

static const Object *exchanger(const Builder *outer, const Callee *callee) {
  static const char *const NAMES[] = {"called",      "fns",      "values",
                                      "target",      "inner",    "function_type",
                                      "method_type", "fns_cell", "values_cell"};
  Arena *arena = outer->arena;
  Builder builder;
  start_helper(&builder, outer, "__split_call", PARAMETER_COUNT);
  for (size_t slot = 0; slot < LENGTH(NAMES); slot++) {
    const Object *name = object_string(arena, NAMES[slot]);
    if (slot < PARAMETER_COUNT)
      builder_parameter(&builder, name, VARIABLE_LOCAL);
    else
      builder_variable(&builder, name, slot < FNS_CELL ? VARIABLE_LOCAL : VARIABLE_CELL);
  }
  Label stranger = builder_label(&builder);
  Label unbound = builder_label(&builder);
  emit_prefix(&builder, true);
  find_types(&builder);
  find_target(&builder, callee, stranger);
  make_inner_function(&builder, callee);
  jump_unless_of_type(&builder, CALLED, METHOD_TYPE, unbound);
  load_type_to_call(&builder, METHOD_TYPE);
  builder_add(&builder, OP_LOAD_FAST, INNER);
  load_attribute(&builder, CALLED, "__self__");
  emit_call(&builder, 2);
  builder_add(&builder, OP_RETURN_VALUE, 0);
  return_local(&builder, unbound, INNER);
  return_local(&builder, stranger, CALLED);
  return assemble_verified(arena, builder_finish(&builder));
}

// ---- In the caller ----

void nested_call_prepare(Writer *writer, const Break *at) {
  Builder *builder = writer->builder;
  const Stacks *stacks = writer->prepared->stacks;
  uint32_t depth = stacks->before[at->index]->depth - call_callable(stacks, at->index)->depth + 1;
  list_open(writer, HELPER_RESUME_FNS);
  list_open(writer, HELPER_FRAME_VALUES);
  builder_explain(builder, ROLE_CALL_INNER_HEAD, object_text(at->callee->head->code->header.name));
  emit_before_callable(builder);
  emit_function(builder, exchanger(builder, at->callee), NULL, 0);
  emit_after_callable(builder);
  emit_copy(builder, depth + callable_slots(builder->code.version));
  lists_load(writer, HELPER_RESUME_FNS);
  lists_load(writer, HELPER_FRAME_VALUES);
  emit_call(builder, PARAMETER_COUNT);
  emit_swap(builder, depth + 1);
  emit_pops(builder, 1);
}

void nested_call_test(Writer *writer, const Break *at) {
  Builder *builder = writer->builder;
  writer_stand_between(writer, at->index);
  builder_explain(builder, ROLE_TEST_INNER, object_text(at->callee->head->code->header.name));
  lists_load(writer, HELPER_RESUME_FNS);
  emit_to_bool(builder);
  emit_jump_if(builder, false, writer_label(writer, at->index + 1));
  emit_pops(builder, 1);
}

static void load_last(Writer *writer, Helper list, bool deletes) {
  lists_load(writer, list);
  emit_int(writer->builder, -1);
  if (deletes)
    builder_add(writer->builder, OP_DELETE_SUBSCR, 0);
  else
    emit_subscript(writer->builder);
}

void nested_resume_call(Writer *writer, const Break *at) {
  Builder *builder = writer->builder;
  builder_explain(builder, ROLE_CALL_INNER_RESUME,
                  object_text(at->callee->head->code->header.name));
  emit_before_callable(builder);
  load_last(writer, HELPER_RESUME_FNS, false);
  emit_after_callable(builder);
  load_last(writer, HELPER_RESUME_FNS, true);
  lists_load(writer, HELPER_RESUME_FNS);
  lists_load(writer, HELPER_FRAME_VALUES);
  builder_add(builder, OP_BUILD_LIST, 2);
  load_last(writer, HELPER_FRAME_VALUES, false);
  builder_add(builder, OP_LIST_EXTEND, 1);
  load_last(writer, HELPER_FRAME_VALUES, true);
  for (Helper list = HELPER_RESUME_FNS; list <= HELPER_FRAME_VALUES; list++)
    builder_add(builder, OP_DELETE_FAST, writer_helper(writer, list));
}
