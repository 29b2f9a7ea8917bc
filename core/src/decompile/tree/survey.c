#include "decompile/tree/body.h"

static const char *obstacle_in(const Node *node) {
  if (node->kind == NODE_HIDE)
    return "a comprehension that is not in one piece";
  if (node->kind == NODE_BIND || node->kind == NODE_MATCHES)
    return "a handler that no try statement has";
  const char *obstacle = NULL;
  for (uint32_t i = 0; i < node->kids.count && !obstacle; i++)
    obstacle = obstacle_in(kid(node, i));
  return obstacle;
}

static void survey_statement(void *context, Suite *suite, Node *statement) {
  Body *body = context;
  (void)suite;
  if (!body->obstacle)
    body->obstacle = obstacle_in(statement);
}

void body_survey(Arena *arena, Body *body) {
  if (arena_ok(arena))
    suite_visit(&body->statements, survey_statement, body);
}
