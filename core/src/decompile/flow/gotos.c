// Gets rid of gotos. One that only skips the statements after an if, loop or try makes those its
// else. One that leads where the code would go anyway is dropped. Others are break, continue or
// return. What remains is left to flags.c.
#include "decompile/flow/flow.h"

// Python allows 100 levels of indentation.
enum { MAX_DEPTH = 80, MAX_OPTIONAL_DEPTH = 40 };

// Where the code goes on: at `next`, or if that is NULL, where `outer` does.
typedef struct Onward {
  const Node *next;
  const struct Onward *outer;
} Onward;

typedef struct {
  FlowGraph *flow;
  bool is_flat;
  uint32_t last_label; // the order of the last label that can be in the suite
  const Onward *after; // of the suite; NULL if nothing follows it
  Node *loop;          // the innermost
  const Onward *after_loop;
  uint32_t depth;
  bool is_in_star; // an `except*` clause, which no break, continue or return may leave
} Place;

static bool is_loop(const Node *statement) {
  return statement->kind == NODE_WHILE || statement->kind == NODE_FOR;
}

static bool leads_to(const Node *next, const Onward *outer, const Target *label) {
  for (;;) {
    for (; next && next->kind == NODE_LABEL; next = next->next)
      if (next->label == label)
        return true;
    if (next || !outer)
      return next && next->kind == NODE_GOTO && next->label == label;
    next = outer->next;
    outer = outer->outer;
  }
}

// The break or continue that the source had in the goto's place, if it can be one. Else NODE_GOTO.
static NodeKind written_as(const Place *place, const Node *jump) {
  unsigned written = jump_written(jump->previous);
  if (!place->loop || place->is_flat)
    return NODE_GOTO;
  if (written & WRITTEN_CONTINUE && jump->label == place->loop->label)
    return NODE_CONTINUE;
  if (written & WRITTEN_BREAK && leads_to(NULL, place->after_loop, jump->label))
    return NODE_BREAK;
  return NODE_GOTO;
}

static const Node *return_at(const Target *label) {
  const Node *node = label->place;
  while (node_is(node, NODE_LABEL))
    node = node->next;
  return node_is(node, NODE_RETURN) && node_is_inert(kid(node, 0)) ? node : NULL;
}

static bool can_return_for(const Place *place, const Target *label) {
  bool ends_function = label == &place->flow->end->label.target && place->flow->is_function;
  return !place->is_in_star && (ends_function || return_at(label));
}

// ---- else ----

typedef struct {
  const Place *place;
  const Node *statement;
  Target *nearest; // of the labels after the statement that it jumps to
  bool falls_through;
} Leaving;

static void find_leaving(const Suite *suite, Leaving *leaving, bool is_in_loop) {
  const Place *place = leaving->place;
  for (const Node *node = suite->first; node; node = node->next) {
    if (node->suites) {
      find_leaving(&node->suites->body, leaving, is_in_loop || is_loop(node));
      find_leaving(&node->suites->handlers, leaving, is_in_loop);
    }
    if (node->kind != NODE_GOTO || node->label->order <= leaving->statement->last_label ||
        (!is_in_loop && written_as(place, node) != NODE_GOTO))
      continue;
    leaving->falls_through |= leads_to(leaving->statement->next, place->after, node->label);
    if (!leaving->nearest || node->label->order < leaving->nearest->order)
      leaving->nearest = node->label;
  }
}

// Whether to use `continue` or `return`, though an else would do as well.
static bool prefers_jump(const Place *place, const Node *statement, const Target *label) {
  if (place->depth <= MAX_OPTIONAL_DEPTH)
    return false;
  if (label == &place->flow->end->label.target)
    return place->flow->is_function;
  return !is_loop(statement) && place->loop && label == place->loop->label;
}

// An else cannot take in a label that an earlier goto still leads to.
static bool has_awaited_label(FlowGraph *flow, const Node *first, const Node *end) {
  for (const Node *node = first; flow->gotos_left && node != end; node = node->next) {
    if (!flow->budget || (node->kind == NODE_LABEL && landmark_of(node->label)->is_awaited))
      return true;
    flow->budget--;
  }
  return false;
}

static bool can_have_else(const Node *statement) {
  if (statement->kind == NODE_WHILE)
    return statement->kids.count > 0;
  return statement->kind < NODE_WITH && !node_is(statement->suites->handlers.first, NODE_FINALLY);
}

// `for ...: break`, `else: continue` and `break` is how Python leaves two loops. This adds the goto
// for that last break, which needs a suite that never comes to its end. Otherwise it gives NULL.
static Node *leave_two_loops(const Place *place, Suite *suite, const Node *inner, Target *label) {
  Node *last = suite->last;
  while (node_is(last, NODE_LABEL))
    last = last->previous;
  if (!is_loop(inner) || !place->loop || !leads_to(NULL, place->after_loop, label) ||
      !ends_flow(last) || can_return_for(place, label) ||
      has_awaited_label(place->flow, inner->next, NULL))
    return NULL;
  Node *jump = node_new(&place->flow->forest, NODE_GOTO);
  jump->label = label;
  jump->instr = NONE;
  label->uses++;
  suite_put_after(suite, last, jump);
  return arena_ok(place->flow->arena) ? jump : NULL;
}

// The order of the last label before the node, or `otherwise` if none follows it.
static uint32_t last_label_before(const Node *node, uint32_t otherwise) {
  for (; node; node = node->next)
    if (node->kind == NODE_LABEL && node->label->order)
      return node->label->order - 1;
  return otherwise;
}

// Gives the order of the last label that can be in the else.
static uint32_t make_else(const Place *place, Suite *suite, Node *statement) {
  Leaving leaving = {place, statement};
  if (!can_have_else(statement) || place->is_flat || place->depth > MAX_DEPTH)
    return 0;
  struct Suites *suites = statement->suites;
  find_leaving(statement->kind == NODE_TRY ? &suites->handlers : &suites->body, &leaving,
               is_loop(statement));
  Target *label = leaving.nearest;
  if (!label || leaving.falls_through || prefers_jump(place, statement, label))
    return 0;
  Node *end = NULL;
  if (label->order <= place->last_label)
    end = label->place;
  else if (node_is(suite->last, NODE_GOTO) && suite->last->label == label)
    end = suite->last; // as good as the label
  else if (!leads_to(NULL, place->after, label)) {
    end = leave_two_loops(place, suite, statement, label);
    if (!end)
      return 0;
  }
  if (has_awaited_label(place->flow, statement->next, end))
    return 0;
  suites->otherwise = suite_cut(suite, statement, end);
  return last_label_before(end, place->last_label);
}

// ---- break, continue and return ----

static void copy_return(Forest *forest, Node *jump, const Node *model) {
  const Node *value = kid(model, 0);
  if (node_is(value, NODE_TEMPORARY))
    value->temporary->uses++;
  jump->instr = model->instr;
  node_add(forest, jump, arena_copy(forest->arena, value, 1, sizeof *value));
}

// Whatever led to it now leads further.
static bool is_dead(const Node *jump) {
  const Node *before = jump->previous;
  while (node_is(before, NODE_LABEL) && landmark_of(before->label)->is_passed_by)
    before = before->previous;
  return before != jump->previous && ends_flow(before);
}

// What it can be. NODE_LABEL if it can be dropped.
static NodeKind meaning_of(const Place *place, const Node *jump) {
  const Target *label = jump->label;
  const Node *loop = place->is_flat ? NULL : place->loop;
  if (is_dead(jump))
    return NODE_LABEL;
  if (written_as(place, jump) != NODE_GOTO)
    return written_as(place, jump);
  if (leads_to(jump->next, place->after, label))
    return NODE_LABEL;
  if (loop && label == loop->label)
    return NODE_CONTINUE;
  if (loop && leads_to(NULL, place->after_loop, label))
    return NODE_BREAK;
  return can_return_for(place, label) ? NODE_RETURN : NODE_GOTO;
}

static void resolve_goto(const Place *place, Suite *suite, Node *jump) {
  Target *label = jump->label;
  NodeKind meaning = meaning_of(place, jump);
  if (meaning == NODE_GOTO) {
    place->flow->gotos_left++;
    landmark_of(label)->is_awaited = true;
    return;
  }
  label->uses--;
  if (jump_written(jump->previous))
    jump->instr = jump->previous->instr;
  if (meaning == NODE_LABEL)
    suite_remove(suite, jump);
  else
    jump->kind = (uint8_t)meaning;
  if (meaning == NODE_BREAK && place->loop)
    place->loop->has_break = true;
  if (meaning == NODE_RETURN && return_at(label))
    copy_return(&place->flow->forest, jump, return_at(label));
}

static void resolve(Place place, Suite *suite);

// All but its else.
static void resolve_compound(Place place, Node *statement, const Onward *after) {
  struct Suites *suites = statement->suites;
  const Onward to_else = {suites->otherwise.first, after};
  place.depth++;
  place.after = after;
  Place body = place;
  if (is_loop(statement)) {
    body.after = NULL;
    body.loop = statement;
    body.after_loop = after;
  }
  body.last_label = statement->last_label;
  if (statement->kind == NODE_TRY)
    body.after = &to_else;
  resolve(body, &suites->body);
  for (Node *clause = suites->handlers.first; clause; clause = clause->next) {
    place.after = clause->kind == NODE_FINALLY || place.is_flat ? NULL : after;
    place.last_label = clause->last_label;
    Place handler = place;
    if (clause->is_star) {
      handler.is_in_star = true;
      handler.loop = NULL;
    }
    resolve(handler, &clause->suites->body);
  }
}

static uint32_t count_gotos(FlowGraph *flow, const Suite *suite, const Target *label) {
  uint32_t count = 0;
  for (const Node *node = suite->first; node && flow_spend(flow, 1); node = node->next) {
    count += node->kind == NODE_GOTO && node->label == label;
    if (node->suites)
      count += count_gotos(flow, &node->suites->body, label) +
               count_gotos(flow, &node->suites->handlers, label) +
               count_gotos(flow, &node->suites->otherwise, label);
  }
  return count;
}

// A with has no else, so what follows only if its manager has swallowed an exception needs a flag.
// Where that is a goto, the flag is made at once, and its test can then have an else instead:
//
//   with m: ...; goto A          with m: ...; ___completed = True
//   goto B                       if ___completed: x
//   label A; x; label B
static void flag_end_of_with(const Place *place, Suite *suite, Node *with) {
  const Node *jump = jump_written(with->next) ? with->next->next : with->next;
  const Node *label = node_is(jump, NODE_GOTO) ? jump->next : NULL;
  if (with->kind != NODE_WITH || !label || label->kind != NODE_LABEL || place->flow->is_literal ||
      !landmark_of(label->label)->is_awaited ||
      count_gotos(place->flow, &with->suites->body, label->label) != label->label->uses)
    return;
  flag_way_out(place->flow, suite, with, label);
  landmark_of(label->label)->is_awaited = label->label->uses > 0;
  label->previous->last_label = with->last_label; // the test
}

// An else that ends its suite is not a deeper call, as a chain of elifs can be long.
static void resolve(Place place, Suite *suite) {
  for (Node *statement = suite->first, *next; statement; statement = next) {
    next = statement->next;
    if (statement->kind == NODE_GOTO)
      resolve_goto(&place, suite, statement);
    if (!statement->suites)
      continue;
    Place otherwise = place;
    otherwise.last_label = make_else(&place, suite, statement);
    next = statement->next;
    const Onward after = {next, place.after};
    resolve_compound(place, statement, &after);
    flag_end_of_with(&place, suite, statement);
    next = statement->next;
    const Node *first = statement->suites->otherwise.first;
    otherwise.depth += statement->kind != NODE_IF || !node_is(first, NODE_IF);
    if (next) {
      otherwise.after = &after;
      resolve(otherwise, &statement->suites->otherwise);
    } else {
      place = otherwise;
      suite = &statement->suites->otherwise;
      next = suite->first;
    }
  }
}

// ---- A goto to a goto ----

static Node *goto_at(const Target *label) {
  Node *node = label->place;
  while (node_is(node, NODE_LABEL) && !jump_written(node))
    node = node->next;
  return node_is(node, NODE_GOTO) && node->label->order > label->order ? node : NULL;
}

static void thread_goto(void *context, Suite *suite, Node *jump) {
  enum { MAX_HOPS = 8 };
  (void)context;
  (void)suite;
  for (unsigned hops = 0; jump->kind == NODE_GOTO && hops < MAX_HOPS && goto_at(jump->label);
       hops++) {
    landmark_of(jump->label)->is_passed_by = --jump->label->uses == 0;
    jump->label = goto_at(jump->label)->label;
    jump->label->uses++;
  }
}

void gotos_resolve(FlowGraph *flow, Suite *body, bool is_flat) {
  if (flow->sites && !is_flat)
    suite_visit(body, thread_goto, NULL);
  resolve((Place){flow, is_flat, flow->end->label.target.order}, body);
  if (flow->gotos_left && !flow->is_literal)
    flags_add(flow, body);
  if (flow->gotos_left)
    flow_inexact(flow, "a jump into a loop");
  tidy(flow, body);
}
