#include "rewrite/sources.h"

enum { MAX_HEIGHT = 200 };

static bool is_container(SourceKind kind) {
  return kind >= SOURCE_TUPLE && kind <= SOURCE_DICT;
}

// Loading these is as cheap as loading a temporary.
static bool is_direct(SourceKind kind) {
  return kind <= SOURCE_CELL || kind == SOURCE_NULL;
}

static uint32_t number_of(Sources *sources, const SourceForm *form) {
  uint32_t key[] = {form->kind, form->slot, NONE, NONE};
  if (is_container(form->kind))
    key[1] = sources->list.count;
  for (uint32_t i = 0; !is_container(form->kind) && i < form->part_count; i++)
    key[2 + i] = form->parts[i];
  if (form->value)
    key[3] = pool_search(&sources->values, form->value);
  const Object *bytes = object_bytes(sources->keys.arena, (const uint8_t *)key, sizeof key);
  return bytes ? pool_search(&sources->keys, bytes) : NONE;
}

uint32_t source_add(Sources *sources, SourceForm form) {
  Arena *arena = sources->keys.arena;
  Source source = {.form = form, .temporary = NONE};
  for (uint32_t i = 0; arena_ok(arena) && i < form.part_count; i++) {
    if (form.parts[i] >= sources->list.count)
      fail(arena->error, ERROR_USAGE, NONE, "a source is made of one that does not exist");
    else if (sources->list.items[form.parts[i]].height >= source.height)
      source.height = sources->list.items[form.parts[i]].height + 1;
  }
  if (source.height > MAX_HEIGHT)
    fail(arena->error, ERROR_LIMIT, NONE, "sources are nested past the limit of %d", MAX_HEIGHT);
  source.form.parts = arena_copy(arena, form.parts, form.part_count, sizeof *form.parts);
  uint32_t number = arena_ok(arena) ? number_of(sources, &form) : NONE;
  if (number == sources->list.count)
    (void)APPEND(arena, sources->list, source);
  return arena_ok(arena) ? number : NONE;
}

uint32_t source_graph_output(Sources *sources, uint32_t slot, uint32_t index) {
  const Object *key = object_int(sources->keys.arena, (int32_t)index);
  uint32_t parts[] = {source_add(sources, (SourceForm){.kind = SOURCE_LOCAL, .slot = slot}),
                      source_add(sources, (SourceForm){.kind = SOURCE_CONSTANT, .value = key})};
  return source_add(sources, (SourceForm){.kind = SOURCE_ITEM, .parts = parts, .part_count = 2});
}

static bool repeats_top(const Sources *sources, const uint32_t *row, size_t nth) {
  return nth && row[nth] == row[nth - 1] && sources->list.items[row[nth]].form.kind != SOURCE_NULL;
}

static void count_uses(Sources *sources, const uint32_t *row, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Source *source = &sources->list.items[row[i]];
    if (!repeats_top(sources, row, i) && !source->uses++)
      count_uses(sources, source->form.parts, source->form.part_count);
  }
}

static void emit_own_step(Builder *builder, const SourceForm *form) {
  static const Op OPS[] = {[SOURCE_CELL] = OP_LOAD_DEREF,     [SOURCE_GLOBAL] = OP_LOAD_GLOBAL,
                           [SOURCE_ATTRIBUTE] = OP_LOAD_ATTR, [SOURCE_TUPLE] = OP_BUILD_TUPLE,
                           [SOURCE_LIST] = OP_BUILD_LIST,     [SOURCE_SET] = OP_BUILD_SET,
                           [SOURCE_DICT] = OP_BUILD_MAP,      [SOURCE_NULL] = OP_PUSH_NULL};
  if (form->kind == SOURCE_CONSTANT)
    emit_constant(builder, form->value);
  else if (form->kind == SOURCE_LOCAL)
    emit_load_checked(builder, form->slot);
  else if (form->kind == SOURCE_ITEM)
    emit_subscript(builder);
  else if (form->value)
    builder_add_value(builder, OPS[form->kind], form->value);
  else if (is_container(form->kind))
    builder_add(builder, OPS[form->kind], form->part_count / (form->kind == SOURCE_DICT ? 2 : 1));
  else
    builder_add(builder, OPS[form->kind], form->slot);
}

static void emit_row(Builder *builder, Sources *sources, const uint32_t *row, size_t count);

static void emit_source(Builder *builder, Sources *sources, Source *source) {
  if (source->temporary != NONE) {
    builder_add(builder, OP_LOAD_FAST, source->temporary);
  } else {
    emit_row(builder, sources, source->form.parts, source->form.part_count);
    emit_own_step(builder, &source->form);
  }
  if (!--source->uses) {
    source->temporary = NONE;
  } else if (source->temporary == NONE && !is_direct(source->form.kind)) {
    source->temporary = builder_temporary(builder, "___tmp");
    emit_copy(builder, 1);
    builder_add(builder, OP_STORE_FAST, source->temporary);
  }
}

static void emit_row(Builder *builder, Sources *sources, const uint32_t *row, size_t count) {
  for (size_t i = 0; i < count && arena_ok(builder->arena); i++) {
    if (repeats_top(sources, row, i))
      emit_copy(builder, 1);
    else
      emit_source(builder, sources, &sources->list.items[row[i]]);
  }
}

void emit_sources(Builder *builder, Sources *sources, const uint32_t *wanted, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (wanted[i] >= sources->list.count)
      fail(builder->arena->error, ERROR_USAGE, NONE, "there is no source %u", wanted[i]);
  if (!arena_ok(builder->arena))
    return;
  count_uses(sources, wanted, count);
  emit_row(builder, sources, wanted, count);
}
