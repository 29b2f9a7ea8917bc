// Instructions that a break has parted from the rest of their statement.
#include "decompile/spelling/spelling.h"

#include "decompile/tree/identifiers.h"

enum { INTRINSIC_PRINT = 1, INTRINSIC_TYPEALIAS = 11, INTRINSIC_PREP_RERAISE_STAR = 1 };

// Gives the value where it is first needed, and sets `again` to a name for it.
static Node *kept(Forest *forest, Node *value, const char *stem, Node **again) {
  bool is_simple = value->kind == NODE_TEMPORARY || value->kind == NODE_VARIABLE;
  *again = is_simple ? value : build_temporary(forest, stem);
  return is_simple ? value : node_of(forest, NODE_NAMED, value, *again);
}

static Node *zipped(Forest *forest, Node *keys, Node *values) {
  return build_builtin_call(forest, "dict", build_builtin_call(forest, "zip", keys, values), NULL);
}

static Node *tuple_of_kids(Forest *forest, const Node *node, uint32_t first, uint32_t end) {
  Node *tuple = node_new(forest, NODE_TUPLE);
  for (uint32_t i = first; i < end; i++)
    node_add(forest, tuple, kid(node, i));
  return tuple;
}

// ---- Calls and dicts whose names arrive as a value ----

static Node *positional_count(Forest *forest, uint32_t all, Node *names) {
  return node_text(forest, NODE_BINARY, "-", build_integer(forest, (int32_t)all),
                   build_builtin_call(forest, "len", names, NULL));
}

static Node *sliced(Forest *forest, Node *tuple, Node *start, Node *stop) {
  Node *slice = node_of(forest, NODE_SLICE, start ? start : build_singleton(forest, OBJECT_NONE),
                        stop ? stop : build_singleton(forest, OBJECT_NONE));
  return node_of(forest, NODE_SUBSCRIPT, tuple, slice);
}

// f(*(t := (a, b))[:2 - len(names)], **dict(zip(names, t[2 - len(names):])))
static Node *keyword_call(Forest *forest, Node *operation) {
  uint32_t last = operation->kids.count - 1, count = last - 1;
  if (node_take_keywords(forest, operation))
    return operation;
  Node *arguments, *names;
  Node *all = kept(forest, tuple_of_kids(forest, operation, 1, last), "___arguments", &arguments);
  Node *stop =
      positional_count(forest, count, kept(forest, kid(operation, last), "___names", &names));
  Node *start = positional_count(forest, count, build_again(forest, names));
  Node *keywords = zipped(forest, build_again(forest, names),
                          sliced(forest, build_again(forest, arguments), start, NULL));
  return build_call(forest, kid(operation, 0),
                    node_of(forest, NODE_STAR, sliced(forest, all, NULL, stop), NULL),
                    node_of(forest, NODE_DOUBLE_STAR, keywords, NULL));
}

// The keys are a constant that was passed on, so they may as well be read first.
static Node *keyed_dict(Forest *forest, const Node *operation) {
  uint32_t last = operation->kids.count - 1;
  return zipped(forest, kid(operation, last), tuple_of_kids(forest, operation, 0, last));
}

// ---- Imports ----

// Its kids are the level, the names to be imported, and the module's name.
static Node *import_call(Forest *forest, const Node *operation) {
  Node *call = build_builtin_call(forest, "__import__", kid(operation, 2),
                                  build_builtin_call(forest, "globals", NULL, NULL));
  node_add(forest, call, node_text(forest, NODE_KEYWORD, "level", kid(operation, 0), NULL));
  return node_add(forest, call,
                  node_text(forest, NODE_KEYWORD, "fromlist", kid(operation, 1), NULL));
}

// The helper makes a statement of the name, so that must be one that can stand there.
static Node *import_from(Program *program, Node *operation) {
  const Node *name = kid(operation, 1);
  return node_is_constant(name, OBJECT_STRING) && is_identifier(object_text(name->object))
             ? call_helper(program, HELPER_IMPORT_FROM, operation)
             : operation;
}

// ---- Aliases ----

// The compiler makes one that has type parameters in a function of its own, which is never split.
static bool is_cut_alias(const Node *operation) {
  const Node *parts = kid(operation, 0);
  const Node *parameters = node_is(parts, NODE_TUPLE) ? kid(parts, 1) : parts;
  return node_is_operation(operation, OP_CALL_INTRINSIC_1, INTRINSIC_TYPEALIAS) &&
         (node_is_constant(parameters, OBJECT_NONE) || node_is_generated(parameters) ||
          node_is(parameters, NODE_TEMPORARY));
}

// ---- The whole ----

static bool is_simple_target(const Node *target) {
  for (uint32_t i = 0; node_is(target, NODE_TUPLE) && i < target->kids.count; i++)
    if (!is_simple_target(kid(target, i)))
      return false;
  return node_is(target, NODE_TUPLE) || node_is(target, NODE_TEMPORARY) || node_is_name(target);
}

static bool gives_two(const Program *program, const Node *operation) {
  return !program->options->version->has_exception_table &&
         (operation->op == OP_MATCH_CLASS || operation->op == OP_MATCH_KEYS);
}

bool spell_operation_statement(Program *program, Suite *suite, Node *statement) {
  Forest *forest = &program->forest;
  Node *operation = kid(statement, 0);
  Suite before = {0};
  bool is_whole = statement->kind == NODE_ASSIGN || statement->kind == NODE_EXPRESSION;
  if (!is_whole || !node_is(operation, NODE_OPERATION) || !operation_takes_statements(operation))
    return false;
  Node *target = sole_target(statement);
  bool is_direct = is_simple_target(target) && !node_same(target, kid(operation, 0)) &&
                   (target->kind != NODE_TUPLE || gives_two(program, operation));
  if (gives_two(program, operation) && (!is_direct || target->kind != NODE_TUPLE))
    return false;
  if (!is_direct)
    target = build_temporary(forest, NULL);
  for (uint32_t i = 0; i < operation->kids.count; i++)
    node_set(operation, i, spell_expression(program, kid(operation, i)));
  forest->instr = operation->instr;
  if (!arena_ok(program->arena))
    return true;
  Node *made = spell_pattern_test(program, &before, target, operation);
  if (!made)
    return true;
  suite_append(&before, made);
  suite_insert(suite, statement->previous, &before);
  if (is_direct || statement->kind == NODE_EXPRESSION) {
    suite_remove(suite, statement);
    return true;
  }
  node_set(statement, 0, build_again(forest, target));
  return false;
}

Node *spell_operation(Program *program, Node *operation) {
  Forest *forest = &program->forest;
  bool prints = operation->op == OP_PRINT_EXPR ||
                node_is_operation(operation, OP_CALL_INTRINSIC_1, INTRINSIC_PRINT);
  if (prints)
    return build_call(forest, build_imported(forest, "sys", "displayhook"), kid(operation, 0),
                      NULL);
  if (operation->op == OP_PREP_RERAISE_STAR ||
      node_is_operation(operation, OP_CALL_INTRINSIC_2, INTRINSIC_PREP_RERAISE_STAR))
    return call_helper(program, HELPER_LEFT_TO_RAISE, operation);
  if (is_cut_alias(operation))
    return call_helper(program, HELPER_TYPE_ALIAS, operation);
  switch (operation->op) {
  case OP_CHECK_EG_MATCH:
    return call_helper(program, HELPER_SPLIT_GROUP, operation);
  case OP_LOAD_DEREF:
    return call_helper(program, HELPER_CONTENTS, operation);
  case OP_CALL_KW:
  case OP_CALL_FUNCTION_KW:
    return operation->kids.count > 1 ? keyword_call(forest, operation) : operation;
  case OP_BUILD_CONST_KEY_MAP:
    return operation->kids.count ? keyed_dict(forest, operation) : operation;
  case OP_IMPORT_NAME:
    return operation->is_lazy ? operation : import_call(forest, operation);
  case OP_IMPORT_FROM:
    return import_from(program, operation);
  case OP_BUILD_INTERPOLATION:
    return spell_interpolation(program, operation);
  case OP_COPY_DICT_WITHOUT_KEYS:
    return spell_rest_of_mapping(forest, operation);
  case OP_GET_LEN:
    return build_builtin_call(forest, "len", kid(operation, 0), NULL);
  default:
    return operation;
  }
}
