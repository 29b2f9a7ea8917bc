#include "code/code.h"

#include <string.h>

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

uint32_t code_body_start(const Code *code) {
  if (code_op(code, 0) == OP_GEN_START)
    return 1;
  // A generator expression of 3.15 makes its iterator between a first RESUME and this one.
  for (uint32_t i = 0; code->header.flags & CO_SUSPENDS && i < code->instrs.count; i++)
    if (code_op(code, i) == OP_RETURN_GENERATOR && code_op(code, i + 2) == OP_RESUME)
      return i + 3;
  return code_prefix_length(code);
}

// Without an argument, GET_AWAITABLE words its error by the instructions before it.
static bool is_read_by_await(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  if (op == OP_DUP_TOP && code_op(code, index + 1) == OP_CALL_FUNCTION)
    return code_op(code, index + 2) == OP_GET_AWAITABLE;
  if (code_op(code, index + 1) != OP_GET_AWAITABLE ||
      code_info(code, index + 1)->operand != OPERAND_NONE)
    return false;
  return op == OP_BEFORE_ASYNC_WITH || op == OP_WITH_EXCEPT_START ||
         (op == OP_CALL_FUNCTION && code_op(code, index - 1) == OP_DUP_TOP);
}

static bool joins_next(const Code *code, uint32_t index) {
  return code_info(code, index)->joins_next || is_read_by_await(code, index);
}

uint32_t code_group_start(const Code *code, uint32_t index) {
  while (index > 0 && joins_next(code, index - 1))
    index--;
  return index;
}

uint32_t code_group_end(const Code *code, uint32_t index) {
  while (index + 1 < code->instrs.count && joins_next(code, index))
    index++;
  return index;
}

// Every name that is generated starts like one of these.
static bool looks_generated(const char *name) {
  return strncmp(name, "___", 3) == 0 || strncmp(name, "graph_out_", 10) == 0 ||
         strncmp(name, "__nested_", 9) == 0 || strncmp(name, "__is_tracing_", 13) == 0;
}

const char *code_fresh_suffix(Arena *arena, const Code *code) {
  size_t length = 0;
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    const char *name = code_variable_name(code, slot);
    size_t size = looks_generated(name) ? strlen(name) : 0;
    size_t underscores = 0;
    while (underscores < size && name[size - 1 - underscores] == '_')
      underscores++;
    if (size && underscores >= length)
      length = underscores + 1;
  }
  char *suffix = NEW(arena, char, length + 1);
  return suffix ? memset(suffix, '_', length) : "";
}

const Object *instr_constant(Arena *arena, const Instr *instr) {
  enum { COMMON_NONE = 7, COMMON_EMPTY_STRING, COMMON_TRUE, COMMON_FALSE, COMMON_MINUS_ONE };
  if (instr->op == OP_LOAD_SMALL_INT)
    return object_int(arena, (int32_t)instr->arg);
  if (instr->op != OP_LOAD_COMMON_CONSTANT)
    return instr->value;
  switch (instr->arg) {
  case COMMON_NONE:
    return object_singleton(OBJECT_NONE);
  case COMMON_EMPTY_STRING:
    return object_string(arena, "");
  case COMMON_TRUE:
    return object_singleton(OBJECT_TRUE);
  case COMMON_FALSE:
    return object_singleton(OBJECT_FALSE);
  case COMMON_MINUS_ONE:
    return object_int(arena, -1);
  default:
    return NULL;
  }
}
