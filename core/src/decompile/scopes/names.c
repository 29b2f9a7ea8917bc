// Settles how each name is spelt.
#include "decompile/scopes/table.h"

#include "base/buffer.h"
#include "base/scan.h"

static const char GENERATED[] = "___";

static const char *numbered(Arena *arena, const char *stem, uint32_t number) {
  size_t size = strlen(stem);
  if (number == 1 && strcmp(stem, "___t") != 0)
    return stem;
  return arena_printf(arena, size && is_digit((uint8_t)stem[size - 1]) ? "%s_%u" : "%s%u", stem,
                      number);
}

// ---- Temporaries ----

// A driver's part closes over variables that it never mentions. Only the root must keep to that.
static bool is_idle(const Entry *entry) {
  return entry->uses == USE_FREE && entry->scope->depth > 1;
}

// A function keeps its own name unless this scope has that for something else. What the scopes
// around it call so does not matter, as they will be told apart by declarations.
static bool is_taken(const Word *word, const TextScope *scope) {
  if (!word)
    return false;
  if (word->is_hidden || (word->text[0] == '_' && word->uses & ~(uint32_t)USE_TEMPORARY &&
                          strncmp(word->text, GENERATED, strlen(GENERATED)) == 0))
    return true;
  for (const Entry *entry = word->innermost; entry; entry = entry->hidden)
    if (entry->uses && (entry->scope == scope || entry->uses & USE_TEMPORARY) && !is_idle(entry))
      return true;
  return false;
}

// f2.__code__ = f2.__code__.replace(co_name='f')
static Node *rename_code(Forest *forest, Temporary *function) {
  Node *code = build_attribute(forest, node_use(forest, function), "__code__");
  Node *name =
      node_text(forest, NODE_KEYWORD, "co_name", build_string(forest, function->own_name), NULL);
  Node *replace = build_attribute(forest, build_again(forest, code), "replace");
  return build_assignment(forest, code, build_call(forest, replace, name, NULL));
}

static void restore_name(Table *table, const Passing *passing, const char *own) {
  Forest *forest = &table->program->forest;
  const Node *definition = passing->definition;
  forest->instr = NONE;
  // The decorator that makes a generator awaitable gives the same function back.
  bool is_def = definition->kind == NODE_DEF;
  uint32_t harmless = is_def && definition->object->code->header.flags & CO_ITERABLE_COROUTINE;
  if (!is_def || kid_count(kid(definition, DEFINED_DECORATORS)) > harmless) {
    program_inexact(table->program, "a definition whose name is taken");
    return;
  }
  if (passing->temporary->lends_code) {
    suite_put_after(passing->suite, passing->definition, rename_code(forest, passing->temporary));
    return;
  }
  Node *name = build_attribute(forest, node_use(forest, passing->temporary), "__name__");
  Node *last = passing->definition;
  if (temporary_assigned(last->next) == passing->temporary) // it is made anew, with a closure
    last = last->next;
  suite_put_after(passing->suite, last, build_assignment(forest, name, build_string(forest, own)));
}

static const char *stem_of(const Temporary *temporary) {
  if (temporary->stem)
    return temporary->stem;
  return temporary->is_read ? "___t" : "___unused";
}

static void name_temporary(Table *table, TextScope *scope, const Passing *passing) {
  Temporary *temporary = passing->temporary;
  const char *stem = stem_of(temporary), *name;
  if (!temporary->is_assigned)
    program_inexact(table->program, "a value that was lost on its way");
  Entry *counter = entry_of(table, scope, word_of(table, stem));
  if (!counter)
    return;
  do
    name = numbered(table->arena, stem, ++counter->last_number);
  while (name && is_taken(word_find(table, name), scope));
  Entry *entry = entry_of(table, scope, word_of(table, name));
  if (!entry || !name)
    return;
  temporary->name = name;
  entry->uses = USE_TEMPORARY;
  entry->word->uses |= USE_TEMPORARY;
  if (passing->definition && temporary->own_name && strcmp(temporary->own_name, name) != 0)
    restore_name(table, passing, temporary->own_name);
}

void name_temporaries_of(Table *table, TextScope *scope) {
  bool is_namespace = scope->kind == SCOPE_MODULE || scope->kind == SCOPE_CLASS;
  if (scope->temporaries.count && is_namespace)
    program_inexact(table->program, "a temporary that the namespace would show");
  for (uint32_t i = 0; i < scope->temporaries.count; i++)
    name_temporary(table, scope, &scope->temporaries.items[i]);
}

// ---- Names that no scope has ----

static const char *fresh_name(Table *table, const char *stem) {
  Word *counter = word_of(table, stem), *word = NULL;
  while (counter && arena_ok(table->arena) && (!word || word->uses))
    word = word_of(table, numbered(table->arena, stem, ++counter->last_number));
  if (!word)
    return "";
  word->uses |= USE_TEMPORARY;
  return word->text;
}

// "@py_assert0" becomes "___py_assert0", and ".0" becomes "___0". A class would mangle such a name
// if it came from outside, but not one that also ends in two underscores.
static const char *stand_in_for(Table *table, const Word *word) {
  const char *name = word->text;
  Buffer text = {.error = table->arena->error};
  put_text(&text, GENERATED);
  for (; *name; name++)
    if (is_word_byte((uint8_t)*name))
      put_byte(&text, (uint8_t)*name);
  if (table->program->kind == BODY_CLASS && word->uses & USE_FREE)
    put_text(&text, "__");
  return fresh_name(table, buffer_finish(&text, table->arena));
}

// ---- Mentions ----

const char *word_spelling(const Word *word, const char *class_name) {
  return word->spelling ? word->spelling : unmangled(word->text, class_name);
}

static bool is_shadowed(const Table *table, const Word *word) {
  const DecompileOptions *options = table->program->options;
  return word->uses &
             (USE_VARIABLE | USE_FREE | USE_GLOBAL_ASSIGNED | USE_NAME_ASSIGNED | USE_TEMPORARY) ||
         module_binds(options->module_names, word->text);
}

static void spell_builtin(Table *table, Node *node, const Word *word) {
  if (!is_shadowed(table, word))
    return;
  const Word *importer = word_of(table, "__import__");
  if (importer && is_shadowed(table, importer))
    program_inexact(table->program, "a builtin whose name the program has for something else");
  else
    *node = *build_imported(&table->program->forest, "builtins", word->text);
}

// globals()['name']
static void spell_by_key(Table *table, const Mention *mention) {
  Forest *forest = &table->program->forest;
  Node *namespace = build_builtin_call(forest, "globals", NULL, NULL);
  const Word *builtin = word_of(table, "globals");
  if (mention->must_be_name || mention->node->kind != NODE_GLOBAL)
    program_inexact(table->program, "a name that cannot be spelt where it stands");
  if (!builtin || !arena_ok(table->arena))
    return;
  spell_builtin(table, kid(namespace, 0), builtin);
  *mention->node =
      *node_of(forest, NODE_SUBSCRIPT, namespace, build_string(forest, mention->word->text));
}

// A variable can have any name, as long as it keeps to it. So can a global, if the text is all of
// its module.
static void spell_mention(Table *table, const Mention *mention) {
  Node *node = mention->node;
  Word *word = mention->word;
  bool is_variable = node->kind == NODE_VARIABLE;
  bool would_change = is_private(word->text) && mention->class_name;
  bool is_nameless_global =
      !word->is_identifier && node->kind == NODE_GLOBAL && table->program->kind != BODY_MODULE;
  table->has_private |= is_private(word->text);
  if (node->kind == NODE_BUILTIN)
    spell_builtin(table, node, word);
  else if ((!is_variable && would_change) || is_nameless_global)
    spell_by_key(table, mention);
  else
    node->text = word_spelling(word, mention->class_name);
}

void spell_mentions(Table *table) {
  Program *program = table->program;
  for (uint32_t i = 0; i < table->words.count; i++) {
    Word *word = table->words.items[i];
    if (!word->is_identifier && word->uses)
      word->spelling = stand_in_for(table, word);
  }
  for (uint32_t i = 0; i < program->constants.count; i++)
    program->constants.items[i]->name = fresh_name(table, program->constants.items[i]->stem);
  for (uint32_t i = 0; i < table->mentions.count && arena_ok(table->arena); i++) {
    program->forest.instr = table->mentions.items[i].node->instr;
    spell_mention(table, &table->mentions.items[i]);
  }
}
