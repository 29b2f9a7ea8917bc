// Questions to a finished stack analysis.
#include "analysis/transfer.h"

#include "base/indices.h"

const Slot *stack_after(Arena *arena, const Stacks *stacks, uint32_t index, bool jumped) {
  const Code *code = stacks->code;
  const Slot *before = stacks->before[index];
  if (instr_stack_need(code->version, code_at(code, index)) > before->depth)
    return NULL;
  Machine machine = machine_new(arena, code);
  machine.batch = 1;
  return machine_step(&machine, index, before, jumped);
}

bool slot_producers(Arena *arena, Stacks *stacks, const Slot *slot, Indices *producers) {
  uint32_t from = producers->count;
  uint32_t search = ++stacks->searches;
  LIST(const Slot *) pending = {0};
  for (;; slot = pending.items[--pending.count]) {
    if (!slot->merge) {
      (void)APPEND(arena, *producers, slot->producer);
    } else if (slot->merge->seen_by != search) {
      slot->merge->seen_by = search;
      for (uint32_t i = 0; i < slot->merge->inputs.count; i++)
        (void)APPEND(arena, pending, slot->merge->inputs.items[i]);
    }
    if (!pending.count)
      break;
  }
  indices_sort_unique(producers, from);
  return arena_ok(arena);
}

const char *slot_kind_key(SlotKind kind) {
  static const char *const KEYS[] = {
      [SLOT_VALUE] = "value",           [SLOT_NULL] = "null",
      [SLOT_MAYBE_NULL] = "maybe-null", [SLOT_METHOD] = "method",
      [SLOT_ITERATOR] = "iterator",     [SLOT_LOOP_INDEX] = "loop-index",
      [SLOT_WITH_EXIT] = "with-exit",   [SLOT_SAVED_EXCEPTION] = "saved-exception",
      [SLOT_LASTI] = "lasti",           [SLOT_SAVED_VARIABLE] = "saved-variable",
  };
  return KEYS[kind];
}

const Block *stacks_protecting_block(const Stacks *stacks, uint32_t index) {
  const Block *block = stacks->blocks ? stacks->blocks[index] : NULL;
  while (block && block->is_handler)
    block = block->outer;
  return block;
}

uint32_t stacks_handler_target(const Stacks *stacks, uint32_t index) {
  const Code *code = stacks->code;
  uint32_t handler = code_at(code, index)->handler;
  if (handler != NONE)
    return code->handlers.items[handler].target;
  const Block *block = stacks_protecting_block(stacks, index);
  return block ? code_at(code, block->setup)->target : NONE;
}
