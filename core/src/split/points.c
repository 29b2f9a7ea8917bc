// Lists where a function can be split.
#include "split/like/verdicts.h"
#include "split/obstacles.h"

#include "analysis/describe.h"
#include "analysis/verify.h"
#include "code/decode.h"

bool is_marker(const Stacks *stacks, uint32_t index) {
  return calls_name(stacks, index, MARKER_NAME) &&
         call_plain_argument_count(stacks->code, index) == 0;
}

static const char **verdicts_of(Arena *arena, const SplitSubject *subject, Stacks *stacks) {
  const SplitOptions *options = &subject->options;
  return dynamo_verdicts(arena, release_or_default(options->like), subject->scope, stacks,
                         !options->like && !options->reenter);
}

const Location *first_unlike_dynamo(Arena *arena, const SplitSubject *subject,
                                    const Locations *breaks, const char **verdict) {
  Arena scratch = arena_scratch(arena);
  const Code *code = NULL;
  const char **verdicts = NULL;
  const Location *found = NULL;
  for (uint32_t i = 0; !found && i < breaks->count && arena_ok(arena); i++) {
    const Location *at = &breaks->items[i];
    if (i == 0 || at->function != at[-1].function) {
      arena_reset(&scratch);
      code = decode(&scratch, subject->module->version,
                    function_code(subject->functions, at->function), NULL);
      Stacks *stacks = code ? stacks_analyse(&scratch, code, NULL) : NULL;
      verdicts = stacks ? verdicts_of(&scratch, subject, stacks) : NULL;
    }
    *verdict = verdicts ? verdicts[instruction_at(code, at->offset)] : NULL;
    found = *verdict ? at : NULL;
  }
  arena_free(&scratch);
  return found;
}

bool points_find(Arena *arena, const SplitSubject *subject, uint32_t function, Points *points) {
  const CodeObject *object = function_code(subject->functions, function);
  Candidate candidate;
  Faults faults = {0};

  if (!candidate_examine(arena, &subject->options, subject->scope, object, &candidate) ||
      !verify_code(arena, candidate.original, &faults))
    return false;
  if (!candidate.refusal && !faults_none(arena, &faults, &object->header))
    candidate.refusal = refusal_from_error(arena);
  const Code *code = candidate.original;
  Stacks *stacks = stacks_analyse(arena, code, &(Faults){0});
  // Broken code has no call that is safe to look into.
  bool sound = stacks && !faults.count;
  const char **dynamo = sound ? verdicts_of(arena, subject, stacks) : NULL;
  for (uint32_t i = 0, prefix = code_body_start(code); stacks && i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (!not_a_point(code, i, prefix, stacks->before[i] != NULL))
      (void)APPEND(
          arena, *points,
          (Point){.offset = instr->origin,
                  .line = instr->position.line,
                  .is_marker = sound && is_marker(stacks, i),
                  .refusal = candidate_refusal_at(arena, &candidate, instr->origin, &(uint32_t){0}),
                  .dynamo_refusal = dynamo ? dynamo[i] : NULL});
  }
  return arena_ok(arena);
}

uint32_t instruction_at(const Code *decoded, uint32_t offset) {
  uint32_t index = code_index_of_origin(decoded, offset);
  if (index != NONE && code_at(decoded, index)->origin == offset)
    return index;
  index++;
  bool is_prefix =
      index < decoded->instrs.count && offset % 2 == 0 && offset >= decoded_start(decoded, index);
  return is_prefix ? index : NONE;
}
