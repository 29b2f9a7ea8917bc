// Gets rid of gotos. One that only skips the statements after an if, loop or try makes those its
// else. One that leads where the code would go anyway is dropped. Others are break, continue or
// return. What remains is left to flags.c.
#include "decompile/flow/flow.h"

#include <string.h>

enum { MAX_DEPTH = 300, MAX_OPTIONAL_DEPTH = 40, SHORT_REST = 4 };

// Where the code goes on: at `next`, or if that is NULL, where `outer` does.
typedef struct Onward {
  const Node *next;
  const struct Onward *outer;
} Onward;

typedef struct {
  FlowGraph *flow;
  bool is_flat;
  const Onward *after; // of the suite; NULL if nothing follows it
  Node *loop;          // the innermost
  const Onward *after_loop;
  uint32_t depth;
} Place;

static bool leads_to(const Node *next, const Onward *outer, const Target *label) {
  for (;;) {
    for (; node_is(next, NODE_LABEL); next = next->next)
      if (next->label == label)
        return true;
    if (next || !outer)
      return next && next->kind == NODE_GOTO && next->label == label;
    next = outer->next;
    outer = outer->outer;
  }
}

// ---- else ----

typedef struct {
  const Place *place;
  const Node *statement;
  const Target *nearest; // of the labels after the statement that it jumps to
  bool falls_through;
} Leaving;

static void find_leaving(const Suite *suite, Leaving *leaving) {
  const Place *place = leaving->place;
  for (const Node *node = suite->first; node; node = node->next) {
    if (node->suites) {
      find_leaving(&node->suites->body, leaving);
      find_leaving(&node->suites->handlers, leaving);
    }
    if (node->kind != NODE_GOTO || node->label->order <= leaving->statement->last_label)
      continue;
    leaving->falls_through |= leads_to(leaving->statement->next, place->after, node->label);
    if (!leaving->nearest || node->label->order < leaving->nearest->order)
      leaving->nearest = node->label;
  }
}

// Whether to keep `continue` or `return`, though an else would do as well.
static bool prefers_jump(const Place *place, const Node *statement, const Target *label) {
  bool is_loop = statement->kind == NODE_WHILE || statement->kind == NODE_FOR;
  if (label == &place->flow->end->label)
    return place->flow->is_function && (is_loop || place->depth > MAX_OPTIONAL_DEPTH);
  if (is_loop || !place->loop || label != place->loop->label)
    return false;
  uint32_t rest = 0;
  for (const Node *node = statement->next; node && rest <= SHORT_REST; node = node->next)
    rest += node->kind != NODE_GOTO && node->kind != NODE_LABEL;
  return rest > SHORT_REST || !statement->suites->body.first->next ||
         place->depth > MAX_OPTIONAL_DEPTH;
}

static void make_else(const Place *place, Suite *suite, Node *statement) {
  Leaving leaving = {place, statement};
  bool can_have_one = statement->kind < NODE_WITH &&
                      (statement->kind != NODE_WHILE || statement->kids.count) &&
                      !node_is(statement->suites->handlers.first, NODE_FINALLY);
  if (!can_have_one || place->is_flat || place->depth > MAX_DEPTH)
    return;
  find_leaving(statement->kind == NODE_TRY ? &statement->suites->handlers
                                           : &statement->suites->body,
               &leaving);
  if (!leaving.nearest || leaving.falls_through || prefers_jump(place, statement, leaving.nearest))
    return;
  Node *end = NULL;
  if (!leads_to(NULL, place->after, leaving.nearest)) {
    const Node *last = suite->last;
    for (end = statement->next; end && end != leaving.nearest->place && place->flow->budget;
         end = end->next)
      place->flow->budget--;
    // A goto that ends the suite is as good as the label.
    if (!end && node_is(last, NODE_GOTO) && last->label == leaving.nearest)
      end = suite->last;
    else if (end != leaving.nearest->place)
      return;
  }
  statement->suites->otherwise = suite_cut(suite, statement, end);
}

// ---- break, continue and return ----

static const Node *return_at(const Target *label) {
  const Node *node = label->place;
  while (node_is(node, NODE_LABEL))
    node = node->next;
  return node_is(node, NODE_RETURN) && node_is_inert(kid(node, 0)) ? node : NULL;
}

static void resolve_goto(const Place *place, Suite *suite, Node *jump) {
  Target *label = jump->label;
  Node *loop = place->is_flat ? NULL : place->loop;
  if (leads_to(jump->next, place->after, label)) {
    suite_remove(suite, jump);
  } else if (loop && label == loop->label) {
    jump->kind = NODE_CONTINUE;
  } else if (label == &place->flow->end->label && place->flow->is_function) {
    jump->kind = NODE_RETURN;
  } else if (loop && leads_to(NULL, place->after_loop, label)) {
    jump->kind = NODE_BREAK;
    loop->has_break = true;
  } else if (return_at(label)) {
    jump->kind = NODE_RETURN;
    node_add(&place->flow->forest, jump, kid(return_at(label), 0));
  } else {
    place->flow->gotos_left++;
    return;
  }
  label->uses--;
}

static void resolve(Place place, Suite *suite);

static void resolve_compound(Place place, Suite *suite, Node *statement) {
  struct Suites *suites = statement->suites;
  make_else(&place, suite, statement);
  const Onward after = {statement->next, place.after}, to_else = {suites->otherwise.first, &after};
  place.depth++;
  place.after = &after;
  Place body = place;
  if (statement->kind == NODE_WHILE || statement->kind == NODE_FOR) {
    body.after = NULL;
    body.loop = statement;
    body.after_loop = &after;
  } else if (statement->kind == NODE_TRY) {
    body.after = &to_else;
  }
  resolve(body, &suites->body);
  for (Node *clause = suites->handlers.first; clause; clause = clause->next) {
    Place handler = place;
    handler.after = clause->kind == NODE_FINALLY || place.is_flat ? NULL : &after;
    resolve(handler, &clause->suites->body);
  }
  resolve(place, &suites->otherwise);
}

static void resolve(Place place, Suite *suite) {
  for (Node *statement = suite->first, *next; statement; statement = next) {
    next = statement->next;
    if (statement->kind == NODE_GOTO)
      resolve_goto(&place, suite, statement);
    if (statement->suites) {
      resolve_compound(place, suite, statement);
      next = statement->next;
    }
  }
}

// ---- Tidying ----

static bool ends_flow(const Node *statement) {
  return statement && statement->kind >= NODE_RETURN && statement->kind <= NODE_GOTO &&
         statement->kind != NODE_ASSERT;
}

static void make_assert(FlowGraph *flow, Node *test) {
  const Node *raise = suite_only(&test->suites->body);
  const Node *error = node_is(raise, NODE_RAISE) && raise->kids.count == 1 ? kid(raise, 0) : NULL;
  const Node *class = node_is(error, NODE_CALL) && error->kids.count == 2 ? kid(error, 0) : error;
  if (!node_is(class, NODE_BUILTIN) || strcmp(class->text, "AssertionError") != 0 ||
      test->suites->otherwise.first)
    return;
  test->kind = NODE_ASSERT;
  test->suites = NULL;
  test->kids.items[0] = node_negated(&flow->forest, kid(test, 0));
  node_add(&flow->forest, test, class == error ? NULL : kid(error, 1));
}

static void tidy_if(FlowGraph *flow, Node *test) {
  struct Suites *suites = test->suites;
  if (!suites->body.first && suites->otherwise.first) {
    test->kids.items[0] = node_negated(&flow->forest, kid(test, 0));
    suite_insert(&suites->body, NULL, &suites->otherwise);
  }
  make_assert(flow, test);
}

// A try with except clauses, inside one with a finally, is one statement.
static void tidy_try(Node *outer) {
  struct Suites *suites = outer->suites;
  const Node *inner = suite_only(&suites->body);
  if (!node_is(suites->handlers.first, NODE_FINALLY) || !node_is(inner, NODE_TRY) ||
      node_is(inner->suites->handlers.last, NODE_FINALLY))
    return;
  suite_insert(&suites->handlers, NULL, &inner->suites->handlers);
  suites->body = inner->suites->body;
  suites->otherwise = inner->suites->otherwise;
}

static void tidy(FlowGraph *flow, Suite *suite) {
  for (Node *statement = suite->first, *next; statement; statement = next) {
    bool is_dead = statement->kind == NODE_RETURN && ends_flow(statement->previous);
    if (statement->suites) {
      if ((statement->kind == NODE_WHILE || statement->kind == NODE_FOR) && !statement->has_break)
        suite_insert(suite, statement, &statement->suites->otherwise);
      tidy(flow, &statement->suites->body);
      tidy(flow, &statement->suites->handlers);
      tidy(flow, &statement->suites->otherwise);
    }
    next = statement->next;
    if (statement->kind == NODE_IF)
      tidy_if(flow, statement);
    else if (statement->kind == NODE_TRY)
      tidy_try(statement);
    else if (is_dead || (statement->kind == NODE_LABEL && !statement->label->uses))
      suite_remove(suite, statement);
  }
}

void gotos_resolve(FlowGraph *flow, Suite *body, bool is_flat) {
  resolve((Place){flow, is_flat}, body);
  if (flow->gotos_left && !flow->is_literal)
    flags_add(flow, body);
  if (flow->gotos_left)
    flow_inexact(flow, "a jump into a loop");
  tidy(flow, body);
}
