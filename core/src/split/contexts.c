#include "split/contexts.h"

#include "analysis/describe.h"
#include "split/like/managers.h"

static bool starts_entering(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  return op == OP_BEFORE_WITH || op == OP_SETUP_WITH ||
         (op == OP_COPY && code_op(code, index + 1) == OP_LOAD_SPECIAL);
}

static bool has_constant_arguments(const Stacks *stacks, uint32_t call) {
  const Code *code = stacks->code;
  const OpInfo *info = code_info(code, call);
  if (!info->is_call || code_op(code, call) == OP_CALL_FUNCTION_EX)
    return false;
  const Slot *callable = call_callable(stacks, call);
  for (const Slot *slot = stacks->before[call]; slot != callable; slot = slot->below) {
    uint32_t producer = slot_producer(slot);
    bool belongs_to_callable = slot->below == callable && slot->holds & HOLDS_NULL;
    if (!belongs_to_callable &&
        (producer == NONE || !instr_loads_constant(code_at(code, producer))))
      return false;
  }
  return true;
}

static bool can_be_repeated(const Recipes *recipes, uint32_t call) {
  if (!recipes->known)
    return has_constant_arguments(recipes->stacks, call);
  return recipes->known[call] && !recipes->known[call]->keeps_results &&
         code_op(recipes->stacks->code, call) != OP_CALL_FUNCTION_EX;
}

// The call must be the instruction before, or something else may have seen the manager.
static uint32_t recipe_before(const Recipes *recipes, uint32_t index) {
  const Slot *top = recipes->stacks->before[index];
  bool fresh = top && top->depth && index && slot_producer(top) == index - 1;
  return fresh && can_be_repeated(recipes, index - 1) ? index - 1 : NONE;
}

bool recipe_acts_at_once(const Recipes *recipes, uint32_t recipe) {
  return recipes->known && recipes->known[recipe]->acts_when_made;
}

bool has_with_block(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_op(code, i) == OP_WITH_EXCEPT_START)
      return true;
  return false;
}

bool recipes_find(Arena *arena, const Stacks *stacks, const Release *like, Scope *scope,
                  Recipes *recipes) {
  enum { ENTERED = 1, SPOILT = 2 };
  const Code *code = stacks->code;
  *recipes = (Recipes){stacks, arena_nones(arena, code->variables.count),
                       like ? managers_made(arena, like, scope, stacks) : NULL};
  uint8_t *marks = NEW(arena, uint8_t, code->variables.count);
  if (!arena_ok(arena))
    return false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    VariableUse uses[2];
    if (!instr_variable_uses(code->version, code_at(code, i), uses) || !stacks->before[i])
      continue;
    uint32_t *recipe = &recipes->of_local[uses[0].slot];
    bool loads = uses[0].access == ACCESS_LOAD || uses[0].access == ACCESS_TRUST;
    if (loads && starts_entering(code, i + 1))
      marks[uses[0].slot] |= ENTERED;
    else if (uses[0].access != ACCESS_STORE || *recipe != NONE ||
             (*recipe = recipe_before(recipes, i)) == NONE)
      marks[uses[0].slot] |= SPOILT;
  }
  for (uint32_t i = 0; recipes->known && i < code->instrs.count; i++)
    recipes->sets_mode_for_good |= recipes->known[i] && recipes->known[i]->acts_when_made &&
                                   !starts_entering(code, i + 1) &&
                                   stacks_handler_target(stacks, i) != NONE;
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (marks[slot] != ENTERED || slot < header_parameter_count(&code->header) ||
        code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE))
      recipes->of_local[slot] = NONE;
  return true;
}

static uint32_t recipe_of_manager(const Recipes *recipes, const Slot *manager) {
  const Code *code = recipes->stacks->code;
  uint32_t producer = slot_producer(manager);
  if (producer == NONE)
    return NONE;
  if (code_info(code, producer)->operand == OPERAND_LOCAL)
    return recipes->of_local[code_at(code, producer)->arg];
  return starts_entering(code, producer + 1) ? recipe_before(recipes, producer + 1) : NONE;
}

uint32_t recipe_of_exit(const Recipes *recipes, const Slot *exit) {
  return recipe_of_manager(recipes, recipes->stacks->before[exit->producer]);
}

uint32_t recipe_of_slot(const Recipes *recipes, const Slot *slot) {
  if (slot->kind == SLOT_WITH_EXIT)
    return slot->merge ? NONE : recipe_of_exit(recipes, slot);
  uint32_t producer = slot_producer(slot);
  bool is_fresh = producer != NONE && code_info(recipes->stacks->code, producer)->is_call;
  return is_fresh ? recipe_before(recipes, producer + 1) : recipe_of_manager(recipes, slot);
}

uint32_t recipe_of_top(const Recipes *recipes, const Slot *top, uint32_t next) {
  const Code *code = recipes->stacks->code;
  if (code_op(code, next) == OP_STORE_FAST)
    return recipes->of_local[code_at(code, next)->arg];
  return starts_entering(code, next) ? recipe_of_manager(recipes, top) : NONE;
}

const char *recipe_name(const Stacks *stacks, uint32_t recipe) {
  const char *name = slot_name(stacks, call_callable(stacks, recipe));
  return name ? name : "the manager's callable";
}

bool is_with_handler(const Code *code, uint32_t index) {
  return code_op(code, index + (code_op(code, index) == OP_PUSH_EXC_INFO)) == OP_WITH_EXCEPT_START;
}

// A handler's own handlers lead outwards through every enclosing block.
bool with_block_protects(const Stacks *stacks, const Slot *exit, uint32_t index) {
  const Code *code = stacks->code;
  if (exit->kind != SLOT_WITH_EXIT || exit->output || exit->merge)
    return false;
  // 3.11 leaves the NOP of a `try` outside every range.
  while (code_op(code, index) == OP_NOP && code_at(code, index)->handler == NONE &&
         code->version->has_exception_table)
    index++;
  for (uint32_t steps = code->handlers.count + MAX_BLOCKS; steps > 0; steps--) {
    index = stacks_handler_target(stacks, index);
    const Slot *kept = index == NONE ? NULL : stacks->before[index];
    if (!kept || kept->depth < exit->depth)
      return false;
    while (kept->depth && kept->kind != SLOT_WITH_EXIT)
      kept = kept->below;
    if (is_with_handler(code, index) && kept->producer == exit->producer)
      return true;
  }
  return false;
}
