#include "code/code.h"

uint32_t code_find_variable(const Code *code, const char *name, uint8_t kinds) {
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    const Variable *variable = &code->variables.items[slot];
    if (variable->kind & kinds && object_is_text(variable->name, name))
      return slot;
  }
  return NONE;
}

uint32_t code_prefix_length(const Code *code) {
  if (!version_has(code->version, OP_RESUME))
    return 0;
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_at(code, i)->op == OP_RESUME)
      return i + 1;
  return 0;
}

uint32_t code_group_start(const Code *code, uint32_t index) {
  while (index > 0 && code_info(code, index - 1)->joins_next)
    index--;
  return index;
}

uint32_t code_group_end(const Code *code, uint32_t index) {
  while (index + 1 < code->instrs.count && code_info(code, index)->joins_next)
    index++;
  return index;
}
