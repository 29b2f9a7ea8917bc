#include "split/obstacles.h"

#include "analysis/describe.h"
#include "code/decode.h"
#include "split/like/comprehensions.h"

const char *split_refusal_of_kind(const CodeHeader *header) {
  if (!(header->flags & CO_OPTIMIZED))
    return "a module or class body cannot be split: its names live in a namespace, not in locals";
  return NULL;
}

const char *not_a_point(const Code *code, uint32_t index, uint32_t prefix, bool reachable) {
  if (index < prefix)
    return "it belongs to the prefix that sets up the frame";
  if (!reachable)
    return "no path reaches it";
  return code_info(code, index)->flow >= FLOW_RETURN || converts_stop_iteration(code, index)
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
static bool leaves_bare_super(const Stacks *stacks, const Scope *scope) {
  const Code *code = stacks->code;
  if (code_find_variable(code, "__class__", VARIABLE_FREE) == NONE)
    return false;
  if (scope->renames_super)
    return true;
  int32_t unexplained = 0;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (!stacks->before[i])
      continue;
    if (instr->op == OP_LOAD_GLOBAL || instr->op == OP_LOAD_ATTR || instr->op == OP_LOAD_METHOD)
      unexplained += object_is_text(instr->value, "super");
    else if (instr->op == OP_LOAD_SUPER_ATTR)
      unexplained -= !!(instr->flags & FLAG_SUPER_ARGUMENTS);
    else if (calls_name(stacks, i, "super") &&
             code_info(code, call_callable(stacks, i)->producer)->operand == OPERAND_NAME)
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

static bool hides_cell(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_op(code, i) == OP_LOAD_FAST_AND_CLEAR &&
        code->variables.items[code_at(code, i)->arg].kind & VARIABLE_CELL)
      return true;
  return false;
}

static const char HOLDS_FRAME_DICT[] =
    "it keeps the dict from locals() and reads its locals by name again, which would not update "
    "that dict from another frame";

static const char *namespace_refusal(const Candidate *candidate) {
  const Code *code = candidate->code;
  if (candidate->reenters)
    return "it reads its locals by name, which would show the variables that re-entering needs";
  if (candidate->options->around)
    return "it reads its locals by name, which would show the template's variables";
  if (!code->version->locals_are_a_snapshot && hides_cell(code))
    return "it reads its locals by name, and locals() would show a comprehension's cell unopened";
  // Where every local crosses, all parts carry the names or none does.
  bool is_held = namespace_is_held_across(&candidate->namespace, code, NONE);
  return candidate->hand_over->keeps_lifetimes && is_held ? HOLDS_FRAME_DICT : NULL;
}

static const char *function_refusal(const Candidate *candidate) {
  if (leaves_bare_super(candidate->stacks, candidate->scope))
    return "it uses super() in a way that needs its own frame";
  if (fills_block_stack(candidate->stacks))
    return "it fills the 20 places of the block stack, and a split needs one more";
  return candidate->namespace.is_read ? namespace_refusal(candidate) : NULL;
}

// `--like` re-enters where it can, and otherwise carries.
static bool reenters(const Candidate *candidate) {
  const SplitOptions *options = candidate->options;
  bool follows_release =
      options->like && candidate->is_like_dynamo && !candidate->namespace.is_read;
  return (options->reenter || follows_release) && has_with_block(candidate->code);
}

static bool analyse(Arena *arena, Scope *scope, Candidate *candidate) {
  const Release *like = candidate->options->like;
  candidate->stacks = candidate->code ? stacks_analyse(arena, candidate->code, NULL) : NULL;
  if (!candidate->stacks || !suspensions_find(arena, candidate->stacks, &candidate->suspensions) ||
      !namespace_analyse(arena, candidate->stacks, scope, &candidate->namespace))
    return false;
  suspensions_widen(candidate->code, &candidate->suspensions);
  if (like && like->resumes_after_comprehension)
    candidate->comprehension_ends = comprehension_ends(arena, candidate->code);
  candidate->reenters = reenters(candidate);
  return !candidate->reenters ||
         recipes_find(arena, candidate->stacks, like, scope, &candidate->recipes);
}

bool candidate_examine(Arena *arena, const SplitOptions *options, Scope *scope,
                       const CodeObject *object, Candidate *candidate) {
  Code *original = decode(arena, scope->version, object, NULL);
  const HandOver *hand_over = hand_over_for(options->hand_over, &object->header);
  *candidate = (Candidate){.original = original,
                           .refusal = split_refusal_of_kind(&object->header),
                           .options = options,
                           .scope = scope,
                           .hand_over = hand_over,
                           .is_like_dynamo =
                               hand_over->nests_parts && !(object->header.flags & CO_SUSPENDS)};
  if (!original || candidate->refusal)
    return original != NULL;
  PassSet passes = options->passes | passes_before_split(scope->version) |
                   (options->like ? options->like->passes : 0);
  candidate->code = passes_run(arena, original, passes, scope);
  candidate->refusal =
      analyse(arena, scope, candidate) ? function_refusal(candidate) : refusal_from_error(arena);
  return arena_ok(arena);
}

// ---- One point ----

bool is_in_comprehension(const Stacks *stacks, uint32_t index) {
  const Slot *slot = stacks->before[index];
  while (slot->depth && slot->kind != SLOT_SAVED_VARIABLE)
    slot = slot->below;
  return slot->depth || code_op(stacks->code, index) == OP_LOAD_FAST_AND_CLEAR;
}

static const char *slot_refusal(Arena *arena, const Candidate *candidate, const Slot *slot,
                                uint32_t index) {
  const Stacks *stacks = candidate->stacks;
  if (candidate->namespace.after_reader && slot_producer(slot) != NONE &&
      tuple_has_text(stacks->code->names, "exec") &&
      gives_frame_dict(stacks, candidate->scope, slot->producer))
    return "the dict from locals() is on the stack, and exec() would write to the wrong frame's";
  if (!candidate->reenters || candidate->options->like || !with_block_protects(stacks, slot, index))
    return NULL;
  if (is_in_comprehension(stacks, index))
    return "a with block cannot be re-entered from an inlined comprehension: if the manager "
           "raised, the hidden variables would not be restored (carry it instead)";
  if (recipe_of_exit(&candidate->recipes, slot) == NONE)
    return arena_printf(arena_root(arena),
                        "the manager of the with block on line %d cannot be rebuilt: it is not "
                        "made by a call with constant arguments (carry it instead)",
                        code_at(stacks->code, slot->producer)->position.line);
  return NULL;
}

static bool is_held_after(const Candidate *candidate, uint32_t index) {
  const Code *code = candidate->code;
  const OpInfo *info = code_info(code, index);
  return (op_falls_through(info) &&
          namespace_is_held_across(&candidate->namespace, code, index + 1)) ||
         (op_jumps(info) &&
          namespace_is_held_across(&candidate->namespace, code, code_at(code, index)->target));
}

static uint32_t place_break(const Candidate *candidate, uint32_t index) {
  if (candidate->comprehension_ends && candidate->comprehension_ends[index] != NONE)
    return candidate->comprehension_ends[index];
  const Suspension *suspension = suspension_of(&candidate->suspensions, index);
  if (!suspension)
    return code_group_end(candidate->code, index);
  // The manager has been entered, so its block must be open during the hand-over.
  return suspension->last + (code_op(candidate->code, suspension->last + 1) == OP_SETUP_ASYNC_WITH);
}

const char *candidate_refusal_at(Arena *arena, const Candidate *candidate, uint32_t offset,
                                 uint32_t *index) {
  if (candidate->refusal)
    return candidate->refusal;
  const Code *code = candidate->code;
  *index = code_index_of_origin(code, offset);
  if (*index == NONE || code_at(code, *index)->origin != offset)
    return "one of the chosen passes removes this instruction";
  *index = place_break(candidate, *index);
  const OpInfo *info = code_info(code, *index);
  const char *refusal = not_a_point(code, *index, 0, candidate->stacks->before[*index] != NULL);
  if (!refusal && candidate->options->around && suspension_of(&candidate->suspensions, *index))
    return "a template goes around a call or an operator, not a yield or an await";
  if (refusal || (!candidate->reenters && !candidate->namespace.after_reader))
    return refusal;
  if (candidate->reenters && !candidate->is_like_dynamo)
    return "re-entering a with block is TorchDynamo's way, and needs a plain function that hands "
           "over by a call (carry it instead)";
  if (is_held_after(candidate, *index))
    return HOLDS_FRAME_DICT;
  const Slot *slot = stack_after(arena, candidate->stacks, *index, !op_falls_through(info));
  for (; slot && slot->depth && !refusal; slot = slot->below)
    refusal = slot_refusal(arena, candidate, slot, *index);
  return refusal;
}
