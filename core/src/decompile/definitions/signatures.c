// A def's parameters, with the defaults and annotations that the code around it supplies.
#include "decompile/definitions/unit.h"

static void add_parameter(Unit *unit, Node *def, uint32_t slot, const char *stars) {
  Forest *forest = unit->forest;
  if (slot >= unit->body->code->variables.count)
    return;
  Node *name = node_text(forest, NODE_VARIABLE, variable_name(unit, slot), NULL, NULL);
  node_add(forest, kid(def, DEFINED_PARAMETERS), build_parameter(forest, stars, name));
}

void add_parameters(Unit *unit, Node *def) {
  const CodeHeader *header = &unit->body->code->header;
  Node *parameters = kid(def, DEFINED_PARAMETERS);
  uint32_t positional = header->argument_count, named = positional + header->keyword_only_count;
  uint32_t starred = named;
  for (uint32_t slot = 0; slot < positional && unit_ok(unit); slot++) {
    add_parameter(unit, def, slot, "");
    if (slot + 1 == header->positional_only_count)
      node_add(unit->forest, parameters, build_word(unit->forest, "/"));
  }
  if (header->flags & CO_VARARGS)
    add_parameter(unit, def, starred++, "*");
  else if (header->keyword_only_count)
    node_add(unit->forest, parameters, build_word(unit->forest, "*"));
  for (uint32_t slot = positional; slot < named && unit_ok(unit); slot++)
    add_parameter(unit, def, slot, "");
  if (header->flags & CO_VARKEYWORDS)
    add_parameter(unit, def, starred, "**");
}

// ---- Values by name ----

// Annotations are a tuple of names and values in turn, or from 3.14 a dict, like keyword defaults.
static uint32_t entry_count(const Node *entries) {
  return node_is(entries, NODE_DICT) ? entries->kids.count : kid_count(entries) / 2;
}

static Node *entry_item(const Node *entries, uint32_t nth, bool is_value) {
  if (entries->kind == NODE_DICT)
    return kid(kid(entries, nth), is_value);
  return kid(entries, 2 * nth + is_value);
}

static bool is_plain_tuple(const Node *tuple) {
  for (uint32_t i = 0; i < kid_count(tuple); i++)
    if (node_is(kid(tuple, i), NODE_STAR))
      return false;
  return node_is(tuple, NODE_TUPLE);
}

static bool are_named_entries(const Node *entries) {
  if (!node_is(entries, NODE_DICT) && (!is_plain_tuple(entries) || entries->kids.count % 2))
    return false;
  for (uint32_t nth = 0; nth < entry_count(entries); nth++)
    if (!node_is_constant(entry_item(entries, nth, false), OBJECT_STRING) ||
        !entry_item(entries, nth, true))
      return false;
  return true;
}

// They mostly stand in the parameters' order, so the search starts after the last one found.
static Node *find_parameter(const Node *parameters, const Object *name, uint32_t *from) {
  for (uint32_t passed = 0; passed < kid_count(parameters); passed++) {
    Node *parameter = kid(parameters, (*from)++ % parameters->kids.count);
    if (node_is_named(kid(parameter, 0), object_text(name)))
      return parameter;
  }
  return NULL;
}

static void put_value(Unit *unit, Node *group, Node *value) {
  if (!group || group->kids.count)
    program_inexact(unit->program, "a default or annotation that no parameter has");
  else
    node_add(unit->forest, group, value);
}

static void add_keyword_defaults(Unit *unit, const Node *entries, Node *def) {
  for (uint32_t nth = 0, from = 0; nth < entry_count(entries); nth++) {
    const Node *parameter = find_parameter(kid(def, DEFINED_PARAMETERS),
                                           entry_item(entries, nth, false)->object, &from);
    put_value(unit, kid(parameter, PARAMETER_DEFAULT),
              define_expression(unit, entry_item(entries, nth, true)));
  }
}

// `unit` is the one that evaluates them.
static void add_annotations(Unit *unit, const Node *entries, Node *def) {
  for (uint32_t nth = 0, from = 0; nth < entry_count(entries); nth++) {
    const Object *name = entry_item(entries, nth, false)->object;
    Node *value = annotation_of(unit, define_expression(unit, entry_item(entries, nth, true)));
    if (object_is_text(name, "return")) {
      put_value(unit, kid(def, DEFINED_RETURNS), value);
      continue;
    }
    const Node *parameter = find_parameter(kid(def, DEFINED_PARAMETERS), name, &from);
    if (node_is(value, NODE_ONLY_ITEM) && parameter && strcmp(parameter->text, "*") == 0)
      value->kind = NODE_STAR;
    put_value(unit, kid(parameter, PARAMETER_ANNOTATION), value);
  }
}

static void add_lazy_annotations(Unit *unit, const Node *annotate, Node *def) {
  Unit annotator;
  const Node *statement =
      unit_open_helper(&annotator, unit, annotate) ? lazy_statements(annotator.body) : NULL;
  if (node_is(statement, NODE_RETURN) && node_is(kid(statement, 0), NODE_DICT) &&
      are_named_entries(kid(statement, 0)))
    add_annotations(&annotator, kid(statement, 0), def);
  else
    program_inexact(unit->program, "annotations that need statements");
}

// ---- The parts together ----

bool parts_fit_signature(Unit *unit, Node *function) {
  for (uint32_t i = 0; i < function->kids.count && unit_ok(unit); i++) {
    Node *part = kid(function, i);
    const Node *value = node_set(part, 0, tuple_spread(unit->forest, kid(part, 0)));
    bool fits = true;
    if (part->part == PART_DEFAULTS)
      fits = is_plain_tuple(value) && value->kids.count &&
             value->kids.count <= function->object->code->header.argument_count;
    else if (part->part == PART_KEYWORD_DEFAULTS || part->part == PART_ANNOTATIONS)
      fits = are_named_entries(value);
    else if (part->part == PART_ANNOTATE)
      fits = node_is(value, NODE_FUNCTION) && closure_fits(unit, value);
    if (!fits)
      return false;
  }
  return unit_ok(unit);
}

static void add_defaults(Unit *unit, const Node *defaults, Node *def) {
  const Node *parameters = kid(def, DEFINED_PARAMETERS);
  uint32_t without = def->object->code->header.argument_count - defaults->kids.count;
  for (uint32_t i = 0, nth = 0; i < kid_count(parameters); i++) {
    const Node *parameter = kid(parameters, i);
    if (parameter->kind != NODE_PARAMETER || nth++ < without || !kid(defaults, nth - 1 - without))
      continue;
    put_value(unit, kid(parameter, PARAMETER_DEFAULT),
              define_expression(unit, kid(defaults, nth - 1 - without)));
  }
}

void add_parts(Unit *unit, Node *function, Node *def) {
  for (uint32_t i = 0; i < function->kids.count && unit_ok(unit); i++) {
    const Node *part = kid(function, i);
    if (part->part == PART_DEFAULTS)
      add_defaults(unit, kid(part, 0), def);
    else if (part->part == PART_KEYWORD_DEFAULTS)
      add_keyword_defaults(unit, kid(part, 0), def);
    else if (part->part == PART_ANNOTATIONS)
      add_annotations(unit, kid(part, 0), def);
    else if (part->part == PART_ANNOTATE)
      add_lazy_annotations(unit, kid(part, 0), def);
  }
}
