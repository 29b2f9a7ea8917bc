// A function as a value: a lambda, a comprehension, or one that needs a def before its statement.
#include "decompile/definitions/unit.h"

static const char NEEDS_STATEMENTS[] = "a lambda or comprehension that needs statements";

// ---- A def before the statement that needs it ----

Node *name_in_passing(Unit *unit, Node *definition, Temporary *temporary, const char *name) {
  if (!temporary)
    temporary = temporary_new(unit->forest);
  temporary->stem = as_identifier(unit->program->arena, name);
  temporary->own_name = name[0] == '<' ? NULL : name;
  node_add(unit->forest, kid(definition, DEFINED_NAME), node_define(unit->forest, temporary));
  return node_use(unit->forest, temporary);
}

// Whether it gives the same at any place in its statement.
static bool is_steady(const Node *node) {
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (!is_steady(kid(node, i)))
      return false;
  return node_is_inert(node) || node->kind == NODE_VARIABLE || node->kind == NODE_PART ||
         node->kind == NODE_TUPLE || node->kind == NODE_FUNCTION;
}

static bool can_go_before(const Unit *unit, const Node *function) {
  bool is_first = node_is(unit->statement, NODE_ASSIGN) && kid(unit->statement, 0) == function;
  bool may_see_targets = unit->binder && function_part(function, PART_CLOSURE);
  return unit->suite && !may_see_targets && (is_first || is_steady(function));
}

static void put_before(Unit *unit, Node *statement) {
  suite_put_before(unit->suite, unit->statement, statement);
}

static void check_order_of_cells(Unit *unit, const Node *function) {
  if (!has_sorted_free_names(function->object->code))
    program_inexact(unit->program, "a closure of other cells than its names say");
}

// FunctionType(f.__code__, globals(), closure=cells), where the def `f` only lends its code.
static Node *with_closure(Unit *unit, const Node *function, Node *def_name) {
  Forest *forest = unit->forest;
  check_order_of_cells(unit, function);
  return build_function(forest, build_attribute(forest, def_name, "__code__"),
                        build_builtin_call(forest, "globals", NULL, NULL),
                        define_expression(unit, function_part(function, PART_CLOSURE)));
}

static void give_closure(Unit *unit, const Node *function, const Node *name) {
  if (!function_part(function, PART_CLOSURE) || closure_fits(unit, function))
    return;
  Node *made = with_closure(unit, function, build_again(unit->forest, name));
  put_before(unit, build_assignment(unit->forest, build_again(unit->forest, name), made));
}

static void give_parts(Unit *unit, const Node *function, const Node *name) {
  give_closure(unit, function, name);
  for (uint32_t i = 0; i < function->kids.count; i++) {
    const Node *part = kid(function, i);
    if (part->part != PART_CLOSURE)
      put_before(unit, build_part_assignment(unit->forest, build_again(unit->forest, name),
                                             part->part, define_expression(unit, kid(part, 0))));
  }
}

static Node *put_class_body_before(Unit *unit, const Node *function, Temporary *temporary) {
  Forest *forest = unit->forest;
  Node *holder = class_holder(unit, function), *cells = function_part(function, PART_CLOSURE);
  if (!holder)
    return NULL;
  Node *name = name_in_passing(unit, holder, temporary, "<body>");
  if (!cells || closure_fits(unit, function))
    cells = build_attribute(forest, build_again(forest, name), "__closure__");
  else
    cells = define_expression(unit, cells);
  Node *made = build_function(forest, code_in_holder(forest, build_again(forest, name)),
                              build_builtin_call(forest, "globals", NULL, NULL), cells);
  put_before(unit, holder);
  put_before(unit, build_assignment(forest, build_again(forest, name), made));
  return name;
}

// `def` is NULL unless it is made already.
static Node *put_def_before(Unit *unit, Node *function, Node *def, Temporary *temporary) {
  bool is_apart = !def;
  if (is_class_body(function))
    return put_class_body_before(unit, function, temporary);
  if (is_apart)
    def = bare_def_of(unit, function);
  if (!def)
    return NULL;
  Node *name = name_in_passing(unit, def, temporary, function_name(function));
  put_before(unit, def);
  if (is_apart)
    give_parts(unit, function, name);
  return name;
}

Node *def_before(Unit *unit, Node *function, Temporary *name) {
  if (!can_go_before(unit, function))
    return NULL;
  return put_def_before(unit, function, def_of(unit, function), name);
}

// ---- Functions in expressions ----

static Node *unspelt(Unit *unit, const Node *function, const char *what) {
  Arena *arena = unit->program->arena;
  program_inexact(unit->program, NEEDS_STATEMENTS);
  Node *word =
      build_word(unit->forest, arena_printf(arena, "%s[%s]", what,
                                            as_identifier(arena, function_name(function))));
  word->instr = function->instr;
  return word;
}

// On 3.10 a lambda that yields drops its value.
static Node *lambda_of(Unit *unit, Node *def) {
  const Suite *body = &def->suites->body;
  const Node *statement = suite_only(body);
  bool only_yields = node_is(statement, NODE_EXPRESSION) && has_yield(statement) &&
                     !unit->program->options->version->has_exception_table;
  if (def->is_async || (body->first && !node_is(statement, NODE_RETURN) && !only_yields))
    return NULL;
  Node *value = kid(statement, 0) ? kid(statement, 0) : build_singleton(unit->forest, OBJECT_NONE);
  node_add(unit->forest, kid(def, DEFINED_VALUE), value);
  def->kind = NODE_LAMBDA;
  def->suites = NULL;
  def->instr = kid(def, DEFINED_PARAMETERS)->instr;
  return def;
}

// It makes a new function each time that it is evaluated, as a lambda in a comprehension must. The
// def that lends its code stands at the top.
static Node *made_in_place(Unit *unit, const Node *function) {
  Node *def = is_class_body(function) ? NULL : bare_def_of(unit, function);
  if (!def)
    return NULL;
  Node *name = name_in_passing(unit, def, NULL, function_name(function));
  suite_put_after(&unit->body->statements, NULL, def);
  return with_closure(unit, function, name);
}

Node *function_value(Unit *unit, Node *function) {
  bool has_only_closure = function->kids.count == 1 && function_part(function, PART_CLOSURE);
  if (has_only_closure && !closure_fits(unit, function) && !function_takes_statements(function)) {
    Node *made = made_in_place(unit, function);
    return made ? made : unspelt(unit, function, "FUNCTION");
  }
  bool can_go = can_go_before(unit, function);
  bool may_be_lambda = is_lambda(function) && !function_part(function, PART_ANNOTATIONS) &&
                       !function_part(function, PART_ANNOTATE);
  Node *def = can_go || may_be_lambda ? def_of(unit, function) : NULL;
  Node *value = def && may_be_lambda ? lambda_of(unit, def) : NULL;
  if (!value && can_go)
    value = put_def_before(unit, function, def, NULL);
  return value ? value : unspelt(unit, function, "FUNCTION");
}

Node *code_value(Unit *unit, Node *constant) {
  Node *function = node_new(unit->forest, NODE_FUNCTION);
  function->object = constant->object;
  function->instr = constant->instr;
  if (!unit_ok(unit))
    return constant;
  check_order_of_cells(unit, function);
  Node *name = unit->suite ? put_def_before(unit, function, NULL, NULL) : NULL;
  if (node_is(name, NODE_TEMPORARY))
    name->temporary->lends_code = true;
  return name ? build_attribute(unit->forest, name, "__code__") : unspelt(unit, function, "CODE");
}

static bool is_comprehension_call(const Node *call) {
  const Node *function = kid(call, 0), *argument = kid(call, 1);
  return node_is(call, NODE_CALL) && call->kids.count == 2 && node_is(function, NODE_FUNCTION) &&
         function_name(function)[0] == '<' && !is_lambda(function) && !is_generic(call) &&
         argument->kind != NODE_KEYWORD && argument->kind != NODE_STAR &&
         argument->kind != NODE_DOUBLE_STAR;
}

// An asynchronous comprehension is a coroutine, whose text implies the await.
Node *comprehension_value(Unit *unit, Node *node) {
  bool is_awaited = node->kind == NODE_AWAIT;
  Node *call = is_awaited ? kid(node, 0) : node, *function = kid(call, 0);
  if (!is_comprehension_call(call) ||
      is_awaited != (bool)(function->object->code->header.flags & CO_COROUTINE))
    return NULL;
  bool can_go = can_go_before(unit, function);
  Node *def = def_of(unit, function);
  if (!def)
    return NULL;
  Node *argument = define_expression(unit, kid(call, 1));
  Node *comprehension = sole_comprehension(def);
  if (comprehension) {
    node_set(kid(comprehension, 0), 0, argument);
    comprehension->instr = call->instr;
    comprehension->has_own_code = true;
    return comprehension;
  }
  Node *callee = can_go ? put_def_before(unit, function, def, NULL) : NULL;
  node_set(call, 0, callee ? callee : unspelt(unit, function, "FUNCTION"));
  node_set(call, 1, argument);
  call->instr = unit_instr(unit, call);
  return node;
}
