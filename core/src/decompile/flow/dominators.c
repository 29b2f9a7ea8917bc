// Orders the stretches, and finds their dominators and loops. A stretch dominates another if every
// path to that one leads through it. The method is Cooper, Harvey and Kennedy's.
#include "decompile/flow/flow.h"

static void link_stretches(FlowGraph *flow, Stretch *from, Stretch *to, Stretches *pending) {
  if (!to || to == flow->end)
    return;
  (void)APPEND(flow->arena, to->sources, from);
  if (!to->order)
    (void)APPEND(flow->arena, *pending, to);
}

// The earlier in the code is visited last, so that the order follows the source where it can.
static void visit(FlowGraph *flow, Stretch *stretch, Stretches *pending) {
  unsigned earlier = stretch->next[1] && stretch->next[1]->first < stretch->next[0]->first;
  link_stretches(flow, stretch, stretch->next[earlier], pending);
  link_stretches(flow, stretch, stretch->next[!earlier], pending);
  for (Region *region = stretch->region; region && stretch->statements.first;
       region = region->outer)
    link_stretches(flow, stretch, region->catcher, pending);
}

// Reverse postorder, numbered from 1.
static void order_stretches(FlowGraph *flow) {
  Stretches pending = {0}, finished = {0};
  (void)APPEND(flow->arena, pending, flow->entry);
  while (pending.count && arena_ok(flow->arena)) {
    Stretch *stretch = pending.items[--pending.count];
    if (!stretch) { // under the mark lies a stretch whose successors are done
      (void)APPEND(flow->arena, finished, pending.items[--pending.count]);
    } else if (!stretch->order) {
      stretch->order = NONE;
      if (APPEND(flow->arena, pending, stretch) && APPEND(flow->arena, pending, NULL))
        visit(flow, stretch, &pending);
    }
  }
  while (finished.count && APPEND(flow->arena, flow->ordered, finished.items[--finished.count]))
    finished.items[finished.count]->order = flow->ordered.count;
}

// What one search has passed is below `found` already, so many sources cost no more than their
// tree.
static Stretch *common_dominator(Stretch *found, Stretch *source, uint32_t search) {
  while (found != source && source->searched_by != search) {
    if (found->order > source->order) {
      found->searched_by = search;
      found = found->dominator;
    } else {
      source->searched_by = search;
      source = source->dominator;
    }
  }
  return found;
}

static bool improve_dominator(Stretch *stretch, uint32_t search) {
  Stretch *found = NULL;
  for (uint32_t i = stretch->sources.count; i-- > 0;) {
    Stretch *source = stretch->sources.items[i];
    if (source->dominator)
      found = found ? common_dominator(found, source, search) : source;
  }
  bool changed = found != stretch->dominator;
  stretch->dominator = found;
  return changed;
}

// A stretch comes after its dominator, so the tree can be numbered without walking it.
static void number_tree(FlowGraph *flow) {
  Stretch **all = flow->ordered.items;
  for (uint32_t i = flow->ordered.count; i-- > 1;) {
    Stretch *dominator = all[i]->dominator ? all[i]->dominator : all[0];
    dominator->last_number += all[i]->last_number + 1; // for now, how many it dominates
    all[i]->next_sibling = dominator->first_child;
    dominator->first_child = all[i];
  }
  for (uint32_t i = 0; i < flow->ordered.count; i++) {
    uint32_t number = all[i]->first_number + 1;
    for (Stretch *child = all[i]->first_child; child; child = child->next_sibling) {
      child->first_number = number;
      number += child->last_number + 1;
    }
    all[i]->last_number += all[i]->first_number;
  }
}

bool dominates(const Stretch *above, const Stretch *below) {
  return above->first_number <= below->first_number && below->first_number <= above->last_number;
}

// ---- Loops ----

bool loop_holds(const Stretch *head, const Stretch *stretch) {
  const Stretch *loop = stretch->loop;
  while (loop && loop != head && loop->order > head->order)
    loop = loop->outer_loop;
  return loop == head;
}

// Inner loops are found first, and are then passed as a whole.
static void find_loop(FlowGraph *flow, Stretch *head, Stretches *pending) {
  for (uint32_t i = 0; i < head->sources.count; i++) {
    if (dominates(head, head->sources.items[i]))
      (void)APPEND(flow->arena, *pending, head->sources.items[i]);
    else
      head->forward_entries++;
  }
  if (pending->count)
    head->loop = head;
  while (pending->count) {
    Stretch *member = pending->items[--pending->count];
    bool is_inner = member->loop != NULL;
    for (member = is_inner ? member->loop : member; member->outer_loop;)
      member = member->outer_loop;
    if (member == head)
      continue;
    *(is_inner ? &member->outer_loop : &member->loop) = head;
    for (uint32_t i = 0; i < member->sources.count; i++)
      (void)APPEND(flow->arena, *pending, member->sources.items[i]);
  }
}

static void note_way_out(const FlowGraph *flow, const Stretch *from, Stretch *to) {
  enum { MAX_LOOPS_LEFT = 32 };
  if (!to || to == flow->end || (!to->next[0] && to->forward_entries == 1))
    return;
  Stretch *head = from->loop;
  for (unsigned left = 0; head && left < MAX_LOOPS_LEFT && !loop_holds(head, to);
       head = head->outer_loop, left++) {
    head->ways_out += head->after_loop != to;
    head->after_loop = to;
  }
}

// Without columns a `pass` can look like a break, but it does not jump past the loop's end.
static bool may_follow(const Stretch *head, const Stretch *jump) {
  bool is_certain = jump_written(jump->statements.last) == WRITTEN_BREAK;
  for (uint32_t i = 0; !is_certain && i < head->sources.count; i++)
    if (head->sources.items[i]->first >= jump->next[0]->first)
      return false;
  return !loop_holds(head, jump->next[0]);
}

// Whether the stretch comes after the loop, though that dominates it.
static bool is_past_loop(const Stretch *head, const Stretch *stretch) {
  if (head->iterator)
    return stretch->stack->depth < head->iterator->depth;
  if (head->after_break && dominates(head->after_break, stretch))
    return true;
  if (!node_is(suite_only(&head->statements), NODE_IF))
    return false;
  const Stretch *exit = head->next[loop_holds(head, head->next[0])];
  return !loop_holds(head, exit) && exit != stretch && dominates(exit, stretch);
}

// A break belongs to the nearest loop that dominates it and is not over yet.
static void note_break(const Stretch *jump) {
  enum { MAX_CLIMB = 200 };
  Stretch *head = jump->dominator;
  if (!(jump_written(jump->statements.last) & WRITTEN_BREAK) || !jump->next[0])
    return;
  for (unsigned steps = 0; head->loop != head || is_past_loop(head, jump); head = head->dominator)
    if (++steps == MAX_CLIMB || head->dominator == head)
      return;
  if (!head->iterator && !head->after_break && may_follow(head, jump))
    head->after_break = jump->next[0];
}

// ---- Stretches that can stand in several places ----

static bool only_leaves(const Stretch *stretch) {
  const Node *statement = suite_only(&stretch->statements);
  return statement && (jump_written(statement) & WRITTEN_JUMP || stretch_is_free(stretch));
}

// The compiler leaves a continue, a break or the return of a constant out of its try's range.
static void move_into_try(const FlowGraph *flow, Stretch *stretch) {
  uint32_t index = stretch->statements.first->instr;
  Region *common = stretch->sources.items[0]->region;
  for (uint32_t i = 1; i < stretch->sources.count; i++)
    while (!region_within(stretch->sources.items[i]->region, common))
      common = common->outer;
  for (const Region *region = common; region != stretch->region; region = region->outer)
    if (!region || region->kind != REGION_TRY || region->is_finally ||
        is_written_after_clause(flow, index, region))
      return;
  stretch->region = common;
}

// A tail that has been merged belongs where its last copy was.
static void rank_tail(FlowGraph *flow, Stretch *tail) {
  for (uint32_t i = tail->order; i < flow->ordered.count && flow->budget; i++, flow->budget--)
    if (flow->ordered.items[i]->first < tail->last_copy)
      tail->rank = 2 * flow->ordered.items[i]->order + 1;
}

void dominators_find(FlowGraph *flow) {
  Stretches pending = {0};
  order_stretches(flow);
  if (!flow_ok(flow))
    return;
  flow->entry->dominator = flow->entry;
  uint32_t searches = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 1; i < flow->ordered.count; i++)
      changed |= improve_dominator(flow->ordered.items[i], ++searches);
  }
  number_tree(flow);
  for (uint32_t i = flow->ordered.count; i-- > 0;)
    find_loop(flow, flow->ordered.items[i], &pending);
  for (uint32_t i = 0; i < flow->ordered.count; i++) {
    Stretch *stretch = flow->ordered.items[i];
    note_way_out(flow, stretch, stretch->next[0]);
    note_way_out(flow, stretch, stretch->next[1]);
    if (flow->code->version->has_exception_table && stretch->sources.count &&
        stretch->loop != stretch && only_leaves(stretch))
      move_into_try(flow, stretch);
    stretch->rank = 2 * stretch->order;
    if (stretch->last_copy && !stretch->region &&
        (!stretch->next[0] || (stretch->next[0] == flow->end && !stretch->next[1])))
      rank_tail(flow, stretch);
    note_break(stretch);
    stretch->ends_in_written_jump = jump_written(stretch->statements.last) & WRITTEN_JUMP;
  }
}
