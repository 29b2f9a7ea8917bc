// A hand-over can be interrupted, by a signal or a RecursionError, before the next part has
// started. Generated code then leads the exception back to the handler that the break had. The text
// does not promise that, and would be twice as long with it, so those handlers are left out. The
// compiler writes none like them: they take the exception as a value, and then ask one of the
// splitter's variables.
#include "decompile/flow/flow.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Stacks *stacks;
  Code *edited;
} Edit;

static Instr *to_edit(Edit *edit, uint32_t index) {
  if (!edit->edited)
    edit->edited = code_to_edit(edit->arena, edit->stacks->code);
  return edit->edited ? &edit->edited->instrs.items[index] : NULL;
}

static void replace(Edit *edit, uint32_t index, Op op) {
  Instr *instr = to_edit(edit, index);
  if (instr)
    instr->op = (uint8_t)op;
}

// A generated name can have underscores added.
static bool is_named(const Code *code, uint32_t slot, const char *name) {
  const char *found = code_variable_name(code, slot);
  size_t size = strlen(name);
  return strncmp(found, name, size) == 0 && !found[size + strspn(found + size, "_")];
}

static bool loads(const Code *code, uint32_t index, const char *name) {
  Op op = code_op(code, index);
  return (op == OP_LOAD_FAST || op == OP_LOAD_DEREF) &&
         is_named(code, code_at(code, index)->arg, name);
}

static bool is_guard(const Code *code, uint32_t handler) {
  enum { TO_TUPLE = 3 }; // 3.10: BUILD_TUPLE, ROT_FOUR, POP_EXCEPT
  bool has_table = code->version->has_exception_table;
  uint32_t store = has_table ? handler : handler + TO_TUPLE;
  if (code_op(code, store) != OP_STORE_FAST ||
      (!has_table && code_op(code, handler) != OP_BUILD_TUPLE))
    return false;
  uint32_t question = store + 1 + (code_op(code, store + 1) == OP_SETUP_FINALLY);
  // The driver of a generator passes on what is thrown in by the same way.
  return loads(code, question, "__nested_resume_fns") ||
         (loads(code, question, "___error") && !(code->header.flags & CO_SUSPENDS));
}

static void drop_guard_of(Edit *edit, uint32_t index) {
  const Code *code = edit->stacks->code;
  const Instr *instr = code_at(code, index);
  if (instr->op == OP_SETUP_FINALLY && is_guard(code, instr->target))
    replace(edit, index, OP_NOP);
  if (instr->op != OP_POP_BLOCK && instr->handler == NONE)
    return;
  uint32_t handler = stacks_handler_target(edit->stacks, index);
  if (handler == NONE || !is_guard(code, handler))
    return;
  if (instr->op == OP_POP_BLOCK)
    replace(edit, index, OP_NOP);
  else if (to_edit(edit, index))
    to_edit(edit, index)->handler = code_at(code, handler)->handler;
}

// ---- In a part: `if ___error is not None: raise ___error` ----

enum { TEST_LENGTH = 4 }; // the load, None, IS_OP and the jump

static uint32_t raise_after_test(const Code *code, uint32_t index) {
  uint32_t jump = index + TEST_LENGTH - 1;
  if (code_op(code, index) != OP_LOAD_DEREF || code_op(code, index + 2) != OP_IS_OP ||
      jump >= code->instrs.count || !op_tests_truth(code_info(code, jump)) ||
      !loads(code, index, "___error") ||
      !(code->variables.items[code_at(code, index)->arg].kind & VARIABLE_FREE))
    return NONE;
  uint32_t raise = code_at(code, jump)->target;
  bool raises =
      loads(code, raise, "___error") && code_op(code, raise + 1) == OP_DELETE_DEREF &&
      (code_op(code, raise + 2) == OP_RERAISE || code_op(code, raise + 2) == OP_SETUP_FINALLY);
  return raises && raise > jump ? raise : NONE;
}

bool is_part_of_generator(const Code *code) {
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (code->variables.items[slot].kind & VARIABLE_FREE && is_named(code, slot, "___entry"))
      return true;
  return false;
}

// Where the test matters, it moves under the handler of its raise, so that both ways enter that try
// together.
static void settle_test(Edit *edit, uint32_t index, uint32_t raise) {
  const Code *code = edit->stacks->code;
  if (!is_part_of_generator(code)) {
    for (uint32_t i = index; i < index + TEST_LENGTH; i++)
      replace(edit, i, OP_NOP);
    return;
  }
  for (uint32_t i = index; i < raise && to_edit(edit, i); i++)
    to_edit(edit, i)->handler = code_at(code, raise)->handler;
}

// ---- A break in the three instructions that leave a handler whose body has raised ----

// PUSH_EXC_INFO cannot raise. Without that way in, the cleanup surely has the saved exception.
static void bypass_cut_cleanup(Edit *edit, uint32_t index) {
  const Code *code = edit->stacks->code;
  uint32_t cleanup = stacks_handler_target(edit->stacks, index);
  bool is_cut = code_op(code, cleanup) == OP_COPY && (code_op(code, cleanup + 1) != OP_POP_EXCEPT ||
                                                      code_op(code, cleanup + 2) != OP_RERAISE);
  bool is_own =
      is_cut && kept_stack(edit->stacks, cleanup)->depth == edit->stacks->before[index]->depth;
  if (is_own && to_edit(edit, index))
    to_edit(edit, index)->handler = code_at(code, cleanup)->handler;
}

const Code *guards_drop(Arena *arena, const Stacks *stacks) {
  const Code *code = stacks->code;
  Edit edit = {arena, stacks};
  for (uint32_t i = 0; (code->handlers.count || stacks->blocks) && i < code->instrs.count; i++) {
    if (!stacks->before[i])
      continue;
    drop_guard_of(&edit, i);
    if (code_op(code, i) == OP_PUSH_EXC_INFO)
      bypass_cut_cleanup(&edit, i);
    uint32_t raise = raise_after_test(code, i);
    if (raise != NONE)
      settle_test(&edit, i, raise);
  }
  return edit.edited;
}
