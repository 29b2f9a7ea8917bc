// A head that breaks in a loop in a try must leave both before it hands over, which takes a flag.
// That reads best the other way round, under a name that says what it decides:
//
//   ___skip = False                  ___hands_over = True
//   ...                              ...
//   if not ___skip:                  if ___hands_over:
//       return resume(...)               return resume(...)
#include "decompile/simplify/names.h"

#include "code/generated_names.h"

static const char STEM[] = "___hands_over";

// It makes a resume function, or names the next part to a driver.
static bool hands_over(const Node *node) {
  if (node->kind == NODE_FUNCTION)
    return is_name_of_part(object_text(node->object->code->header.name));
  if (node_is_named(sole_target(node), "___part"))
    return true;
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (hands_over(kid(node, i)))
      return true;
  return false;
}

static void turn_test(void *context, Suite *suite, Node *test) {
  (void)context;
  (void)suite;
  Node *flag =
      node_is(test, NODE_IF) && node_is(kid(test, 0), NODE_NOT) ? kid(kid(test, 0), 0) : NULL;
  if (!node_is(flag, NODE_TEMPORARY) || flag->temporary->uses != 1 || !flag->temporary->stem ||
      strcmp(flag->temporary->stem, SKIP_FLAG) != 0)
    return;
  const Node *statement = test->suites->body.first;
  while (statement && !hands_over(statement))
    statement = statement->next;
  if (!statement)
    return;
  flag->temporary->stem = STEM;
  node_set(test, 0, flag);
}

static void turn_value(void *context, Suite *suite, Node *statement) {
  (void)context;
  (void)suite;
  const Temporary *flag = temporary_assigned(statement);
  if (!flag || flag->stem != STEM)
    return;
  Node *value = kid(statement, 0);
  value->object = object_singleton(value->object->kind == OBJECT_TRUE ? OBJECT_FALSE : OBJECT_TRUE);
}

void name_hand_over_flags(Simplifier *simplifier) {
  suite_visit(&simplifier->body->statements, turn_test, NULL);
  suite_visit(&simplifier->body->statements, turn_value, NULL);
}
