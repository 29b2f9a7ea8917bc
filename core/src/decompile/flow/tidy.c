// The last touches to the statements, once no goto depends on where they stand.
#include "decompile/flow/flow.h"

#include <string.h>

bool ends_flow(const Node *statement) {
  return statement && statement->kind >= NODE_RETURN && statement->kind <= NODE_GOTO &&
         statement->kind != NODE_ASSERT;
}

bool is_case_test(const Node *condition) {
  return node_is(node_is(condition, NODE_NOT) ? kid(condition, 0) : condition, NODE_FITS);
}

static void make_assert(FlowGraph *flow, Node *test) {
  const Node *raise = suite_only(&test->suites->body);
  const Node *error = raise && raise->kind == NODE_RAISE ? kid(raise, 0) : NULL;
  if (!error || raise->kids.count != 1)
    return;
  const Node *class = error->kind == NODE_CALL && error->kids.count == 2 ? kid(error, 0) : error;
  if (!class || class->kind != NODE_BUILTIN || strcmp(class->text, "AssertionError") != 0 ||
      test->suites->otherwise.first || is_case_test(kid(test, 0)))
    return;
  test->kind = NODE_ASSERT;
  test->suites = NULL;
  test->kids.items[0] = node_negated(&flow->forest, kid(test, 0));
  node_add(&flow->forest, test, class == error ? NULL : kid(error, 1));
}

static void tidy_if(FlowGraph *flow, Node *test) {
  struct Suites *suites = test->suites;
  bool was_written_so = jump_written(suite_only(&suites->body));
  tidy(flow, &suites->body);
  if (!suites->body.first && suites->otherwise.first && !was_written_so &&
      !is_case_test(kid(test, 0))) {
    test->kids.items[0] = node_negated(&flow->forest, kid(test, 0));
    suite_insert(&suites->body, NULL, &suites->otherwise);
    tidy(flow, &suites->body);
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

// 3.11 lays an else out before the handlers. It takes no goto if none of them ends.
static void find_else(const FlowGraph *flow, Suite *suite, Node *statement) {
  const Version *version = flow->code->version;
  struct Suites *suites = statement->suites;
  const Node *first = suites->handlers.first;
  if (!version->has_exception_table || version_has(version, OP_CLEANUP_THROW) ||
      suites->otherwise.first || !node_is(first, NODE_EXCEPT) || flow->gotos_left ||
      first->instr == NONE)
    return;
  for (const Node *clause = first; clause; clause = clause->next)
    if (!ends_flow(clause->suites->body.last))
      return;
  Node *end = statement->next;
  while (end && (end->instr < first->instr || end->instr == NONE) && end->kind != NODE_TRY)
    end = end->next;
  suites->otherwise = suite_cut(suite, statement, end);
}

static void tidy_block(FlowGraph *flow, Suite *suite, Node *statement) {
  struct Suites *suites = statement->suites;
  if ((statement->kind == NODE_WHILE || statement->kind == NODE_FOR) && !statement->has_break)
    suite_insert(suite, statement, &suites->otherwise);
  tidy(flow, &suites->body);
  tidy(flow, &suites->handlers);
  if (statement->kind == NODE_TRY)
    find_else(flow, suite, statement);
  tidy(flow, &suites->otherwise);
  if (statement->kind == NODE_TRY)
    tidy_try(statement);
}

static bool is_idle_label(const Node *statement) {
  return node_is(statement, NODE_LABEL) && !statement->label->uses;
}

// An else that ends its suite is not a deeper call, as a chain of elifs can be long.
void tidy(FlowGraph *flow, Suite *suite) {
  for (Node *statement = suite->first, *next; statement; statement = next) {
    next = statement->next;
    if (statement->kind == NODE_IF) {
      tidy_if(flow, statement);
      if (statement->suites && next) {
        tidy(flow, &statement->suites->otherwise);
      } else if (statement->suites) {
        suite = &statement->suites->otherwise;
        next = suite->first;
      }
    } else if (statement->suites) {
      tidy_block(flow, suite, statement);
      next = statement->next;
    } else if (is_idle_label(statement) ||
               (statement->kind == NODE_RETURN && ends_flow(statement->previous))) {
      suite_remove(suite, statement);
    }
  }
}
