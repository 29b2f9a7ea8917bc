#include "code/variable_fields.h"

#include <string.h>

typedef enum { GROUP_LOCAL, GROUP_CELL, GROUP_FREE, GROUP_COUNT } Group;

static Group group_of(uint8_t kind) {
  return kind & VARIABLE_LOCAL ? GROUP_LOCAL : kind & VARIABLE_FREE ? GROUP_FREE : GROUP_CELL;
}

static bool add_all(Arena *arena, Code *code, const Object *names, uint8_t kind) {
  if (!RESERVE(arena, code->variables, names->size))
    return false;
  for (uint32_t i = 0; i < names->size; i++)
    code->variables.items[code->variables.count++] = (Variable){names->items[i], kind};
  return true;
}

static bool in_order(const Code *code) {
  const Variable *variables = code->variables.items;
  for (uint32_t slot = 1; slot < code->variables.count; slot++)
    if (group_of(variables[slot].kind) < group_of(variables[slot - 1].kind))
      return false;
  return true;
}

static uint32_t count_group(const Code *code, Group group) {
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    count += group_of(code->variables.items[slot].kind) == group;
  return count;
}

static const char *read_variables(Arena *arena, const CodeObject *object, Code *code) {
  if (!code->version->has_one_variable_list) {
    add_all(arena, code, object->local_names, VARIABLE_LOCAL);
    add_all(arena, code, object->cell_names, VARIABLE_CELL);
    add_all(arena, code, object->free_names, VARIABLE_FREE);
    return object->local_count == object->local_names->size
               ? NULL
               : "co_nlocals is not the length of co_varnames";
  }
  if (object->variable_kinds->size != object->variable_names->size)
    return "there are not as many variable kinds as variable names";
  add_all(arena, code, object->variable_names, 0);
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    code->variables.items[slot].kind = object->variable_kinds->bytes[slot];
  return in_order(code) ? NULL : "the variables are not in the order locals, cells, free variables";
}

static const char *check_parameters(const Code *code) {
  const CodeHeader *header = &code->header;
  uint32_t locals = count_group(code, GROUP_LOCAL);
  if (header->argument_count > locals || header->keyword_only_count > locals ||
      header_parameter_count(header) > locals)
    return "there are more parameters than local variables";
  if (header->positional_only_count > header->argument_count)
    return "there are more positional-only parameters than positional ones";
  return NULL;
}

bool variables_decode(Arena *arena, const CodeObject *object, Code *code, Faults *faults) {
  const char *problem = read_variables(arena, object, code);
  if (!arena_ok(arena))
    return false;
  if (!problem)
    problem = check_parameters(code);
  return !problem || fault_add(arena, faults, FAULT_FIELDS, NONE, NONE, "%s", problem);
}

static void renumber_slots(Code *code, const uint32_t *new_slot) {
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    VariableUse uses[2];
    unsigned count = instr_variable_uses(code->version, instr, uses);
    if (count > 0)
      instr->arg = new_slot[instr->arg];
    if (count > 1)
      instr->second_slot = new_slot[instr->second_slot];
  }
}

bool variables_order(Arena *arena, Code *code) {
  if (in_order(code))
    return true;
  uint32_t count = code->variables.count;
  uint32_t *new_slot = TAKE(arena, uint32_t, count);
  Variable *ordered = TAKE(arena, Variable, count);
  if (!new_slot || !ordered)
    return false;
  uint32_t next[GROUP_COUNT] = {0, count_group(code, GROUP_LOCAL),
                                count - count_group(code, GROUP_FREE)};
  for (uint32_t slot = 0; slot < count; slot++) {
    new_slot[slot] = next[group_of(code->variables.items[slot].kind)]++;
    ordered[new_slot[slot]] = code->variables.items[slot];
  }
  code->variables.items = ordered;
  code->variables.capacity = count;
  renumber_slots(code, new_slot);
  return true;
}

uint32_t variables_first_cell_operand(const Code *code) {
  return code->version->has_one_variable_list ? 0 : count_group(code, GROUP_LOCAL);
}

static bool is_list(const Object *list, const Object *model) {
  if (list->kind != model->kind || list->size != model->size)
    return false;
  if (list->kind == OBJECT_BYTES)
    return memcmp(list->bytes, model->bytes, list->size) == 0;
  for (uint32_t i = 0; i < list->size; i++)
    if (list->items[i] != model->items[i] && !object_same(list->items[i], model->items[i]))
      return false;
  return true;
}

// `model` is a tuple of names, or the bytes of their kinds.
static const Object *make_list(Arena *arena, RecentLists *recent, const Object *model) {
  enum { WORTH_SHARING = 16 };
  bool shares = recent && model->size >= WORTH_SHARING;
  for (uint32_t i = 0; shares && i < recent->count && i < LENGTH(recent->lists); i++)
    if (is_list(recent->lists[i], model))
      return recent->lists[i];
  const Object *list = model->kind == OBJECT_BYTES ? object_bytes(arena, model->bytes, model->size)
                                                   : object_tuple(arena, model->items, model->size);
  if (list && shares)
    recent->lists[recent->count++ % LENGTH(recent->lists)] = list;
  return list;
}

static const Object *make_names(Arena *arena, const Code *code, const Object *const *names,
                                uint32_t count) {
  return make_list(arena, code->recent,
                   &(Object){.kind = OBJECT_TUPLE, .size = count, .items = names});
}

bool variables_encode(Arena *arena, const Code *code, CodeObject *object) {
  uint32_t count = code->variables.count;
  const Object **names = TAKE(arena, const Object *, count);
  uint8_t *kinds = TAKE(arena, uint8_t, count);
  if (!names || !kinds)
    return false;
  for (uint32_t slot = 0; slot < count; slot++) {
    names[slot] = code->variables.items[slot].name;
    kinds[slot] = code->variables.items[slot].kind;
  }
  if (code->version->has_one_variable_list) {
    object->variable_names = make_names(arena, code, names, count);
    object->variable_kinds = make_list(
        arena, code->recent, &(Object){.kind = OBJECT_BYTES, .size = count, .bytes = kinds});
    return arena_ok(arena);
  }
  uint32_t locals = count_group(code, GROUP_LOCAL);
  uint32_t cells = count_group(code, GROUP_CELL);
  object->local_count = locals;
  object->local_names = make_names(arena, code, names, locals);
  object->cell_names = make_names(arena, code, names + locals, cells);
  object->free_names = make_names(arena, code, names + locals + cells, count - locals - cells);
  object->header.flags &= ~(uint32_t)CO_NOFREE;
  object->header.flags |= locals == count ? CO_NOFREE : 0;
  return arena_ok(arena);
}
