// A loop that starts a try can share its head with a loop around that try. As one loop, its
// `continue` would leave the try and run the finally. So the outer loop gets a head of its own:
//
//   while True:             the new head
//       try:
//           while test:     the shared one
//               ...
//       finally: ...
#include "decompile/flow/flow.h"

typedef struct {
  Region *region; // the innermost try with a finally from within which something leads to it
  uint32_t ways_from_outside;
  Stretch *outer_head;
} Head;

typedef struct {
  FlowGraph *flow;
  LIST(Head) heads;
  Map numbers; // from stretches to their heads
} Search;

// NULL for an edge that is not there.
static Head *head_at(Search *search, const Stretch *from, const Stretch *to) {
  Arena *arena = search->flow->arena;
  uint32_t *number =
      to && to->region && from->entries ? map_entry(arena, &search->numbers, to) : NULL;
  if (number && *number == NONE && APPEND(arena, search->heads, (Head){0}))
    *number = search->heads.count - 1;
  return number && *number != NONE ? &search->heads.items[*number] : NULL;
}

static void note_way_within(Head *head, const Stretch *from, const Stretch *to) {
  Region *region = to->region;
  while (region && !(region->is_finally && region_within(from->region, region)))
    region = region->outer;
  if (region && (!head->region || region->depth > head->region->depth))
    head->region = region;
}

static bool comes_from_outside(const Head *head, const Stretch *from) {
  return head && head->region && !region_within(from->region, head->region);
}

// Gives where an edge is to lead instead of `inner`.
static Stretch *through_outer_head(FlowGraph *flow, Head *head, Stretch *inner) {
  if (!head->outer_head) {
    head->outer_head = stretch_new(flow, inner->first, head->region->outer);
    if (!head->outer_head)
      return inner;
    suite_append(&head->outer_head->statements, placeholder_new(flow));
    head->outer_head->stack = inner->stack;
    head->outer_head->next[0] = inner;
    inner->entries++;
  }
  inner->entries--;
  head->outer_head->entries++;
  return head->outer_head;
}

// Whether anything has changed.
static bool separate_once(FlowGraph *flow) {
  Search search = {flow};
  uint32_t count = flow->stretches.count;
  for (uint32_t i = 0; i < 2 * count; i++) {
    const Stretch *from = flow->stretches.items[i / 2];
    Head *head = head_at(&search, from, from->next[i % 2]);
    if (head)
      note_way_within(head, from, from->next[i % 2]);
  }
  for (uint32_t i = 0; i < 2 * count; i++) {
    const Stretch *from = flow->stretches.items[i / 2];
    Head *head = head_at(&search, from, from->next[i % 2]);
    if (comes_from_outside(head, from))
      head->ways_from_outside++;
  }
  for (uint32_t i = 0; i < 2 * count; i++) {
    Stretch *from = flow->stretches.items[i / 2], *to = from->next[i % 2];
    Head *head = head_at(&search, from, to);
    if (to && comes_from_outside(head, from) && head->ways_from_outside > 1)
      from->next[i % 2] = through_outer_head(flow, head, to);
  }
  return flow->stretches.count > count;
}

static bool has_finally(const FlowGraph *flow) {
  for (uint32_t i = 0; flow->sites && i < flow->stretches.count; i++)
    for (const Region *region = flow->stretches.items[i]->region; region; region = region->outer)
      if (region->is_finally)
        return true;
  return false;
}

// A new head can itself be the first stretch of another such try.
void heads_separate(FlowGraph *flow) {
  if (!has_finally(flow))
    return;
  while (flow_ok(flow) && flow_spend(flow, flow->stretches.count) && separate_once(flow))
    ;
}
