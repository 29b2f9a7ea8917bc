// locals(), vars() and dir() would list the text's temporaries, so a helper takes those out again:
//
//   locals()   becomes   ___without_temporaries(locals, locals())
#include "decompile/scopes/table.h"

#include "code/generated_names.h"
#include "decompile/spelling/helpers.h"

static bool is_direct(const Node *call) {
  return node_is(kid(call, 0), NODE_GLOBAL) && is_lister(kid(call, 0)->text);
}

// A break can come between the load of such a function and its call.
static bool is_of_passed_function(const Table *table, const TextScope *scope, const Node *call) {
  const Node *callee = kid(call, 0);
  return scope->is_part && (node_is_generated(callee) || node_is(callee, NODE_TEMPORARY)) &&
         !(callee->kind == NODE_TEMPORARY && callee->temporary->own_name) &&
         module_has_lister(table->program->options->module_names);
}

void note_listing(Table *table, TextScope *scope, Node *call) {
  if (call->kids.count == 1 &&
      (call->passes_locals || is_direct(call) || is_of_passed_function(table, scope, call)))
    (void)APPEND(table->arena, scope->listings, call);
}

// Unless it names such a function itself, a part's text has lost the `del`s of generated names.
static bool keeps_generated_names(const TextScope *scope) {
  for (uint32_t i = 0; i < scope->listings.count; i++)
    if (!is_direct(scope->listings.items[i]))
      return true;
  return false;
}

static bool has_renamed_cell(const TextScope *scope) {
  for (const Entry *entry = scope->first; entry; entry = entry->next)
    if (entry->uses & USE_VARIABLE && strpbrk(entry->word->text, "*'"))
      return true;
  return false;
}

Node *filter_listings(Table *table, TextScope *scope) {
  Program *program = table->program;
  Forest *forest = &program->forest;
  if (scope->listings.count && has_renamed_cell(scope))
    program_inexact(program, "a cell that is replaced");
  if (!scope->listings.count || (!scope->temporaries.count && !keeps_generated_names(scope)))
    return NULL;
  if (scope->kind != SCOPE_DEF) {
    program_inexact(program, "a temporary that the namespace would show");
    return NULL;
  }
  forest->instr = NONE;
  Node *own_names = node_new(forest, NODE_TUPLE);
  Node *definition = helper_definition(program, HELPER_WITHOUT_TEMPORARIES, own_names);
  put_helper(scope->body, definition);
  survey_node(table, definition);
  for (uint32_t i = 0; i < scope->listings.count && arena_ok(table->arena); i++) {
    Node *call = scope->listings.items[i], *callee = build_again(forest, kid(call, 0));
    Node *listing = arena_copy(table->arena, call, 1, sizeof *call);
    Node *helper = build_again(forest, kid(definition, 0));
    survey_node(table, helper);
    survey_node(table, callee);
    *call = *build_call(forest, helper, callee, listing);
  }
  return own_names;
}

static const char *as_compiled(Arena *arena, const char *name, const char *class_name) {
  const char *prefix = class_name ? class_name + strspn(class_name, "_") : "";
  return prefix[0] && is_private(name) ? arena_printf(arena, "_%s%s", prefix, name) : name;
}

void list_own_names(Table *table, const TextScope *scope, Node *tuple) {
  Forest *forest = &table->program->forest;
  table->has_private = true; // so no other class may come to stand around the text
  bool has_generated = keeps_generated_names(scope);
  forest->instr = NONE;
  for (const Entry *entry = scope->first; entry; entry = entry->next)
    if (entry->uses & USE_TEMPORARY ||
        (has_generated && entry->uses & USE_VARIABLE && is_splitters_name(entry->word->text)))
      node_add(
          forest, tuple,
          build_string(forest, as_compiled(table->arena, entry->word->text, scope->class_name)));
}
