// Type parameters and aliases. The compiler makes a definition that has type parameters inside a
// function of its own, which gets the defaults as arguments:
//
//   def <generic parameters of f>(.defaults):
//     parameters = ((T := TYPEVAR('T')),)
//     return SET_FUNCTION_TYPE_PARAMS(FUNCTION f with .defaults, parameters)
#include "decompile/definitions/unit.h"

static const char SCOPE_PREFIX[] = "<generic parameters of ";

// Arguments of CALL_INTRINSIC_1, and of CALL_INTRINSIC_2.
enum { TYPEVAR = 7, PARAMSPEC, TYPEVARTUPLE, SUBSCRIPT_GENERIC, TYPEALIAS };
enum { WITH_BOUND = 2, WITH_CONSTRAINTS, SET_TYPE_PARAMETERS, SET_DEFAULT };

bool is_generic_scope(const Node *function) {
  return node_is(function, NODE_FUNCTION) &&
         strncmp(function_name(function), SCOPE_PREFIX, strlen(SCOPE_PREFIX)) == 0;
}

static bool is_scope_call(const Node *call) {
  return node_is(call, NODE_CALL) && is_generic_scope(kid(call, 0));
}

// Its operand is a tuple of the name, the type parameters or None, and the value's function.
static bool is_alias(const Node *value) {
  return node_is_operation(value, OP_CALL_INTRINSIC_1, TYPEALIAS) &&
         node_is(kid(value, 0), NODE_TUPLE) && kid(value, 0)->kids.count == 3 &&
         node_is_constant(kid(kid(value, 0), 0), OBJECT_STRING);
}

bool is_generic(const Node *value) {
  return is_alias(value) || is_scope_call(value);
}

static const char *name_in_scope(Arena *arena, const Node *function) {
  const char *name = function_name(function) + strlen(SCOPE_PREFIX);
  return arena_printf(arena, "%.*s", (int)strcspn(name, ">"), name);
}

const char *generic_name(Arena *arena, const Node *value) {
  if (is_alias(value))
    return object_text(kid(kid(value, 0), 0)->object);
  return name_in_scope(arena, kid(value, 0));
}

// What a bound, a default or an alias's value evaluates. NULL if it is no expression.
static Node *lazy_value(Unit *unit, const Node *function) {
  Unit evaluator;
  if (!unit_open_helper(&evaluator, unit, function))
    return NULL;
  Node *statement = lazy_statements(evaluator.body);
  const Node *first = evaluator.body->statements.first;
  if (!statement) {
    bool is_empty = !first || (first->kind == NODE_IF && !first->next);
    return is_empty ? build_singleton(unit->forest, OBJECT_NONE) : NULL;
  }
  if (statement->kind == NODE_RETURN && !statement->kids.count)
    return build_singleton(unit->forest, OBJECT_NONE);
  if (node_is(statement, NODE_RETURN))
    return define_expression(&evaluator, kid(statement, 0));
  const Node *unpacked = sole_target(statement);
  if (!node_is(unpacked, NODE_TUPLE) || unpacked->kids.count != 1 ||
      !node_is(statement->next, NODE_RETURN))
    return NULL;
  return node_of(unit->forest, NODE_STAR, define_expression(&evaluator, kid(statement, 0)), NULL);
}

static bool add_lazy_value(Unit *unit, Node *group, const Node *function) {
  Node *value = lazy_value(unit, function);
  node_add(unit->forest, group, value);
  return value != NULL;
}

// NULL for an operation that makes no type parameter.
static const char *stars_of(const Node *maker) {
  if (node_is_operation(maker, OP_CALL_INTRINSIC_1, TYPEVARTUPLE))
    return "*";
  if (node_is_operation(maker, OP_CALL_INTRINSIC_1, PARAMSPEC))
    return "**";
  bool is_plain = node_is_operation(maker, OP_CALL_INTRINSIC_1, TYPEVAR) ||
                  node_is_operation(maker, OP_CALL_INTRINSIC_2, WITH_BOUND) ||
                  node_is_operation(maker, OP_CALL_INTRINSIC_2, WITH_CONSTRAINTS);
  return is_plain ? "" : NULL;
}

static Node *type_parameter_of(Unit *scope, const Node *named) {
  const Node *maker = kid(named, 0), *initial = NULL;
  if (node_is_operation(maker, OP_CALL_INTRINSIC_2, SET_DEFAULT)) {
    initial = kid(maker, 1);
    maker = kid(maker, 0);
  }
  if (!node_is(named, NODE_NAMED) || !stars_of(maker) ||
      !node_is_constant(kid(maker, 0), OBJECT_STRING) || !node_is(kid(named, 1), NODE_VARIABLE) ||
      !defines_name(object_text(kid(maker, 0)->object), kid(named, 1)->text))
    return NULL;
  Node *parameter =
      build_parameter(scope->forest, stars_of(maker), define_expression(scope, kid(named, 1)));
  if (kid(maker, 1) && !add_lazy_value(scope, kid(parameter, PARAMETER_ANNOTATION), kid(maker, 1)))
    return NULL;
  if (initial && !add_lazy_value(scope, kid(parameter, PARAMETER_DEFAULT), initial))
    return NULL;
  return parameter;
}

static Node *with_type_parameters(Unit *scope, Node *definition, const Node *tuple) {
  if (!definition || !node_is(tuple, NODE_TUPLE))
    return NULL;
  for (uint32_t i = 0; i < tuple->kids.count; i++) {
    Node *parameter = type_parameter_of(scope, kid(tuple, i));
    if (!parameter)
      return NULL;
    node_add(scope->forest, kid(definition, DEFINED_TYPE_PARAMETERS), parameter);
  }
  return definition;
}

static Node *alias_of(Unit *unit, const Node *operation) {
  const Node *parts = kid(operation, 0);
  unit->forest->instr = NONE;
  Node *alias = build_definition(unit->forest, NODE_ALIAS);
  if (!add_lazy_value(unit, kid(alias, DEFINED_VALUE), kid(parts, 2)))
    return NULL;
  bool is_plain = node_is_constant(kid(parts, 1), OBJECT_NONE);
  return is_plain ? alias : with_type_parameters(unit, alias, kid(parts, 1));
}

// ---- The function that holds the type parameters ----

// Puts into the expression the values that the statements before it gave to its temporaries, and
// to the compiler's own names. They are evaluated in the order that the definition's text implies.
static Node *resolved(const Node *statement, Node *node) {
  bool is_own = node_is(node, NODE_VARIABLE) && node->text[0] == '.';
  if (is_own || node_is(node, NODE_TEMPORARY)) {
    for (const Node *earlier = statement->previous; earlier; earlier = earlier->previous)
      if (node_same(sole_target(earlier), node))
        return resolved(earlier, kid(earlier, 0));
  }
  for (uint32_t i = 0; i < kid_count(node); i++)
    node_set(node, i, resolved(statement, kid(node, i)));
  return node;
}

// NULL unless all before it only makes values for it.
static Node *returned_value(const Unit *scope) {
  enum { MAX_STATEMENTS = 12 };
  uint32_t count = 0;
  const Node *statement = scope->body->statements.first;
  for (; node_is(statement, NODE_ASSIGN) && count < MAX_STATEMENTS; statement = statement->next) {
    const Node *target = sole_target(statement);
    bool is_own = node_is(target, NODE_VARIABLE) && target->text[0] == '.';
    if (!is_own && (!node_is(target, NODE_TEMPORARY) || target->temporary->uses != 1))
      return NULL;
    count++;
  }
  return node_is(statement, NODE_RETURN) ? resolved(statement, kid(statement, 0)) : NULL;
}

static bool holds_defaults(const Node *part) {
  return part->part == PART_DEFAULTS || part->part == PART_KEYWORD_DEFAULTS;
}

// The defaults are evaluated outside, and passed in.
static Node *generic_def(Unit *unit, Unit *scope, const Node *call, const Node *setting) {
  Node *function = kid(setting, 0);
  uint32_t passed = 0;
  if (!node_is(function, NODE_FUNCTION))
    return NULL;
  for (uint32_t i = 0; i < function->kids.count; i++) {
    Node *part = kid(function, i);
    if (!holds_defaults(part))
      continue;
    Node *values = tuple_spread(unit->forest, kid(call, ++passed));
    if (!node_is(kid(part, 0), NODE_VARIABLE) || !values)
      return NULL;
    values = node_set(part, 0, define_expression(unit, values));
    for (uint32_t nth = 0; nth < values->kids.count; nth++) {
      Node *item = kid(values, nth);
      (item->kind == NODE_PAIR ? kid(item, 1) : item)->is_defined = true;
    }
  }
  return with_type_parameters(scope, def_of(scope, function), kid(setting, 1));
}

// Generic[...] is added as the last base, before any keywords.
static Node *generic_class(Unit *scope, Node *call) {
  for (uint32_t i = 3; i < kid_count(call); i++) {
    const Node *base = kid(call, i);
    if (!node_is_operation(base, OP_CALL_INTRINSIC_1, SUBSCRIPT_GENERIC))
      continue;
    node_remove(call, i);
    return with_type_parameters(scope, class_of(scope, call), kid(base, 0));
  }
  return NULL;
}

Node *generic_of(Unit *unit, Node *value) {
  Unit scope;
  if (is_alias(value))
    return alias_of(unit, value);
  Node *made = unit_open_helper(&scope, unit, kid(value, 0)) ? returned_value(&scope) : NULL;
  if (is_alias(made))
    return alias_of(&scope, made);
  if (node_is_operation(made, OP_CALL_INTRINSIC_2, SET_TYPE_PARAMETERS))
    return generic_def(unit, &scope, value, made);
  return makes_class(made) ? generic_class(&scope, made) : NULL;
}

// ---- That function as a value, where a break parts it from its call ----
//
//   def _generic_parameters_of_f_(___defaults):
//       def f[T](x): ...
//       f.__defaults__ = ___defaults
//       return f

// Moves the parts that hold its defaults to the group `defaults`.
static Node *generic_def_without_defaults(Unit *scope, const Node *setting, Node *defaults) {
  Node *function = kid(setting, 0);
  if (!node_is(function, NODE_FUNCTION))
    return NULL;
  while (function->kids.count && holds_defaults(kid(function, 0))) {
    if (!node_is(kid(kid(function, 0), 0), NODE_VARIABLE))
      return NULL;
    node_add(scope->forest, defaults, kid(function, 0));
    node_remove(function, 0);
  }
  return with_type_parameters(scope, def_of(scope, function), kid(setting, 1));
}

Node *generic_scope_def(Unit *unit, const Node *function) {
  Forest *forest = unit->forest;
  Unit scope;
  Node *made = unit_open(&scope, unit, function) ? returned_value(&scope) : NULL;
  Node *definition = NULL, *defaults = node_new(forest, NODE_GROUP);
  if (is_alias(made))
    definition = alias_of(&scope, made);
  else if (node_is_operation(made, OP_CALL_INTRINSIC_2, SET_TYPE_PARAMETERS))
    definition = generic_def_without_defaults(&scope, made, defaults);
  else if (makes_class(made))
    definition = generic_class(&scope, made);
  const char *own_name = name_in_scope(unit->program->arena, function);
  if (!definition || !unit_ok(unit))
    return NULL;
  forest->instr = NONE;
  Node *def = build_definition(forest, NODE_DEF);
  Node *name = name_in_passing(&scope, definition, NULL, own_name);
  def->object = function->object;
  add_parameters(&scope, def);
  add_cells(&scope, def);
  suite_append(&def->suites->body, definition);
  for (uint32_t i = 0; i < defaults->kids.count; i++) {
    const Node *part = kid(defaults, i);
    suite_append(&def->suites->body,
                 build_part_assignment(forest, build_again(forest, name), part->part,
                                       define_expression(&scope, kid(part, 0))));
  }
  suite_append(&def->suites->body, node_of(forest, NODE_RETURN, name, NULL));
  return def;
}

bool code_is_helper(const CodeObject *code) {
  const char *name = object_text(code->header.name);
  const Object *variables = code->variable_names;
  const Object *first = variables && variables->size ? variables->items[0] : NULL;
  if (strncmp(name, SCOPE_PREFIX, strlen(SCOPE_PREFIX)) == 0)
    return true;
  return first && code->header.positional_only_count == 1 &&
         (object_is_text(first, ".format") || strcmp(name, "__annotate__") == 0);
}
