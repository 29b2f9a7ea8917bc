#include "decompile/definitions/definitions.h"

#include "code/generated_names.h"
#include "decompile/definitions/unit.h"
#include "decompile/simplify/simplify.h"

enum { CO_FUTURE_ANNOTATIONS = 0x1000000 };

// Later stages recurse through the whole tree, on a stack that is small in WebAssembly.
enum { MAX_DEPTH = 1200, DEPTH_OF_UNIT = 30 };

static void unit_start(Unit *unit) {
  Body *body = unit->body;
  if (body->inexact)
    program_inexact(unit->program, body->inexact);
  for (uint32_t slot = 0; slot < body->code->variables.count; slot++)
    unit->has_cells |= body->code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE);
  unit->is_of_split = is_of_split(&body->code->header, body->code->constants);
  unit->namesakes = NEW(unit->program->arena, Namesakes, body->code->variables.count);
  displays_flatten(unit->forest, &body->statements);
  simplify(unit->program->arena, body);
  if (unit_ok(unit))
    cases_gather(unit->forest, &body->statements);
}

bool unit_open(Unit *unit, const Unit *outer, const Node *function) {
  Program *program = outer->program;
  *unit = (Unit){program, outer->forest, function->object, .outer = outer,
                 .depth = outer->depth + DEPTH_OF_UNIT};
  if (closure_fits(outer, function))
    unit->cells = function_part(function, PART_CLOSURE);
  if (unit->depth > MAX_DEPTH) {
    program_inexact(program, "functions that are nested too deeply");
    return false;
  }
  if (program_spend(program, function->object->code->bytecode->size))
    unit->body = body_make(program->arena, function->object, program->options);
  if (unit->body)
    unit_start(unit);
  else if (error_catch(program->arena->error, ERROR_BYTECODE, &(Error){0}))
    program_inexact(program, "a nested function that does not verify");
  return unit->body && unit_ok(unit);
}

bool unit_open_helper(Unit *unit, const Unit *outer, const Node *function) {
  if (!node_is(function, NODE_FUNCTION) || !closure_fits(outer, function) ||
      !unit_open(unit, outer, function))
    return false;
  unit->sees_class = outer->sees_class || outer->body->kind == BODY_CLASS;
  return true;
}

// ---- Expressions ----

// Where the text has no class around it: (__classdict__['x'] if 'x' in __classdict__ else x).
static Node *spell_class_lookup(Unit *unit, Node *name) {
  Forest *forest = unit->forest;
  Node *namespace = node_text(forest, NODE_VARIABLE, "__classdict__", NULL, NULL);
  namespace->is_free = true;
  name->looks_in_class = false;
  Node *is_there = build_comparison(forest, build_string(forest, name->text), "in", namespace);
  Node *found = node_of(forest, NODE_SUBSCRIPT, build_again(forest, namespace),
                        build_string(forest, name->text));
  return node_add(forest, node_of(forest, NODE_CHOICE, is_there, found), name);
}

static Node *define_kids(Unit *unit, Node *node) {
  for (uint32_t i = 0; i < node->kids.count; i++)
    node_set(node, i, define_expression(unit, kid(node, i)));
  return node;
}

// Its first iterable is evaluated outside it.
static Node *define_comprehension(Unit *unit, Node *node) {
  const struct Binder binder = {node, unit->binder};
  Node *first = kid(node, 0);
  node_set(first, 0, define_expression(unit, kid(first, 0)));
  unit->binder = &binder;
  node_set(first, 1, define_expression(unit, kid(first, 1)));
  for (uint32_t i = 1; i < node->kids.count; i++)
    node_set(node, i, define_expression(unit, kid(node, i)));
  unit->binder = binder.outer;
  return node;
}

static Node *define_node(Unit *unit, Node *node) {
  switch (node->kind) {
  case NODE_VARIABLE:
  case NODE_CELL:
  case NODE_GLOBAL:
    if (node->kind != NODE_GLOBAL)
      node = name_variable(unit, node);
    return node->looks_in_class && !unit->sees_class ? spell_class_lookup(unit, node) : node;
  case NODE_CONSTANT:
    return node->object->kind == OBJECT_CODE ? code_value(unit, node) : node;
  case NODE_COMPREHENSION:
    return define_comprehension(unit, node);
  case NODE_FUNCTION:
    return function_value(unit, node);
  case NODE_CALL:
  case NODE_AWAIT: {
    Node *comprehension = comprehension_value(unit, node);
    return comprehension ? comprehension : define_kids(unit, node);
  }
  default:
    return define_kids(unit, node);
  }
}

Node *define_expression(Unit *unit, Node *node) {
  if (!node || !unit_ok(unit) || node->is_defined)
    return node;
  unit->forest->instr = NONE;
  unit->depth++;
  node = define_node(unit, node);
  unit->depth--;
  node->instr = unit_instr(unit, node);
  return node;
}

// ---- Statements ----

// NULL if the value is no def, class or alias.
static const char *name_given(const Unit *unit, const Node *value) {
  if (node_is(value, NODE_FUNCTION))
    return function_name(value)[0] == '<' ? NULL : function_name(value);
  if (makes_class(value))
    return function_name(kid(value, 1));
  return is_generic(value) ? generic_name(unit->program->arena, value) : NULL;
}

static Node *definition_of(Unit *unit, Node *value) {
  if (value->kind == NODE_FUNCTION)
    return def_of(unit, value);
  return makes_class(value) ? class_of(unit, value) : generic_of(unit, value);
}

static void add_decorators(Unit *unit, Node *definition, Node *value, const Node *decorated) {
  if (value == decorated || !unit_ok(unit))
    return;
  add_decorators(unit, definition, kid(value, 1), decorated);
  Node *decorator = build_group(unit->forest, define_expression(unit, kid(value, 0)));
  decorator->instr = unit_instr(unit, value);
  node_prepend(unit->forest, kid(definition, DEFINED_DECORATORS), decorator);
}

static bool is_mentioned(const Code *code, const char *name) {
  uint32_t parameters = header_parameter_count(&code->header);
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if ((slot < parameters || code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE)) &&
        strcmp(code_variable_name(code, slot), name) == 0)
      return true;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (code_info(code, i)->operand == OPERAND_LOCAL
            ? strcmp(code_variable_name(code, instr->arg), name) == 0
            : instr_names(code->version, instr, name))
      return true;
  }
  return false;
}

// Whether a definition that a break parts from its store can have its own name meanwhile.
static bool claim_name(Unit *unit, const char *name) {
  for (uint32_t i = 0; i < unit->claimed.count; i++)
    if (strcmp(unit->claimed.items[i], name) == 0)
      return false;
  return program_spend(unit->program, unit->body->code->instrs.count) &&
         !is_mentioned(unit->body->code, name) && APPEND(unit->program->arena, unit->claimed, name);
}

// A definition that is stored under another name than its own gets a temporary of its own name.
static bool define_assignment(Unit *unit, Suite *suite, Node *statement) {
  Forest *forest = unit->forest;
  Node *target = sole_target(statement), *value = kid(statement, 0), *defined = value;
  while (!name_given(unit, defined) && node_is(defined, NODE_CALL) && defined->kids.count == 2)
    defined = kid(defined, 1);
  if (node_is(target, NODE_TEMPORARY) && node_is(value, NODE_FUNCTION) && !is_lambda(value)) {
    if (!def_before(unit, value, target->temporary))
      return false;
    suite_remove(suite, statement);
    return true;
  }
  const char *name = name_given(unit, defined);
  bool is_passed_on = node_is(target, NODE_TEMPORARY) || node_is_generated(target);
  // Under another name, a decorator or a metaclass would see that before it could be put right.
  bool shows_name = value != defined || !node_is(defined, NODE_FUNCTION);
  if (name && is_passed_on && shows_name && !claim_name(unit, name))
    return false;
  Node *definition = name && target ? definition_of(unit, defined) : NULL;
  if (!definition)
    return false;
  if (definition->kind == NODE_ALIAS && value != defined)
    program_inexact(unit->program, "an alias that is made in passing");
  add_decorators(unit, definition, value, defined);
  definition->instr = unit_instr(unit, statement);
  suite_put_before(suite, statement, definition);
  target = define_expression(unit, target);
  if (node_is_name(target) && defines_name(name, target->text)) {
    node_add(forest, kid(definition, DEFINED_NAME), target);
    suite_remove(suite, statement);
  } else {
    node_set(statement, 0, name_in_passing(unit, definition, NULL, name));
  }
  statement->instr = definition->instr;
  return true;
}

static void define_statement(void *context, Suite *suite, Node *statement) {
  Unit *unit = context;
  bool is_clause = statement->kind == NODE_EXCEPT || statement->kind == NODE_CASE;
  if (!unit_ok(unit))
    return;
  unit->suite = is_clause ? NULL : suite;
  unit->statement = statement;
  unit->forest->instr = NONE;
  if (statement->kind == NODE_ASSIGN && define_assignment(unit, suite, statement))
    return;
  define_kids(unit, statement);
  statement->instr = unit_instr(unit, statement);
  // To delete a local that is never bound only raises the error of reading it.
  if (statement->kind == NODE_DELETE && node_is(kid(statement, 0), NODE_CALL))
    statement->kind = NODE_EXPRESSION;
}

static void measure_nesting(const Suite *suite, uint32_t depth, uint32_t *deepest) {
  for (const Node *statement = suite->first; statement;) {
    const struct Suites *suites = statement->suites;
    *deepest = depth > *deepest ? depth : *deepest;
    statement = statement->next;
    if (!suites)
      continue;
    measure_nesting(&suites->body, depth + 1, deepest);
    measure_nesting(&suites->handlers, depth + 1, deepest);
    if (statement)
      measure_nesting(&suites->otherwise, depth + 1, deepest);
    else
      statement = suites->otherwise.first;
  }
}

void define_statements(Unit *unit) {
  uint32_t nesting = 0;
  measure_nesting(&unit->body->statements, 0, &nesting);
  unit->depth += nesting;
  suite_visit(&unit->body->statements, define_statement, unit);
  unit->suite = NULL;
}

// ---- The whole ----

// A function's text must compile by itself, where nothing would keep its annotations from being
// evaluated, so there they stay strings.
static bool keeps_annotations_as_text(const Body *body) {
  return body->code->header.flags & CO_FUTURE_ANNOTATIONS &&
         (body->kind != BODY_FUNCTION || body->code->version->defers_annotations);
}

void definitions_make(Program *program, Body *body) {
  Unit unit = {program, &program->forest, program->object, body};
  program->kind = body->kind;
  program->annotations_are_text = keeps_annotations_as_text(body);
  unit_start(&unit);
  if (!unit_ok(&unit))
    return;
  if (body->kind == BODY_MODULE) {
    annotations_place(&unit);
    take_docstring(&unit);
    define_statements(&unit);
    program->statements = body->statements;
    return;
  }
  Node *definition = body->kind == BODY_CLASS ? class_of_unit(&unit) : def_of_unit(&unit);
  const char *name = as_identifier(program->arena, object_text(body->code->header.name));
  node_add(unit.forest, kid(definition, DEFINED_NAME), build_word(unit.forest, name));
  suite_append(&program->statements, definition);
}
