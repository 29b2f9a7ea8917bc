// A goto that no statement of Python can replace sets a flag, and what it would skip tests that:
//
//   for row in rows:             ___skip = False
//       for x in row:            for row in rows:
//           if x: goto L             for x in row:
//   tally()                              if x:
//   label L                                  ___skip = True
//                                            break
//                                    if ___skip:
//                                        break
//                                if not ___skip:
//                                    tally()
//
// A finally or an exit that runs on the way can raise, or jump elsewhere. The goto is then off, so
// whatever stops that exception clears the flag.
//
// Labels are taken in the order of the text. So one on the way is needed only by a goto that leads
// backward, and it stays with its statement.
#include "decompile/flow/flow.h"

#include "code/generated_names.h"

typedef struct {
  FlowGraph *flow;
  Target *label;
  Temporary *flag;
  Node *first; // the statement that holds the first goto, in the suite that was gone through last
  uint32_t cleanups; // withs and finally clauses that a goto has been seen to pass
} Skip;

static Node *assign_flag(const Skip *skip, ObjectKind value) {
  Forest *forest = &skip->flow->forest;
  return node_of(forest, NODE_ASSIGN, node_constant(forest, object_singleton(value)),
                 node_define(forest, skip->flag));
}

static Node *test_flag(const Skip *skip, bool is_set) {
  Forest *forest = &skip->flow->forest;
  Node *flag = node_use(forest, skip->flag);
  return node_of(forest, NODE_IF, is_set ? flag : node_negated(forest, flag), NULL);
}

static void insert_after(Suite *suite, Node *after, Node *statement) {
  Suite more = {0};
  suite_append(&more, statement);
  suite_insert(suite, after, &more);
}

static Node *break_from(const Skip *skip, Node *loop) {
  loop->has_break = true;
  return node_new(&skip->flow->forest, NODE_BREAK);
}

static bool skip_suite(Skip *skip, Suite *suite, const Node *end, Node *loop, bool is_skipping);

static bool skip_clauses(Skip *skip, Node *statement, Node *loop) {
  bool skips = false;
  for (Node *clause = statement->suites->handlers.first; clause; clause = clause->next) {
    bool leaves =
        skip_suite(skip, &clause->suites->body, NULL, clause->is_star ? NULL : loop, false);
    if (leaves && clause->kind == NODE_FINALLY && !loop) // only a jump drops its exception
      flow_spell_out(skip->flow, clause->instr);
    skips |= leaves;
  }
  return skips;
}

// ---- A goto that is called off ----

static void clear_in_clauses(const Skip *skip, const Node *statement) {
  for (Node *clause = statement->suites->handlers.first; node_is(clause, NODE_EXCEPT);
       clause = clause->next)
    insert_after(&clause->suites->body, NULL, assign_flag(skip, OBJECT_FALSE));
}

// The manager may swallow the exception, so the flag is cleared before it sees that.
static void clear_before_exit(const Skip *skip, Node *with) {
  Forest *forest = &skip->flow->forest;
  Node *attempt = node_new(forest, NODE_TRY), *clause = node_new(forest, NODE_EXCEPT);
  suite_append(&clause->suites->body, node_new(forest, NODE_RERAISE));
  suite_append(&attempt->suites->handlers, clause);
  suite_insert(&attempt->suites->body, NULL, &with->suites->body);
  suite_append(&with->suites->body, attempt);
  clear_in_clauses(skip, attempt);
}

static void note_jump(void *has_jump, Suite *suite, Node *statement) {
  (void)suite;
  *(bool *)has_jump |= statement->kind == NODE_BREAK || statement->kind == NODE_CONTINUE ||
                       statement->kind == NODE_GOTO;
}

// For a statement whose body can set the flag, and has a cleanup on the way if `may_raise`.
static void leave_body(Skip *skip, Node *statement, bool may_raise) {
  Node *clause = statement->suites->handlers.first;
  bool has_jump = false;
  if (node_is(clause, NODE_FINALLY))
    suite_visit(&clause->suites->body, note_jump, &has_jump);
  if (has_jump)
    flow_spell_out(skip->flow, clause->instr);
  if (may_raise && statement->kind == NODE_WITH)
    clear_before_exit(skip, statement);
  else if (may_raise)
    clear_in_clauses(skip, statement);
  skip->cleanups += statement->kind == NODE_WITH || node_is(clause, NODE_FINALLY);
}

// ---- The way to the label ----

// Whether the flag can be set after the statement. `loop` is the innermost that is to be left.
static bool skip_statement(Skip *skip, Suite *suite, Node *statement, Node *loop) {
  if (statement->kind == NODE_GOTO && statement->label == skip->label) {
    if (loop)
      insert_after(suite, statement, break_from(skip, loop));
    insert_after(suite, statement, assign_flag(skip, OBJECT_TRUE));
    suite_remove(suite, statement);
    skip->label->uses--;
    skip->flow->gotos_left--;
    return true;
  }
  if (!statement->suites || !skip->label->uses)
    return false;
  bool is_loop = statement->kind == NODE_WHILE || statement->kind == NODE_FOR;
  uint32_t cleanups = skip->cleanups;
  bool in_body =
      skip_suite(skip, &statement->suites->body, NULL, is_loop ? statement : loop, false);
  bool may_raise = skip->cleanups > cleanups;
  bool in_clauses = skip_clauses(skip, statement, loop);
  if (in_body)
    leave_body(skip, statement, may_raise);
  bool is_left_to_do =
      (in_body && is_loop) || (in_clauses && statement->suites->handlers.first->is_star);
  if (is_left_to_do && loop) {
    Node *test = test_flag(skip, true);
    suite_append(&test->suites->body, break_from(skip, loop));
    insert_after(suite, statement, test);
  }
  bool falls_into_else = in_body && statement->kind == NODE_TRY;
  bool in_else = skip_suite(skip, &statement->suites->otherwise, NULL, loop, falls_into_else);
  return in_body || in_clauses || in_else;
}

static bool skip_suite(Skip *skip, Suite *suite, const Node *end, Node *loop, bool is_skipping) {
  Node *guard = NULL, *first = NULL;
  for (Node *statement = suite->first, *next; statement != end && flow_ok(skip->flow);
       statement = next) {
    Node *previous = statement->previous;
    next = statement->next;
    if (!flow_spend(skip->flow, 1) || (statement->kind == NODE_LABEL && !statement->label->uses))
      continue;
    if (is_skipping && !loop) {
      if (!guard) {
        guard = test_flag(skip, false);
        insert_after(suite, previous, guard);
      }
      suite_remove(suite, statement);
      suite_append(&guard->suites->body, statement);
    }
    if (!skip_statement(skip, guard ? &guard->suites->body : suite, statement, loop))
      continue;
    if (!first)
      first = previous ? previous->next : suite->first;
    is_skipping = true;
    guard = NULL;
  }
  skip->first = first;
  return is_skipping;
}

// The else of a try is part of the way from a goto in its body, so `owner` is that try, or NULL.
typedef struct {
  Suite *suite;
  Node *statement;
} Owner;

static void flag_label(FlowGraph *flow, Suite *suite, const Node *label, Owner owner,
                       const char *stem) {
  Skip skip = {flow, label->label, temporary_named(flow, stem)};
  bool in_body =
      owner.statement && skip_suite(&skip, &owner.statement->suites->body, NULL, NULL, false);
  skip_suite(&skip, suite, label, NULL, in_body);
  if (in_body)
    insert_after(owner.suite, owner.statement->previous, assign_flag(&skip, OBJECT_FALSE));
  else if (skip.first)
    insert_after(suite, skip.first->previous, assign_flag(&skip, OBJECT_FALSE));
}

static void flag_labels(FlowGraph *flow, Suite *suite, Owner owner) {
  for (Node *statement = suite->first; statement && flow->gotos_left && flow_ok(flow);
       statement = statement->next) {
    if (statement->kind == NODE_LABEL && statement->label->uses)
      flag_label(flow, suite, statement, owner, SKIP_FLAG);
    if (!statement->suites)
      continue;
    flag_labels(flow, &statement->suites->body, (Owner){0});
    flag_labels(flow, &statement->suites->handlers, (Owner){0});
    flag_labels(flow, &statement->suites->otherwise,
                (Owner){suite, statement->kind == NODE_TRY ? statement : NULL});
  }
}

void flag_way_out(FlowGraph *flow, Suite *suite, Node *with, const Node *label) {
  flow->forest.instr = NONE;
  flag_labels(flow, &with->suites->body, (Owner){0});
  flag_label(flow, suite, label, (Owner){0}, "___completed");
}

void flags_add(FlowGraph *flow, Suite *body) {
  flow->forest.instr = NONE;
  flag_labels(flow, body, (Owner){0});
}
