// A driver's state lies in cells, whose dels must stay. They need only one line.
//
//   ___sent; del ___part; del ___sent   becomes   del ___part, ___sent
#include "decompile/simplify/names.h"

static bool is_state(const Node *node) {
  return node_is(node, NODE_VARIABLE) && starts_with(node->text, "___");
}

static bool deletes_state(const Node *statement) {
  return node_is(statement, NODE_DELETE) && is_state(kid(statement, 0)) &&
         is_state(last_kid(statement));
}

static bool deletes(const Node *statement, const Node *variable) {
  for (uint32_t i = 0; i < statement->kids.count; i++)
    if (node_same(kid(statement, i), variable))
      return true;
  return false;
}

static void join(void *forest, Suite *suite, Node *statement) {
  if (!deletes_state(statement))
    return;
  Node *before = statement->previous;
  if (deletes_state(before)) {
    for (uint32_t i = 0; i < statement->kids.count; i++)
      node_add(forest, before, kid(statement, i));
    suite_remove(suite, statement);
    statement = before;
    before = statement->previous;
  }
  // Reading a name shows only that it is bound, and so does deleting it.
  if (node_is(before, NODE_EXPRESSION) && is_state(kid(before, 0)) &&
      deletes(statement, kid(before, 0)))
    suite_remove(suite, before);
}

void join_dels(Simplifier *simplifier) {
  suite_visit(&simplifier->body->statements, join, &simplifier->forest);
}
