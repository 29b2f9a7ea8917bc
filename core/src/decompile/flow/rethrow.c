// Raises what has been raised before. `raise` would give it a new context and one more entry in its
// traceback, so both are put back. `except*` tells by them which exceptions are new.
#include "decompile/flow/walk.h"

#include "decompile/tree/build.h"

static Node *origin_of(Forest *forest, Temporary *error) {
  return node_of(forest, NODE_TUPLE,
                 build_attribute(forest, node_use(forest, error), "__context__"),
                 build_attribute(forest, node_use(forest, error), "__traceback__"));
}

Rethrow prepare_rethrow(FlowGraph *flow, Node *value, Suite *statements) {
  Forest *forest = &flow->forest;
  Temporary *origin = temporary_named(flow, "___origin");
  Temporary *error;
  if (node_is(value, NODE_TEMPORARY)) {
    error = value->temporary;
    error->uses--;
  } else {
    error = temporary_named(flow, "___error");
    suite_append(statements, build_assignment(forest, node_define(forest, error), value));
  }
  suite_append(statements,
               build_assignment(forest, node_define(forest, origin), origin_of(forest, error)));
  return (Rethrow){node_of(forest, NODE_RAISE, node_use(forest, error), NULL),
                   build_assignment(forest, origin_of(forest, error), node_use(forest, origin))};
}

void rethrow(FlowGraph *flow, Node *value, NodeKind clause_kind, Suite *statements) {
  Rethrow parts = prepare_rethrow(flow, value, statements);
  Node *statement = node_new(&flow->forest, NODE_TRY);
  Node *clause = node_new(&flow->forest, clause_kind);
  suite_append(&statement->suites->body, parts.raise);
  suite_append(&clause->suites->body, parts.restore);
  suite_append(&statement->suites->handlers, clause);
  suite_append(statements, statement);
}
