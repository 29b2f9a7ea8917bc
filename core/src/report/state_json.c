#include "report/listing.h"

#include "analysis/describe.h"
#include "analysis/facts.h"

// From the top down.
static void report_stack(const Listing *listing, const Slot *slot, Json list) {
  for (const Slot *above = NULL; slot && slot->depth; above = slot, slot = slot->below) {
    Indices producers = {0};
    Json row = json_object(list, NULL);
    json_string(row, "kind", slot_kind_key(slot->kind));
    json_string(row, "what", slot_describe(listing->arena, listing->stacks, slot, above));
    slot_producers(listing->arena, listing->stacks, slot, &producers);
    Json offsets = json_array(row, "producers");
    for (uint32_t i = 0; i < producers.count; i++)
      json_number(offsets, NULL, code_at(listing->code, producers.items[i])->origin);
  }
}

static void report_variables(const Listing *listing, uint32_t index, Json list) {
  static const char *const BINDINGS[] = {"either", "bound", "unbound", "either"};
  Arena *arena = listing->arena;
  Facts facts;
  if (!facts_gather(arena, listing->stacks, NULL, RAISERS_TRACER, &facts))
    return;
  const Bits *live = live_before(arena, facts.liveness, index);
  const Bits *bound = bindings_before(arena, facts.slots, index);
  for (uint32_t slot = 0; live && bound && slot < listing->code->variables.count; slot++) {
    bool is_cell = listing->code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE);
    Json row = json_object(list, NULL);
    json_string(row, "name", code_variable_name(listing->code, slot));
    json_bool(row, "live", bits_has(live, slot));
    json_bool(row, "cell", is_cell);
    // Other functions can fill and empty a cell, and a log does not say what is a parameter.
    json_string(row, "binding",
                is_cell || listing->printed ? NULL
                                            : BINDINGS[binding_in(facts.slots, bound, slot)]);
  }
}

void state_report(const Listing *listing, uint32_t index, Json object) {
  const Stacks *stacks = listing->stacks;
  const OpInfo *info = code_info(listing->code, index);
  bool reachable = stacks && stacks->before[index];
  json_bool(object, "reachable", reachable);
  if (!reachable)
    return;
  report_stack(listing, stacks->before[index], json_array(object, "before"));
  if (op_falls_through(info))
    report_stack(listing, stack_after(listing->arena, stacks, index, false),
                 json_array(object, "after"));
  if (op_jumps(info))
    report_stack(listing, stack_after(listing->arena, stacks, index, true),
                 json_array(object, "afterJump"));
  report_variables(listing, index, json_array(object, "variables"));
}
