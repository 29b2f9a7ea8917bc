// Walks the text's tree as the compiler will, and notes how each scope uses each name.
#include "decompile/scopes/table.h"

#include "code/generated_names.h"

// What a name is that stands in some place.
typedef enum {
  STANDS_READ,
  STANDS_ASSIGNED,
  STANDS_BOUND, // a target that can be nothing but a name
} Standing;

static void walk(Table *table, Node *node, Standing standing);
static void walk_suite(Table *table, Suite *suite);

// ---- Scopes ----

static TextScope *scope_open(Table *table, ScopeKind kind) {
  TextScope *scope = NEW(table->arena, TextScope, 1), *outer = table->scope;
  if (!scope)
    return NULL;
  *scope = (TextScope){kind, .outer = outer};
  if (outer) {
    scope->depth = outer->depth + 1;
    scope->class_name = outer->class_name;
    scope->next = outer->first_inner;
    outer->first_inner = scope;
  }
  return table->scope = scope;
}

static void note(Table *table, TextScope *scope, Word *word, uint32_t uses) {
  Entry *entry = entry_of(table, scope, word);
  if (entry) {
    entry->uses |= uses;
    word->uses |= uses;
  }
}

static bool binds(const TextScope *scope, const Word *word) {
  for (const Entry *entry = word->innermost; entry; entry = entry->hidden)
    if (entry->scope->depth <= scope->depth)
      return entry->scope == scope;
  return false;
}

// The innermost scope that binds the word or is no binder. The word may be NULL.
static TextScope *home_of(TextScope *scope, const Word *word) {
  while (scope->kind == SCOPE_BINDER && !(word && binds(scope, word)))
    scope = scope->outer;
  return scope;
}

// Only a def can make a name global for the scopes inside it.
static bool needs_global_outside(const TextScope *scope, uint32_t uses) {
  bool reads_namespace = uses & USE_NAME && !(uses & USE_NAME_ASSIGNED);
  if (scope->kind == SCOPE_CLASS)
    return uses & USE_GLOBAL_INSIDE || reads_namespace;
  return scope->kind == SCOPE_LAMBDA && uses & (USE_GLOBAL | USE_GLOBAL_INSIDE);
}

static void scope_close(Table *table) {
  TextScope *scope = table->scope;
  Node *own_names = filter_listings(table, scope);
  name_temporaries_of(table, scope);
  if (own_names)
    list_own_names(table, scope, own_names);
  table->scope = scope->outer;
  for (const Entry *entry = scope->first; entry; entry = entry->next)
    entry->word->innermost = entry->hidden;
  for (const Entry *entry = scope->first; entry; entry = entry->next)
    if (needs_global_outside(scope, entry->uses))
      note(table, home_of(scope->outer, entry->word), entry->word, USE_GLOBAL_INSIDE);
}

// ---- Names ----

static void mention(Table *table, Node *node, Word *word, bool must_be_name) {
  if (!word->is_identifier || word->text[0] == '_' || node->kind == NODE_BUILTIN)
    (void)APPEND(table->arena, table->mentions,
                 (Mention){node, word, table->scope->class_name, must_be_name});
}

static void walk_name(Table *table, Node *node, Standing standing) {
  Word *word = word_of(table, node->text);
  if (!word)
    return;
  TextScope *home = home_of(table->scope, word);
  bool is_direct = home == table->scope, assigns = standing != STANDS_READ;
  mention(table, node, word, standing == STANDS_BOUND || table->is_in_pattern);
  if (node->kind == NODE_VARIABLE)
    note(table, home, word, USE_VARIABLE | (assigns ? USE_VARIABLE_ASSIGNED : 0));
  else if (node->kind == NODE_NAME)
    note(table, home, word, USE_NAME | (assigns ? USE_NAME_ASSIGNED : 0));
  else if (node->kind == NODE_GLOBAL && !is_direct && !assigns)
    note(table, home, word, USE_GLOBAL_INSIDE);
  else if (node->kind == NODE_GLOBAL)
    note(table, home, word, USE_GLOBAL | (assigns ? USE_GLOBAL_ASSIGNED : 0));
}

static void walk_temporary(Table *table, Passing passing) {
  Temporary *temporary = passing.temporary;
  temporary->is_assigned = true;
  if (temporary->is_surveyed || temporary->constant)
    return;
  temporary->is_surveyed = true;
  (void)APPEND(table->arena, table->scope->temporaries, passing);
}

// An attribute, or what is imported from a module.
static const char *member_name(Table *table, const char *name) {
  const char *class_name = table->scope->class_name;
  if (is_private(name)) {
    table->has_private = true;
    if (class_name && class_name[strspn(class_name, "_")])
      program_inexact(table->program, "a private name that its class would mangle");
  }
  return unmangled(name, class_name);
}

static void walk_kids(Table *table, const Node *node, uint32_t first, Standing standing) {
  for (uint32_t i = first; i < kid_count(node); i++)
    walk(table, kid(node, i), standing);
}

// ---- Comprehensions ----

static void bind(Table *table, const Node *target) {
  if (node_is(target, NODE_VARIABLE)) {
    Word *word = word_of(table, target->text);
    note(table, table->scope, word, USE_VARIABLE | USE_VARIABLE_ASSIGNED);
    if (word)
      word->is_hidden = true;
  } else if (node_is(target, NODE_TEMPORARY)) {
    walk_temporary(table, (Passing){target->temporary});
  }
  bool has_targets = node_is(target, NODE_TUPLE) || node_is(target, NODE_STAR);
  for (uint32_t i = 0; has_targets && i < target->kids.count; i++)
    bind(table, kid(target, i));
}

// Its first iterable is evaluated outside it.
static void walk_comprehension(Table *table, const Node *node) {
  walk(table, kid(kid(node, 0), 0), STANDS_READ);
  if (!scope_open(table, SCOPE_BINDER))
    return;
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (node_is(kid(node, i), NODE_FOR_CLAUSE))
      bind(table, kid(kid(node, i), 1));
  walk(table, kid(kid(node, 0), 1), STANDS_ASSIGNED);
  walk_kids(table, node, 1, STANDS_READ);
  scope_close(table);
}

// ---- Definitions ----

static void walk_parameters(Table *table, const Node *parameters, uint32_t part,
                            Standing standing) {
  for (uint32_t i = 0; i < kid_count(parameters); i++)
    if (node_is(kid(parameters, i), NODE_PARAMETER))
      walk(table, kid(kid(parameters, i), part), standing);
}

// From 3.14 an annotation has a scope of its own, which sees the globals past its class.
static void walk_annotations(Table *table, const Node *parameters, Node *annotation) {
  bool is_apart = table->program->options->version->defers_annotations;
  if (is_apart && !scope_open(table, SCOPE_BINDER))
    return;
  walk_parameters(table, parameters, PARAMETER_ANNOTATION, STANDS_READ);
  walk(table, annotation, STANDS_READ);
  if (is_apart)
    scope_close(table);
}

// The compiler provides these by itself, where it needs them.
static bool is_implied_cell(const char *name) {
  return name[0] == '.' || strcmp(name, "__classdict__") == 0 ||
         strcmp(name, "__conditional_annotations__") == 0;
}

static void walk_body(Table *table, Node *definition) {
  const Node *cells = kid(definition, DEFINED_CELLS);
  bool is_root =
      definition == table->program->statements.first && table->program->kind != BODY_MODULE;
  for (uint32_t i = 0; i < cells->kids.count && !is_root; i++)
    if (!is_implied_cell(kid(cells, i)->text))
      walk(table, kid(cells, i), STANDS_READ);
  ScopeKind kind = definition->kind == NODE_CLASS ? SCOPE_CLASS : SCOPE_DEF;
  TextScope *scope = scope_open(table, definition->kind == NODE_LAMBDA ? SCOPE_LAMBDA : kind);
  if (!scope)
    return;
  if (definition->kind == NODE_CLASS)
    scope->class_name = object_text(definition->object->code->header.name);
  scope->is_part =
      definition->object && is_name_of_part(object_text(definition->object->code->header.name));
  for (uint32_t i = 0; i < cells->kids.count; i++) {
    const char *name = kid(cells, i)->text;
    note(table, scope, word_of(table, name), USE_FREE | (is_implied_cell(name) ? USE_VARIABLE : 0));
  }
  if (definition->kind != NODE_CLASS)
    walk_parameters(table, kid(definition, DEFINED_PARAMETERS), PARAMETER_NAME, STANDS_BOUND);
  walk(table, kid(definition, DEFINED_VALUE), STANDS_READ);
  if (definition->suites) {
    scope->body = &definition->suites->body;
    walk_suite(table, scope->body);
  }
  scope_close(table);
}

// A private def's own name has no mangling, whether or not the text has its class.
static void walk_defined_name(Table *table, Suite *suite, Node *definition) {
  Node *name = kid(kid(definition, DEFINED_NAME), 0);
  if (node_is(name, NODE_TEMPORARY))
    walk_temporary(table, (Passing){name->temporary, suite, definition});
  if (!node_is_name(name))
    return;
  walk(table, name, STANDS_BOUND);
  Word *word = word_of(table, name->text);
  const char *own = definition->object ? object_text(definition->object->code->header.name) : NULL;
  if (!word || !own || strcmp(own, unmangled(word->text, table->scope->class_name)) == 0)
    return;
  if (name->kind == NODE_VARIABLE || strcmp(own, word->text) == 0)
    word->spelling = own;
  else
    program_inexact(table->program, "a private name whose class is not in the text");
}

static void walk_definition(Table *table, Suite *suite, Node *definition) {
  const Node *parameters = kid(definition, DEFINED_PARAMETERS);
  const Node *type_parameters = kid(definition, DEFINED_TYPE_PARAMETERS);
  bool has_binder = kid_count(type_parameters) || definition->kind == NODE_ALIAS;
  walk(table, kid(definition, DEFINED_DECORATORS), STANDS_READ);
  walk_parameters(table, parameters, PARAMETER_DEFAULT, STANDS_READ);
  walk_defined_name(table, suite, definition);
  if (has_binder && !scope_open(table, SCOPE_BINDER))
    return;
  for (uint32_t i = 0; i < kid_count(type_parameters); i++)
    bind(table, kid(kid(type_parameters, i), PARAMETER_NAME));
  walk(table, kid(definition, DEFINED_TYPE_PARAMETERS), STANDS_READ);
  if (definition->kind == NODE_CLASS)
    walk_kids(table, parameters, 0, STANDS_READ);
  else if (definition->kind == NODE_DEF)
    walk_annotations(table, parameters, kid(definition, DEFINED_RETURNS));
  if (definition->kind == NODE_ALIAS)
    walk(table, kid(definition, DEFINED_VALUE), STANDS_READ);
  else if (arena_ok(table->arena))
    walk_body(table, definition);
  if (has_binder)
    scope_close(table);
}

// ---- Any node ----

static void walk_call(Table *table, Node *call) {
  const Node *base = kid(kid(call, 0), 0);
  Word *word = call->skips_method && node_is_name(base) ? word_of(table, base->text) : NULL;
  if (word)
    word->is_imported = true;
  note_listing(table, home_of(table->scope, NULL), call);
  walk_kids(table, call, 0, STANDS_READ);
}

static void walk_import(Table *table, Node *statement) {
  statement->text = member_name(table, statement->text);
  for (uint32_t i = 0; i < statement->kids.count; i++) {
    Node *name = kid(statement, i);
    if (name->kind == NODE_KEYWORD)
      name->text = member_name(table, name->text);
    walk(table, name->kind == NODE_KEYWORD ? kid(name, 0) : name, STANDS_BOUND);
  }
}

static void walk_first_then(Table *table, const Node *node, Standing first, Standing rest) {
  walk(table, kid(node, 0), first);
  walk_kids(table, node, 1, rest);
}

static void walk(Table *table, Node *node, Standing standing) {
  if (!node || !arena_ok(table->arena))
    return;
  switch (node->kind) {
  case NODE_TEMPORARY:
    if (!node->temporary->is_surveyed && !node->temporary->constant) {
      node->temporary->is_surveyed = true;
      (void)APPEND(table->arena, home_of(table->scope, NULL)->temporaries,
                   (Passing){node->temporary});
    }
    node->temporary->is_read |= standing == STANDS_READ;
    node->temporary->is_assigned |= standing != STANDS_READ;
    break;
  case NODE_BUILTIN:
  case NODE_VARIABLE:
  case NODE_GLOBAL:
  case NODE_NAME:
    walk_name(table, node, standing);
    break;
  case NODE_ATTRIBUTE:
    node->text = member_name(table, node->text);
    walk_kids(table, node, 0, STANDS_READ);
    break;
  case NODE_CALL:
    walk_call(table, node);
    break;
  case NODE_TUPLE:
  case NODE_STAR:
  case NODE_GROUP:
  case NODE_DELETE:
    walk_kids(table, node, 0, node->kind == NODE_DELETE ? STANDS_ASSIGNED : standing);
    break;
  case NODE_COMPREHENSION:
    walk_comprehension(table, node);
    break;
  case NODE_LAMBDA:
    walk_definition(table, NULL, node);
    break;
  case NODE_ASSIGN:
  case NODE_FOR:
  case NODE_FOR_CLAUSE:
  case NODE_WITH:
    walk_first_then(table, node, STANDS_READ, STANDS_ASSIGNED);
    break;
  case NODE_NAMED:
  case NODE_EXCEPT:
    walk_first_then(table, node, STANDS_READ, STANDS_BOUND);
    break;
  case NODE_AUGMENT:
  case NODE_HELPER:
    walk_first_then(table, node, STANDS_ASSIGNED, STANDS_READ);
    break;
  case NODE_CAPTURE:
    walk_first_then(table, node, STANDS_BOUND, STANDS_READ);
    break;
  case NODE_CASE:
    table->is_in_pattern = true;
    walk(table, kid(node, 0), STANDS_READ);
    table->is_in_pattern = false;
    walk(table, kid(node, 1), STANDS_READ);
    break;
  case NODE_ANNOTATE:
    walk_annotations(table, NULL, kid(node, 0));
    walk(table, kid(node, 1), STANDS_BOUND);
    walk(table, kid(node, 2), STANDS_READ);
    break;
  case NODE_IMPORT:
  case NODE_FROM:
    walk_import(table, node);
    break;
  default:
    walk_kids(table, node, 0, STANDS_READ);
  }
}

static void walk_statement(void *context, Suite *suite, Node *statement) {
  Table *table = context;
  if (node_is_definition(statement) && arena_ok(table->arena))
    walk_definition(table, suite, statement);
  else
    walk(table, statement, STANDS_READ);
}

static void walk_suite(Table *table, Suite *suite) {
  suite_visit(suite, walk_statement, table);
}

void survey_node(Table *table, Node *node) {
  walk(table, node, STANDS_READ);
}

TextScope *survey_program(Table *table) {
  TextScope *module = scope_open(table, SCOPE_MODULE);
  if (!module)
    return NULL;
  module->body = &table->program->statements;
  walk_suite(table, module->body);
  if (arena_ok(table->arena))
    scope_close(table);
  return module;
}
