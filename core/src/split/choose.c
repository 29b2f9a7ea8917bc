#include "split/choose.h"

#include "code/decode.h"
#include "split/line.h"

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

// Broken code has no call that is safe to look into. Any break in it will be refused.
static bool find_on_line(Arena *arena, const Code *code, int32_t line, Indices *found) {
  Faults faults = {0};
  const Stacks *stacks = stacks_analyse(arena, code, &faults);
  if (stacks && !faults.count)
    return line_breaks(arena, stacks, line, found);
  uint32_t start = code_body_start(code);
  for (uint32_t i = code->instrs.count; i-- > start && !found->count;)
    if (code_at(code, i)->position.line == line && code_info(code, i)->flow < FLOW_RETURN)
      (void)APPEND(arena, *found, i);
  return arena_ok(arena);
}

// Where none can be split, the innermost has the reason that a user wants.
bool choose_line(Arena *arena, const SplitSubject *subject, uint32_t function, int32_t line,
                 Locations *breaks) {
  Arena scratch = arena_scratch(arena);
  uint32_t count_before = breaks->count;
  for (uint32_t number = 0; number < subject->functions->list.count; number++) {
    const CodeObject *object = function_code(subject->functions, number);
    Indices found = {0};
    arena_reset(&scratch);
    if ((function != NONE && function != number) ||
        !has_line(subject->module->version, object, line))
      continue;
    const Code *code = decode(&scratch, subject->module->version, object, NULL);
    if (!code || !find_on_line(&scratch, code, line, &found) || !found.count)
      continue;
    breaks->count = count_before;
    for (uint32_t i = 0; i < found.count; i++)
      (void)APPEND(arena, *breaks, (Location){number, code_at(code, found.items[i])->origin});
    if (!split_refusal_of_kind(&object->header))
      break;
  }
  arena_free(&scratch);
  return breaks->count > count_before;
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
