// Makes stretches, and the edges between them.
#include "decompile/flow/walk.h"

enum { MAX_STAND_INS = 64, MAX_EMPTY = 256 };

Stretch *stretch_new(FlowGraph *flow, uint32_t first, Region *region) {
  Stretch *stretch = NEW(flow->arena, Stretch, 1);
  if (!stretch || !APPEND(flow->arena, flow->stretches, stretch))
    return NULL;
  *stretch = (Stretch){.first = first, .region = region, .stack = flow->stacks->before[first]};
  stretch->label.target.offset = code_at(flow->code, first)->origin;
  return stretch;
}

Node *placeholder_new(FlowGraph *flow) {
  Node *statement = node_new(&flow->forest, NODE_LABEL);
  statement->instr = NONE;
  Landmark *label = NEW(flow->arena, Landmark, 1);
  if (!label)
    return node_new(&flow->forest, NODE_NULL);
  statement->label = &label->target;
  return statement;
}

Stretch *counted(Stretch *stretch) {
  if (stretch)
    stretch->entries++;
  return stretch;
}

Stretch *stretch_from(Walk *walk, uint32_t index, Region *region) {
  FlowGraph *flow = walk->flow;
  if (!flow->stretch_at[index]) {
    flow->stretch_at[index] = stretch_new(flow, index, region);
    (void)APPEND(flow->arena, walk->pending, flow->stretch_at[index]);
  }
  return counted(flow->stretch_at[index]);
}

// An edge that is being made: the stretches on it so far, and what the next one is to hold.
typedef struct {
  Walk *walk;
  Stretch **end;
  Suite passing;
  Region *region;
  const Slot *stack;
} Way;

static Stretch *extend(Way *way, uint32_t first) {
  Stretch *stretch = counted(stretch_new(way->walk->flow, first, way->region));
  if (!stretch)
    return NULL;
  stretch->stack = way->stack;
  suite_insert(&stretch->statements, NULL, &way->passing);
  *way->end = stretch;
  way->end = &stretch->next[0];
  return stretch;
}

// A copy of a finally body is skipped only by leaving its try. So the way has an anchor inside the
// try and one outside, lest it go round the try, or stay in it.
static void leave_finally(Way *way, Region *region, uint32_t copy) {
  if (way->passing.first)
    extend(way, copy);
  need_catchers(way->walk, region);
  way->stack = way->walk->flow->stacks->before[copy];
  way->region = region;
  Stretch *inside = extend(way, copy);
  way->region = region->outer;
  if (extend(way, copy) && inside)
    inside->is_anchor = true;
}

Stretch *edge_with(Walk *walk, Suite passing, Region *region, const Slot *stack, uint32_t to) {
  FlowGraph *flow = walk->flow;
  const Slot *const *before = flow->stacks->before;
  Stretch *first = NULL;
  Way way = {walk, &first, passing, region, stack};
  uint32_t start = to;
  if (!stack)
    return NULL;
  values_pass(flow, stack, before[to], &way.passing);
  for (unsigned hops = 0; hops < MAX_STAND_INS; hops++, to = flow->stand_ins[to]) {
    Region *finished = flow->sites ? flow->sites[to].finishes : NULL;
    if (finished)
      leave_finally(&way, finished, to);
    if (finished && flow->stand_ins[to] == NONE) { // that finally never ends
      *way.end = counted(flow->end);
      return first;
    }
    if (flow->stand_ins[to] == NONE)
      break;
    values_pass(flow, before[to], before[flow->stand_ins[to]], &way.passing);
  }
  if (flow->stand_ins[to] != NONE)
    flow_obstacle(flow, "blocks that are nested too deeply");
  if (way.passing.first)
    extend(&way, start);
  Stretch *target = *way.end = stretch_from(walk, to, way.region);
  if (target && start != to && start > target->last_copy)
    target->last_copy = start;
  return first;
}

Stretch *edge(Walk *walk, const Stretch *from, const Slot *stack, uint32_t to) {
  return edge_with(walk, (Suite){0}, from->region, stack, to);
}

void leave_region(Walk *walk, Stretch *stretch, const Region *region, uint32_t next) {
  const Slot *stack = stack_reaching(walk->flow, next);
  walk->flow->region = region->outer;
  stretch->next[0] = edge_with(walk, (Suite){0}, region->outer, stack, next);
}

void end_in(Stretch *stretch, Node *statement, bool is_async) {
  statement->is_async = is_async;
  suite_append(&stretch->statements, statement);
}

Suite incoming(FlowGraph *flow, const Slot *slot) {
  Forest *forest = &flow->forest;
  Suite statements = {0};
  if (slot)
    suite_append(&statements, node_of(forest, NODE_ASSIGN, node_new(forest, NODE_INCOMING),
                                      target_of(flow, slot)));
  return statements;
}

// ---- Anchors ----
// An empty stretch is dropped, so an anchor that matters gets a placeholder.

static void anchor_entry(FlowGraph *flow, const Stretch *from, Stretch *to) {
  for (unsigned hops = 0; to && !to->statements.first && hops < MAX_EMPTY; hops++) {
    if (to->is_anchor && !region_within(from->region, to->region))
      suite_append(&to->statements, placeholder_new(flow));
    to = to->statements.first ? NULL : to->next[0];
  }
}

static void anchor_exit(FlowGraph *flow, const Stretch *inside) {
  Stretch *outside = inside->next[0];
  const Stretch *to = outside;
  for (unsigned hops = 0; to && !to->statements.first && hops < MAX_EMPTY; hops++)
    to = to->next[0];
  if (to && (!to->statements.first || region_within(to->region, inside->region)))
    suite_append(&outside->statements, placeholder_new(flow));
}

// Text that left such a try in any other way would run its finally once more than the code does.
static void require_anchor(FlowGraph *flow, const Stretch *from, const Stretch *to) {
  for (unsigned hops = 0; to && !to->statements.first && !to->is_anchor && hops < MAX_EMPTY; hops++)
    to = to->next[0];
  if (!to || !to->statements.first || to->is_anchor || from->is_anchor)
    return;
  for (const Region *left = from->region; left && !region_within(to->region, left);
       left = left->outer)
    if (finally_acts(flow, left))
      flow_obstacle(flow, "a block that is left midway");
}

void keep_anchors(FlowGraph *flow) {
  for (uint32_t i = 0; flow->sites && i < flow->stretches.count; i++) {
    const Stretch *stretch = flow->stretches.items[i];
    bool is_catcher = stretch->region && stretch->region->kind == REGION_EXCEPT &&
                      stretch->region->handler == stretch->first;
    if (!stretch->statements.first && stretch != flow->entry && !is_catcher)
      continue;
    for (size_t way = 0; way < LENGTH(stretch->next); way++) {
      require_anchor(flow, stretch, stretch->next[way]);
      anchor_entry(flow, stretch, stretch->next[way]);
    }
  }
  for (uint32_t i = 0; flow->sites && i < flow->stretches.count; i++)
    if (flow->stretches.items[i]->is_anchor)
      anchor_exit(flow, flow->stretches.items[i]);
}
