// Modified code has these parts, in this order. Any but the first can be missing.
//
//   the prefix
//   the call of __compiled_fn_N, with two calls of the profiler around its arguments
//   the stack and locals rebuilt, with side effects
//   managers made and entered again
//   the breaking instruction
//   the managers left
//   values passed to __resume_at_OFFSET_N, its call and the return; twice after a branch
//
// Where Dynamo skips the rest of the frame, a jump into the original code follows the rebuilding.
#include "log/roles.h"

#include "analysis/stack.h"
#include "log/breaking.h"
#include "log/names.h"
#include "split/like/release.h"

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

static uint32_t depth_before(const Stacks *stacks, uint32_t index) {
  return index < stacks->code->instrs.count && stacks->before[index] ? stacks->before[index]->depth
                                                                     : NONE;
}

static uint32_t next_call(const Code *code, uint32_t from) {
  while (from < code->instrs.count && !code_info(code, from)->is_call)
    from++;
  return from;
}

// Where the work starts that ends at `last` and leaves the stack as it found it.
static uint32_t start_of_statement(const Stacks *stacks, uint32_t last) {
  uint32_t depth = depth_before(stacks, last + 1), first = last;
  while (first && depth_before(stacks, first) > depth)
    first--;
  return first;
}

// ---- Before the break ----

// Its result is stored or dropped.
static void mark_profiler(Arena *arena, Code *code, const Stacks *stacks, const char *function,
                          const char *subject) {
  uint32_t name = code_find_name(code, 0, function);
  uint32_t last = name == NONE ? NONE : next_call(code, name) + 1;
  if (last < code->instrs.count)
    give_role(arena, code, start_of_statement(stacks, last), last + 1, ROLE_PROFILER, subject);
}

// The instruction that stores or drops the graph's outputs, or NONE.
static uint32_t end_of_graph_call(const Stacks *stacks, uint32_t graph) {
  const Code *code = stacks->code;
  uint32_t depth = depth_before(stacks, graph);
  for (uint32_t i = next_call(code, graph); i < code->instrs.count; i = next_call(code, i + 1))
    if (depth_before(stacks, i + 1) <= depth + 1)
      return i + 1;
  return NONE;
}

static bool changes_object(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  if (code_info(code, index)->is_call)
    return code_op(code, index + 1) == OP_POP_TOP;
  return op == OP_STORE_ATTR || op == OP_DELETE_ATTR || op == OP_STORE_GLOBAL ||
         op == OP_DELETE_GLOBAL || op == OP_STORE_DEREF || op == OP_STORE_SUBSCR ||
         op == OP_STORE_SLICE || op == OP_DELETE_SUBSCR;
}

static void mark_rebuilding(Arena *arena, Code *code, uint32_t first, uint32_t end) {
  give_role(arena, code, first, end, ROLE_REBUILD, "the graph's outputs");
  for (uint32_t i = first; i < end && i < code->instrs.count; i++)
    if (changes_object(code, i))
      give_role(arena, code, code_group_start(code, i), i + 1, ROLE_SIDE_EFFECT, NULL);
}

// Gives the instruction after it, or `first` if there is none.
static uint32_t mark_graph_call(Arena *arena, Code *code, const Stacks *stacks, uint32_t first) {
  uint32_t graph = code_find_name(code, first, GRAPH_PREFIX);
  uint32_t last = graph == NONE ? NONE : end_of_graph_call(stacks, graph);
  if (last == NONE)
    return first;
  uint32_t start = start_of_statement(stacks, last);
  mark_rebuilding(arena, code, first, start);
  give_role(arena, code, start, last + 1, ROLE_CALL_TRACED, NULL);
  mark_profiler(arena, code, stacks, "record_pregraph_bytecode_enter", "starts");
  mark_profiler(arena, code, stacks, "record_pregraph_bytecode_exit", "has ended");
  return last + 1;
}

// ---- Managers ----

// What is called to make the manager is the last name before that call.
static const char *manager_name(const Code *code, uint32_t first, uint32_t store) {
  for (uint32_t i = store; i-- > first;)
    if (code_info(code, i)->operand == OPERAND_NAME)
      return code_name_at(code, i);
  return "the context manager";
}

// Gives what to call them all, or NULL if there is none.
static const char *mark_entries(Arena *arena, Code *code, const Stacks *stacks, uint32_t first,
                                uint32_t end) {
  const char *subject = NULL;
  for (uint32_t i = first; i < end; i++) {
    if (code_op(code, i) != OP_STORE_FAST || !string_starts(code_name_at(code, i), MANAGER_LOCAL))
      continue;
    uint32_t start = start_of_statement(stacks, i), stop = next_call(code, i) + 2;
    const char *name = manager_name(code, start, i);
    while (stop < end && (code_op(code, stop) == OP_NOP || code_op(code, stop) == OP_SETUP_FINALLY))
      stop++;
    give_role(arena, code, start, i + 1, ROLE_REMAKE_CONTEXT, name);
    give_role(arena, code, i + 1, stop < end ? stop : end, ROLE_ENTER_CONTEXT, name);
    subject = subject ? "each manager" : name;
  }
  return subject;
}

// The handlers come last, and the way without an exception jumps over them.
static uint32_t end_of_handlers(const Code *code, uint32_t first) {
  uint32_t end = first, resume = code_find_resume(code, first);
  for (uint32_t i = first; i < resume && i < code->instrs.count; i++)
    if (code_op(code, i) == OP_RERAISE)
      end = i + 1;
  while (end > first && (code_op(code, end) == OP_NOP || code_op(code, end) == OP_POP_TOP))
    end++;
  return end;
}

// ---- After the break ----

// One that has free variables is made here, from its code or by a call of its global.
static void mark_resume(Arena *arena, Code *code, uint32_t resume, uint32_t call) {
  uint32_t last = next_call(code, resume) < call ? next_call(code, resume) : resume;
  while (code_op(code, last + 1) == OP_MAKE_FUNCTION ||
         code_op(code, last + 1) == OP_SET_FUNCTION_ATTRIBUTE)
    last++;
  bool is_made = last > resume || code_op(code, resume) == OP_LOAD_CONST;
  give_role(arena, code, resume, last + 1, is_made ? ROLE_MAKE_RESUME : ROLE_LOAD_RESUME, NULL);
}

static void mark_hand_overs(Arena *arena, Code *code, uint32_t first) {
  give_role(arena, code, first, NONE, ROLE_PASS_VALUE, "the stack and the live locals");
  for (uint32_t resume = code_find_resume(code, first); resume != NONE;) {
    uint32_t end = code_generated_end(code, resume);
    if (end == NONE || code_op(code, end) != OP_RETURN_VALUE || !code_info(code, end - 1)->is_call)
      return;
    const char *name = code_name_at(code, resume);
    uint32_t call = code_group_start(code, end - 1);
    mark_resume(arena, code, resume, call);
    give_role(arena, code, call, end, ROLE_CALL_RESUME, *name ? name : "the resume function");
    give_role(arena, code, end, end + 1, ROLE_RETURN_RESULT, NULL);
    resume = code_find_resume(code, end);
  }
}

static void mark_break(Arena *arena, Code *code, const Stacks *stacks, uint32_t first,
                       uint32_t copy) {
  uint32_t start = code_group_start(code, copy), next = end_of_handlers(code, copy + 1);
  mark_rebuilding(arena, code, first, start);
  const char *managers = mark_entries(arena, code, stacks, first, start);
  if (managers)
    give_role(arena, code, copy + 1, next, ROLE_EXIT_CONTEXT, managers);
  if (code_find_resume(code, next) != NONE)
    mark_hand_overs(arena, code, next);
}

// A call at the very end may be a break on the frame's first line, whose result is returned.
static void mark_unbroken(Arena *arena, Code *code, uint32_t first) {
  uint32_t end = code_generated_end(code, first), last_own = NONE;
  for (uint32_t i = first; i < end && end != NONE; i++)
    if (code_op(code, i) == OP_LIST_EXTEND || code_op(code, i) == OP_DELETE_FAST)
      last_own = i;
  if (last_own == NONE)
    return;
  uint32_t call = next_call(code, last_own);
  mark_rebuilding(arena, code, first, call < end ? last_own + 1 : end);
  if (code_info(code, end)->flow == FLOW_JUMP)
    give_role(arena, code, end, end + 1, ROLE_JUMP_IN, NULL);
}

// What cannot be told for certain gets no role.
const Code *roles_of_modified(Arena *arena, Scope *scope, const Code *modified,
                              const Code *original) {
  Code *code = copy_of(arena, modified);
  const Stacks *stacks = code ? stacks_analyse(arena, modified, &(Faults){0}) : NULL;
  if (!stacks)
    return NULL;
  uint32_t next = code_prefix_length(code);
  give_role(arena, code, 0, next, ROLE_PREFIX, NULL);
  next = mark_graph_call(arena, code, stacks, next);
  Breaking breaking = breaking_find(arena, scope, modified, original, next);
  uint32_t resume = code_find_resume(code, next);
  if (breaking.original != NONE)
    code->instrs.items[breaking.copy].origin = code_at(original, breaking.original)->origin;
  if (breaking.copy != NONE)
    mark_break(arena, code, stacks, next, breaking.copy);
  else if (resume != NONE)
    mark_hand_overs(arena, code, resume);
  else
    mark_unbroken(arena, code, next);
  return code;
}

const Code *roles_of_original(Arena *arena, const Code *original) {
  Code *code = copy_of(arena, original);
  uint32_t end = code ? code_prologue_end(code) : NONE;
  if (end == NONE)
    return code;
  const char *flag = release_at(0)->names->prologue_flag;
  uint32_t first = code_find_name(code, 0, flag), last = code_find_name(code, first + 1, flag);
  give_role(arena, code, 0, end + 1, ROLE_PROLOGUE, NULL);
  give_role(arena, code, first - (first > 0), first + 1, ROLE_PROLOGUE_FLAG, "start");
  give_role(arena, code, last - 1, last + 1, ROLE_PROLOGUE_FLAG, "end");
  return code;
}
