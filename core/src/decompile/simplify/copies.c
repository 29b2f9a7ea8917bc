// Reads a stable value where it came from, in the place of a generated name that holds a copy.
//
//   t = x; g(); f(t)   becomes   t = x; g(); f(x)
//
// The store is then dead. Each name has a version, which every store to it raises. A copy holds
// while both names keep their versions, and the walk is still in the suite that made it.
#include "decompile/simplify/names.h"

typedef struct {
  const Node *value; // NULL if it holds no copy
  uint32_t version, source_version, suite;
} Copy;

typedef struct {
  Simplifier *simplifier;
  uint32_t *versions; // by name
  Copy *copies;       // by name
  LIST(bool) is_open; // by suite
} Walk;

static const Node *copy_held(const Walk *walk, uint32_t name) {
  const Copy *copy = &walk->copies[name];
  if (!copy->value || copy->version != walk->versions[name] || !walk->is_open.items[copy->suite])
    return NULL;
  uint32_t source = stable_source(walk->simplifier, copy->value);
  return source == NONE || walk->versions[source] == copy->source_version ? copy->value : NULL;
}

static void replace_read(void *context, const Mention *mention) {
  const Walk *walk = context;
  const Node *value = mention->kind == MENTION_READ ? copy_held(walk, mention->name) : NULL;
  if (value)
    *mention->place = stable_copy(walk->simplifier, value);
}

static void note_any_store(void *context, const Mention *mention) {
  ((Walk *)context)->versions[mention->name] += mention->kind != MENTION_READ;
}

static void note_inner_store(void *context, const Mention *mention) {
  if (mention->kind != MENTION_WRITE)
    note_any_store(context, mention);
}

static void note_copy(Walk *walk, const Node *statement, uint32_t suite) {
  Simplifier *simplifier = walk->simplifier;
  const Node *value = kid(statement, 0);
  if (!name_if_generated(simplifier, sole_target(statement)) || !is_stable(simplifier, value))
    return;
  uint32_t name = name_number(simplifier, sole_target(statement));
  uint32_t source = stable_source(simplifier, value);
  if (source != name)
    walk->copies[name] =
        (Copy){value, walk->versions[name], source == NONE ? 0 : walk->versions[source], suite};
}

// In `x, t.a = ...`, t is read after x has changed.
static bool reads_between_stores(const Node *statement) {
  for (uint32_t i = 1; statement->kind == NODE_ASSIGN && i < statement->kids.count; i++) {
    const Node *target = kid(statement, i);
    for (uint32_t nth = 0; target->kind == NODE_TUPLE && nth < target->kids.count; nth++)
      if (kid(target, nth)->kids.count)
        return true;
    if (i > 1 && target->kids.count)
      return true;
  }
  return false;
}

static void propagate_in(Walk *walk, const Suite *suite, const Suite *sequel);

// A try's else runs only after all of its body.
static void propagate_within(Walk *walk, const Node *compound) {
  const struct Suites *suites = compound->suites;
  bool is_try = compound->kind == NODE_TRY;
  propagate_in(walk, &suites->body, is_try ? &suites->otherwise : NULL);
  propagate_in(walk, is_try ? &suites->handlers : &suites->otherwise, NULL);
}

// The suite's copies hold in `sequel` too.
static void propagate_in(Walk *walk, const Suite *suite, const Suite *sequel) {
  Simplifier *simplifier = walk->simplifier;
  uint32_t number = walk->is_open.count;
  if (!APPEND(simplifier->arena, walk->is_open, true))
    return;
  for (Node *statement = suite->first; statement && arena_ok(simplifier->arena);
       statement = statement->next) {
    // A loop's later turns see its stores. A for's iterable is evaluated before any of them.
    if (statement->kind == NODE_WHILE || reads_between_stores(statement))
      mentions_visit_all(simplifier, statement, note_any_store, walk);
    mentions_visit(simplifier, statement, note_inner_store, walk);
    mentions_visit(simplifier, statement, replace_read, walk);
    if (statement->kind == NODE_FOR)
      mentions_visit_all(simplifier, statement, note_any_store, walk);
    mentions_visit(simplifier, statement, note_any_store, walk);
    note_copy(walk, statement, number);
    if (statement->suites)
      propagate_within(walk, statement);
  }
  if (sequel)
    propagate_in(walk, sequel, NULL);
  walk->is_open.items[number] = false;
}

void propagate_copies(Simplifier *simplifier) {
  Walk walk = {simplifier, NEW(simplifier->arena, uint32_t, simplifier->names.count),
               NEW(simplifier->arena, Copy, simplifier->names.count)};
  if (walk.versions && walk.copies)
    propagate_in(&walk, &simplifier->body->statements, NULL);
}
