#include "split/recovery.h"

#include "analysis/suspensions.h"

// NULL for none, and for the one that only converts a StopIteration.
static const Handler *handler_of(const Code *code, uint32_t index) {
  uint32_t number = code_at(code, index)->handler;
  if (number == NONE || converts_stop_iteration(code, code->handlers.items[number].target))
    return NULL;
  return &code->handlers.items[number];
}

// The top of what the handler keeps. NULL if the stack is too low, or if it would drop a variable
// that a comprehension hides.
static const Slot *kept_by(const Handler *handler, const Slot *slot) {
  if (!handler || slot->depth < handler->depth)
    return NULL;
  for (; slot->depth > handler->depth; slot = slot->below)
    if (slot->kind == SLOT_SAVED_VARIABLE)
      return NULL;
  return slot;
}

uint32_t recovery_point(const Stacks *stacks, uint32_t last, uint32_t next, const Slot *top) {
  const Code *code = stacks->code;
  if (!code->version->has_exception_table)
    return stacks_protecting_block(stacks, next) ? next : NONE;
  const Handler *before = handler_of(code, last);
  const Handler *after = handler_of(code, next);
  const Slot *kept_before = kept_by(before, top);
  const Slot *kept_after = kept_by(after, top);
  // The handler of `last` counts on what that found, which it may since have changed.
  bool before_fits = kept_before && kept_before == kept_by(before, stacks->before[last]) &&
                     code_info(code, last)->access != ACCESS_DELETE;
  if (!kept_after)
    return before_fits ? last : NONE;
  bool has_entered_with =
      kept_after->kind == SLOT_WITH_EXIT && (!before || after->depth > before->depth);
  if (has_entered_with)
    return next;
  if (!before)
    return NONE;
  return before_fits && before->target != after->target ? last : next;
}

uint32_t count_handlers(const Stacks *stacks, uint32_t index) {
  enum { MOST = 1000 }; // hand-written handlers can form a circle
  uint32_t count = 0;
  for (; count < MOST; count++) {
    index = stacks_handler_target(stacks, index);
    if (index == NONE || converts_stop_iteration(stacks->code, index))
      break;
  }
  return count;
}
