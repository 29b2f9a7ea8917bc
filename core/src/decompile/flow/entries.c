// Python enters a try only at its top. Where the code enters one at several places, each way in
// says which it wants, and the try starts by choosing:
//
//   ___entry = 1                 try:
//   goto the try                     if ___entry == 1: goto ...
#include "decompile/flow/flow.h"

#include <stdlib.h>

typedef struct {
  Stretch *from;
  Stretch **edge;
} WayIn;
typedef LIST(WayIn) WaysIn;

static bool enters(const Stretch *from, const Stretch *to, const Region *region) {
  return to && region_within(to->region, region) && !region_within(from->region, region) &&
         !stretch_is_free(to);
}

static bool is_live(const Stretch *stretch) {
  return stretch->entries > 0;
}

// The outermost try that is entered at several places, or NULL.
static Region *find_crowded(FlowGraph *flow) {
  Region *found = NULL;
  for (unsigned pass = 0; pass < 2; pass++) {
    for (uint32_t i = 0; i < 2 * flow->stretches.count; i++) {
      const Stretch *from = flow->stretches.items[i / 2];
      Stretch *to = from->next[i % 2];
      if (!to || !is_live(from) || to->region == from->region)
        continue;
      for (Region *region = to->region; region && enters(from, to, region);
           region = region->outer) {
        if (pass == 0)
          region->entrance = to;
        else if (region->entrance != to && region->kind == REGION_TRY &&
                 (!found || region->depth < found->depth))
          found = region;
      }
    }
  }
  return found;
}

static int compare_targets(const void *one, const void *other) {
  const Stretch *a = *((const WayIn *)one)->edge, *b = *((const WayIn *)other)->edge;
  return (a->first > b->first) - (a->first < b->first);
}

static Node *number_of(FlowGraph *flow, uint32_t number) {
  const Object *value = object_int(flow->arena, (int32_t)number);
  return value ? node_constant(&flow->forest, value) : NULL;
}

static Stretch *chooser_new(FlowGraph *flow, Region *region, Temporary *choice, uint32_t number,
                            Stretch *target) {
  Forest *forest = &flow->forest;
  Stretch *chooser = stretch_new(flow, target->first, region);
  if (!chooser)
    return NULL;
  Node *link = node_text(forest, NODE_LINK, "==", number_of(flow, number), NULL);
  Node *test = node_of(forest, NODE_COMPARE, node_use(forest, choice), link);
  suite_append(&chooser->statements, node_of(forest, NODE_IF, test, NULL));
  chooser->next[0] = target;
  chooser->entries = 1;
  return chooser;
}

static void unite(FlowGraph *flow, Region *region, const WaysIn *ways) {
  Forest *forest = &flow->forest;
  Temporary *choice = temporary_named(flow, "___way");
  const Stretch *last = *ways->items[ways->count - 1].edge;
  Stretch *entrance = NULL, **otherwise = &entrance, *previous = NULL;
  uint32_t number = 0;
  forest->instr = NONE;
  for (uint32_t i = 0; i < ways->count; i++) {
    const WayIn *way = &ways->items[i];
    Stretch *target = *way->edge;
    if (!target)
      continue;
    number += target != previous;
    if (target == last && i + 1 == ways->count) {
      *otherwise = target;
    } else if (target != previous) {
      Stretch *chooser = *otherwise = chooser_new(flow, region, choice, number, target);
      if (!chooser)
        return;
      otherwise = &chooser->next[1];
    }
    previous = target;
    Stretch *saying = stretch_new(flow, target->first, way->from->region);
    if (!saying)
      return;
    suite_append(&saying->statements, node_of(forest, NODE_ASSIGN, number_of(flow, number),
                                              node_define(forest, choice)));
    saying->entries = 1;
    saying->next[0] = entrance;
    *way->edge = saying;
  }
}

void entries_unite(FlowGraph *flow) {
  while (flow->sites && !flow->is_literal && flow_ok(flow)) {
    Region *region = find_crowded(flow);
    WaysIn ways = {0};
    if (!region || !flow_spend(flow, flow->stretches.count))
      return;
    for (uint32_t i = 0; i < 2 * flow->stretches.count; i++) {
      Stretch *from = flow->stretches.items[i / 2];
      if (is_live(from) && enters(from, from->next[i % 2], region))
        (void)APPEND(flow->arena, ways, (WayIn){from, &from->next[i % 2]});
    }
    if (!flow_ok(flow) || !ways.items)
      return;
    qsort(ways.items, ways.count, sizeof(WayIn), compare_targets);
    unite(flow, region, &ways);
  }
}
