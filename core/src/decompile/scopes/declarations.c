// Adds `global`, `nonlocal` and the like, where the text would otherwise give a name another scope.
#include "decompile/scopes/table.h"

typedef struct {
  Table *table;
  TextScope *scope;
  Node *globals, *nonlocals;
  Suite locals;
} Declarations;

static bool is_function(const TextScope *scope) {
  return scope->kind != SCOPE_MODULE && scope->kind != SCOPE_CLASS;
}

static bool is_variable(const Entry *entry) {
  return entry->uses & (USE_VARIABLE | USE_FREE | USE_TEMPORARY);
}

static Node *name_of_entry(const Declarations *declarations, const Entry *entry) {
  return build_word(&declarations->table->program->forest,
                    word_spelling(entry->word, declarations->scope->class_name));
}

static void declare(Declarations *declarations, Node **statement, const char *keyword,
                    const Entry *entry) {
  Forest *forest = &declarations->table->program->forest;
  if (!*statement)
    *statement = node_text(forest, NODE_DECLARE, keyword, NULL, NULL);
  node_add(forest, *statement, name_of_entry(declarations, entry));
}

static bool needs_global(const TextScope *scope, const Entry *entry) {
  bool is_global = entry->uses & USE_GLOBAL;
  switch (scope->kind) {
  case SCOPE_MODULE: // where another scope declares it, the module has it so too
    return is_global && !entry->word->is_declared;
  case SCOPE_CLASS:
    return is_global;
  case SCOPE_DEF:
    return entry->uses & USE_GLOBAL_ASSIGNED ||
           (entry->uses & (USE_GLOBAL | USE_GLOBAL_INSIDE) && entry->word->variables);
  default:
    return entry->uses & USE_GLOBAL_ASSIGNED;
  }
}

// A free variable that the text does not mention would not be free, but super() implies __class__.
static bool needs_nonlocal(const Declarations *declarations, const Entry *entry) {
  if (!(entry->uses & USE_FREE) || entry->uses & (USE_NAME_ASSIGNED | USE_GLOBAL))
    return false;
  // From 3.12 the compiler can take one that only comprehensions mention for another's variable.
  bool may_be_mistaken = declarations->scope->is_part && entry->word->is_hidden;
  if (entry->uses & USE_VARIABLE)
    return entry->uses & USE_VARIABLE_ASSIGNED || may_be_mistaken;
  const Word *super = word_find(declarations->table, "super");
  bool is_implied = strcmp(entry->word->text, "__class__") == 0 && super && super->innermost &&
                    super->innermost->scope == declarations->scope;
  return !is_implied && declarations->scope->kind != SCOPE_LAMBDA &&
         !declarations->table->program->options->is_printed;
}

// An annotation makes a name local, and in a function it is not evaluated.
static void declare_local(Declarations *declarations, const Entry *entry) {
  Forest *forest = &declarations->table->program->forest;
  suite_append(&declarations->locals, node_of(forest, NODE_ANNOTATE, build_word(forest, "..."),
                                              name_of_entry(declarations, entry)));
}

static const char *conflict_of(const TextScope *scope, const Entry *entry) {
  uint32_t uses = entry->uses;
  bool is_unbound = uses & USE_VARIABLE && !(uses & (USE_VARIABLE_ASSIGNED | USE_FREE));
  if (is_function(scope) && is_variable(entry) && uses & (USE_GLOBAL | USE_GLOBAL_INSIDE))
    return "a global and a variable of one name";
  if (is_function(scope))
    return uses & USE_NAME ? "a function that has a namespace" : NULL;
  if (scope->kind == SCOPE_CLASS && uses & USE_GLOBAL && uses & USE_NAME)
    return "a global and a variable of one name";
  // A class has a cell for its methods to find it in.
  bool is_own_cell = scope->kind == SCOPE_CLASS && strcmp(entry->word->text, "__class__") == 0;
  bool is_local = is_unbound || (uses & USE_VARIABLE_ASSIGNED && !(uses & USE_FREE));
  return is_local && !is_own_cell ? "a variable outside any function" : NULL;
}

static void declare_entry(Declarations *declarations, const Entry *entry) {
  const TextScope *scope = declarations->scope;
  Program *program = declarations->table->program;
  const char *conflict = conflict_of(scope, entry);
  bool is_by_key = !entry->word->is_identifier && program->kind != BODY_MODULE;
  if (conflict)
    program_inexact(program, conflict);
  if (needs_global(scope, entry) && !is_by_key) {
    declare(declarations, &declarations->globals, "global", entry);
    entry->word->is_declared = true;
  } else if (needs_nonlocal(declarations, entry)) {
    declare(declarations, &declarations->nonlocals, "nonlocal", entry);
  } else if (is_function(scope) && (entry->uses & ~(uint32_t)USE_TEMPORARY) == USE_VARIABLE &&
             !program->options->is_printed) {
    declare_local(declarations, entry);
  }
}

static bool must_come_first(const Node *statement) {
  return node_is(statement, NODE_DOCSTRING) ||
         (node_is(statement, NODE_FROM) && strcmp(statement->text, "__future__") == 0);
}

static void put_declarations(Declarations *declarations) {
  Suite *body = declarations->scope->body, *all = &declarations->locals;
  if (declarations->nonlocals)
    suite_put_after(all, NULL, declarations->nonlocals);
  if (declarations->globals)
    suite_put_after(all, NULL, declarations->globals);
  if (!all->first)
    return;
  if (!body) {
    program_inexact(declarations->table->program,
                    "a lambda or comprehension that needs statements");
    return;
  }
  Node *after = NULL;
  for (Node *statement = body->first; must_come_first(statement); statement = statement->next)
    after = statement;
  suite_insert(body, after, all);
}

static void count_variables(const TextScope *scope, int change) {
  for (const Entry *entry = scope->first; entry && is_function(scope); entry = entry->next)
    if (is_variable(entry))
      entry->word->variables += (uint32_t)change;
}

// The scopes inside come first, for the sake of the module.
void declare_names(Table *table, TextScope *scope) {
  Declarations declarations = {table, scope};
  count_variables(scope, 1);
  for (TextScope *inner = scope->first_inner; inner; inner = inner->next)
    declare_names(table, inner);
  count_variables(scope, -1);
  table->program->forest.instr = NONE;
  for (Entry *entry = scope->first; entry; entry = entry->next)
    entry->word->innermost = entry;
  for (const Entry *entry = scope->first; entry; entry = entry->next)
    declare_entry(&declarations, entry);
  put_declarations(&declarations);
}
