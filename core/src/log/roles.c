// Modified code has these parts, in this order:
//
//   the prefix; the call of __compiled_fn_N; the stack and locals rebuilt, with side effects;
//   the breaking instruction; values passed to __resume_at_OFFSET_N; its call and the return
#include "log/roles.h"

#include "log/breaking.h"
#include "log/names.h"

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
    resume = strncmp(code_name_at(code, i), RESUME_GLOBAL, strlen(RESUME_GLOBAL)) == 0 ? i : resume;
    if (resume == i)
      give_role(arena, code, i, i + 1, ROLE_MAKE_RESUME, NULL);
    if (resume == NONE || code_op(code, i) != OP_RETURN_VALUE || !code_info(code, i - 1)->is_call)
      continue;
    give_role(arena, code, code_group_start(code, i - 1), i, ROLE_CALL_RESUME,
              code_name_at(code, resume));
    give_role(arena, code, i, i + 1, ROLE_RETURN_RESULT, NULL);
  }
}

// What cannot be told for certain gets no role.
const Code *roles_of_modified(Arena *arena, Scope *scope, const Code *modified,
                              const Code *original) {
  Code *code = copy_of(arena, modified);
  if (!code)
    return NULL;
  uint32_t next = code_prefix_length(code), graph = code_find_name(code, 0, "__compiled_fn_");
  uint32_t outputs = graph == NONE ? NONE : code_find_name(code, graph, "graph_out_");
  uint32_t resume = code_find_name(code, 0, RESUME_GLOBAL);
  give_role(arena, code, 0, next, ROLE_PREFIX, NULL);
  if (outputs != NONE && outputs < resume) {
    give_role(arena, code, next, outputs + 1, ROLE_CALL_TRACED, NULL);
    next = outputs + 1;
  }
  Breaking breaking = breaking_find(arena, scope, modified, original, next);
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
  uint32_t first = code ? code_find_name(code, 0, FLAG) : NONE;
  uint32_t last = first == NONE ? NONE : code_find_name(code, first + 1, FLAG);
  if (last == NONE)
    return code;
  bool jumps = last + 1 < code->instrs.count && code_info(code, last + 1)->flow == FLOW_JUMP;
  give_role(arena, code, 0, last + 1 + jumps, ROLE_PROLOGUE, NULL);
  give_role(arena, code, first - (first > 0), first + 1, ROLE_PROLOGUE_FLAG, "start");
  give_role(arena, code, last - 1, last + 1, ROLE_PROLOGUE_FLAG, "end");
  return code;
}
