// Runs the stages that decompile.h lists.
#include "decompile/decompile.h"

#include "base/buffer.h"
#include "decompile/check.h"
#include "decompile/definitions/definitions.h"
#include "decompile/print/print.h"
#include "decompile/scopes/scopes.h"
#include "decompile/spelling/spelling.h"

#include <stdlib.h>

static int compare_marks(const void *one, const void *other) {
  const TextMark *a = one, *b = other;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;
  if (a->end != b->end)
    return a->end > b->end ? -1 : 1;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

// An instruction that has no text of its own, such as a jump, goes with the one before it. The
// frame's prefix goes with the first line, and a NULL with the call that follows.
static void finish_marks(Arena *arena, const Body *body, Decompiled *result) {
  const Code *code = body->code;
  uint32_t *lines = arena_nones(arena, code->instrs.count + 1);
  uint32_t line = 0;
  for (uint32_t i = 0; lines && i < result->marks.count; i++)
    lines[result->marks.items[i].offset] = result->marks.items[i].line;
  for (uint32_t i = 0; lines && i < code->instrs.count; i++) {
    bool leads_in = code_op(code, i) == OP_PUSH_NULL && lines[i + 1] != NONE;
    if (lines[i] != NONE)
      line = lines[i];
    else if (body->reached[i])
      (void)APPEND(arena, result->marks, (TextMark){i, leads_in ? lines[i + 1] : line});
  }
  for (uint32_t i = 0; i < result->marks.count; i++)
    result->marks.items[i].offset = code_at(code, result->marks.items[i].offset)->origin;
  if (result->marks.count)
    qsort(result->marks.items, result->marks.count, sizeof(TextMark), compare_marks);
}

const char *decompiled_module(Arena *arena, const Decompiled *decompiled) {
  Buffer source = {.error = arena->error};
  put_text(&source, decompiled->surroundings.opening);
  for (uint32_t i = 0; i < decompiled->lines.count; i++) {
    const char *line = decompiled->text + decompiled->lines.items[i].start;
    for (uint32_t level = 0; line[0] != '\n' && level < decompiled->surroundings.indent; level++)
      put_text(&source, "    ");
    put_bytes(&source, line, strcspn(line, "\n"));
    put_text(&source, "\n");
  }
  return buffer_finish(&source, arena);
}

static void list_constants(const Program *program, Decompiled *result) {
  for (uint32_t i = 0; i < program->constants.count; i++) {
    const Temporary *named = program->constants.items[i];
    (void)APPEND(program->arena, result->constants, (NamedConstant){named->name, named->constant});
  }
}

bool decompile(Arena *arena, const Object *object, const DecompileOptions *options,
               Decompiled *result) {
  Body *body = body_make(arena, object, options);
  if (!body)
    return false;
  Program program = {arena, {arena, NONE}, options, object};
  *result = (Decompiled){0};
  definitions_make(&program, body);
  if (arena_ok(arena))
    spelling_apply(&program);
  if (arena_ok(arena))
    scopes_settle(&program, &result->surroundings);
  if (!arena_ok(arena))
    return false;
  program_check(&program);
  result->inexact = program.inexact;
  list_constants(&program, result);
  program_print(&program, result);
  if (arena_ok(arena))
    finish_marks(arena, body, result);
  return arena_ok(arena);
}
