// Later stages know a variable by its name alone, so one that shares its name gets another here.
#include "code/generated_names.h"
#include "decompile/definitions/unit.h"
#include "decompile/tree/namesakes.h"

// Whether a local has the name of a cell, as in the parts of a split.
typedef enum { TWIN_UNKNOWN, TWIN_ABSENT, TWIN_STORED, TWIN_NEVER_BOUND } Twin;

// Whether it must leave its name to another cell, or to a global.
typedef enum { RIVAL_UNKNOWN, RIVAL_ABSENT, RIVAL_CELL, RIVAL_GLOBAL } Rival;

static bool is_target(const Node *target, uint32_t slot) {
  bool has_targets = node_is(target, NODE_TUPLE) || node_is(target, NODE_STAR);
  for (uint32_t i = 0; has_targets && i < target->kids.count; i++)
    if (is_target(kid(target, i), slot))
      return true;
  return node_is(target, NODE_VARIABLE) && target->slot == slot;
}

static bool is_bound_by_comprehension(const Unit *unit, uint32_t slot) {
  for (const struct Binder *binder = unit->binder; binder; binder = binder->outer)
    for (uint32_t i = 0; i < binder->comprehension->kids.count; i++) {
      const Node *clause = kid(binder->comprehension, i);
      if (node_is(clause, NODE_FOR_CLAUSE) && is_target(kid(clause, 1), slot))
        return true;
    }
  return false;
}

// ---- Cells and globals of one name ----

// A split's part can have a comprehension's cell and a free variable of one name. Given that text,
// the compiler would put the one in the other's place.
static bool is_namesake_of_free(const Code *code, uint32_t slot) {
  return is_name_of_part(object_text(code->header.name)) &&
         code_find_variable(code, code_variable_name(code, slot), VARIABLE_FREE) != NONE;
}

static bool is_cell_named(const Code *code, uint32_t slot, const char *name) {
  const Variable *variable = &code->variables.items[slot];
  return variable->kind & VARIABLE_CELL && object_is_text(variable->name, name);
}

// A driver gives a comprehension's variable a slot beside the cell of that name, and marks both as
// cells. If both are used, one whose load can fail keeps the name, which the error shows.
static bool yields_to_namesake(const Unit *unit, uint32_t slot) {
  const Code *code = unit->body->code;
  const char *name = code_variable_name(code, slot);
  uint32_t keeper = NONE, count = 0;
  for (uint32_t other = 0; other < code->variables.count; other++)
    count += is_cell_named(code, other, name);
  if (count < 2 || !program_spend(unit->program, code->instrs.count))
    return false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Operand operand = code_info(code, i)->operand;
    if ((operand == OPERAND_LOCAL || operand == OPERAND_CELL) &&
        is_cell_named(code, code_at(code, i)->arg, name) &&
        (keeper == NONE || code_op(code, i) == OP_LOAD_FAST_CHECK))
      keeper = code_at(code, i)->arg;
  }
  return keeper != NONE && keeper != slot;
}

// The slot of the outer code whose cell the free variable is, or NONE.
static uint32_t outer_slot(const Unit *unit, uint32_t slot) {
  uint32_t nth = 0;
  for (uint32_t before = 0; unit->cells && before < slot; before++)
    nth += (unit->body->code->variables.items[before].kind & VARIABLE_FREE) != 0;
  return node_is(kid(unit->cells, nth), NODE_CELL) ? kid(unit->cells, nth)->slot : NONE;
}

static Rival find_rival(const Unit *unit, uint32_t slot) {
  const Code *code = unit->body->code;
  if (code->variables.items[slot].kind & VARIABLE_CELL &&
      (is_namesake_of_free(code, slot) || yields_to_namesake(unit, slot)))
    return RIVAL_CELL;
  return has_global_namesake(unit->program->arena, code, slot) ? RIVAL_GLOBAL : RIVAL_ABSENT;
}

static bool needs_other_name(const Unit *unit, uint32_t slot) {
  if (!unit->is_of_split || !unit->namesakes)
    return false;
  uint8_t *rival = &unit->namesakes[slot].rival;
  if (*rival == RIVAL_UNKNOWN)
    *rival = find_rival(unit, slot);
  return *rival == RIVAL_CELL || (*rival == RIVAL_GLOBAL && !is_bound_by_comprehension(unit, slot));
}

const char *variable_name(const Unit *unit, uint32_t slot) {
  const Code *code = unit->body->code;
  const char *name = code_variable_name(code, slot);
  uint8_t kind = code->variables.items[slot].kind;
  if (kind & VARIABLE_FREE && outer_slot(unit, slot) != NONE)
    return variable_name(unit->outer, outer_slot(unit, slot));
  if (needs_other_name(unit, slot)) {
    const char *other = arena_printf(unit->program->arena, "%s'", name);
    return other ? other : name;
  }
  if (!unit->program->options->is_printed || is_identifier(name) || strcmp(name, ITERABLE) == 0)
    return name;
  const char *numbered = arena_printf(unit->program->arena, ".%u", slot);
  return numbered ? numbered : name;
}

// ---- A local and a cell of one name ----

static bool is_stored(const Code *code, uint32_t slot) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_info(code, i)->access == ACCESS_STORE && code_at(code, i)->arg == slot)
      return true;
  return slot < header_parameter_count(&code->header);
}

// On 3.10 an argument and its cell are one variable in two slots.
static Twin twin_of(Unit *unit, uint32_t slot) {
  const Code *code = unit->body->code;
  uint8_t *known = unit->namesakes ? &unit->namesakes[slot].twin : NULL;
  if (!known || *known != TWIN_UNKNOWN)
    return known ? *known : TWIN_ABSENT;
  uint8_t kinds = VARIABLE_FREE | (code->version->has_one_variable_list ? VARIABLE_CELL : 0);
  bool is_plain = !(code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE));
  *known = TWIN_ABSENT;
  if (is_plain && unit->has_cells &&
      code_find_variable(code, code_variable_name(code, slot), kinds) != NONE &&
      program_spend(unit->program, code->instrs.count))
    *known = is_stored(code, slot) ? TWIN_STORED : TWIN_NEVER_BOUND;
  return *known;
}

// A comprehension gives its own variables a scope of their own.
Node *name_variable(Unit *unit, Node *variable) {
  const Code *code = unit->body->code;
  if (variable->slot >= code->variables.count)
    return variable;
  variable->text = variable_name(unit, variable->slot);
  variable->is_free = code->variables.items[variable->slot].kind & VARIABLE_FREE;
  variable->is_first_argument =
      !variable->slot && code->header.argument_count && !variable->is_free;
  Twin twin = twin_of(unit, variable->slot);
  if (twin != TWIN_ABSENT && is_bound_by_comprehension(unit, variable->slot))
    return variable;
  if (twin == TWIN_NEVER_BOUND)
    return build_unbound(unit->forest, variable);
  const char *other =
      twin == TWIN_STORED ? arena_printf(unit->program->arena, ".%s", variable->text) : NULL;
  if (other)
    variable->text = other;
  return variable;
}
