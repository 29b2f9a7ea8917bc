#include "split/driver/driver.h"

#include "split/recovery.h"

Entry entry_of_part(const Part *part) {
  return (Entry){0, part->start.resume, part->recovery};
}

Entry entry_in_suspension(const Prepared *prepared, const Suspension *suspension) {
  const Stacks *stacks = prepared->stacks;
  // On 3.10 a running handler has no handler of its own, but has to be left.
  bool has_cleanup = suspension_handler(stacks, suspension) != NONE ||
                     (stacks->blocks && stacks->blocks[suspension->first]);
  return (Entry){(uint32_t)(suspension - prepared->suspensions.list.items) + 1,
                 suspension->last + 1, has_cleanup ? suspension_raiser(suspension) : NONE};
}

Entry entry_after_suspension(const Prepared *prepared, const Suspension *suspension) {
  const Stacks *stacks = prepared->stacks;
  Entry entry = entry_in_suspension(prepared, suspension);
  uint32_t recovery = entry.next + 1;
  if (code_op(prepared->code, entry.next) != OP_SETUP_ASYNC_WITH)
    recovery = recovery_point(stacks, suspension_raiser(suspension), entry.next,
                              stacks->before[entry.next]);
  if (recovery == NONE ||
      stacks_handler_target(stacks, recovery) == suspension_handler(stacks, suspension))
    return entry;
  return (Entry){entry.number + prepared->suspensions.list.count, entry.next, recovery};
}

const Suspension *suspension_of_entry(const Prepared *prepared, uint32_t number) {
  return &prepared->suspensions.list.items[(number - 1) % prepared->suspensions.list.count];
}

bool entries_plan(Plan *plan) {
  const Prepared *prepared = plan->prepared;
  for (uint32_t i = 0; i < plan->parts.count; i++)
    plan->keeps_errors |= plan->parts.items[i].recovery != NONE;
  for (uint32_t i = 0; i < prepared->suspensions.list.count; i++)
    plan->keeps_errors |=
        entry_after_suspension(prepared, &prepared->suspensions.list.items[i]).recovery != NONE;
  return true;
}
