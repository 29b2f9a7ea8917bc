// The annotations of a module or class. Up to 3.13, and under `from __future__ import annotations`,
// each is stored where it stands:
//
//   size = 2; __annotations__['size'] = int
//
// From 3.14 one function evaluates them all when asked. Where it matters whether the statement was
// reached, that leaves a mark, and the function tests it:
//
//   size = 2; __conditional_annotations__.add(0)
//   def __annotate__(format): ...; if 0 in __conditional_annotations__: found['size'] = int
#include "decompile/definitions/unit.h"

#include "base/utf8.h"

static const char MARKS[] = "__conditional_annotations__";

Node *lazy_statements(const Body *body) {
  Node *first = body->statements.first;
  const Node *refusal = node_is(first, NODE_IF) ? suite_only(&first->suites->body) : NULL;
  if (!body->code->version->defers_annotations)
    return first;
  if (!node_is(refusal, NODE_RAISE) || !node_is(kid(refusal, 0), NODE_BUILTIN))
    return NULL;
  return first->next ? first->next : first->suites->otherwise.first;
}

// The compiler stores an annotation's text as ast.unparse gives it, on one line.
Node *annotation_of(Unit *unit, Node *value) {
  if (!unit->program->annotations_are_text || !unit_ok(unit))
    return value;
  const char *text = node_is_constant(value, OBJECT_STRING) ? object_text(value->object) : "";
  const char *shown = printable(unit->program->arena, text);
  if (!text[0] || !shown || strcmp(shown, text) != 0) {
    program_inexact(unit->program, "an annotation that is not kept as its text");
    return value;
  }
  Node *word = build_word(unit->forest, text);
  word->instr = value->instr;
  return word;
}

static int32_t line_of(const Unit *unit, const Node *node) {
  return node->instr == NONE ? -1 : code_at(unit->body->code, node->instr)->position.line;
}

// `annotation` has been through define_expression.
static Node *annotate(Unit *unit, const char *name, Node *annotation) {
  Forest *forest = unit->forest;
  annotation->is_defined = true;
  return node_of(forest, NODE_ANNOTATE, annotation, node_text(forest, NODE_NAME, name, NULL, NULL));
}

// x = 2; x: int  becomes  x: int = 2
static void take_value(Unit *unit, Suite *suite, Node *statement, int32_t line) {
  Node *previous = statement->previous;
  const Node *target = sole_target(previous), *value = kid(previous, 0);
  if (!node_is_name(target) || !node_is_named(kid(statement, 1), target->text) ||
      line_of(unit, previous) != line || value->kind == NODE_IN_PLACE)
    return;
  node_set(statement, 1, sole_target(previous));
  node_add(unit->forest, statement, kid(previous, 0));
  suite_remove(suite, previous);
}

// Something must be annotated for the compiler to set up what it has set up.
static void annotate_nothing(Unit *unit) {
  Forest *forest = unit->forest;
  forest->instr = NONE;
  Node *target = build_attribute(forest, build_singleton(forest, OBJECT_ELLIPSIS), "unused");
  Node *statement = node_of(forest, NODE_ANNOTATE, build_word(forest, "..."), target);
  suite_append(&unit->body->statements, build_never(forest, statement));
}

// ---- Stored where they stand ----

typedef struct {
  Unit *unit;
  uint32_t count;
} Stored;

// An assignment that the source spells out has a place of its own for each part.
static bool is_by_compiler(const Unit *unit, const Node *statement, const Node *dict) {
  const Code *code = unit->body->code;
  return statement->instr == NONE || dict->instr == NONE ||
         position_same(code_at(code, statement->instr)->position,
                       code_at(code, dict->instr)->position);
}

static void take_stored(void *context, Suite *suite, Node *statement) {
  Stored *stored = context;
  Unit *unit = stored->unit;
  const Node *target = sole_target(statement), *key = kid(target, 1);
  if (!node_is(target, NODE_SUBSCRIPT) || !node_is_named(kid(target, 0), "__annotations__") ||
      !node_is_constant(key, OBJECT_STRING) || !is_identifier(object_text(key->object)) ||
      !is_by_compiler(unit, statement, kid(target, 0)) || !unit_ok(unit))
    return;
  Node *annotation = annotation_of(unit, define_expression(unit, kid(statement, 0)));
  unit->forest->instr = statement->instr;
  Node *annotated = annotate(unit, object_text(key->object), annotation);
  suite_replace(suite, statement, annotated);
  take_value(unit, suite, annotated, line_of(unit, annotated));
  stored->count++;
}

static bool sets_up_annotations(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_op(code, i) == OP_SETUP_ANNOTATIONS)
      return true;
  return false;
}

// ---- Evaluated when asked ----

typedef struct {
  const Node *store; // found['name'] = value
  int32_t mark;      // or -1
  int32_t line;
} Entry;

typedef struct {
  Unit *unit, annotator;
  LIST(Entry) entries;
  uint32_t next; // the first that is not placed
  Node *function;
  bool has_marks, is_in_order;
} Deferred;

static bool is_annotator(const Unit *unit, const Node *statement) {
  const char *name = unit->body->kind == BODY_CLASS ? "__annotate_func__" : "__annotate__";
  const Node *function = kid(statement, 0);
  return node_is_named(sole_target(statement), name) && node_is(function, NODE_FUNCTION) &&
         strcmp(function_name(function), "__annotate__") == 0 &&
         function->object->code->header.positional_only_count == 1;
}

static void take_machinery(void *context, Suite *suite, Node *statement) {
  Deferred *deferred = context;
  bool makes_marks = node_is_named(sole_target(statement), MARKS) &&
                     node_is(kid(statement, 0), NODE_SET) && !kid(statement, 0)->kids.count;
  if (is_annotator(deferred->unit, statement))
    deferred->function = kid(statement, 0);
  else if (!makes_marks)
    return;
  deferred->has_marks |= makes_marks;
  suite_remove(suite, statement);
}

static bool add_entry(Deferred *deferred, const Node *statement, const Temporary *found) {
  Entry entry = {statement, -1};
  if (statement->kind == NODE_IF) {
    const Node *test = kid(statement, 0);
    if (!node_is(test, NODE_COMPARE) || !node_is_constant(kid(test, 0), OBJECT_INT) ||
        !node_is_named(kid(kid(test, 1), 0), MARKS) || statement->suites->otherwise.first)
      return false;
    entry = (Entry){statement->suites->body.first, kid(test, 0)->object->integer};
  }
  const Node *target = sole_target(entry.store);
  if (!node_is(target, NODE_SUBSCRIPT) || !node_holds(kid(target, 0), found) ||
      !node_is_constant(kid(target, 1), OBJECT_STRING))
    return false;
  entry.line = line_of(&deferred->annotator, kid(target, 1));
  const Node *rest = entry.store == statement ? NULL : entry.store->next;
  return (!rest || rest->kind == NODE_RETURN) &&
         APPEND(deferred->unit->program->arena, deferred->entries, entry);
}

static bool read_entries(Deferred *deferred) {
  if (!unit_open_helper(&deferred->annotator, deferred->unit, deferred->function))
    return false;
  const Node *statement = lazy_statements(deferred->annotator.body);
  const Temporary *found = temporary_assigned(statement);
  if (!found || !node_is(kid(statement, 0), NODE_DICT) || kid(statement, 0)->kids.count)
    return false;
  for (statement = statement->next; statement && statement->kind != NODE_RETURN;
       statement = statement->next)
    if (!add_entry(deferred, statement, found))
      return false;
  return node_holds(kid(statement, 0), found);
}

// One whose mark is never left was in code that cannot be reached.
static Node *place_next(Deferred *deferred, Suite *suite, Node *before, bool is_reached) {
  Unit *unit = deferred->unit;
  const Entry *entry = &deferred->entries.items[deferred->next++];
  Node *annotation = define_expression(&deferred->annotator, kid(entry->store, 0));
  const char *name = object_text(kid(sole_target(entry->store), 1)->object);
  unit->forest->instr = NONE;
  Node *statement = annotate(unit, name, annotation);
  suite_put_before(suite, before, is_reached ? statement : build_never(unit->forest, statement));
  if (is_reached && unit_ok(unit))
    take_value(unit, suite, statement, entry->line);
  return statement;
}

static const Entry *next_entry(const Deferred *deferred) {
  bool has_more = deferred->next < deferred->entries.count && unit_ok(deferred->unit);
  return has_more ? &deferred->entries.items[deferred->next] : NULL;
}

// The mark that the statement leaves, or -1.
static int32_t mark_of(const Node *statement) {
  const Temporary *marks = temporary_assigned(statement->previous);
  bool is_mark = statement->kind == NODE_ADD && marks && node_holds(kid(statement, 0), marks) &&
                 node_is_named(kid(statement->previous, 0), MARKS) &&
                 node_is_constant(kid(statement, 1), OBJECT_INT);
  return is_mark ? kid(statement, 1)->object->integer : -1;
}

static void place_marked(Deferred *deferred, Suite *suite, Node *add, int32_t mark) {
  const Entry *entry;
  suite_remove(suite, add->previous);
  while ((entry = next_entry(deferred)) && entry->mark >= 0 && entry->mark < mark)
    place_next(deferred, suite, add, false);
  if (entry && entry->mark == mark)
    place_next(deferred, suite, add, true)->instr = add->instr;
  else
    deferred->is_in_order = false;
  suite_remove(suite, add);
}

// Those without a mark go among the body's own statements, by their lines.
static void place_entries(void *context, Suite *suite, Node *statement) {
  Deferred *deferred = context;
  const Entry *entry;
  int32_t line = line_of(deferred->unit, statement);
  if (statement->kind == NODE_TRY && statement->suites->body.first)
    line = line_of(deferred->unit, statement->suites->body.first);
  while (suite == &deferred->unit->body->statements && (entry = next_entry(deferred)) &&
         entry->mark < 0 && entry->line < line)
    place_next(deferred, suite, statement, true);
  if (mark_of(statement) >= 0)
    place_marked(deferred, suite, statement, mark_of(statement));
}

static void place_deferred(Deferred *deferred) {
  Suite *statements = &deferred->unit->body->statements;
  deferred->is_in_order = read_entries(deferred);
  suite_visit(statements, place_entries, deferred);
  for (const Entry *entry; (entry = next_entry(deferred));)
    place_next(deferred, statements, NULL, entry->mark < 0);
  if (!deferred->is_in_order)
    program_inexact(deferred->unit->program, "annotations that are not as the compiler makes them");
}

void annotations_place(Unit *unit) {
  Deferred deferred = {unit};
  Stored stored = {unit};
  bool stores = sets_up_annotations(unit->body->code);
  if (unit->body->code->version->defers_annotations)
    suite_visit(&unit->body->statements, take_machinery, &deferred);
  if (deferred.function)
    place_deferred(&deferred);
  if (stores)
    suite_visit(&unit->body->statements, take_stored, &stored);
  if ((stores || deferred.has_marks) && !stored.count && !deferred.function)
    annotate_nothing(unit);
}
