// Modified code has these parts, in this order:
//
//   the prefix; the call of __compiled_fn_N; the stack and locals rebuilt, with side effects;
//   the breaking instruction; values passed to __resume_at_OFFSET_N; its call and the return
#include "text/log_roles.h"

#include "code/decode.h"
#include "split/like/release.h"

#include <stdlib.h>
#include <string.h>

static const char RESUME[] = "__resume_at_";

static const char *name_at(const Code *code, uint32_t index) {
  const OpInfo *info = code_info(code, index);
  if (info->operand == OPERAND_NAME)
    return object_text(code_at(code, index)->value);
  return info->operand == OPERAND_LOCAL ? code_variable_name(code, code_at(code, index)->arg) : "";
}

static uint32_t find_name(const Code *code, uint32_t from, const char *start) {
  for (uint32_t i = from; i < code->instrs.count; i++)
    if (strncmp(name_at(code, i), start, strlen(start)) == 0)
      return i;
  return NONE;
}

static Code *copy_of(Arena *arena, const Code *code) {
  Code *copy = arena_copy(arena, code, 1, sizeof *code);
  Instr *instrs = arena_copy(arena, code->instrs.items, code->instrs.count, sizeof(Instr));
  if (!copy || !instrs)
    return NULL;
  copy->instrs.items = instrs;
  for (uint32_t i = 0; i < code->instrs.count; i++)
    instrs[i].origin = NONE;
  return copy;
}

static void give_role(Arena *arena, Code *code, uint32_t first, uint32_t end, Role role,
                      const char *subject) {
  const Purpose *purpose = purpose_new(arena, role, subject);
  for (uint32_t i = first; i < end && i < code->instrs.count; i++)
    code->instrs.items[i].purpose = purpose;
}

// A resume function is named by the offset that it starts at, which is just after the break.
static uint32_t offset_after_break(const Code *modified, uint32_t resume) {
  unsigned long least = NONE;
  for (; resume != NONE; resume = find_name(modified, resume + 1, RESUME)) {
    unsigned long offset = strtoul(name_at(modified, resume) + strlen(RESUME), NULL, 10);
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

typedef struct {
  uint32_t original, copy;
} Breaking;

// A log does not name its release, so each is tried. If two disagree, nothing is claimed.
static Breaking find_breaking(Arena *arena, Scope *scope, const Code *modified,
                              const Code *original, uint32_t from, uint32_t resume) {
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

static void mark_rebuilding(Arena *arena, Code *code, uint32_t first, uint32_t end) {
  give_role(arena, code, first, end, ROLE_REBUILD, "the graph's outputs");
  for (uint32_t i = first; i < end; i++) {
    Op op = code_op(code, i);
    if (op == OP_STORE_ATTR || op == OP_STORE_GLOBAL || op == OP_STORE_DEREF ||
        op == OP_DELETE_ATTR)
      give_role(arena, code, i, i + 1, ROLE_SIDE_EFFECT, NULL);
  }
}

static void mark_hand_overs(Arena *arena, Code *code, uint32_t first) {
  give_role(arena, code, first, NONE, ROLE_PASS_VALUE, "the stack and the live locals");
  for (uint32_t i = first, resume = NONE; i < code->instrs.count; i++) {
    resume = strncmp(name_at(code, i), RESUME, strlen(RESUME)) == 0 ? i : resume;
    if (resume == i)
      give_role(arena, code, i, i + 1, ROLE_MAKE_RESUME, NULL);
    if (resume == NONE || code_op(code, i) != OP_RETURN_VALUE || !code_info(code, i - 1)->is_call)
      continue;
    give_role(arena, code, code_group_start(code, i - 1), i, ROLE_CALL_RESUME,
              name_at(code, resume));
    give_role(arena, code, i, i + 1, ROLE_RETURN_RESULT, NULL);
  }
}

// What cannot be told for certain gets no role.
const Code *roles_of_modified(Arena *arena, Scope *scope, const Code *modified,
                              const Code *original) {
  Code *code = copy_of(arena, modified);
  if (!code)
    return NULL;
  uint32_t next = code_prefix_length(code), graph = find_name(code, 0, "__compiled_fn_");
  uint32_t outputs = graph == NONE ? NONE : find_name(code, graph, "graph_out_");
  uint32_t resume = find_name(code, 0, RESUME);
  give_role(arena, code, 0, next, ROLE_PREFIX, NULL);
  if (outputs != NONE && outputs < resume) {
    give_role(arena, code, next, outputs + 1, ROLE_CALL_TRACED, NULL);
    next = outputs + 1;
  }
  Breaking breaking = find_breaking(arena, scope, modified, original, next, resume);
  if (breaking.copy != NONE) {
    mark_rebuilding(arena, code, next, code_group_start(code, breaking.copy));
    code->instrs.items[breaking.copy].origin = code_at(original, breaking.original)->origin;
    mark_hand_overs(arena, code, breaking.copy + 1);
  } else if (resume != NONE) {
    mark_hand_overs(arena, code, resume);
  }
  return code;
}

const Code *roles_of_original(Arena *arena, const Code *original) {
  static const char FLAG[] = "__is_tracing_resume_prologue";
  Code *code = copy_of(arena, original);
  uint32_t first = code ? find_name(code, 0, FLAG) : NONE;
  uint32_t last = first == NONE ? NONE : find_name(code, first + 1, FLAG);
  if (last == NONE)
    return code;
  bool jumps = last + 1 < code->instrs.count && code_info(code, last + 1)->flow == FLOW_JUMP;
  give_role(arena, code, 0, last + 1 + jumps, ROLE_PROLOGUE, NULL);
  give_role(arena, code, first - (first > 0), first + 1, ROLE_PROLOGUE_FLAG, "start");
  give_role(arena, code, last - 1, last + 1, ROLE_PROLOGUE_FLAG, "end");
  return code;
}
