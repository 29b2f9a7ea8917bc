#include "analysis/describe.h"

#include <string.h>

static bool is_caught(const Slot *slot) {
  return slot->output > OUTPUT_LAST;
}

uint32_t slot_producer(const Slot *slot) {
  return slot->merge || is_caught(slot) ? NONE : slot->producer;
}

const char *slot_name(const Stacks *stacks, const Slot *slot) {
  if (slot_producer(slot) == NONE || slot->kind == SLOT_NULL)
    return NULL;
  const Code *code = stacks->code;
  const Instr *instr = code_at(code, slot->producer);
  const OpInfo *info = code_info(code, slot->producer);
  switch (info->operand) {
  case OPERAND_NAME:
    return object_text(instr->value);
  case OPERAND_LOCAL:
  case OPERAND_CELL:
    return code_variable_name(code, instr->arg);
  case OPERAND_LOCAL_PAIR:
    return code_variable_name(code, slot->output + 1 < info->push_count ? instr->arg
                                                                        : instr->second_slot);
  default:
    return NULL;
  }
}

static const char *describe_null(Arena *arena, const Stacks *stacks, const Slot *slot,
                                 const Slot *above) {
  const Slot *callable =
      stacks->code->version->null_place == NULL_ABOVE_CALLABLE ? slot->below : above;
  const char *name = callable && callable->depth ? slot_name(stacks, callable) : NULL;
  return name ? arena_printf(arena, "the NULL of the pending call to %s", name) : "a NULL";
}

static const char *describe_value(Arena *arena, const Stacks *stacks, const Slot *slot) {
  const Instr *producer = code_at(stacks->code, slot->producer);
  const OpInfo *info = code_info(stacks->code, slot->producer);
  if (slot->merge)
    return "a value that depends on the path taken";
  if (is_caught(slot) || (info->flow == FLOW_SETUP && slot->output >= info->push_count))
    return slot->producer ? "the exception" : "the value sent in";
  if (instr_loads_constant(producer))
    return "a constant";
  if (!info->is_call)
    return arena_printf(arena, "the result of %s", op_name(producer->op));
  const char *callee = slot_name(stacks, call_callable(stacks, slot->producer));
  return callee ? arena_printf(arena, "the result of calling %s", callee) : "the result of a call";
}

bool slot_is_of_async_with(const Stacks *stacks, const Slot *slot) {
  enum { SPECIAL_AENTER = 2 };
  const Instr *producer = code_at(stacks->code, slot->producer);
  return producer->op == OP_BEFORE_ASYNC_WITH ||
         (producer->op == OP_LOAD_SPECIAL && producer->arg >= SPECIAL_AENTER) ||
         producer->op == OP_SETUP_ASYNC_WITH;
}

static const char *describe_method(Arena *arena, const Stacks *stacks, const Slot *slot) {
  const char *name = slot_name(stacks, slot);
  if (!name)
    name = slot_is_of_async_with(stacks, slot) ? "__aenter__" : "__enter__";
  if (slot->holds & HOLDS_NULL)
    return arena_printf(arena, "the self or NULL slot of the pending call to %s", name);
  return arena_printf(arena, "the method %s", name);
}

static const char *describe_exit(Arena *arena, const Stacks *stacks, const Slot *slot) {
  const char *name = slot_is_of_async_with(stacks, slot) ? "__aexit__" : "__exit__";
  if (slot->holds & HOLDS_NULL)
    return arena_printf(arena, "the self or NULL of the pending %s", name);
  return arena_printf(arena, "the pending %s", name);
}

const char *slot_describe(Arena *arena, const Stacks *stacks, const Slot *slot, const Slot *above) {
  const char *name = slot_name(stacks, slot);
  switch ((SlotKind)slot->kind) {
  case SLOT_NULL:
    return describe_null(arena, stacks, slot, above);
  case SLOT_MAYBE_NULL:
    return "a value or NULL";
  case SLOT_METHOD:
    return describe_method(arena, stacks, slot);
  case SLOT_ITERATOR:
    return "the iterator";
  case SLOT_LOOP_INDEX:
    return "the loop's index or NULL";
  case SLOT_WITH_EXIT:
    return describe_exit(arena, stacks, slot);
  case SLOT_SAVED_EXCEPTION:
    return "the exception that was being handled before";
  case SLOT_LASTI:
    return "lasti, the place of the raise";
  case SLOT_SAVED_VARIABLE:
    return arena_printf(arena, "the outer value of %s", name ? name : "a hidden variable");
  case SLOT_VALUE:
    break;
  }
  return name ? name : describe_value(arena, stacks, slot);
}

const Slot *call_callable(const Stacks *stacks, uint32_t index) {
  const OpInfo *info = code_info(stacks->code, index);
  uint32_t pops = op_pops(info, code_at(stacks->code, index)->arg);
  const Slot *lowest = slot_below(stacks->before[index], pops - 1);
  // A decorator lies where the NULL would, with its argument above it.
  bool above = info->pops[0] == 'n' && lowest->holds & HOLDS_NULL;
  return above ? slot_below(stacks->before[index], pops - 2) : lowest;
}

bool calls_name(const Stacks *stacks, uint32_t index, const char *name) {
  if (!code_info(stacks->code, index)->is_call || !stacks->before[index])
    return false;
  const char *called = slot_name(stacks, call_callable(stacks, index));
  return called && strcmp(called, name) == 0;
}

uint32_t call_plain_argument_count(const Code *code, uint32_t index) {
  Op op = code_at(code, index)->op;
  if (op != OP_CALL && op != OP_CALL_FUNCTION && op != OP_CALL_METHOD)
    return NONE;
  for (uint32_t i = index; i > 0 && code_info(code, i - 1)->joins_next; i--)
    if (code_at(code, i - 1)->op == OP_KW_NAMES)
      return NONE;
  return code_at(code, index)->arg;
}
