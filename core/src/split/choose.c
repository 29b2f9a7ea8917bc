#include "split/choose.h"

#include "code/decode.h"

static bool mentions_marker(const CodeObject *object) {
  const Object *const lists[] = {object->names, object->variable_names, object->local_names,
                                 object->cell_names, object->free_names};
  for (size_t i = 0; i < LENGTH(lists); i++)
    if (tuple_has_text(lists[i], MARKER_NAME))
      return true;
  return false;
}

static bool holds(const Indices *lines, int32_t line) {
  for (uint32_t i = 0; i < lines->count; i++)
    if (lines->items[i] == (uint32_t)line)
      return true;
  return false;
}

bool choose_markers(Arena *arena, const SplitSubject *subject, uint32_t function,
                    const Indices *skipped_lines, Locations *breaks) {
  Arena scratch = arena_scratch(arena);
  for (uint32_t number = 0; number < subject->functions->list.count && arena_ok(arena); number++) {
    const CodeObject *object = function_code(subject->functions, number);
    if ((function != NONE && function != number) || !mentions_marker(object))
      continue;
    const Code *code = decode(&scratch, subject->module->version, object, NULL);
    const Stacks *stacks = code ? stacks_analyse(&scratch, code, NULL) : NULL;
    for (uint32_t i = 0; stacks && i < code->instrs.count; i++)
      if (is_marker(stacks, i) && !holds(skipped_lines, code_at(code, i)->position.line))
        (void)APPEND(arena, *breaks, (Location){number, code_at(code, i)->origin});
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return arena_ok(arena);
}

static const Point *point_on_line(const Points *points, int32_t line) {
  const Point *found = NULL;
  for (uint32_t i = 0; i < points->count; i++)
    if (points->items[i].line == line && (!found || !found->is_call || points->items[i].is_call))
      found = &points->items[i];
  return found;
}

// Where none can be split, the innermost has the reason that a user wants.
Location choose_line(Arena *arena, const SplitSubject *subject, uint32_t function, int32_t line) {
  Arena scratch = arena_scratch(arena);
  Location chosen = {NONE, NONE};
  for (uint32_t number = 0; number < subject->functions->list.count; number++) {
    const CodeObject *object = function_code(subject->functions, number);
    Points points = {0};
    arena_reset(&scratch);
    if ((function != NONE && function != number) ||
        !has_line(subject->module->version, object, line) ||
        !points_find(&scratch, subject, number, &points))
      continue;
    const Point *point = point_on_line(&points, line);
    chosen = point ? (Location){number, point->offset} : chosen;
    if (point && !split_refusal_of_kind(&object->header))
      break;
  }
  arena_free(&scratch);
  return chosen;
}

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static const Point *point_at_random(const Points *points, uint64_t random) {
  uint32_t splittable = 0;
  for (uint32_t i = 0; i < points->count; i++)
    splittable += !points->items[i].refusal;
  uint64_t chosen = splittable ? random % splittable : 0;
  for (uint32_t i = 0; i < points->count; i++)
    if (!points->items[i].refusal && chosen-- == 0)
      return &points->items[i];
  return NULL;
}

bool choose_at_random(Arena *arena, const SplitSubject *subject, uint32_t function, uint64_t seed,
                      Locations *breaks) {
  Arena scratch = arena_scratch(arena);
  for (uint32_t number = 0; number < subject->functions->list.count && arena_ok(arena); number++) {
    Points points = {0};
    if ((function != NONE && function != number) ||
        split_refusal_of_kind(&function_code(subject->functions, number)->header))
      continue;
    points_find(&scratch, subject, number, &points);
    const Point *point = point_at_random(&points, scramble(scramble(seed + 1) + number));
    if (point)
      (void)APPEND(arena, *breaks, (Location){number, point->offset});
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return arena_ok(arena);
}
