// The public builder's sources and templates.
#include "api/builder.h"

#include "code/decode.h"
#include "format/functions.h"

opsplit_source opsplit_source_constant(opsplit_builder *builder, const char *literal) {
  return builder_ready(builder, literal)
             ? source_add(&builder->sources,
                          (SourceForm){SOURCE_CONSTANT, builder_literal(builder, literal)})
             : NONE;
}

opsplit_source opsplit_source_variable(opsplit_builder *builder, opsplit_place place,
                                       const char *name) {
  if (!builder_ready(builder, name) ||
      ((unsigned)place > OPSPLIT_GLOBAL &&
       !MISTAKE(builder, "a variable is a local, a cell or a global")))
    return NONE;
  if (place == OPSPLIT_GLOBAL)
    return source_add(&builder->sources,
                      (SourceForm){SOURCE_GLOBAL, object_string(builder->code.arena, name)});
  return source_add(&builder->sources,
                    (SourceForm){place == OPSPLIT_CELL ? SOURCE_CELL : SOURCE_LOCAL,
                                 .slot = builder_slot(builder, place, name)});
}

opsplit_source opsplit_source_attribute(opsplit_builder *builder, opsplit_source base,
                                        const char *name) {
  if (!builder_ready(builder, name))
    return NONE;
  return source_add(&builder->sources,
                    (SourceForm){SOURCE_ATTRIBUTE, object_string(builder->code.arena, name),
                                 .parts = &base, .part_count = 1});
}

opsplit_source opsplit_source_item(opsplit_builder *builder, opsplit_source base,
                                   opsplit_source key) {
  if (!builder_ready(builder, ""))
    return NONE;
  return source_add(&builder->sources,
                    (SourceForm){SOURCE_ITEM, .parts = (uint32_t[]){base, key}, .part_count = 2});
}

opsplit_source opsplit_source_container(opsplit_builder *builder, opsplit_container kind,
                                        const opsplit_source *parts, uint32_t count) {
  bool possible = (unsigned)kind <= OPSPLIT_DICT && (kind != OPSPLIT_DICT || count % 2 == 0);
  if (!builder_ready(builder, "") ||
      (!possible && !MISTAKE(builder, "no such container can be made of %u sources", count)))
    return NONE;
  return source_add(&builder->sources, (SourceForm){(SourceKind)(SOURCE_TUPLE + (unsigned)kind),
                                                    .parts = parts, .part_count = count});
}

opsplit_source opsplit_source_graph_output(opsplit_builder *builder, const char *local,
                                           uint32_t index) {
  return builder_ready(builder, local)
             ? source_graph_output(&builder->sources, builder_slot(builder, OPSPLIT_LOCAL, local),
                                   index)
             : NONE;
}

void opsplit_emit_sources(opsplit_builder *builder, const opsplit_source *sources, uint32_t count) {
  if (builder_ready(builder, ""))
    emit_sources(&builder->code, &builder->sources, sources, count);
}

static const Code *load_function(Arena *arena, const uint8_t *pyc, size_t size, const char *name) {
  Module module;
  Functions functions;
  const uint8_t *kept = arena_copy(arena, pyc, size, 1);
  if (!kept || !pyc_read(arena, kept, size, &module) || !functions_list(arena, &module, &functions))
    return NULL;
  uint32_t function = functions_find(arena, &functions, name);
  return function == NONE
             ? NULL
             : decode(arena, module.version, function_code(&functions, function), NULL);
}

void opsplit_template_start(opsplit_builder *builder, const uint8_t *pyc, size_t size,
                            const char *function, const opsplit_option *renames,
                            size_t rename_count, uint32_t depth, const char *placeholder) {
  const Code *code = builder_ready(builder, function)
                         ? load_function(builder->code.arena, pyc, size, function)
                         : NULL;
  const char **names = code ? NEW(builder->code.arena, const char *, code->variables.count) : NULL;
  for (size_t i = 0; names && i < rename_count && builder_ready(builder, renames[i].name) &&
                     builder_ready(builder, renames[i].value);
       i++) {
    uint32_t slot = code_find_variable(code, renames[i].name, UINT8_MAX);
    if (slot == NONE)
      MISTAKE(builder, "the template has no variable %.80s", renames[i].name);
    else
      names[slot] = renames[i].value;
  }
  for (uint32_t slot = 0; names && slot < code->variables.count; slot++) {
    names[slot] =
        names[slot] ? names[slot] : opsplit_unique_name(builder, code_variable_name(code, slot));
    builder_slot(builder,
                 code->variables.items[slot].kind & VARIABLE_FREE ? OPSPLIT_CELL : OPSPLIT_LOCAL,
                 names[slot]);
  }
  Splice splice;
  if (names && builder_ready(builder, "") &&
      template_start(&builder->code, &splice, code, names, depth, NULL, placeholder))
    (void)APPEND(builder->code.arena, builder->templates, splice);
}

void opsplit_template_finish(opsplit_builder *builder) {
  if (builder_ready(builder, "") &&
      (builder->templates.count || MISTAKE(builder, "no template was started")))
    template_finish(&builder->code, &builder->templates.items[--builder->templates.count]);
}
