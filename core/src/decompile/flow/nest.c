// Nests the stretches into compound statements, along the tree of dominators. A stretch that only
// one edge leads to stands in that edge's place. Any other gets a label after the statement that
// dominates it, outside every loop and block that it is no part of, and is reached by gotos.
#include "decompile/flow/flow.h"

enum { MAX_DEPTH = 80 };

// A suite that is being filled.
typedef struct Nest {
  struct Nest *outer;
  Suite *suite;
  uint32_t depth;
  Region *region; // the innermost that is open
  Stretch *loop;  // if it is a loop's body: the head
  bool is_for;
  const Stretch *otherwise; // if it is the body of an if: the other way
  Target *ending;           // a label at its end, for `continue` or the end of a finally
  const Stretch *current;   // that its latest statement starts with
  Stretch *waiting;         // to be placed here, in order
} Nest;

typedef struct {
  FlowGraph *flow;
  Forest *forest;
  uint32_t labels;
  bool has_entries; // each way in starts with a jump, and what that leads to belongs to it
} Nester;

static Nest nest_in(Nest *outer, Suite *suite) {
  return (Nest){outer, suite, outer->depth + 1, outer->region};
}

static void add_goto(Nester *nester, Suite *suite, Target *label) {
  Node *statement = node_new(nester->forest, NODE_GOTO);
  statement->label = label;
  statement->instr = NONE;
  label->uses++;
  suite_append(suite, statement);
}

static void add_label(Nester *nester, Suite *suite, Target *label) {
  label->place = node_new(nester->forest, NODE_LABEL);
  label->place->label = label;
  label->place->instr = NONE;
  label->order = ++nester->labels;
  suite_append(suite, label->place);
}

static Target *ending_new(Nester *nester, const Stretch *stretch) {
  Landmark *label = NEW(nester->flow->arena, Landmark, 1);
  if (!label)
    return &nester->flow->end->label.target;
  label->target.offset = stretch->label.target.offset + 1; // odd, unlike any stretch's
  return &label->target;
}

// ---- What goes where ----

static bool only_returns(const Stretch *stretch) {
  const Node *statement = suite_only(&stretch->statements);
  return node_is(statement, NODE_RETURN) && node_is_inert(kid(statement, 0));
}

bool returns_after(const FlowGraph *flow, const Stretch *stretch, const Region *region) {
  const Node *statement = stretch->statements.first;
  if (!only_returns(stretch) || !node_is(kid(statement, 0), NODE_CONSTANT))
    return false;
  for (; region && region != stretch->region; region = region->outer)
    if (region->kind == REGION_TRY && is_written_after_clause(flow, statement->instr, region))
      return true;
  return false;
}

bool stretch_is_free(const Stretch *stretch) {
  return only_returns(stretch) || !stretch->statements.first;
}

static bool has_on_stack(const Stretch *stretch, const Slot *wanted) {
  const Slot *slot = stretch->stack;
  while (slot->depth > wanted->depth + 1)
    slot = slot->below;
  return slot->depth >= wanted->depth &&
         (slot_same_value(slot, wanted) ||
          (slot->depth > wanted->depth && slot_same_value(slot->below, wanted)));
}

// Whether it belongs to a block that was opened inside the nest.
static bool is_in_open_block(const Nest *nest, const Stretch *stretch) {
  const Region *region = stretch->region;
  while (region && region->outer != nest->region)
    region = region->outer;
  return region && (region->is_open || region->kind != REGION_TRY) && !stretch_is_free(stretch);
}

static bool loop_keeps(const Nest *nest, const Stretch *stretch) {
  const Stretch *head = nest->loop;
  if (loop_holds(head, stretch))
    return true;
  if (is_in_open_block(nest, stretch))
    return true;
  if (nest->is_for)
    return stretch->stack && has_on_stack(stretch, head->iterator);
  if (head->after_break && stretch != head->after_break)
    return stretch->forward_entries == 1 || stretch->order < head->after_break->order;
  if (head->after_break)
    return false;
  if (stretch->forward_entries > 1)
    return !loop_holds(head, stretch->dominator);
  return head->ways_out != 1 || stretch != head->after_loop;
}

// Where the else only returns or raises, the if still ends in a jump over it.
static bool follows_else(const Nest *nest, const Stretch *stretch) {
  return nest->otherwise && stretch->left_loop && nest->otherwise->first < stretch->first &&
         nest->otherwise->first > stretch->dominator->first &&
         !stretch->dominator->ends_in_written_jump && stretch->region == nest->region;
}

static Nest *home_of(const FlowGraph *flow, Nest *nest, const Stretch *stretch) {
  Nest *home = nest;
  if (only_returns(stretch) && stretch->forward_entries == 1 &&
      !stretch->dominator->ends_in_written_jump && !returns_after(flow, stretch, nest->region))
    return home;
  for (; nest->outer; nest = nest->outer) {
    bool opens_region = nest->region != nest->outer->region;
    if ((opens_region && !region_within(stretch->region, nest->region)) ||
        (nest->loop && !loop_keeps(nest, stretch)) ||
        (home == nest && !flow->is_plain && follows_else(nest, stretch)))
      home = nest->outer;
  }
  return home;
}

static bool stands_in_place(const Nester *nester, Nest *nest, const Stretch *stretch) {
  return stretch != nester->flow->end && !stretch->is_placed && stretch->forward_entries == 1 &&
         home_of(nester->flow, nest, stretch) == nest;
}

// What the current statement leads to comes before what was waiting already, which cannot lead
// there.
static void schedule_children(const Nester *nester, Nest *nest, const Stretch *stretch) {
  for (Stretch *child = stretch->first_child, *sibling; child; child = sibling) {
    sibling = child->next_sibling;
    if (child->is_placed)
      continue;
    Nest *home = home_of(nester->flow, nest, child);
    Stretch **place = &home->waiting;
    while (*place && dominates(home->current, *place) && (*place)->rank < child->rank)
      place = &(*place)->next_sibling;
    child->is_placed = true;
    child->next_sibling = *place;
    *place = child;
  }
}

static void go_to(Nester *nester, const Nest *nest, Stretch *to) {
  Target *label = &to->label.target;
  for (const Nest *open = nest; open; open = open->outer)
    if (open->loop == to)
      label = open->ending;
  add_goto(nester, nest->suite, label);
}

// Gives the stretch if it is to follow at once. Otherwise it adds a goto, and gives NULL.
static Stretch *go_on(Nester *nester, Nest *nest, Stretch *to) {
  if (!stands_in_place(nester, nest, to)) {
    go_to(nester, nest, to);
    return NULL;
  }
  to->is_placed = true;
  return to;
}

static Stretch *place(Nester *nester, Nest *nest, Stretch *stretch);

// `first` may be NULL.
static void fill(Nester *nester, Nest *nest, Stretch *first) {
  for (Stretch *stretch = first; flow_ok(nester->flow) && (stretch || nest->waiting);) {
    if (!stretch) {
      stretch = nest->waiting;
      nest->waiting = stretch->next_sibling;
      add_label(nester, nest->suite, &stretch->label.target);
    }
    nest->current = stretch;
    stretch = place(nester, nest, stretch);
  }
  if (nest->ending)
    add_label(nester, nest->suite, nest->ending);
}

static void fill_from(Nester *nester, Nest *nest, Stretch *to) {
  if (nest->depth > MAX_DEPTH)
    go_to(nester, nest, to);
  fill(nester, nest, nest->depth > MAX_DEPTH ? NULL : go_on(nester, nest, to));
}

// ---- Compound statements ----

// What a for or with hands over is assigned at the start of its body.
static Node *take_target(Nester *nester, Stretch *body, bool is_needed) {
  Node *first = body->statements.first;
  if (!first || !node_is(kid(first, 0), NODE_INCOMING) || first->kids.count > 2)
    return NULL;
  suite_remove(&body->statements, first);
  if (first->kind == NODE_ASSIGN || !is_needed)
    return kid(first, 1);
  return node_define(nester->forest, temporary_new(nester->forest));
}

static bool is_negative(const Node *condition) {
  return node_is(condition, NODE_NOT);
}

static Stretch *place_if(Nester *nester, Nest *nest, Stretch *stretch, Node *test) {
  Stretch *yes = stretch->next[0], *no = stretch->next[1];
  bool only_skips = yes == nester->flow->end ||
                    (yes->dominator == stretch && home_of(nester->flow, nest, yes) == nest) ||
                    is_negative(kid(test, 0));
  bool swaps = stands_in_place(nester, nest, no) &&
               (stands_in_place(nester, nest, yes) ? no->first < yes->first : only_skips);
  swaps |= dominates(yes, stretch) && yes != nester->flow->end &&
           !stands_in_place(nester, nest, no); // not `continue`, then `break`
  if (swaps)
    test->kids.items[0] = node_negated(nester->forest, kid(test, 0));
  Nest body = nest_in(nest, &test->suites->body);
  if (!swaps && stands_in_place(nester, nest, no) && !nester->has_entries)
    body.otherwise = no;
  fill_from(nester, &body, swaps ? no : yes);
  return swaps ? yes : no;
}

static Stretch *place_for(Nester *nester, Nest *nest, Stretch *stretch, Node *loop, bool is_head) {
  Nest body = nest_in(nest, &loop->suites->body);
  node_add(nester->forest, loop, take_target(nester, stretch->next[0], true));
  if (is_head) {
    body.loop = stretch;
    body.is_for = true;
    body.ending = ending_new(nester, stretch);
    loop->label = body.ending;
  }
  fill_from(nester, &body, stretch->next[0]);
  return stretch->next[1];
}

static Stretch *place_with(Nester *nester, Nest *nest, Stretch *stretch, Node *with) {
  Nest body = nest_in(nest, &with->suites->body);
  body.region = stretch->next[0]->region;
  node_add(nester->forest, with, take_target(nester, stretch->next[0], false));
  stretch->next[0]->is_placed = true;
  fill(nester, &body, stretch->next[0]);
  return stretch->next[1];
}

static void end_reraise(Nester *nester, const Nest *nest) {
  const Nest *open = nest;
  while (open->outer && open->outer->region == nest->region)
    open = open->outer;
  if (!open->ending || open->loop || !nest->region || nest->region->kind != REGION_EXCEPT)
    return;
  suite_remove(nest->suite, nest->suite->last);
  add_goto(nester, nest->suite, open->ending);
}

// If its iterable has been folded in, what leads back there is a loop around the for.
static bool is_only_for(const Stretch *stretch) {
  const Node *statement = suite_only(&stretch->statements);
  return node_is(statement, NODE_FOR) && node_is_inert(kid(statement, 0));
}

static Stretch *place_statements(Nester *nester, Nest *nest, Stretch *stretch) {
  Node *last = stretch->statements.last;
  bool is_head = stretch->loop == stretch && is_only_for(stretch);
  Stretch *next = stretch->next[0];
  if (node_is(last, NODE_FOR) && (is_head || stretch->loop != stretch))
    fold_join(nester->flow, nest->suite, &stretch->statements); // takes in the iterable
  else
    suite_insert(nest->suite, nest->suite->last, &stretch->statements);
  if (node_is(last, NODE_IF))
    next = place_if(nester, nest, stretch, last);
  else if (node_is(last, NODE_FOR))
    next = place_for(nester, nest, stretch, last, is_head || stretch->loop != stretch);
  else if (node_is(last, NODE_WITH))
    next = place_with(nester, nest, stretch, last);
  else if (node_is(last, NODE_RERAISE))
    end_reraise(nester, nest);
  if (last && last->kind >= NODE_IF)
    last->last_label = nester->labels;
  next = next ? go_on(nester, nest, next) : NULL;
  schedule_children(nester, nest, stretch);
  return next;
}

static Stretch *place_while(Nester *nester, Nest *nest, Stretch *head) {
  Node *test = suite_only(&head->statements);
  bool has_test = node_is(test, NODE_IF) && head->region == nest->region &&
                  loop_holds(head, head->next[0]) != loop_holds(head, head->next[1]) &&
                  !is_case_test(kid(test, 0));
  if (jump_written(head->statements.first) == WRITTEN_ENDLESS &&
      code_at(nester->flow->code, head->first)->position.column >= 0)
    head->ways_out = 0; // a break would have been seen
  unsigned inside = has_test && loop_holds(head, head->next[1]);
  nester->forest->instr = has_test ? test->instr : NONE;
  Node *loop = node_new(nester->forest, NODE_WHILE);
  Nest body = nest_in(nest, &loop->suites->body);
  Stretch *next = NULL;
  body.loop = head;
  body.ending = ending_new(nester, head);
  loop->label = body.ending;
  suite_append(nest->suite, loop);
  if (has_test) {
    node_add(nester->forest, loop,
             inside ? node_negated(nester->forest, kid(test, 0)) : kid(test, 0));
    head->ways_out = 0;
    fill_from(nester, &body, head->next[inside]);
    next = go_on(nester, nest, head->next[!inside]);
    schedule_children(nester, nest, head);
  } else {
    fill(nester, &body, head);
  }
  loop->last_label = nester->labels;
  return next;
}

// ---- try ----

static Stretch *past_empty(Nest *nest, Stretch *stretch) {
  while (!stretch->statements.first && stretch->next[0] && stretch->next[0]->forward_entries == 1 &&
         stretch->next[0]->region == nest->region && !stretch->next[0]->is_placed) {
    stretch = stretch->next[0];
    stretch->is_placed = true;
  }
  return stretch;
}

// Gives the stretch that is reached if the clause does not match, or NULL.
static Stretch *place_clause(Nester *nester, Nest *nest, Node *statement, Region *handling,
                             Stretch *stretch) {
  Node *clause = node_new(nester->forest, NODE_EXCEPT);
  Nest body = nest_in(nest, &clause->suites->body);
  body.region = handling;
  stretch = past_empty(&body, stretch);
  const Node *test = suite_only(&stretch->statements);
  if (node_is(test, NODE_RERAISE) && statement->suites->handlers.first)
    return NULL;
  suite_append(&statement->suites->handlers, clause);
  clause->instr = stretch->first;
  if (!node_is(test, NODE_IF) || !node_is(kid(test, 0), NODE_MATCHES)) {
    fill(nester, &body, stretch);
    clause->last_label = nester->labels;
    return NULL;
  }
  Stretch *matched = stretch->next[0], *other = stretch->next[1];
  node_add(nester->forest, clause, kid(kid(test, 0), 0));
  clause->is_star = kid(test, 0)->is_star;
  if (node_is(matched->statements.first, NODE_BIND) && matched->forward_entries == 1) {
    node_add(nester->forest, clause, kid(matched->statements.first, 0));
    suite_remove(&matched->statements, matched->statements.first);
  }
  fill_from(nester, &body, matched);
  clause->last_label = nester->labels;
  // A bare `except: pass` leads straight on, so it needs a stretch to stand for it.
  if (!region_within(other->region, handling) || other->forward_entries != 1 ||
      other == nester->flow->end) {
    Stretch *onward = other;
    other = stretch_new(nester->flow, stretch->first, handling);
    if (other)
      other->next[0] = onward;
  }
  if (other)
    other->is_placed = true;
  if (other && !other->order && other->next[0]->forward_entries == 1)
    other->next[0]->forward_entries++;
  schedule_children(nester, nest, stretch);
  return other;
}

static bool suite_mentions(const Suite *suite, const Temporary *temporary);

static bool mentions(const Node *node, const Temporary *temporary) {
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (mentions(kid(node, i), temporary))
      return true;
  if (!node->suites)
    return node_holds(node, temporary);
  return suite_mentions(&node->suites->body, temporary) ||
         suite_mentions(&node->suites->handlers, temporary) ||
         suite_mentions(&node->suites->otherwise, temporary);
}

static bool suite_mentions(const Suite *suite, const Temporary *temporary) {
  for (const Node *statement = suite->first; statement; statement = statement->next)
    if (mentions(statement, temporary))
      return true;
  return false;
}

// Python unbinds a clause's name at its end, so an error that is needed longer is a copy.
static void name_error(Nester *nester, Node *clause, const Region *handling) {
  Forest *forest = nester->forest;
  Temporary *error = handling->error;
  if (!handling->error_escapes && !suite_mentions(&clause->suites->body, error))
    return;
  forest->instr = clause->instr;
  if (!clause->kids.count)
    node_add(forest, clause, node_builtin(forest, "BaseException"));
  if (!kid(clause, 1) && !handling->error_escapes) {
    node_add(forest, clause, node_define(forest, error));
    return;
  }
  if (!kid(clause, 1))
    node_add(forest, clause, node_define(forest, temporary_named(nester->flow, "___caught")));
  const Node *name = kid(clause, 1);
  Node *caught = node_is(name, NODE_TEMPORARY) ? node_use(forest, name->temporary)
                                               : arena_copy(forest->arena, name, 1, sizeof *name);
  Suite copy = {0};
  suite_append(&copy, node_of(forest, NODE_ASSIGN, caught, node_define(forest, error)));
  suite_insert(&clause->suites->body, NULL, &copy);
}

static void name_errors(Nester *nester, Node *statement, const Region *region) {
  Temporary *error = region->handling->error;
  if (!error || !error->uses || !flow_ok(nester->flow))
    return;
  if (region->is_finally) {
    flow_spell_out(nester->flow, region->handler);
    return;
  }
  error->definitions = 0;
  for (Node *clause = statement->suites->handlers.first; clause; clause = clause->next)
    name_error(nester, clause, region->handling);
}

static void put_in_opening(const Nester *nester, Suite *body, Suite *opening) {
  Node *clause = opening->last->suites->handlers.first;
  suite_insert(&clause->suites->body, clause->suites->body.last, body);
  clause->last_label = opening->last->last_label = nester->labels;
  suite_insert(body, NULL, opening);
}

static void place_try(Nester *nester, Nest *nest, Stretch *stretch, Region *region) {
  nester->forest->instr = NONE;
  Node *statement = node_new(nester->forest, NODE_TRY);
  Nest body = nest_in(nest, &statement->suites->body);
  body.region = region;
  region->is_open = region->catcher->is_placed = true;
  suite_append(nest->suite, statement);
  fill(nester, &body, stretch);
  if (region->opening.last && flow_ok(nester->flow))
    put_in_opening(nester, body.suite, &region->opening);
  if (region->is_finally) {
    Node *clause = node_new(nester->forest, NODE_FINALLY);
    Nest last = nest_in(nest, &clause->suites->body);
    last.region = region->handling;
    last.ending = ending_new(nester, region->catcher);
    clause->instr = region->handler;
    suite_append(&statement->suites->handlers, clause);
    fill(nester, &last, region->catcher);
    clause->last_label = nester->labels;
  }
  for (Stretch *next = region->is_finally ? NULL : region->catcher; next && flow_ok(nester->flow);)
    next = place_clause(nester, nest, statement, region->handling, next);
  name_errors(nester, statement, region);
  statement->last_label = nester->labels;
}

static bool repeats_within(const Stretch *head, const Region *region) {
  for (uint32_t i = 0; i < head->sources.count; i++)
    if (dominates(head, head->sources.items[i]) &&
        !region_within(head->sources.items[i]->region, region))
      return false;
  return true;
}

static bool is_looping(const Nest *nest, const Stretch *head) {
  while (nest && nest->loop != head)
    nest = nest->outer;
  return nest != NULL;
}

// Opens the outermost loop or try that starts with the stretch, or else adds its statements.
// Gives the stretch that is to follow at once, or NULL.
static Stretch *place(Nester *nester, Nest *nest, Stretch *stretch) {
  bool is_free = stretch_is_free(stretch);
  Region *region = is_free || stretch->region == nest->region ? NULL : stretch->region;
  bool is_for = is_only_for(stretch);
  bool opens_loop =
      stretch->loop == stretch && !is_for && !is_looping(nest, stretch) && nest->depth <= MAX_DEPTH;
  while (region && region->outer != nest->region)
    region = region->outer;
  if (opens_loop && (!region || !repeats_within(stretch, region)))
    return place_while(nester, nest, stretch);
  if (is_free || stretch->region == nest->region)
    return place_statements(nester, nest, stretch);
  if (region && region->kind == REGION_TRY && !region->is_open && region->catcher &&
      region->catcher->dominator == stretch)
    place_try(nester, nest, stretch, region);
  else
    flow_obstacle(nester->flow, "a jump into a try block");
  return NULL;
}

Suite nest(FlowGraph *flow) {
  Suite body = {0};
  Nester nester = {flow, &flow->forest, .has_entries = is_part_of_generator(flow->code)};
  Nest outermost = {.suite = &body};
  flow->entry->is_placed = true;
  fill(&nester, &outermost, flow->entry);
  add_label(&nester, &body, &flow->end->label.target);
  return body;
}

// ---- Literal code with handlers ----

static void lay_stretch(Nester *nester, Suite *suite, Stretch *stretch) {
  Node *last = stretch->statements.last;
  add_label(nester, suite, &stretch->label.target);
  if (stretch->region && stretch->region->catcher && last) {
    Node *statement = node_new(nester->forest, NODE_TRY),
         *clause = node_new(nester->forest, NODE_EXCEPT);
    statement->instr = clause->instr = NONE;
    add_goto(nester, &clause->suites->body, &stretch->region->catcher->label.target);
    suite_append(&statement->suites->handlers, clause);
    suite_append(suite, statement);
    suite_insert(&statement->suites->body, NULL, &stretch->statements);
  } else {
    suite_insert(suite, suite->last, &stretch->statements);
  }
  if (node_is(last, NODE_FOR))
    node_add(nester->forest, last, take_target(nester, stretch->next[0], true));
  if (stretch->next[1])
    add_goto(nester, &last->suites->body, &stretch->next[0]->label.target);
  if (stretch->next[0])
    add_goto(nester, suite, &stretch->next[stretch->next[1] != NULL]->label.target);
}

Suite lay_flat(FlowGraph *flow) {
  Suite body = {0};
  Nester nester = {flow, &flow->forest};
  for (uint32_t i = 0; i < flow->ordered.count && flow_ok(flow); i++)
    lay_stretch(&nester, &body, flow->ordered.items[i]);
  add_label(&nester, &body, &flow->end->label.target);
  return body;
}
