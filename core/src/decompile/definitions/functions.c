// Makes the def of a function's code.
#include "code/generated_names.h"
#include "decompile/definitions/unit.h"

Node *function_part(const Node *function, FunctionPart part) {
  for (uint32_t i = 0; i < kid_count(function); i++)
    if (kid(function, i)->part == part)
      return kid(kid(function, i), 0);
  return NULL;
}

bool is_lambda(const Node *function) {
  return strcmp(function_name(function), "<lambda>") == 0;
}

bool is_class_body(const Node *function) {
  return !(function->object->code->header.flags & CO_OPTIMIZED);
}

// ---- Closures ----

// The name of the code's next free variable, or NULL. `next` starts at 0.
static const char *next_free_name(const CodeObject *code, uint32_t *next) {
  if (code->free_names)
    return *next < code->free_names->size ? object_text(code->free_names->items[(*next)++]) : NULL;
  for (; *next < code->variable_kinds->size && *next < code->variable_names->size; ++*next)
    if (code->variable_kinds->bytes[*next] & VARIABLE_FREE)
      return object_text(code->variable_names->items[(*next)++]);
  return NULL;
}

bool closure_fits(const Unit *unit, const Node *function) {
  const Node *cells = function_part(function, PART_CLOSURE);
  uint32_t count = 0, next = 0;
  for (const char *name; (name = next_free_name(function->object->code, &next));) {
    const Node *cell = kid(cells, count++);
    if (!node_is(cell, NODE_CELL) ||
        strcmp(code_variable_name(unit->body->code, cell->slot), name) != 0)
      return false;
  }
  return !cells || (cells->kind == NODE_TUPLE && count == cells->kids.count);
}

// The compiler puts free variables in the order of their names, so cells must come in that order.
bool has_sorted_free_names(const CodeObject *code) {
  uint32_t next = 0;
  for (const char *last = "", *name; (name = next_free_name(code, &next)); last = name)
    if (strcmp(last, name) >= 0)
      return false;
  return true;
}

static bool is_resume_function(const Code *code) {
  return strncmp(object_text(code->header.name), RESUME_PREFIX, strlen(RESUME_PREFIX)) == 0;
}

void add_cells(Unit *unit, Node *definition) {
  const Code *code = unit->body->code;
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (code->variables.items[slot].kind & VARIABLE_FREE)
      node_add(unit->forest, kid(definition, DEFINED_CELLS),
               node_text(unit->forest, NODE_VARIABLE, variable_name(unit, slot), NULL, NULL));
}

// ---- Bodies ----

static Node *first_iterable(const Node *clause) {
  Node *iterable = node_is(clause, NODE_FOR_CLAUSE) ? kid(clause, 0) : NULL;
  while (node_is(iterable, NODE_ITERATOR))
    iterable = kid(iterable, 0);
  return iterable;
}

// What the def returns, if that is all it does and it is a comprehension over the parameter.
Node *sole_comprehension(const Node *def) {
  const Node *statement = suite_only(&def->suites->body);
  Node *value = node_is(statement, NODE_RETURN) ? kid(statement, 0) : NULL;
  bool is_one = node_is(value, NODE_COMPREHENSION) && kid_count(kid(def, DEFINED_PARAMETERS)) == 1;
  return is_one && node_is_named(first_iterable(kid(value, 0)), ITERABLE) ? value : NULL;
}

// (t for ... for t in x)  is  (*x for ...)
static void star_element(Forest *forest, Node *generator) {
  const Node *element = last_kid(generator), *clause = kid(generator, generator->kids.count - 2);
  if (generator->kids.count < 3 || !node_is(element, NODE_TEMPORARY) || clause->is_async ||
      !node_is(kid(clause, 0), NODE_ITERATOR) || !node_holds(kid(clause, 1), element->temporary))
    return;
  generator->kids.count -= 2;
  node_add(forest, generator, node_of(forest, NODE_STAR, kid(kid(clause, 0), 0), NULL));
}

// for x in .0: yield x  becomes  return (x for x in .0)
static bool return_generator(Unit *unit, Node *def) {
  Node *loops = suite_only(&def->suites->body);
  if (!node_is(loops, NODE_ADD) || loops->makes != NODE_YIELD ||
      !node_is_named(first_iterable(kid(loops, 1)), ITERABLE))
    return false;
  Node *generator = node_new(unit->forest, NODE_COMPREHENSION);
  generator->makes = NODE_YIELD;
  generator->instr = loops->instr;
  for (uint32_t i = 1; i < loops->kids.count; i++)
    node_add(unit->forest, generator, kid(loops, i));
  star_element(unit->forest, generator);
  suite_replace(&def->suites->body, loops, node_of(unit->forest, NODE_RETURN, generator, NULL));
  def->is_async = false;
  return true;
}

// From 3.15 a generator expression takes its iterator when it is called, and not when it is first
// resumed. A def that does the same needs another around it.
static Node *start_early(Unit *unit, Node *generator) {
  Forest *forest = unit->forest;
  const Code *code = unit->body->code;
  bool is_async = false;
  for (uint32_t i = 0; i < code->instrs.count && code_op(code, i) != OP_RETURN_GENERATOR; i++)
    is_async |= code_op(code, i) == OP_GET_AITER;
  if (code->header.argument_count != 1 || strcmp(code_variable_name(code, 0), ITERABLE) != 0)
    program_inexact(unit->program, "a generator that does something before it starts");
  Node *def = build_definition(forest, NODE_DEF);
  def->object = generator->object;
  add_parameters(unit, def);
  add_cells(unit, def);
  Node *iterator =
      node_of(forest, NODE_ITERATOR, node_text(forest, NODE_VARIABLE, ITERABLE, NULL, NULL), NULL);
  iterator->is_async = is_async;
  Node *call =
      build_call(forest, name_in_passing(unit, generator, NULL, "<generator>"), iterator, NULL);
  suite_append(&def->suites->body, generator);
  suite_append(&def->suites->body, node_of(forest, NODE_RETURN, call, NULL));
  return def;
}

// A resume function has the constants of the function that it is cut from, docstring and all.
static const Object *docstring_in(const Unit *unit) {
  const Code *code = unit->body->code;
  const char *name = object_text(code->header.name);
  const Object *first = code->constants && code->constants->size ? code->constants->items[0] : NULL;
  bool is_marked = !code->version->marks_docstrings || code->header.flags & CO_HAS_DOCSTRING;
  bool is_def = name[0] != '<' && !is_resume_function(code);
  bool is_known = is_def && is_marked && !unit->program->options->is_printed;
  return is_known && first && first->kind == OBJECT_STRING ? first : NULL;
}

bool has_yield(const Node *node) {
  if (node->kind == NODE_YIELD || node->kind == NODE_YIELD_FROM ||
      (node->kind == NODE_ADD && node->makes == NODE_YIELD))
    return true;
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (has_yield(kid(node, i)))
      return true;
  return false;
}

static void find_yield(void *found, Suite *suite, Node *statement) {
  (void)suite;
  *(bool *)found = *(bool *)found || has_yield(statement);
}

// The compiler drops a `yield` that cannot be reached, but still makes a generator.
static void keep_generator(Unit *unit) {
  Forest *forest = unit->forest;
  bool yields = false;
  if (!(unit->body->code->header.flags & (CO_GENERATOR | CO_ASYNC_GENERATOR)) ||
      unit->program->options->is_printed)
    return;
  suite_visit(&unit->body->statements, find_yield, &yields);
  if (yields)
    return;
  Node *yield = node_of(forest, NODE_YIELD, build_singleton(forest, OBJECT_NONE), NULL);
  suite_append(&unit->body->statements,
               build_never(forest, node_of(forest, NODE_EXPRESSION, yield, NULL)));
}

Node *def_of_unit(Unit *unit) {
  Body *body = unit->body;
  uint32_t flags = body->code->header.flags;
  unit->forest->instr = NONE;
  keep_generator(unit);
  define_statements(unit);
  unit->forest->instr = NONE;
  Node *def = build_definition(unit->forest, NODE_DEF);
  def->object = unit->object;
  def->is_async = flags & (CO_COROUTINE | CO_ASYNC_GENERATOR);
  if (!unit_ok(unit))
    return def;
  const Node *only = suite_only(&body->statements);
  bool does_nothing = node_is(only, NODE_RETURN) &&
                      (!only->kids.count || node_is_constant(kid(only, 0), OBJECT_NONE));
  if (!does_nothing)
    def->suites->body = body->statements;
  add_parameters(unit, def);
  add_cells(unit, def);
  if (flags & CO_ITERABLE_COROUTINE && !is_resume_function(body->code))
    node_add(unit->forest, kid(def, DEFINED_DECORATORS),
             build_group(unit->forest, build_imported(unit->forest, "types", "coroutine")));
  if (docstring_in(unit))
    suite_put_after(&def->suites->body, NULL, docstring_of(unit, docstring_in(unit)));
  if (!return_generator(unit, def) && body->starts_early)
    return start_early(unit, def);
  if (!unit->outer)
    unit->program->wraps_comprehension = sole_comprehension(def) != NULL;
  return def;
}

Node *bare_def_of(Unit *unit, const Node *function) {
  Unit inner;
  Node *def = is_generic_scope(function) ? generic_scope_def(unit, function) : NULL;
  if (!def && unit_open(&inner, unit, function))
    def = def_of_unit(&inner);
  if (!def || !unit_ok(unit))
    return NULL;
  kid(def, DEFINED_PARAMETERS)->instr = unit_instr(unit, function);
  return def;
}

Node *def_of(Unit *unit, Node *function) {
  if (is_class_body(function) || !closure_fits(unit, function) ||
      !parts_fit_signature(unit, function))
    return NULL;
  Node *def = bare_def_of(unit, function);
  if (def)
    add_parts(unit, function, def);
  return def;
}
