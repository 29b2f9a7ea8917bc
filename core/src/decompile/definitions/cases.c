// To the flow, each case is an `if` whose condition is a NODE_FITS. This gathers those that follow
// one another and have one subject:
//
//   t = v                          match v:
//   if FITS(t, [x]): a                 case [x]: a
//   elif FITS(t, 0, guard): b          case 0 if guard: b
//   else: y = t; c                     case y: c
#include "decompile/definitions/unit.h"

typedef struct {
  Forest *forest;
  Node *match;
  const Node *subject;
  uint32_t mentions; // of the subject, which are gone
} Gathering;

static Node *fits_of(const Node *statement) {
  Node *condition = node_is(statement, NODE_IF) ? kid(statement, 0) : NULL;
  if (node_is(condition, NODE_NOT))
    condition = kid(condition, 0);
  return node_is(condition, NODE_FITS) ? condition : NULL;
}

// A name of the program's own may be bound anew between two cases. A split's is not.
static bool is_subject(const Gathering *gathering, const Node *node) {
  return (node_is_inert(node) || node_is_generated(node)) && node_same(node, gathering->subject);
}

static bool never_ends(const Suite *suite) {
  const Node *last = suite->last;
  while (node_is(last, NODE_IF) && never_ends(&last->suites->body))
    last = last->suites->otherwise.last;
  return last && last->kind >= NODE_RETURN && last->kind <= NODE_GOTO && last->kind != NODE_ASSERT;
}

static void add_case(Gathering *gathering, Node *pattern, Node *guard, Suite *body) {
  Node *clause = node_of(gathering->forest, NODE_CASE, pattern, guard);
  suite_insert(&clause->suites->body, NULL, body);
  suite_append(&gathering->match->suites->body, clause);
}

static bool captures_subject(const Gathering *gathering, const Node *statement) {
  return node_is_name(sole_target(statement)) && !node_is_named(sole_target(statement), "_") &&
         node_is(gathering->subject, NODE_TEMPORARY) && is_subject(gathering, kid(statement, 0));
}

// Whether a later case is the first thing done where the statement's test fails.
static bool is_guard(const Gathering *gathering, const Node *statement) {
  enum { MAX_GUARDS = 8 };
  for (unsigned passed = 0; node_is(statement, NODE_IF) && passed < MAX_GUARDS; passed++) {
    if (fits_of(statement))
      return passed && is_subject(gathering, kid(fits_of(statement), 0));
    statement = statement->next ? statement->next : statement->suites->otherwise.first;
    if (captures_subject(gathering, statement))
      return true;
  }
  return false;
}

static bool starts_case(const Gathering *gathering, const Node *statement) {
  if (fits_of(statement))
    return is_subject(gathering, kid(fits_of(statement), 0));
  return captures_subject(gathering, statement) || is_guard(gathering, statement);
}

// Splits the suite at its first statement, an `if`, into what is done if its condition holds and
// what is done otherwise. What follows the `if` stays in the suite unless it belongs to one side.
static void take_branches(Suite *suite, Suite *yes, Suite *no, bool may_leave_rest) {
  Node *test = suite->first;
  bool is_negated = fits_of(test) && kid(test, 0)->kind == NODE_NOT;
  suite_remove(suite, test);
  *yes = is_negated ? test->suites->otherwise : test->suites->body;
  *no = is_negated ? test->suites->body : test->suites->otherwise;
  if (may_leave_rest)
    return;
  Suite *going_on = never_ends(yes) ? no : yes;
  suite_insert(going_on, going_on->last, suite);
}

// Whether the `if` is all of the suite, or all that follows it belongs to one of its sides.
static bool spans_suite(const Node *test) {
  return node_is(test, NODE_IF) &&
         (!test->next || never_ends(&test->suites->body) || never_ends(&test->suites->otherwise));
}

// Takes one case from the start of `rest`, and leaves there what is done if it does not fit.
static bool take_case(Gathering *gathering, Suite *rest) {
  Forest *forest = gathering->forest;
  Node *statement = rest->first, *pattern = NULL, *guard = NULL;
  Suite body, otherwise;
  if (!starts_case(gathering, statement))
    return false;
  forest->instr = statement->instr;
  if (statement->kind == NODE_ASSIGN) {
    pattern = node_of(forest, NODE_CAPTURE, sole_target(statement), NULL);
    gathering->mentions++;
    suite_remove(rest, statement);
    statement = rest->first;
    if (!spans_suite(statement) || fits_of(statement) || !is_guard(gathering, statement)) {
      add_case(gathering, pattern, NULL, rest);
      return false;
    }
  } else if (!spans_suite(statement)) {
    return false;
  }
  if (fits_of(statement)) {
    pattern = kid(fits_of(statement), 1);
    guard = kid(fits_of(statement), 2);
    gathering->mentions++;
  } else {
    guard = kid(statement, 0);
  }
  take_branches(rest, &body, &otherwise, false);
  add_case(gathering, pattern ? pattern : build_word(forest, "_"), guard, &body);
  *rest = otherwise;
  return true;
}

// What follows the statement joins it if that goes on with the same subject, and no case so far
// can reach it. With the test negated, it is the case's body.
static void gather_match(Gathering *gathering, Suite *suite, Node *test) {
  Forest *forest = gathering->forest;
  Node *fits = fits_of(test);
  Suite rest = suite_cut(suite, test->previous, test->next), body, otherwise;
  take_branches(&rest, &body, &otherwise, true);
  Suite after = suite_cut(suite, gathering->match, NULL);
  if (kid(test, 0) != fits && !body.first && never_ends(&otherwise))
    suite_insert(&body, NULL, &after);
  bool is_open = never_ends(&body);
  add_case(gathering, kid(fits, 1), kid(fits, 2), &body);
  while (arena_ok(forest->arena)) {
    if (is_open)
      suite_insert(&after, NULL, &otherwise);
    if (is_open && starts_case(gathering, after.first)) {
      Node *end = after.first->kind == NODE_IF ? after.first->next : NULL;
      otherwise = suite_cut(&after, NULL, end);
    }
    if (!take_case(gathering, &otherwise))
      break;
    is_open &= never_ends(&gathering->match->suites->body.last->suites->body);
  }
  forest->instr = NONE;
  if (otherwise.first)
    add_case(gathering, build_word(forest, "_"), NULL, &otherwise);
  suite_insert(suite, gathering->match, &after);
}

static void take_subject(const Gathering *gathering, Suite *suite) {
  Node *previous = gathering->match->previous;
  const Temporary *subject = temporary_assigned(previous);
  if (!subject || !node_holds(gathering->subject, subject) || subject->definitions != 1 ||
      subject->uses != gathering->mentions || kid(previous, 0)->kind == NODE_IN_PLACE)
    return;
  node_set(gathering->match, 0, kid(previous, 0));
  suite_remove(suite, previous);
}

static Node *match_of(Forest *forest, Suite *suite, Node *test) {
  forest->instr = test->instr;
  Node *subject = kid(fits_of(test), 0);
  Gathering gathering = {forest, node_of(forest, NODE_MATCH, subject, NULL), subject, 1};
  if (!arena_ok(forest->arena))
    return test;
  gathering.match->instr = NONE;
  suite_put_before(suite, test, gathering.match);
  gather_match(&gathering, suite, test);
  take_subject(&gathering, suite);
  return gathering.match;
}

// It takes in statements that follow, so it cannot use suite_visit.
void cases_gather(Forest *forest, Suite *statements) {
  for (Node *statement = statements->first; statement && arena_ok(forest->arena);) {
    if (fits_of(statement))
      statement = match_of(forest, statements, statement);
    struct Suites *suites = statement->suites;
    statement = statement->next;
    if (!suites)
      continue;
    cases_gather(forest, &suites->body);
    cases_gather(forest, &suites->handlers);
    if (statement) {
      cases_gather(forest, &suites->otherwise);
    } else {
      statements = &suites->otherwise;
      statement = statements->first;
    }
  }
}
