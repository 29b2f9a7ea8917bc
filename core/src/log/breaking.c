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

uint32_t code_find_resume(const Code *code, uint32_t from) {
  for (uint32_t i = from; i < code->instrs.count; i++)
    if (string_starts(code_name_at(code, i), RESUME_GLOBAL_PREFIX) ||
        (code_op(code, i) == OP_LOAD_CONST && constant_is_resume(code_at(code, i)->value)))
      return i;
  return NONE;
}

// ---- By the resume function's name ----

// A resume function is named by the offset that it starts at, which is just after the break.
static uint32_t offset_after_break(const Code *modified, uint32_t resume) {
  unsigned long least = NONE;
  for (; resume != NONE; resume = code_find_name(modified, resume + 1, RESUME_GLOBAL_PREFIX)) {
    unsigned long offset =
        strtoul(code_name_at(modified, resume) + strlen(RESUME_GLOBAL_PREFIX), NULL, 10);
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

static bool is_like(const Version *version, const Instr *instr, const Instr *model) {
  Operand operand = op_info(version, model->op)->operand;
  return instr->op == model->op && (operand != OPERAND_NUMBER || instr->arg == model->arg) &&
         (operand != OPERAND_NAME || object_same(instr->value, model->value));
}

// Its copy is the first instruction to have its line, or else the last one like it.
static uint32_t find_copy(const Code *modified, uint32_t from, uint32_t end, const Code *original,
                          uint32_t index) {
  const Instr *model = code_at(original, index);
  uint32_t found = NONE;
  for (uint32_t i = from; i < end; i++) {
    const Instr *instr = code_at(modified, i);
    if (!is_like(original->version, instr, model))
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
static Breaking find_by_offset(Arena *arena, Scope *scope, const Code *modified,
                               const Code *original, uint32_t from) {
  uint32_t resume = code_find_name(modified, from, RESUME_GLOBAL_PREFIX);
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

// ---- By the shape of the new code ----

uint32_t code_generated_end(const Code *code, uint32_t from) {
  for (uint32_t i = from; i < code->instrs.count; i++) {
    Flow flow = code_info(code, i)->flow;
    if (flow == FLOW_RETURN || (flow == FLOW_JUMP && code_at(code, i)->target > i))
      return i;
  }
  return NONE;
}

// 2.14 also copies a whole comprehension, which has no one breaking instruction.
static bool can_break(const Code *code, uint32_t index) {
  for (size_t i = 0; release_at(i); i++)
    if (release_resumes_at(release_at(i), code, index))
      return true;
  return false;
}

static bool exits_manager(const Code *code, uint32_t index) {
  return string_starts(code_name_at(code, index), MANAGER_LOCAL) &&
         index + 1 < code->instrs.count && strcmp(code_name_at(code, index + 1), "__exit__") == 0;
}

// Dynamo's own calls come before it has gathered the locals in a list, or are dropped at once.
static bool is_last_before_hand_over(const Code *code, uint32_t index, uint32_t resume) {
  if (code_op(code, index + 1) == OP_POP_TOP)
    return false;
  for (uint32_t i = index + 1; i < resume; i++)
    if (code_op(code, i) == OP_LIST_EXTEND || code_op(code, i) == OP_DELETE_FAST)
      return false;
  return true;
}

// All that Dynamo adds before the break has the frame's first line, and the copy has its own. If
// that is the same line, a hand-over still follows it, in which nothing is called or tested.
static uint32_t find_copy_by_shape(const Code *modified, uint32_t from) {
  uint32_t resume = code_find_resume(modified, from), end = code_generated_end(modified, from);
  uint32_t last = NONE;
  for (uint32_t i = from; i < end && i < resume && i < modified->instrs.count; i++) {
    const OpInfo *info = code_info(modified, i);
    int32_t line = code_at(modified, i)->position.line;
    if (exits_manager(modified, i))
      break;
    if (line >= 0 && line != modified->header.first_line)
      return can_break(modified, code_group_end(modified, i)) ? code_group_end(modified, i) : NONE;
    if (info->is_call || op_tests_truth(info))
      last = i;
  }
  return resume != NONE && last != NONE && is_last_before_hand_over(modified, last, resume) ? last
                                                                                            : NONE;
}

// The one instruction that the copy can be of, or NONE.
static uint32_t find_model(const Code *original, const Instr *copy) {
  uint32_t found = NONE;
  for (uint32_t i = code_resume_point(original); i < original->instrs.count; i++) {
    const Instr *instr = code_at(original, i);
    bool is_there = instr->position.line == copy->position.line &&
                    (copy->position.column < 0 || position_same(instr->position, copy->position));
    if (!is_there || !is_like(original->version, copy, instr))
      continue;
    if (found != NONE)
      return NONE;
    found = i;
  }
  return found;
}

Breaking breaking_find(Arena *arena, Scope *scope, const Code *modified, const Code *original,
                       uint32_t from) {
  Breaking found = find_by_offset(arena, scope, modified, original, from);
  if (found.copy != NONE)
    return found;
  found.copy = find_copy_by_shape(modified, from);
  if (found.copy != NONE && original)
    found.original = find_model(original, code_at(modified, found.copy));
  return found;
}

uint32_t code_prologue_end(const Code *code) {
  const char *flag = release_at(0)->names->prologue_flag;
  uint32_t first = code_find_name(code, 0, flag);
  uint32_t last = first == NONE ? NONE : code_find_name(code, first + 1, flag);
  bool jumps = last < code->instrs.count - 1 && code_info(code, last + 1)->flow == FLOW_JUMP;
  return last + jumps;
}

uint32_t code_resume_point(const Code *code) {
  uint32_t end = code_prologue_end(code);
  return end != NONE && code_info(code, end)->flow == FLOW_JUMP ? code_at(code, end)->target : 0;
}
