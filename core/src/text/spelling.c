#include "text/spelling.h"

const KindWord VARIABLE_KINDS[7] = {{"local", VARIABLE_LOCAL},
                                    {"cell", VARIABLE_CELL},
                                    {"free", VARIABLE_FREE},
                                    {"hidden", VARIABLE_HIDDEN},
                                    {"positional", VARIABLE_POSITIONAL},
                                    {"keyword", VARIABLE_KEYWORD},
                                    {"starred", VARIABLE_STARRED}};

static uint32_t *slots_of(VariableIndex *index, const Object *name) {
  size_t number = name ? pool_search(&index->names, name) : 0;
  while (index->slots.count < 2 * number + 2)
    if (!APPEND(index->names.arena, index->slots, NONE))
      return NULL;
  return arena_ok(index->names.arena) ? &index->slots.items[2 * number] : NULL;
}

void variable_index_add(VariableIndex *index, const Variable *variable, uint32_t slot) {
  uint32_t *slots = slots_of(index, variable->name);
  if (slots && slots[0] == NONE)
    slots[0] = slot;
  if (slots && slots[1] == NONE && variable->kind & (VARIABLE_CELL | VARIABLE_FREE))
    slots[1] = slot;
}

uint32_t variable_index_find(VariableIndex *index, const Object *name, bool for_cell) {
  const uint32_t *slots = slots_of(index, name);
  return slots ? slots[for_cell] : NONE;
}
