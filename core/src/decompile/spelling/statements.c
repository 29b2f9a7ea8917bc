#include "decompile/spelling/spelling.h"

static Node *method_call(Forest *forest, Node *value, const char *method, Node *argument) {
  Node *call = build_call(forest, build_attribute(forest, value, method), argument, NULL);
  return node_of(forest, NODE_EXPRESSION, call, NULL);
}

// The key of a pair is evaluated before its value, and in an assignment it would come after.
static Node *addition_of(Forest *forest, const Node *add) {
  Node *container = kid(add, 0), *element = last_kid(add);
  if (add->makes == NODE_YIELD)
    return node_of(forest, NODE_EXPRESSION, node_of(forest, NODE_YIELD, element, NULL), NULL);
  if (element->kind == NODE_PAIR && node_is_inert(kid(element, 0)))
    return build_assignment(forest, node_of(forest, NODE_SUBSCRIPT, container, kid(element, 0)),
                            kid(element, 1));
  if (add->refuses_repeats) {
    Node *so_far = node_of(forest, NODE_DOUBLE_STAR, build_again(forest, container), NULL);
    return method_call(forest, container, "update",
                       build_builtin_call(forest, "dict", so_far, element));
  }
  if (add->makes == NODE_DICT)
    return method_call(forest, container, "update", node_of(forest, NODE_DICT, element, NULL));
  bool is_list = add->makes == NODE_LIST;
  if (element->kind == NODE_STAR)
    return method_call(forest, container, is_list ? "extend" : "update", kid(element, 0));
  return method_call(forest, container, is_list ? "append" : "add", element);
}

// Clauses that did not become a comprehension are the statements that they stand for.
static Node *statement_of_add(Forest *forest, const Node *add) {
  Node *statement = addition_of(forest, add);
  for (uint32_t i = add->kids.count - 2; i > 0; i--) {
    const Node *clause = kid(add, i);
    forest->instr = clause->instr;
    Node *outer = node_of(forest, clause->kind == NODE_FOR_CLAUSE ? NODE_FOR : NODE_IF,
                          kid(clause, 0), kid(clause, 1));
    outer->is_async = clause->is_async;
    suite_append(&outer->suites->body, statement);
    statement = outer;
  }
  return statement;
}

// t = a += b  becomes  t = a; t += b. A target that b reads must not be assigned first.
static void augment_after(Forest *forest, Suite *suite, Node *statement) {
  Node *operation = kid(statement, 0), *target = kid(statement, 1);
  bool is_direct = node_is(target, NODE_TEMPORARY) && statement->kids.count == 2 &&
                   !node_mentions(kid(operation, 1), target->temporary);
  if (!is_direct)
    target = node_define(forest, temporary_new(forest));
  forest->instr = operation->instr;
  Node *augment = node_text(forest, NODE_AUGMENT, operation->text, build_again(forest, target),
                            kid(operation, 1));
  suite_put_before(suite, statement, build_assignment(forest, target, kid(operation, 0)));
  suite_put_before(suite, statement, augment);
  if (is_direct)
    suite_remove(suite, statement);
  else
    node_set(statement, 0, build_again(forest, target));
}

// `assert False` has no test left, and a `raise` would look the class up by its name.
static void assert_false(Forest *forest, Node *raise) {
  const Node *error = raise->kids.count == 1 ? kid(raise, 0) : NULL;
  bool has_message = node_is(error, NODE_CALL) && error->kids.count == 2;
  const Node *class = has_message ? kid(error, 0) : error;
  if (!node_is(class, NODE_BUILTIN) || strcmp(class->text, "AssertionError") != 0)
    return;
  raise->kind = NODE_ASSERT;
  node_set(raise, 0, build_singleton(forest, OBJECT_FALSE));
  node_add(forest, raise, has_message ? kid(error, 1) : NULL);
}

static void spell_suite(Program *program, Suite *suite);

static void spell_body(Program *program, Suite *body) {
  Helpers own = {body}, *outer = program->helpers;
  program->helpers = &own;
  spell_suite(program, body);
  program->helpers = outer;
}

static void spell_statement(void *context, Suite *suite, Node *statement) {
  Program *program = context;
  Forest *forest = &program->forest;
  forest->instr = statement->instr;
  if (!arena_ok(program->arena) || spell_operation_statement(program, suite, statement))
    return;
  if (statement->kind == NODE_ADD) {
    Suite made = {0};
    suite_append(&made, statement_of_add(forest, statement));
    spell_suite(program, &made);
    suite_insert(suite, statement, &made);
    suite_remove(suite, statement);
    return;
  }
  if (statement->kind == NODE_RAISE)
    assert_false(forest, statement);
  spell_expression(program, statement);
  if (statement->kind == NODE_ASSIGN && node_is(kid(statement, 0), NODE_IN_PLACE))
    augment_after(forest, suite, statement);
  else if (statement->kind == NODE_DEF || statement->kind == NODE_CLASS)
    spell_body(program, &statement->suites->body);
}

static void spell_suite(Program *program, Suite *suite) {
  suite_visit(suite, spell_statement, program);
}

void spelling_apply(Program *program) {
  spell_body(program, &program->statements);
}
