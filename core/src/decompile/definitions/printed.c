#include "decompile/definitions/printed.h"

#include "code/generated_names.h"
#include "format/literal.h"

#include <string.h>

static bool is_local_use(const Code *code, uint32_t index) {
  return code_info(code, index)->operand == OPERAND_LOCAL &&
         code->variables.items[code_at(code, index)->arg].kind & VARIABLE_LOCAL;
}

typedef struct {
  Arena *arena;
  Indices pending;
  bool *is_seen;
} Walk;

static void reach(Walk *walk, uint32_t index) {
  if (!walk->is_seen[index] && APPEND(walk->arena, walk->pending, index))
    walk->is_seen[index] = true;
}

// Goes through the instructions that can be reached, so that each comes after one that leads to it.
// The code that a resume function's prologue jumps over assigns nothing.
static uint32_t count_parameters(Arena *arena, const Code *code) {
  Walk walk = {arena, .is_seen = NEW(arena, bool, code->instrs.count + 1)};
  bool *is_assigned = NEW(arena, bool, code->variables.count);
  uint32_t count = 0;
  if (!arena_ok(arena))
    return 0;
  walk.is_seen[code->instrs.count] = true;
  reach(&walk, 0);
  while (walk.pending.count) {
    uint32_t index = walk.pending.items[--walk.pending.count];
    const Instr *instr = code_at(code, index);
    const OpInfo *info = code_info(code, index);
    if (is_local_use(code, index)) {
      is_assigned[instr->arg] |= info->access == ACCESS_STORE || info->access == ACCESS_TAKE;
      if (!is_assigned[instr->arg] && instr->arg >= count)
        count = instr->arg + 1;
    }
    if (instr->handler != NONE)
      reach(&walk, code->handlers.items[instr->handler].target);
    if (op_jumps(info))
      reach(&walk, instr->target);
    if (op_falls_through(info))
      reach(&walk, index + 1);
  }
  return count;
}

static bool is_dynamos_local(const char *name) {
  static const char *const PREFIXES[] = {"graph_out_", "tmp_", PROLOGUE_FLAG};
  for (size_t i = 0; i < LENGTH(PREFIXES); i++)
    if (strncmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
      return true;
  return false;
}

// From 3.13 a cell is loaded as any local is. One that comes after TorchDynamo's own locals, and is
// never assigned, can be no parameter, so it is a free variable.
static void find_free_variables(Arena *arena, Code *code) {
  bool *is_stored = NEW(arena, bool, code->variables.count);
  bool is_past_parameters = false;
  if (!is_stored || code_op(code, 0) != OP_COPY_FREE_VARS)
    return;
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (is_local_use(code, i) && code_info(code, i)->access != ACCESS_TRUST)
      is_stored[code_at(code, i)->arg] = true;
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    Variable *variable = &code->variables.items[slot];
    if (is_past_parameters && !is_stored[slot] && variable->kind == VARIABLE_LOCAL)
      variable->kind = VARIABLE_FREE;
    is_past_parameters |= is_stored[slot] && is_dynamos_local(object_text(variable->name));
  }
}

static bool uses_namespace(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_op(code, i) == OP_STORE_NAME || code_op(code, i) == OP_LOAD_NAME)
      return true;
  return false;
}

// A log has each constant as its text. Those that are literals become values.
static void read_constants(Arena *arena, Code *code) {
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(arena); i++) {
    Instr *instr = &code->instrs.items[i];
    if (code_info(code, i)->operand != OPERAND_CONSTANT || instr->value->kind != OBJECT_PRINTED)
      continue;
    Reader text = {.bytes = instr->value->bytes, .size = instr->value->size};
    const Object *value = literal_read(arena, code->version, &text, NULL);
    if (!error_catch(arena->error, ERROR_INPUT, &(Error){0}) &&
        !error_catch(arena->error, ERROR_LIMIT, &(Error){0}) && value && !reader_left(&text))
      instr->value = value;
  }
}

void printed_complete(Arena *arena, Code *code) {
  if (!version_has(code->version, OP_LOAD_CLOSURE))
    find_free_variables(arena, code);
  code->header.argument_count = count_parameters(arena, code);
  if (uses_namespace(code))
    code->header.flags &= ~(uint32_t)CO_OPTIMIZED;
  else
    code->header.flags |= CO_OPTIMIZED;
  read_constants(arena, code);
}
