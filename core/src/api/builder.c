#include "api/builder.h"

#include "analysis/verify.h"
#include "base/utf8.h"
#include "format/literal.h"
#include "format/pyc.h"

#include <stdlib.h>

bool builder_ready(const opsplit_builder *builder, const char *name) {
  if (!builder || !arena_ok(builder->code.arena))
    return false;
  if (builder->is_finished || !name)
    return MISTAKE(builder, name ? "an inner function is changed after its closure was made"
                                 : "a name is NULL");
  return is_utf8((const uint8_t *)name, strlen(name)) || MISTAKE(builder, "a name is not UTF-8");
}

static void start(opsplit_builder *builder, Arena *arena, const Version *version,
                  const char *name) {
  CodeHeader header = {.name = object_string(arena, name),
                       .filename = object_string(arena, "<built>"),
                       .first_line = 1,
                       .flags = CO_OPTIMIZED | CO_NEWLOCALS};
  const Object *no_docstring = object_singleton(OBJECT_NONE);
  header.qualified_name = version && version->has_qualified_names ? header.name : NULL;
  builder_start(&builder->code, arena, version, &header);
  builder->code.code.constants = object_tuple(arena, &no_docstring, 1);
  builder->code.position = (Position){1, 1, -1, -1};
  builder->code.rearranges = true;
  builder->sources = sources_new(arena);
  builder_ready(builder, name);
}

opsplit_builder *opsplit_builder_new(const char *python, const char *name) {
  opsplit_builder *builder = calloc(1, sizeof *builder);
  opsplit_result *result = builder ? result_open() : NULL;
  if (!result) {
    free(builder);
    return NULL;
  }
  builder->result = result;
  builder->arena = arena_new(&result->error);
  start(builder, &builder->arena, version_required(&result->error, python ? python : ""), name);
  return builder;
}

opsplit_builder *opsplit_builder_inner(opsplit_builder *outer, const char *name) {
  opsplit_builder *inner =
      builder_ready(outer, name) ? NEW(outer->code.arena, opsplit_builder, 1) : NULL;
  if (inner) {
    inner->outer = outer;
    start(inner, outer->code.arena, outer->code.code.version, name);
  }
  return inner;
}

static const Object *finish_function(opsplit_builder *builder) {
  if (builder->templates.count)
    MISTAKE(builder, "a template was started but not finished");
  builder->is_finished = true;
  const Code *body = builder_finish(&builder->code);
  if (!body)
    return NULL;
  Builder whole;
  builder_start_from(&whole, builder->code.arena, body);
  emit_prefix(&whole, true);
  for (uint32_t i = 0; i < body->instrs.count; i++)
    builder_copy(&whole, i);
  return assemble_verified(whole.arena, builder_finish(&whole));
}

void opsplit_emit_closure(opsplit_builder *builder, opsplit_builder *inner) {
  if (!builder_ready(builder, "") || !builder_ready(inner, ""))
    return;
  if (inner->outer != builder) {
    MISTAKE(builder, "a closure is made outside the function that holds it");
    return;
  }
  const Code *code = &inner->code.code;
  Indices cells = {0};
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (code->variables.items[slot].kind & VARIABLE_FREE)
      (void)APPEND(builder->code.arena, cells,
                   builder_slot(builder, OPSPLIT_CELL, code_variable_name(code, slot)));
  emit_function(&builder->code, finish_function(inner), cells.items, cells.count);
}

static void write_module(opsplit_builder *builder, const Object *function) {
  opsplit_builder module = {0};
  start(&module, &builder->arena, builder->code.code.version, "<module>");
  module.code.code.header.flags = 0;
  emit_function(&module.code, function, NULL, 0);
  builder_add_value(&module.code, OP_STORE_NAME, function->code->header.name);
  emit_singleton(&module.code, OBJECT_NONE);
  builder_add(&module.code, OP_RETURN_VALUE, 0);
  pyc_write(&builder->arena,
            &(Module){.version = module.code.code.version, .root = finish_function(&module)},
            &builder->result->output);
}

opsplit_result *opsplit_builder_finish(opsplit_builder *builder) {
  if (!builder || builder->outer) {
    opsplit_result *mistake = builder ? result_open() : NULL;
    if (mistake)
      fail(&mistake->error, ERROR_USAGE, NONE, "an inner function ends with opsplit_emit_closure");
    return result_close(mistake);
  }
  opsplit_result *result = builder->result;
  const Object *function = builder_ready(builder, "") ? finish_function(builder) : NULL;
  if (function)
    write_module(builder, function);
  arena_free(&builder->arena);
  free(builder);
  return result_close(result);
}

void opsplit_add_parameter(opsplit_builder *builder, const char *name) {
  if (!builder_ready(builder, name))
    return;
  Code *code = &builder->code.code;
  if (code->variables.count != code->header.argument_count ||
      code_find_variable(code, name, VARIABLE_LOCAL) != NONE)
    MISTAKE(builder, "the parameter %.80s comes after other variables, or twice", name);
  builder_parameter(&builder->code, object_string(builder->code.arena, name), VARIABLE_LOCAL);
  code->header.argument_count++;
}

void opsplit_set_line(opsplit_builder *builder, int32_t line) {
  if (builder_ready(builder, ""))
    builder->code.position = line < 0 ? NO_POSITION : (Position){line, line, -1, -1};
}

const char *opsplit_unique_name(opsplit_builder *builder, const char *prefix) {
  const char *name =
      builder_ready(builder, prefix)
          ? arena_printf(builder->code.arena, "%s_%u", prefix, builder->code.names_given++)
          : NULL;
  return name ? name : "";
}

const Object *builder_literal(opsplit_builder *builder, const char *text) {
  Reader reader = {.bytes = (const uint8_t *)text, .size = strlen(text)};
  const Object *value =
      literal_read(builder->code.arena, builder->code.code.version, &reader, NULL);
  if (value && reader_left(&reader))
    MISTAKE(builder, "'%.80s' is more than one literal", text);
  return value;
}

static bool uses_as_local(const Code *code, uint32_t slot) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_info(code, i)->operand == OPERAND_LOCAL && code_at(code, i)->arg == slot)
      return true;
  return false;
}

uint32_t builder_slot(opsplit_builder *builder, opsplit_place place, const char *name) {
  Code *code = &builder->code.code;
  uint32_t cell = code_find_variable(code, name, VARIABLE_CELL | VARIABLE_FREE);
  uint32_t local = code_find_variable(code, name, VARIABLE_LOCAL);
  if (place == OPSPLIT_LOCAL ? cell != NONE
                             : cell == NONE && local != NONE && uses_as_local(code, local))
    MISTAKE(builder, "%.80s is used both as a local and as a cell", name);
  if (place == OPSPLIT_LOCAL)
    return builder_named_variable(&builder->code, name, VARIABLE_LOCAL);
  if (cell != NONE)
    return cell;
  if (local == NONE || !code->version->has_one_variable_list)
    return builder_named_variable(&builder->code, name,
                                  builder->outer && local == NONE ? VARIABLE_FREE : VARIABLE_CELL);
  code->variables.items[local].kind |= VARIABLE_CELL;
  return local;
}
