// t-strings.
#include "decompile/spelling/spelling.h"

#include "decompile/print/print.h"

static uint32_t conversion_of(const Node *interpolation) {
  return (uint8_t) "\0sra"[interpolation->argument >> 2 & 3];
}

// Whether two texts are one expression: they differ at most in spaces and in the kind of quotes.
static bool reads_alike(const char *ours, const char *theirs) {
  for (char our_quote = 0, their_quote = 0;; ours++, theirs++) {
    if (!our_quote) {
      ours += strspn(ours, " ");
      theirs += strspn(theirs, " ");
    }
    bool are_quotes = *ours && *theirs && strchr("'\"", *ours) && strchr("'\"", *theirs);
    if (are_quotes && !our_quote) {
      our_quote = *ours;
      their_quote = *theirs;
    } else if (our_quote && *ours == our_quote && *theirs == their_quote) {
      our_quote = 0;
    } else if (*ours != *theirs || !*ours) {
      return *ours == *theirs;
    }
  }
}

// An interpolation keeps its expression's text, so the field must have that very text.
static Node *template_field(Program *program, const Node *interpolation) {
  const Node *source = kid(interpolation, 1);
  if (!node_is(interpolation, NODE_OPERATION) || interpolation->op != OP_BUILD_INTERPOLATION ||
      !node_is_constant(source, OBJECT_STRING))
    return NULL;
  const char *ours = expression_text(program, kid(interpolation, 0));
  if (!ours || !reads_alike(ours, object_text(source->object)))
    return NULL;
  program->forest.instr = interpolation->instr;
  Node *field = node_text(&program->forest, NODE_FORMATTED, object_text(source->object),
                          kid(interpolation, 0), NULL);
  field->conversion = conversion_of(interpolation);
  return field;
}

static Node *template_class(Forest *forest, const char *name) {
  return build_attribute(forest, build_imported(forest, "string.templatelib", "templatelib"), name);
}

Node *spell_interpolation(Program *program, Node *operation) {
  Forest *forest = &program->forest;
  char letter[] = {(char)conversion_of(operation), 0};
  Node *call = build_call(forest, template_class(forest, "Interpolation"), kid(operation, 0),
                          kid(operation, 1));
  node_add(forest, call,
           letter[0] ? build_string(forest, letter) : build_singleton(forest, OBJECT_NONE));
  return node_add(forest, call, kid(operation, 2));
}

// Template('text', Interpolation(...), 'text')
static Node *template_call(Program *program, Node *operation) {
  Forest *forest = &program->forest;
  const Node *strings = kid(operation, 0), *fields = kid(operation, 1);
  Node *call = build_call(forest, template_class(forest, "Template"), NULL, NULL);
  for (uint32_t i = 0; i < strings->object->size; i++) {
    node_add(forest, call, node_constant(forest, strings->object->items[i]));
    node_add(forest, call, spell_expression(program, kid(fields, i)));
  }
  return call;
}

static bool has_template_shape(const Node *strings, const Node *fields) {
  bool has_none = node_is_constant(fields, OBJECT_TUPLE) && !fields->object->size;
  if (!node_is_constant(strings, OBJECT_TUPLE) || (!has_none && !node_is(fields, NODE_TUPLE)) ||
      strings->object->size != fields->kids.count + 1)
    return false;
  for (uint32_t i = 0; i < strings->object->size; i++)
    if (strings->object->items[i]->kind != OBJECT_STRING)
      return false;
  return true;
}

Node *spell_template(Program *program, Node *operation) {
  Forest *forest = &program->forest;
  const Node *strings = kid(operation, 0), *fields = kid(operation, 1);
  if (!has_template_shape(strings, fields)) {
    for (uint32_t i = 0; i < operation->kids.count; i++)
      node_set(operation, i, spell_expression(program, kid(operation, i)));
    forest->instr = operation->instr;
    return call_helper(program, HELPER_TEMPLATE, operation);
  }
  forest->instr = operation->instr;
  Node *template = node_new(forest, NODE_TEMPLATE);
  for (uint32_t i = 0; i < fields->kids.count; i++) {
    Node *interpolation = kid(fields, i);
    if (interpolation->kind == NODE_OPERATION)
      node_set(interpolation, 0, spell_expression(program, kid(interpolation, 0)));
    Node *field = template_field(program, interpolation);
    if (!field)
      return template_call(program, operation);
    node_add(forest, template, node_constant(forest, strings->object->items[i]));
    node_add(forest, template, field);
  }
  for (uint32_t i = 0; i < fields->kids.count && arena_ok(program->arena); i++)
    if (kid(kid(fields, i), 2))
      node_add(forest, kid(template, 2 * i + 1), spell_format(program, kid(kid(fields, i), 2)));
  return node_add(forest, template,
                  node_constant(forest, strings->object->items[fields->kids.count]));
}
