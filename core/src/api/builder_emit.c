// The public builder's instructions, each a checked way in to rewrite/emit.h.
#include "api/builder.h"

enum { MAX_DEPTH = 1 << 12 };

static bool ready_for(const opsplit_builder *builder, uint32_t count, uint32_t least) {
  return builder_ready(builder, "") &&
         ((count >= least && count <= MAX_DEPTH) ||
          MISTAKE(builder, "a depth or count of %u is outside %u to %d", count, least, MAX_DEPTH));
}

// ---- Values ----

void opsplit_emit_constant(opsplit_builder *builder, const char *literal) {
  if (builder_ready(builder, literal))
    emit_constant(&builder->code, builder_literal(builder, literal));
}

// `ops` are by place.
static void emit_access(opsplit_builder *builder, const Op ops[], opsplit_place place,
                        const char *name) {
  if (!builder_ready(builder, place == OPSPLIT_ITEM ? "" : name))
    return;
  Builder *code = &builder->code;
  if ((unsigned)place > OPSPLIT_ITEM)
    MISTAKE(builder, "%d is no place", place);
  else if (ops[place] == OP_BINARY_SUBSCR)
    emit_subscript(code);
  else if (ops[place] == OP_LOAD_FAST)
    emit_load_checked(code, builder_slot(builder, place, name));
  else if (place == OPSPLIT_GLOBAL || place == OPSPLIT_ATTRIBUTE)
    emit_named(code, ops[place], name);
  else
    builder_add(code, ops[place], place == OPSPLIT_ITEM ? 0 : builder_slot(builder, place, name));
}

void opsplit_emit_load(opsplit_builder *builder, opsplit_place place, const char *name) {
  emit_access(builder,
              (Op[]){OP_LOAD_FAST, OP_LOAD_DEREF, OP_LOAD_GLOBAL, OP_LOAD_ATTR, OP_BINARY_SUBSCR},
              place, name);
}

void opsplit_emit_store(opsplit_builder *builder, opsplit_place place, const char *name) {
  emit_access(
      builder,
      (Op[]){OP_STORE_FAST, OP_STORE_DEREF, OP_STORE_GLOBAL, OP_STORE_ATTR, OP_STORE_SUBSCR}, place,
      name);
}

void opsplit_emit_delete(opsplit_builder *builder, opsplit_place place, const char *name) {
  emit_access(
      builder,
      (Op[]){OP_DELETE_FAST, OP_DELETE_DEREF, OP_DELETE_GLOBAL, OP_DELETE_ATTR, OP_DELETE_SUBSCR},
      place, name);
}

void opsplit_emit_import(opsplit_builder *builder, const char *module) {
  if (builder_ready(builder, module))
    emit_import(&builder->code, module);
}

void opsplit_emit_operator(opsplit_builder *builder, const char *symbol) {
  if (builder_ready(builder, symbol) && !emit_operator(&builder->code, symbol))
    MISTAKE(builder, "'%.20s' is no operator", symbol);
}

void opsplit_emit_container(opsplit_builder *builder, opsplit_container kind, uint32_t values) {
  static const Op OPS[] = {OP_BUILD_TUPLE, OP_BUILD_LIST, OP_BUILD_SET, OP_BUILD_MAP,
                           OP_BUILD_SLICE};
  if (!builder_ready(builder, ""))
    return;
  if ((unsigned)kind >= LENGTH(OPS) || (kind == OPSPLIT_DICT && values % 2))
    MISTAKE(builder, "no such container can be made of %u values", values);
  else
    builder_add(&builder->code, OPS[kind], kind == OPSPLIT_DICT ? values / 2 : values);
}

void opsplit_emit_unpack(opsplit_builder *builder, uint32_t values) {
  if (ready_for(builder, values, 0))
    builder_add(&builder->code, OP_UNPACK_SEQUENCE, values);
}

void opsplit_emit_print(opsplit_builder *builder) {
  if (!builder_ready(builder, ""))
    return;
  Builder *code = &builder->code;
  emit_builtin(code, "print");
  emit_make_callable(code);
  emit_copy(code, callable_slots(code->code.version) + 1);
  emit_call(code, 1);
  emit_pops(code, 1);
}

void opsplit_emit_return(opsplit_builder *builder) {
  if (builder_ready(builder, ""))
    builder_add(&builder->code, OP_RETURN_VALUE, 0);
}

// ---- The stack ----

void opsplit_emit_copy(opsplit_builder *builder, uint32_t depth) {
  if (ready_for(builder, depth, 1))
    emit_copy(&builder->code, depth);
}

void opsplit_emit_swap(opsplit_builder *builder, uint32_t depth) {
  if (ready_for(builder, depth, 1))
    emit_swap(&builder->code, depth);
}

void opsplit_emit_rotate(opsplit_builder *builder, uint32_t depth) {
  if (ready_for(builder, depth, 1))
    emit_rotate(&builder->code, depth);
}

void opsplit_emit_pop(opsplit_builder *builder) {
  if (builder_ready(builder, ""))
    emit_pops(&builder->code, 1);
}

// ---- Calls ----

void opsplit_emit_callable(opsplit_builder *builder) {
  if (builder_ready(builder, ""))
    emit_make_callable(&builder->code);
}

static bool are_keywords(const Object *names, uint32_t arguments) {
  if (names->kind != OBJECT_TUPLE || !names->size || names->size > arguments)
    return false;
  for (uint32_t i = 0; i < names->size; i++)
    if (names->items[i]->kind != OBJECT_STRING)
      return false;
  return true;
}

void opsplit_emit_call(opsplit_builder *builder, uint32_t arguments, const char *keywords) {
  if (!ready_for(builder, arguments, 0))
    return;
  const Object *names = keywords ? builder_literal(builder, keywords) : NULL;
  if (!names)
    emit_call(&builder->code, arguments);
  else if (are_keywords(names, arguments))
    emit_call_keywords(&builder->code, arguments, names);
  else
    MISTAKE(builder, "keywords must be a tuple of 1 to %u strings", arguments);
}

void opsplit_emit_call_star(opsplit_builder *builder, bool with_mapping) {
  if (builder_ready(builder, ""))
    emit_call_star(&builder->code, with_mapping);
}

void opsplit_emit_method(opsplit_builder *builder, const char *name) {
  if (builder_ready(builder, name))
    emit_method(&builder->code, name);
}

void opsplit_emit_call_method(opsplit_builder *builder, uint32_t arguments) {
  if (ready_for(builder, arguments, 0))
    emit_call_method(&builder->code, arguments);
}

uint32_t opsplit_callable_depth(const opsplit_builder *builder, uint32_t arguments) {
  return builder_ready(builder, "") ? callable_depth(builder->code.code.version, arguments) : 1;
}

// ---- Jumps ----

opsplit_label opsplit_label_new(opsplit_builder *builder) {
  return builder_ready(builder, "") ? builder_label(&builder->code) : NONE;
}

void opsplit_label_bind(opsplit_builder *builder, opsplit_label label) {
  if (!builder_ready(builder, ""))
    return;
  if (label >= builder->code.labels.count || builder->code.labels.items[label] != NONE)
    MISTAKE(builder, "label %u does not exist, or is bound twice", label);
  builder_bind(&builder->code, label);
}

void opsplit_emit_jump(opsplit_builder *builder, opsplit_label label) {
  if (builder_ready(builder, ""))
    emit_jump(&builder->code, label);
}

void opsplit_emit_jump_if(opsplit_builder *builder, bool truth, opsplit_label label) {
  if (!builder_ready(builder, ""))
    return;
  emit_to_bool(&builder->code);
  emit_jump_if(&builder->code, truth, label);
}
