// TorchDynamo loads a graph's inputs between two calls of its profiler, so they cannot move into
// the graph's call. This gives them one tuple, which remove_stores then fills:
//
//   t1 = a.x; t2 = b.y              t1 = a.x; t2 = b.y; inputs = t1, t2
//   exit(tmp)             becomes   exit(tmp)
//   out = graph(t1, t2)             out = graph(*inputs)
#include "decompile/simplify/names.h"

static bool ends_profile(const Node *statement) {
  const Node *call = node_is(statement, NODE_EXPRESSION) ? kid(statement, 0) : NULL;
  const Node *callee = node_is(call, NODE_CALL) ? kid(call, 0) : NULL;
  return node_is(callee, NODE_ATTRIBUTE) && node_is(kid(callee, 0), NODE_GLOBAL) &&
         strcmp(callee->text, "record_pregraph_bytecode_exit") == 0 && call->kids.count == 2 &&
         !kid(call, 1)->kids.count;
}

static bool has_several_temporaries(Simplifier *simplifier, const Node *call) {
  uint32_t temporaries = 0;
  for (uint32_t i = 0; i < call->kids.count; i++) {
    if (!is_stable(simplifier, kid(call, i)))
      return false;
    const Name *name = name_if_generated(simplifier, kid(call, i));
    temporaries += name && !name->is_parameter;
  }
  return temporaries > 1;
}

void gather_graph_inputs(Simplifier *simplifier) {
  Forest *forest = &simplifier->forest;
  Suite *suite = &simplifier->body->statements;
  for (Node *statement = suite->first; statement; statement = statement->next) {
    Node *call = kid(statement, 0);
    if (statement->kind >= NODE_IF || !node_is(call, NODE_CALL) ||
        !ends_profile(statement->previous) || !has_several_temporaries(simplifier, call))
      continue;
    forest->instr = statement->previous->previous ? statement->previous->previous->instr : NONE;
    Temporary *inputs = temporary_new(forest);
    inputs->stem = "___inputs";
    Node *tuple = node_new(forest, NODE_TUPLE);
    for (uint32_t i = 1; i < call->kids.count; i++)
      node_add(forest, tuple, kid(call, i));
    assign_before(simplifier, suite, statement->previous, node_define(forest, inputs), tuple);
    forest->instr = call->instr;
    call->kids.items[1] = node_of(forest, NODE_STAR, node_use(forest, inputs), NULL);
    call->kids.count = 2;
  }
}
