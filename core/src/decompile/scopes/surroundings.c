// A function compiles as it did only among what stood around it:
//
//   if False: import os          so that os.getcwd() is not loaded as a method
//   def outer(x):                for its free variables, and the names of what is inside it
//       class A:
//           def f(self): ...
#include "decompile/scopes/table.h"

#include "base/buffer.h"

typedef struct {
  const char *name;
  bool is_function;
} Level;

typedef struct {
  Table *table;
  const Node *root;
  LIST(Level) levels;
  uint32_t holder; // the level that has the free variables, or NONE
  Buffer text, path;
} Builder;

static const char LOCALS[] = "<locals>.";

// From "outer.<locals>.A.f". A comprehension has no "<locals>" after it.
static void read_levels(Builder *builder, const char *path) {
  enum { MAX_LEVELS = 30 };
  Arena *arena = builder->table->arena;
  for (const char *dot; (dot = strchr(path, '.')) && builder->levels.count < MAX_LEVELS;) {
    const char *name = arena_printf(arena, "%.*s", (int)(dot - path), path);
    bool has_locals = strncmp(dot + 1, LOCALS, strlen(LOCALS)) == 0;
    if (!name)
      return;
    Level level = {as_identifier(arena, name), has_locals || name[0] == '<'};
    if (level.is_function || !builder->table->has_private)
      (void)APPEND(arena, builder->levels, level);
    path = dot + 1 + (has_locals ? strlen(LOCALS) : 0);
  }
}

static const char *cell_name(const Builder *builder, uint32_t nth) {
  const Node *cell = kid(kid(builder->root, DEFINED_CELLS), nth);
  const Word *word = cell ? word_find(builder->table, cell->text) : NULL;
  return word ? word_spelling(word, NULL) : NULL;
}

static bool is_cell(const Builder *builder, const char *name) {
  for (uint32_t nth = 0; cell_name(builder, nth); nth++)
    if (strcmp(cell_name(builder, nth), name) == 0)
      return true;
  return false;
}

static void find_holder(Builder *builder) {
  builder->holder = NONE;
  for (uint32_t i = 0; i < builder->levels.count; i++)
    if (builder->levels.items[i].is_function)
      builder->holder = i;
  bool class_will_do =
      builder->levels.count && is_cell(builder, "__class__") && !cell_name(builder, 1);
  if (builder->holder != NONE || !cell_name(builder, 0) || class_will_do ||
      !APPEND(builder->table->arena, builder->levels, (Level){0}))
    return;
  memmove(builder->levels.items + 1, builder->levels.items,
          (builder->levels.count - 1) * sizeof(Level));
  builder->levels.items[0] = (Level){"___enclosing", true};
  builder->holder = 0;
}

static void put_indent(Builder *builder, uint32_t levels) {
  for (uint32_t i = 0; i < levels; i++)
    put_text(&builder->text, "    ");
}

// What a level defines must not hide a global of that name. Declaring it cuts the qualified name.
static void put_level(Builder *builder, uint32_t index, const char *inner) {
  const Level *level = &builder->levels.items[index];
  put_indent(builder, index);
  put_format(&builder->text, level->is_function ? "def %s(" : "class %s", level->name);
  for (uint32_t nth = 0; index == builder->holder && cell_name(builder, nth); nth++)
    put_format(&builder->text, "%s%s", nth ? ", " : "", cell_name(builder, nth));
  put_text(&builder->text, level->is_function ? "):\n" : ":\n");
  put_format(&builder->path, "%s.%s", level->name, level->is_function ? LOCALS : "");
  const Word *word = word_find(builder->table, inner);
  bool is_used = word && word->uses & (USE_GLOBAL | USE_GLOBAL_INSIDE | USE_NAME);
  bool is_added = strcmp(level->name, "___enclosing") == 0;
  if (level->is_function && (is_used || is_added) && !is_cell(builder, inner)) {
    put_indent(builder, index + 1);
    put_format(&builder->text, "global %s\n", inner);
    builder->path.size = 0;
  }
}

static void put_imports(Builder *builder) {
  const Table *table = builder->table;
  const char *before = "if False: import ";
  for (uint32_t i = 0; i < table->words.count; i++) {
    const Word *word = table->words.items[i];
    if (word->is_imported && word->is_identifier) {
      put_format(&builder->text, "%s%s", before, word->text);
      before = ", ";
    }
  }
  put_text(&builder->text, before[0] == ',' ? "\n" : "");
}

void surroundings_make(Table *table, Surroundings *surroundings) {
  const Program *program = table->program;
  const char *own = object_text(program->object->code->header.name);
  Builder builder = {table, program->statements.first, .text = {table->arena->error},
                     .path = {table->arena->error}};
  if (program->kind == BODY_MODULE) {
    *surroundings = (Surroundings){"", 0, "<module>"};
    return;
  }
  const char *name = kid(kid(builder.root, DEFINED_NAME), 0)->text;
  read_levels(&builder, program->options->qualified_name);
  find_holder(&builder);
  put_text(&builder.text,
           program->annotations_are_text ? "from __future__ import annotations\n" : "");
  put_imports(&builder);
  for (uint32_t i = 0; i < builder.levels.count; i++)
    put_level(&builder, i, i + 1 < builder.levels.count ? builder.levels.items[i + 1].name : name);
  put_text(&builder.path, name);
  if (program->wraps_comprehension)
    put_format(&builder.path, ".%s%s", LOCALS, own);
  *surroundings = (Surroundings){buffer_finish(&builder.text, table->arena), builder.levels.count,
                                 buffer_finish(&builder.path, table->arena)};
}
