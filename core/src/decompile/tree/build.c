#include "decompile/tree/build.h"

static Node *build_constant(Forest *forest, const Object *object) {
  return node_constant(forest, object ? object : object_singleton(OBJECT_NONE));
}

Node *build_string(Forest *forest, const char *text) {
  return build_constant(forest, text ? object_string(forest->arena, text) : NULL);
}

Node *build_integer(Forest *forest, int32_t value) {
  return build_constant(forest, object_int(forest->arena, value));
}

Node *build_singleton(Forest *forest, ObjectKind kind) {
  return node_constant(forest, object_singleton(kind));
}

Node *build_temporary(Forest *forest, const char *stem) {
  Temporary *temporary = temporary_new(forest);
  temporary->stem = stem;
  return node_define(forest, temporary);
}

Node *build_word(Forest *forest, const char *text) {
  return node_text(forest, NODE_WORD, text ? text : "", NULL, NULL);
}

Node *build_group(Forest *forest, Node *only) {
  return node_of(forest, NODE_GROUP, only, NULL);
}

Node *build_attribute(Forest *forest, Node *value, const char *name) {
  return node_text(forest, NODE_ATTRIBUTE, name, value, NULL);
}

Node *build_call(Forest *forest, Node *callee, Node *first, Node *second) {
  return node_add(forest, node_of(forest, NODE_CALL, callee, first), second);
}

Node *build_builtin_call(Forest *forest, const char *name, Node *first, Node *second) {
  return build_call(forest, node_builtin(forest, name), first, second);
}

Node *build_comparison(Forest *forest, Node *left, const char *symbol, Node *right) {
  return node_of(forest, NODE_COMPARE, left, node_text(forest, NODE_LINK, symbol, right, NULL));
}

Node *build_imported(Forest *forest, const char *module, const char *name) {
  Node *imported = build_builtin_call(forest, "__import__", build_string(forest, module), NULL);
  return build_attribute(forest, imported, name);
}

Node *build_assignment(Forest *forest, Node *target, Node *value) {
  return node_of(forest, NODE_ASSIGN, value, target);
}

Node *build_never(Forest *forest, Node *statement) {
  Node *test = node_of(forest, NODE_IF, build_singleton(forest, OBJECT_FALSE), NULL);
  suite_append(&test->suites->body, statement);
  return test;
}

Node *build_definition(Forest *forest, NodeKind kind) {
  Node *definition = node_new(forest, kind);
  for (unsigned i = 0; i < DEFINED_COUNT; i++)
    node_add(forest, definition, build_group(forest, NULL));
  return definition;
}

Node *build_parameter(Forest *forest, const char *stars, Node *name) {
  Node *parameter = node_text(forest, NODE_PARAMETER, stars, name, build_group(forest, NULL));
  return node_add(forest, parameter, build_group(forest, NULL));
}

Node *build_function(Forest *forest, Node *code, Node *globals, Node *cells) {
  Node *call = build_call(forest, build_imported(forest, "types", "FunctionType"), code, globals);
  if (cells)
    node_add(forest, call, node_text(forest, NODE_KEYWORD, "closure", cells, NULL));
  return call;
}

// Names and values stand in turn, and zip takes both from one iterator.
static Node *dict_of_annotations(Forest *forest, Node *tuple) {
  Node *iterators =
      node_of(forest, NODE_LIST, build_builtin_call(forest, "iter", tuple, NULL), NULL);
  Node *twice = node_text(forest, NODE_BINARY, "*", iterators, build_integer(forest, 2));
  Node *pairs = build_builtin_call(forest, "zip", node_of(forest, NODE_STAR, twice, NULL), NULL);
  return build_builtin_call(forest, "dict", pairs, NULL);
}

Node *build_part_assignment(Forest *forest, Node *function, FunctionPart part, Node *value) {
  const char *attribute = "__annotate__";
  if (part == PART_DEFAULTS) {
    attribute = "__defaults__";
  } else if (part == PART_KEYWORD_DEFAULTS) {
    attribute = "__kwdefaults__";
  } else if (part == PART_ANNOTATIONS) {
    attribute = "__annotations__";
    value = dict_of_annotations(forest, value);
  }
  return build_assignment(forest, build_attribute(forest, function, attribute), value);
}

Node *build_again(Forest *forest, const Node *model) {
  Node *copy = node_new(forest, NODE_NULL);
  if (!model || !arena_ok(forest->arena))
    return copy;
  *copy = *model;
  copy->instr = NONE;
  copy->room_before = copy->kids.count = copy->kids.capacity = 0;
  copy->kids.items = NULL;
  for (uint32_t i = 0; i < model->kids.count; i++)
    node_add(forest, copy, build_again(forest, kid(model, i)));
  if (copy->kind == NODE_TEMPORARY)
    copy->temporary->uses++;
  return copy;
}

Node *build_unbound(Forest *forest, const Node *variable) {
  Node *lambda = build_definition(forest, NODE_LAMBDA);
  Node *binding =
      node_of(forest, NODE_NAMED, build_integer(forest, 0), build_again(forest, variable));
  node_add(forest, kid(lambda, DEFINED_VALUE),
           node_of(forest, NODE_TUPLE, build_again(forest, variable), binding));
  lambda->is_defined = true;
  return build_call(forest, lambda, NULL, NULL);
}
