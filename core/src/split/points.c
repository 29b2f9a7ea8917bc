#include "split/dynamo.h"
#include "split/obstacles.h"

#include "analysis/describe.h"
#include "analysis/verify.h"
#include "code/decode.h"

static const char MARKER[] = "graph_break";

static bool is_marker(const Stacks *stacks, uint32_t index) {
  return calls_name(stacks, index, MARKER) && call_plain_argument_count(stacks->code, index) == 0;
}

// Broken code has no call that is safe to look into.
static const Stacks *analyse_original(Arena *arena, const Code *code, bool *sound) {
  Faults faults = {0};
  const Stacks *stacks = code ? stacks_analyse(arena, code, &faults) : NULL;
  *sound = stacks && !faults.count;
  return stacks;
}

bool markers_find(Arena *arena, const Version *version, const CodeObject *object, Indices *offsets) {
  const Object *const lists[] = {object->names, object->variable_names, object->local_names,
                                 object->cell_names, object->free_names};
  bool mentioned = false;
  for (size_t i = 0; i < LENGTH(lists); i++)
    mentioned |= tuple_has_text(lists[i], MARKER);
  if (!mentioned)
    return true;
  Arena scratch = arena_scratch(arena);
  const Code *code = decode(&scratch, version, object, NULL);
  const Stacks *stacks = code ? stacks_analyse(&scratch, code, NULL) : NULL;
  for (uint32_t i = 0; stacks && i < code->instrs.count; i++)
    if (is_marker(stacks, i))
      (void)APPEND(arena, *offsets, code_at(code, i)->origin);
  arena_free(&scratch);
  return arena_ok(arena);
}

bool points_find(Arena *arena, const SplitSubject *subject, uint32_t function, Points *points) {
  const CodeObject *object = function_code(subject->functions, function);
  Candidate candidate;
  Faults faults = {0};
  bool sound = false;
  if (!candidate_examine(arena, &subject->options, subject->scope, object, &candidate) ||
      !verify_code(arena, candidate.original, &faults))
    return false;
  if (!candidate.refusal && !faults_none(arena, &faults, &object->header))
    candidate.refusal = refusal_from_error(arena);
  const Code *code = candidate.original;
  const Stacks *stacks = analyse_original(arena, code, &sound);
  const char **dynamo = stacks ? dynamo_refusals(arena, stacks, subject->options.reenter) : NULL;
  for (uint32_t i = 0, prefix = code_prefix_length(code); dynamo && i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (!not_a_point(code, i, prefix, stacks->before[i] != NULL))
      (void)APPEND(arena, *points,
                   (Point){.offset = instr->origin,
                           .line = instr->position.line,
                           .is_marker = sound && is_marker(stacks, i),
                           .is_call = code_info(code, i)->is_call,
                           .refusal = candidate_refusal_at(arena, &candidate, instr->origin, &(uint32_t){0}),
                           .dynamo_refusal = dynamo[i]});
  }
  return arena_ok(arena);
}

uint32_t instruction_at(const Code *decoded, uint32_t offset) {
  uint32_t index = code_index_of_origin(decoded, offset);
  if (index != NONE && code_at(decoded, index)->origin == offset)
    return index;
  index++;
  bool is_prefix = index < decoded->instrs.count && offset % 2 == 0 && offset >= decoded_start(decoded, index);
  return is_prefix ? index : NONE;
}

const Point *point_on_line(const Points *points, int32_t line) {
  const Point *found = NULL;
  for (uint32_t i = 0; i < points->count; i++)
    if (points->items[i].line == line && (!found || !found->is_call || points->items[i].is_call))
      found = &points->items[i];
  return found;
}

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

const Point *point_at_random(const Points *points, uint64_t seed, uint32_t function) {
  uint32_t splittable = 0;
  for (uint32_t i = 0; i < points->count; i++)
    splittable += !points->items[i].refusal;
  uint64_t chosen = splittable ? scramble(scramble(seed + 1) + function) % splittable : 0;
  for (uint32_t i = 0; i < points->count; i++)
    if (!points->items[i].refusal && chosen-- == 0)
      return &points->items[i];
  return NULL;
}
