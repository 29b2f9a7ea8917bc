// The tests of a pattern that a break has cut, each by itself.
#include "decompile/spelling/spelling.h"

static void add_case(Forest *forest, Node *match, Node *pattern, Node *target, Node *value) {
  Node *clause = node_of(forest, NODE_CASE, pattern, NULL);
  suite_append(&clause->suites->body, build_assignment(forest, target, value));
  suite_append(&match->suites->body, clause);
}

// match subject:
//   case [*_]: t = True
//   case _: t = False
static Node *kind_test(Forest *forest, Node *target, const Node *operation) {
  Node *match = node_of(forest, NODE_MATCH, kid(operation, 0), NULL);
  Node *pattern = node_new(forest, operation->op == OP_MATCH_MAPPING ? NODE_DICT : NODE_LIST);
  if (operation->op == OP_MATCH_SEQUENCE)
    node_add(forest, pattern, node_of(forest, NODE_STAR, build_word(forest, "_"), NULL));
  add_case(forest, match, pattern, target, build_singleton(forest, OBJECT_TRUE));
  add_case(forest, match, build_word(forest, "_"), build_again(forest, target),
           build_singleton(forest, OBJECT_FALSE));
  return match;
}

static Node *capture_item(Forest *forest, Node *items) {
  Node *item = build_temporary(forest, "___item");
  node_add(forest, items, build_again(forest, item));
  return node_of(forest, NODE_CAPTURE, item, NULL);
}

// The tuple that was found, or None. 3.10 also gives whether there is one, on top.
static Node *outcome(Forest *forest, const Node *target, Node *found) {
  Node *value = found ? found : build_singleton(forest, OBJECT_NONE);
  if (target->kind != NODE_TUPLE)
    return value;
  return node_of(forest, NODE_TUPLE, build_singleton(forest, found ? OBJECT_TRUE : OBJECT_FALSE),
                 value);
}

static Node *held(Forest *forest, Suite *before, Node *value, const char *stem) {
  if (value->kind == NODE_TEMPORARY || value->kind == NODE_VARIABLE)
    return value;
  Node *name = build_temporary(forest, stem);
  suite_append(before, build_assignment(forest, name, value));
  return build_again(forest, name);
}

static bool is_tuple_of_names(const Node *names) {
  for (uint32_t i = 0; node_is_constant(names, OBJECT_TUPLE) && i < names->object->size; i++)
    if (names->object->items[i]->kind != OBJECT_STRING)
      return false;
  return node_is_constant(names, OBJECT_TUPLE);
}

// The names of the keywords arrive as a value, so a helper looks those attributes up.
static Node *with_attributes(Program *program, const Node *target, Node *arguments) {
  Forest *forest = &program->forest;
  Node *call = call_helper(program, HELPER_ADD_ATTRIBUTES, arguments);
  if (target->kind != NODE_TUPLE)
    return call;
  Node *found = build_temporary(forest, "___found");
  Node *is_found = build_comparison(forest, node_of(forest, NODE_NAMED, call, found), "is not",
                                    build_singleton(forest, OBJECT_NONE));
  return node_of(forest, NODE_TUPLE, is_found, build_again(forest, found));
}

static Node *class_test(Program *program, Suite *before, Node *target, const Node *operation) {
  enum { MAX_ATTRIBUTES = 100 };
  Forest *forest = &program->forest;
  Node *subject = kid(operation, 0), *class = kid(operation, 1), *names = kid(operation, 2);
  if (!names || operation->argument > MAX_ATTRIBUTES)
    return NULL;
  bool has_names = is_tuple_of_names(names);
  if (!has_names || (class->kind != NODE_TEMPORARY && !node_is_name(class))) {
    subject = held(forest, before, subject, "___subject");
    class = held(forest, before, class, "___class");
    names = has_names ? names : held(forest, before, names, "___names");
  }
  Node *pattern = node_of(forest, NODE_CALL, class, NULL);
  Node *found = node_new(forest, NODE_TUPLE);
  for (uint32_t i = 0; i < operation->argument; i++)
    node_add(forest, pattern, capture_item(forest, found));
  for (uint32_t i = 0; has_names && i < names->object->size; i++)
    node_add(forest, pattern,
             node_text(forest, NODE_KEYWORD, object_text(names->object->items[i]),
                       capture_item(forest, found), NULL));
  Node *result = outcome(forest, target, found);
  if (!has_names) {
    Node *arguments = node_of(forest, NODE_GROUP, found, build_again(forest, subject));
    result = with_attributes(program, target, node_add(forest, arguments, names));
  }
  Node *match = node_of(forest, NODE_MATCH, subject, NULL);
  add_case(forest, match, pattern, target, result);
  add_case(forest, match, build_word(forest, "_"), build_again(forest, target),
           outcome(forest, target, NULL));
  return match;
}

// found = [subject.get(key, missing) for key in keys], which stops at the first that is missing.
static Node *keys_test(Forest *forest, Suite *before, Node *target, const Node *operation) {
  Node *subject = build_temporary(forest, "___mapping"),
       *missing = build_temporary(forest, "___missing");
  Node *found = build_temporary(forest, "___found"), *key = build_temporary(forest, "___key");
  suite_append(before, build_assignment(forest, subject, kid(operation, 0)));
  suite_append(before,
               build_assignment(forest, missing, build_builtin_call(forest, "object", NULL, NULL)));
  suite_append(before, build_assignment(forest, found, node_new(forest, NODE_TUPLE)));

  Node *loop = node_of(forest, NODE_FOR, kid(operation, 1), key);
  Node *value = build_call(forest, build_attribute(forest, build_again(forest, subject), "get"),
                           build_again(forest, key), build_again(forest, missing));
  Node *last =
      node_of(forest, NODE_SUBSCRIPT, build_again(forest, found), build_integer(forest, -1));
  Node *test = node_of(forest, NODE_IF,
                       build_comparison(forest, last, "is", build_again(forest, missing)), NULL);
  suite_append(&loop->suites->body,
               node_text(forest, NODE_AUGMENT, "+=", build_again(forest, found),
                         node_of(forest, NODE_TUPLE, value, NULL)));
  suite_append(&loop->suites->body, test);
  suite_append(&test->suites->body,
               build_assignment(forest, target, outcome(forest, target, NULL)));
  suite_append(&test->suites->body, node_new(forest, NODE_BREAK));
  suite_append(&loop->suites->otherwise,
               build_assignment(forest, build_again(forest, target),
                                outcome(forest, target, build_again(forest, found))));
  return loop;
}

Node *spell_pattern_test(Program *program, Suite *before, Node *target, const Node *operation) {
  Forest *forest = &program->forest;
  if (operation->op == OP_MATCH_KEYS)
    return keys_test(forest, before, target, operation);
  return operation->op == OP_MATCH_CLASS ? class_test(program, before, target, operation)
                                         : kind_test(forest, target, operation);
}

// {key: value for key, value in dict(subject).items() if key not in keys}
Node *spell_rest_of_mapping(Forest *forest, const Node *operation) {
  Node *key = build_temporary(forest, "___key"), *value = build_temporary(forest, "___value");
  Node *copy = build_builtin_call(forest, "dict", kid(operation, 0), NULL);
  Node *items = build_call(forest, build_attribute(forest, copy, "items"), NULL, NULL);
  Node *is_kept = build_comparison(forest, build_again(forest, key), "not in", kid(operation, 1));
  Node *rest =
      node_of(forest, NODE_COMPREHENSION,
              node_of(forest, NODE_FOR_CLAUSE, items, node_of(forest, NODE_TUPLE, key, value)),
              node_of(forest, NODE_IF_CLAUSE, is_kept, NULL));
  rest->makes = NODE_DICT;
  return node_add(forest, rest,
                  node_of(forest, NODE_PAIR, build_again(forest, key), build_again(forest, value)));
}
