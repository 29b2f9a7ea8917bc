// Exact text does not promise when an object is freed, so what only moves values about can go.
// Code that Python compiled is left as it is, for its text should compile back to it.
#include "decompile/simplify/simplify.h"

#include "code/generated_names.h"
#include "decompile/simplify/names.h"

static bool is_by_dynamo(const Code *code) {
  for (uint32_t i = 0; code->names && i < code->names->size; i++) {
    const char *name = object_text(code->names->items[i]);
    if (name[0] == '_' &&
        (starts_with(name, GRAPH_PREFIX) || starts_with(name, RESUME_GLOBAL_PREFIX)))
      return true;
  }
  return false;
}

static bool is_numbered(const char *name, const char *prefix) {
  if (!starts_with(name, prefix))
    return false;
  const char *number = name + strlen(prefix);
  return *number && !number[strspn(number, "0123456789")];
}

static bool is_generated(const char *name, bool by_dynamo) {
  return is_splitters_name(name) || is_numbered(name, "graph_out_") ||
         (by_dynamo && is_numbered(name, "tmp_"));
}

static bool start(Simplifier *simplifier, bool by_dynamo) {
  const Code *code = simplifier->body->code;
  bool reads_by_name = first_reader_of_locals(code) != NONE;
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    Name name = {!reads_by_name && is_generated(code_variable_name(code, slot), by_dynamo),
                 slot < header_parameter_count(&code->header)};
    if (!APPEND(simplifier->arena, simplifier->names, name))
      return false;
  }
  return true;
}

static void note_counts(void *context, const Mention *mention) {
  const Simplifier *simplifier = context;
  const Name *name = &simplifier->names.items[mention->name];
  if (!node_is(*mention->place, NODE_TEMPORARY))
    return;
  (*mention->place)->temporary->uses = name->reads;
  (*mention->place)->temporary->definitions = name->writes;
}

// The other passes keep their own counts, but later stages go by those of the temporaries.
static void recount_temporaries(Simplifier *simplifier) {
  for (Node *statement = simplifier->body->statements.first; statement; statement = statement->next)
    mentions_visit_all(simplifier, statement, note_counts, simplifier);
}

typedef void Pass(Simplifier *simplifier);

// Each opens the way for the next: a `del` would end a copy, and a list would hide one.
static Pass *const PASSES[] = {
    name_hand_over_flags, remove_stores, separate_assignments, dissolve_lists,
    propagate_copies,     remove_stores, separate_assignments, propagate_copies,
    gather_graph_inputs,  remove_stores, separate_assignments, join_dels,
    recount_temporaries,
};

void simplify(Arena *arena, Body *body) {
  bool by_dynamo = is_by_dynamo(body->code);
  Simplifier simplifier = {arena, {arena}, body};
  if (body->kind == BODY_FUNCTION &&
      (by_dynamo || is_of_split(&body->code->header, body->code->constants)) &&
      start(&simplifier, by_dynamo))
    for (size_t i = 0; i < LENGTH(PASSES) && names_count(&simplifier); i++)
      PASSES[i](&simplifier);
  if (arena_ok(arena))
    name_temporaries(arena, &body->statements);
}
