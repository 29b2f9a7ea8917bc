// Makes cells of the function's locals, so that the driver and all its parts see the same ones and
// none has to be passed. They keep their order, which is the order in which they die.
//
// An inlined comprehension hides a variable in its slot, which a cell cannot do. Inside it, the
// name stands for a second variable that stays a plain local, as it would beside a `nonlocal`.
#include "split/driver/driver.h"

typedef struct {
  bool is_hidden;        // by some comprehension
  bool used_outside;     // of those
  bool stays;            // it is stored or hidden in some other way, which a cell cannot follow
  uint32_t outer, inner; // its new slots
} Use;

typedef struct {
  Prepared *prepared;
  const Code *code;
  Builder builder;
  Use *uses; // by variable
  bool *is_shared;
} Sharer;

static bool names_variable(const Code *code, uint32_t index) {
  Operand operand = code_info(code, index)->operand;
  return operand == OPERAND_LOCAL || operand == OPERAND_CELL;
}

static bool saves_variable(const Code *code, const Slot *slot, uint32_t variable) {
  return slot->kind == SLOT_SAVED_VARIABLE && !slot->merge &&
         code_at(code, slot->producer)->arg == variable;
}

static bool is_inner(const Sharer *sharer, uint32_t index) {
  uint32_t variable = code_at(sharer->code, index)->arg;
  if (!sharer->uses[variable].is_hidden)
    return false;
  for (const Slot *slot = sharer->prepared->stacks->before[index]; slot && slot->depth;
       slot = slot->below)
    if (saves_variable(sharer->code, slot, variable))
      return true;
  return code_info(sharer->code, index)->access == ACCESS_TAKE;
}

// ---- How each variable is used ----

// A prologue takes a variable in the same way as a comprehension does, but to use its value.
static void keep_variables_taken(Sharer *sharer, const Slot *used) {
  Indices producers = {0};
  slot_producers(sharer->prepared->arena, sharer->prepared->stacks, used, &producers);
  for (uint32_t i = 0; i < producers.count; i++)
    if (code_info(sharer->code, producers.items[i])->access == ACCESS_TAKE)
      sharer->uses[code_at(sharer->code, producers.items[i])->arg].stays = true;
}

static void check_inputs(Sharer *sharer, uint32_t index, bool *is_restored) {
  const Instr *instr = code_at(sharer->code, index);
  const Slot *slot = sharer->prepared->stacks->before[index];
  bool stores = instr->op == OP_STORE_FAST;
  uint32_t count = op_pops(code_info(sharer->code, index), instr->arg);
  for (; slot && count; slot = slot->below, count--) {
    if (slot->holds == HOLDS_OBJECT)
      continue;
    if (stores && saves_variable(sharer->code, slot, instr->arg)) {
      is_restored[slot->producer] = true;
      continue;
    }
    if (stores)
      sharer->uses[instr->arg].stays = true;
    if (slot->kind == SLOT_SAVED_VARIABLE || slot->merge)
      keep_variables_taken(sharer, slot);
  }
}

static void survey(Sharer *sharer, bool *is_restored) {
  const Code *code = sharer->code;
  for (uint32_t i = 0; i < code->instrs.count; i++)
    check_inputs(sharer, i, is_restored);
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_info(code, i)->access == ACCESS_TAKE && sharer->prepared->stacks->before[i]) {
      sharer->uses[code_at(code, i)->arg].is_hidden = true;
      sharer->uses[code_at(code, i)->arg].stays |= !is_restored[i];
    }
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (names_variable(code, i) && sharer->prepared->stacks->before[i] && !is_inner(sharer, i))
      sharer->uses[code_at(code, i)->arg].used_outside = true;
}

// ---- The new variables ----

static bool is_parameter(const Sharer *sharer, uint32_t slot) {
  return slot < header_parameter_count(&sharer->code->header);
}

static bool keeps_its_slot(const Sharer *sharer, uint32_t slot) {
  const Use *use = &sharer->uses[slot];
  bool is_inner_only = use->is_hidden && !use->used_outside && !is_parameter(sharer, slot) &&
                       !(sharer->code->variables.items[slot].kind & VARIABLE_FREE);
  return use->stays || is_inner_only || slot >= sharer->prepared->own_variables;
}

static bool becomes_cell(const Sharer *sharer, uint32_t slot) {
  const Code *code = sharer->code;
  if (code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE) ||
      keeps_its_slot(sharer, slot))
    return false;
  // On 3.10 an argument that is a cell already has a second slot.
  return code->version->has_one_variable_list || !is_parameter(sharer, slot) ||
         code_find_variable(code, code_variable_name(code, slot), VARIABLE_CELL) == NONE;
}

static void declare_outer(Sharer *sharer, uint32_t slot, uint8_t kind) {
  uint32_t outer =
      builder_variable(&sharer->builder, sharer->code->variables.items[slot].name, kind);
  sharer->uses[slot].outer = sharer->uses[slot].inner = outer;
  if (outer != NONE && kind & VARIABLE_CELL)
    sharer->is_shared[outer] = becomes_cell(sharer, slot);
}

static void declare_variables(Sharer *sharer) {
  const Code *code = sharer->code;
  bool has_one_list = code->version->has_one_variable_list;
  sharer->builder.code.variables.count = 0;
  for (uint32_t slot = 0; is_parameter(sharer, slot); slot++) {
    uint8_t cell = has_one_list && becomes_cell(sharer, slot) ? VARIABLE_CELL : 0;
    declare_outer(sharer, slot, code->variables.items[slot].kind | cell);
  }
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    uint8_t kind = code->variables.items[slot].kind;
    if (!is_parameter(sharer, slot))
      declare_outer(sharer, slot,
                    keeps_its_slot(sharer, slot) || kind & VARIABLE_FREE ? kind : VARIABLE_CELL);
    else if (!has_one_list && becomes_cell(sharer, slot))
      declare_outer(sharer, slot, VARIABLE_CELL);
  }
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    const Variable *model = &code->variables.items[slot];
    uint8_t cell = model->kind & (VARIABLE_CELL | VARIABLE_FREE) ? VARIABLE_CELL : 0;
    if (sharer->uses[slot].is_hidden && !keeps_its_slot(sharer, slot))
      sharer->uses[slot].inner =
          builder_variable(&sharer->builder, model->name, VARIABLE_LOCAL | cell);
  }
}

// ---- The instructions ----

static Op form_for_cell(Access access) {
  if (access == ACCESS_STORE)
    return OP_STORE_DEREF;
  return access == ACCESS_DELETE ? OP_DELETE_DEREF : OP_LOAD_DEREF;
}

static bool only_respells(const Purpose *purpose) {
  return !purpose || purpose->role == ROLE_UNFUSE || purpose->role == ROLE_OWN_REFERENCE;
}

static void rewrite(Sharer *sharer, uint32_t index) {
  const Code *code = sharer->code;
  Instr *instr = builder_copy(&sharer->builder, index);
  if (!names_variable(code, index))
    return;
  uint32_t variable = instr->arg;
  const Use *use = &sharer->uses[variable];
  instr->arg = is_inner(sharer, index) ? use->inner : use->outer;
  if (!sharer->is_shared[instr->arg])
    return;
  instr->op = (uint8_t)form_for_cell(code_info(code, index)->access);
  if (sharer->prepared->is_described && only_respells(instr->purpose))
    instr->purpose =
        purpose_new(sharer->prepared->arena, ROLE_SHARE_LOCAL, code_variable_name(code, variable));
}

bool share_locals(Prepared *prepared) {
  Arena *arena = prepared->arena;
  const Code *code = prepared->code;
  Sharer sharer = {prepared, code, .uses = NEW(arena, Use, code->variables.count),
                   .is_shared = NEW(arena, bool, 2 * (size_t)code->variables.count)};
  bool *is_restored = NEW(arena, bool, code->instrs.count);
  prepared_start_rewrite(prepared, &sharer.builder);
  if (!arena_ok(arena))
    return false;
  survey(&sharer, is_restored);
  declare_variables(&sharer);
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(arena); i++)
    rewrite(&sharer, i);
  prepared->is_shared = sharer.is_shared;
  return prepared_adopt(prepared, &sharer.builder);
}
