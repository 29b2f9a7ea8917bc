#include "log/breaking.h"

#include "code/decode.h"
#include "log/names.h"
#include "split/like/release.h"

#include <stdlib.h>

const char *code_name_at(const Code *code, uint32_t index) {
  const OpInfo *info = code_info(code, index);
  if (info->operand == OPERAND_NAME)
    return object_text(code_at(code, index)->value);
  return info->operand == OPERAND_LOCAL ? code_variable_name(code, code_at(code, index)->arg) : "";
}

uint32_t code_find_name(const Code *code, uint32_t from, const char *start) {
  for (uint32_t i = from; i < code->instrs.count; i++)
    if (strncmp(code_name_at(code, i), start, strlen(start)) == 0)
      return i;
  return NONE;
}

// A resume function is named by the offset that it starts at, which is just after the break.
static uint32_t offset_after_break(const Code *modified, uint32_t resume) {
  unsigned long least = NONE;
  for (; resume != NONE; resume = code_find_name(modified, resume + 1, RESUME_GLOBAL)) {
    unsigned long offset =
        strtoul(code_name_at(modified, resume) + strlen(RESUME_GLOBAL), NULL, 10);
    least = offset < least ? offset : least;
  }
  return (uint32_t)least;
}

// The original instruction that ends at that offset as the release counts, or NONE. From 3.11,
// Dynamo counts after its passes have run, and leaves out EXTENDED_ARG.
static uint32_t ending_at(Arena *arena, Scope *scope, const Release *release, const Code *original,
                          uint32_t offset) {
  const Version *version = original->version;
  if (!version_has(version, OP_RESUME))
    return offset && offset != NONE ? code_index_of_origin(original, offset - 1) : NONE;
  Code copy = *original;
  const Code *code =
      passes_run(arena, &copy, passes_before_split(version) | release->passes, scope);
  for (uint32_t i = 0, end = 0; code && i < code->instrs.count && end < offset; i++) {
    end += 2 + 2U * version->encodings[code_op(code, i)].caches;
    if (end == offset && code_at(code, i)->origin != NONE)
      return code_index_of_origin(original, code_at(code, i)->origin);
  }
  return NONE;
}

// Its copy is the first instruction to have its line, or else the last one like it.
static uint32_t find_copy(const Code *modified, uint32_t from, uint32_t end, const Code *original,
                          uint32_t index) {
  const Instr *model = code_at(original, index);
  const OpInfo *info = code_info(original, index);
  uint32_t found = NONE;
  for (uint32_t i = from; i < end; i++) {
    const Instr *instr = code_at(modified, i);
    if (instr->op != model->op || (info->operand == OPERAND_NUMBER && instr->arg != model->arg) ||
        (info->operand == OPERAND_NAME && !object_same(instr->value, model->value)))
      continue;
    found = i;
    uint32_t first = code_group_start(modified, i);
    if (first && instr->position.line == model->position.line &&
        code_at(modified, first - 1)->position.line != model->position.line)
      break;
  }
  return found;
}

// A log does not name its release, so each is tried. If two disagree, nothing is claimed.
Breaking breaking_find(Arena *arena, Scope *scope, const Code *modified, const Code *original,
                       uint32_t from) {
  uint32_t resume = code_find_name(modified, from, RESUME_GLOBAL);
  Breaking found = {NONE, NONE};
  uint32_t offset = offset_after_break(modified, resume);
  for (size_t i = 0; original && resume != NONE && release_at(i); i++) {
    uint32_t index = ending_at(arena, scope, release_at(i), original, offset);
    if (index == NONE || !release_resumes_at(release_at(i), original, index))
      continue;
    uint32_t copy = find_copy(modified, from, resume, original, index);
    if (copy != NONE && found.copy != NONE && found.original != index)
      return (Breaking){NONE, NONE};
    if (copy != NONE)
      found = (Breaking){index, copy};
  }
  return found;
}

uint32_t code_prologue_end(const Code *code) {
  const char *flag = release_at(0)->names->prologue_flag;
  uint32_t first = code_find_name(code, 0, flag);
  uint32_t last = first == NONE ? NONE : code_find_name(code, first + 1, flag);
  bool jumps = last < code->instrs.count - 1 && code_info(code, last + 1)->flow == FLOW_JUMP;
  return last + jumps;
}
