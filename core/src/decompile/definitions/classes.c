// Class statements, without what the compiler adds to every class, and docstrings.
#include "decompile/definitions/unit.h"

static bool assigns(const Node *statement, const char *name) {
  return node_is(sole_target(statement), NODE_NAME) && node_is_named(sole_target(statement), name);
}

// ---- Docstrings ----

// The least indentation of the lines after the first that are not blank, or NONE if all are.
static uint32_t margin_of(const Object *text) {
  const char *line = object_text(text), *end = line + text->size;
  uint32_t least = NONE;
  while ((line = memchr(line, '\n', (size_t)(end - line))) && ++line < end) {
    uint32_t margin = (uint32_t)strspn(line, " ");
    if (line[margin] != '\n' && line + margin < end && margin < least)
      least = margin;
  }
  return least;
}

// From 3.13 the compiler expands tabs, and takes off the margin and the spaces at the start.
static bool survives_cleaning(const Object *text) {
  uint32_t margin = margin_of(text);
  return object_text(text)[0] != ' ' && !memchr(text->bytes, '\t', text->size) &&
         (!margin || margin == NONE);
}

// Whoever puts a function's or class's text into another will indent it.
Node *docstring_of(Unit *unit, const Object *text) {
  Node *docstring = node_new(unit->forest, NODE_DOCSTRING);
  docstring->object = text;
  if (unit->body->code->version->cleans_docstrings && margin_of(text) != NONE)
    docstring->layout = DOCSTRING_INDENTED;
  else if (unit->program->kind != BODY_MODULE)
    docstring->layout = DOCSTRING_BY_LINE;
  return docstring;
}

void take_docstring(Unit *unit) {
  Suite *statements = &unit->body->statements;
  Node *first = statements->first, *text = kid(first, 0);
  if (!assigns(first, "__doc__") || !node_is_constant(text, OBJECT_STRING) ||
      (unit->body->code->version->cleans_docstrings && !survives_cleaning(text->object)))
    return;
  unit->forest->instr = first->instr;
  suite_replace(statements, first, docstring_of(unit, text->object));
}

// ---- What every class has ----

static bool drop_first(Suite *statements, const char *name, bool has_usual_value) {
  if (!has_usual_value || !assigns(statements->first, name))
    return false;
  suite_remove(statements, statements->first);
  return true;
}

static void drop_opening(Unit *unit) {
  Suite *body = &unit->body->statements;
  if (!drop_first(body, "__module__", node_is_named(kid(body->first, 0), "__name__")))
    return;
  Node *name = body->first;
  bool has_name = drop_first(body, "__qualname__", node_is_constant(kid(name, 0), OBJECT_STRING));
  if (unit->body->code->version->describes_classes)
    drop_first(body, "__firstlineno__", node_is_constant(kid(body->first, 0), OBJECT_INT));
  drop_first(body, "__type_params__",
             unit->outer && node_is_named(kid(body->first, 0), ".type_params"));
  if (has_name && unit->keeps_qualified_name)
    suite_append(body, name);
}

static bool hands_over_cell(const Node *statement) {
  return (assigns(statement, "__classcell__") || assigns(statement, "__classdictcell__")) &&
         node_is(kid(statement, 0), NODE_CELL);
}

// The compiler may have copied these to the end of each branch.
static void drop_closing(void *context, Suite *suite, Node *statement) {
  const Unit *unit = context;
  bool lists_attributes = unit->body->code->version->describes_classes &&
                          assigns(statement, "__static_attributes__") &&
                          node_is_constant(kid(statement, 0), OBJECT_TUPLE) &&
                          (!statement->next || hands_over_cell(statement->next));
  if (lists_attributes || hands_over_cell(statement))
    suite_remove(suite, statement);
}

// ---- The statement ----

bool makes_class(const Node *call) {
  const Node *callee = kid(call, 0), *body = kid(call, 1);
  return node_is(call, NODE_CALL) && node_is(callee, NODE_BUILTIN) &&
         strcmp(callee->text, "__build_class__") == 0 && node_is(body, NODE_FUNCTION) &&
         node_is_string(kid(call, 2), function_name(body));
}

Node *class_of_unit(Unit *unit) {
  drop_opening(unit);
  suite_visit(&unit->body->statements, drop_closing, unit);
  annotations_place(unit);
  take_docstring(unit);
  define_statements(unit);
  unit->forest->instr = NONE;
  Node *class = build_definition(unit->forest, NODE_CLASS);
  class->object = unit->object;
  if (unit_ok(unit))
    class->suites->body = unit->body->statements;
  add_cells(unit, class);
  return class;
}

// A class's body is no def's, so its code is taken from a def that is never called:
//
//   def holder():
//       class A: ...
//   FunctionType([c for c in holder.__code__.co_consts if hasattr(c, 'co_code')][0], ...)
Node *class_holder(Unit *unit, const Node *function) {
  Forest *forest = unit->forest;
  Unit inner;
  if (!is_identifier(function_name(function)) || !unit_open(&inner, unit, function))
    return NULL;
  inner.keeps_qualified_name = true;
  Node *class = class_of_unit(&inner), *holder = build_definition(forest, NODE_DEF);
  node_add(forest, kid(class, DEFINED_NAME),
           node_text(forest, NODE_VARIABLE, function_name(function), NULL, NULL));
  holder->object = function->object;
  add_cells(&inner, holder);
  suite_append(&holder->suites->body, class);
  return unit_ok(unit) ? holder : NULL;
}

Node *code_in_holder(Forest *forest, Node *holder) {
  Temporary *constant = temporary_new(forest);
  Node *constants =
      build_attribute(forest, build_attribute(forest, holder, "__code__"), "co_consts");
  Node *is_code = build_builtin_call(forest, "hasattr", node_use(forest, constant),
                                     build_string(forest, "co_code"));
  Node *codes = node_of(forest, NODE_COMPREHENSION,
                        node_of(forest, NODE_FOR_CLAUSE, constants, node_define(forest, constant)),
                        node_of(forest, NODE_IF_CLAUSE, is_code, NULL));
  codes->makes = NODE_LIST;
  node_add(forest, codes, node_use(forest, constant));
  return node_of(forest, NODE_SUBSCRIPT, codes, build_integer(forest, 0));
}

Node *class_of(Unit *unit, Node *call) {
  const Node *function = kid(call, 1);
  Unit inner;
  if (!closure_fits(unit, function) || function->object->code->header.flags & CO_OPTIMIZED ||
      !is_identifier(function_name(function)) || !unit_open(&inner, unit, function))
    return NULL;
  Node *class = class_of_unit(&inner);
  if (!unit_ok(unit))
    return NULL;
  kid(class, DEFINED_PARAMETERS)->instr = unit_instr(unit, call);
  for (uint32_t i = 3; i < call->kids.count; i++)
    node_add(unit->forest, kid(class, DEFINED_PARAMETERS), define_expression(unit, kid(call, i)));
  return class;
}
