#include "split/obstacles.h"

#include "analysis/describe.h"
#include "analysis/variables.h"
#include "code/decode.h"

const char *split_refusal_of_kind(const CodeHeader *header) {
  if (header->flags & (CO_COROUTINE | CO_ITERABLE_COROUTINE | CO_ASYNC_GENERATOR))
    return "a coroutine cannot be split: its frame must stay whole to suspend and resume";
  if (header->flags & CO_GENERATOR)
    return "a generator cannot be split: its frame must stay whole to suspend and resume";
  if (!(header->flags & CO_OPTIMIZED))
    return "a module or class body cannot be split: its names live in a namespace, not in locals";
  return NULL;
}

const char *not_a_point(const Code *code, uint32_t index, uint32_t prefix, bool reachable) {
  if (index < prefix)
    return "it belongs to the prefix that sets up the frame";
  if (!reachable)
    return "no path reaches it";
  return code_info(code, index)->flow >= FLOW_RETURN
             ? "it ends the function, so nothing is left to resume"
             : NULL;
}

const char *refusal_from_error(Arena *arena) {
  Error error;
  if (error_catch(arena->error, ERROR_REFUSED, &error))
    return arena_printf(arena_root(arena), "%s", error.message);
  if (error_catch(arena->error, ERROR_BYTECODE, &error))
    return arena_printf(arena_root(arena), "the code does not verify: %s", error.message);
  return NULL;
}

// ---- The whole function ----

// Each use of the name `super` must be a call with arguments, as the passes have left most.
static bool leaves_bare_super(const Stacks *stacks) {
  const Code *code = stacks->code;
  if (code_find_variable(code, "__class__", VARIABLE_FREE) == NONE)
    return false;
  int32_t unexplained = 0;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (!stacks->before[i])
      continue;
    if (instr->op == OP_LOAD_GLOBAL)
      unexplained += object_is_text(instr->value, "super");
    else if (instr->op == OP_LOAD_SUPER_ATTR)
      unexplained -= !!(instr->flags & FLAG_SUPER_ARGUMENTS);
    else if (calls_name(stacks, i, "super") &&
             code_op(code, call_callable(stacks, i)->producer) == OP_LOAD_GLOBAL)
      unexplained -= instr->arg && instr->op != OP_CALL_FUNCTION_EX;
  }
  return unexplained > 0;
}

static bool fills_block_stack(const Stacks *stacks) {
  for (uint32_t i = 0; stacks->blocks && i < stacks->code->instrs.count; i++)
    if (stacks->blocks[i] && stacks->blocks[i]->count == MAX_BLOCKS)
      return true;
  return false;
}

static bool gives_frame_dict(const Stacks *stacks, uint32_t index) {
  return (calls_name(stacks, index, "locals") || calls_name(stacks, index, "vars")) &&
         call_plain_argument_count(stacks->code, index) == 0;
}

// Before 3.13 a frame has one dict, which each locals() brings up to date.
static const char *frame_dict_refusal(const Stacks *stacks) {
  const Code *code = stacks->code;
  uint32_t readers = 0;
  bool stored = false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (instr->op == OP_LOAD_FAST_AND_CLEAR &&
        code->variables.items[instr->arg].kind & VARIABLE_CELL)
      return "it reads its locals by name, and locals() would show a comprehension's cell unopened";
    readers += reads_locals_by_name(code, i);
    stored |= gives_frame_dict(stacks, i) && code_info(code, i + 1)->access == ACCESS_STORE;
  }
  return stored && readers > 1 ? "it keeps the dict from locals() and reads its locals by name "
                                 "again, which would not "
                                 "update that dict from another frame"
                               : NULL;
}

static const char *function_refusal(Candidate *candidate) {
  const Code *code = candidate->code;
  if (leaves_bare_super(candidate->stacks))
    return "it uses super() in a way that needs its own frame";
  if (fills_block_stack(candidate->stacks))
    return "it fills all 20 places of the block stack, and a split needs one more";
  if (first_reader_of_locals(code) == NONE)
    return NULL;
  if (candidate->reenters)
    return "it reads its locals by name, which would show the variables that re-entering needs";
  if (code->version->locals_are_a_snapshot)
    return NULL;
  candidate->shares_namespace = tuple_has_text(code->names, "exec");
  return frame_dict_refusal(candidate->stacks);
}

static bool has_with_block(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_op(code, i) == OP_WITH_EXCEPT_START)
      return true;
  return false;
}

bool candidate_examine(Arena *arena, const SplitOptions *options, Scope *scope,
                       const CodeObject *object, Candidate *candidate) {
  Code *original = decode(arena, scope->version, object, NULL);
  *candidate = (Candidate){.original = original, .refusal = split_refusal_of_kind(&object->header)};
  if (!original || candidate->refusal)
    return original != NULL;
  candidate->code =
      passes_run(arena, original, options->passes | passes_before_split(scope->version), scope);
  candidate->stacks = candidate->code ? stacks_analyse(arena, candidate->code, NULL) : NULL;
  candidate->reenters = options->reenter && has_with_block(original);
  candidate->refusal = candidate->stacks ? function_refusal(candidate) : refusal_from_error(arena);
  if (candidate->reenters && !candidate->refusal && arena_ok(arena))
    recipes_find(arena, candidate->stacks, &candidate->recipes);
  return arena_ok(arena);
}

// ---- One point ----

static bool hides_variable(const Slot *slot) {
  while (slot && slot->depth && slot->kind != SLOT_SAVED_VARIABLE)
    slot = slot->below;
  return slot && slot->depth;
}

static const char *slot_refusal(Arena *arena, const Candidate *candidate, const Slot *slot,
                                uint32_t index) {
  const Stacks *stacks = candidate->stacks;
  if (candidate->shares_namespace && slot_producer(slot) != NONE &&
      gives_frame_dict(stacks, slot->producer))
    return "the dict from locals() is on the stack, and exec() would write to the wrong frame's";
  if (!candidate->reenters || !with_block_protects(stacks, slot, index))
    return NULL;
  if (code_op(stacks->code, index) == OP_LOAD_FAST_AND_CLEAR ||
      hides_variable(stacks->before[index]))
    return "a with block cannot be re-entered from an inlined comprehension: if the manager "
           "raised, "
           "the hidden variables would not be restored (carry it instead)";
  if (recipe_of_exit(&candidate->recipes, slot) == NONE)
    return arena_printf(arena_root(arena),
                        "the manager of the with block on line %d cannot be rebuilt: it is not "
                        "made by a call with constant arguments (carry it instead)",
                        code_at(stacks->code, slot->producer)->position.line);
  return NULL;
}

const char *candidate_refusal_at(Arena *arena, const Candidate *candidate, uint32_t offset,
                                 uint32_t *index) {
  if (candidate->refusal)
    return candidate->refusal;
  const Code *code = candidate->code;
  *index = code_index_of_origin(code, offset);
  if (*index == NONE || code_at(code, *index)->origin != offset)
    return "one of the chosen passes removes this instruction";
  *index = code_group_end(code, *index);
  const OpInfo *info = code_info(code, *index);
  const char *refusal = not_a_point(code, *index, 0, candidate->stacks->before[*index] != NULL);
  if (refusal || (!candidate->reenters && !candidate->shares_namespace))
    return refusal;
  const Slot *slot = stack_after(arena, candidate->stacks, *index, !op_falls_through(info));
  for (; slot && slot->depth && !refusal; slot = slot->below)
    refusal = slot_refusal(arena, candidate, slot, *index);
  return refusal;
}
