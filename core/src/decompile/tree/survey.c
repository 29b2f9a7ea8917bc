// Walks a finished tree, to learn which names it uses and how. Python takes a name's scope from the
// text, so the text must say enough to give each name the scope that the bytecode has for it.
#include "decompile/tree/body.h"

#include "analysis/variables.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Arena *arena;
  Body *body;
  uint32_t *bound; // by variable: how many comprehensions around the walk bind it
} Survey;

static void walk(Survey *survey, const Node *node, bool is_target);

static void bind(Survey *survey, const Node *target, int change) {
  if (node_is(target, NODE_VARIABLE))
    survey->bound[target->slot] += (uint32_t)change;
  for (uint32_t i = 0;
       (node_is(target, NODE_TUPLE) || node_is(target, NODE_STAR)) && i < target->kids.count; i++)
    bind(survey, kid(target, i), change);
}

// Its first iterable is evaluated outside it.
static void walk_comprehension(Survey *survey, const Node *node) {
  walk(survey, kid(kid(node, 0), 0), false);
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (node_is(kid(node, i), NODE_FOR_CLAUSE))
      bind(survey, kid(kid(node, i), 1), 1);
  walk(survey, kid(kid(node, 0), 1), true);
  for (uint32_t i = 1; i < node->kids.count; i++)
    walk(survey, kid(node, i), false);
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (node_is(kid(node, i), NODE_FOR_CLAUSE))
      bind(survey, kid(kid(node, i), 1), -1);
}

static bool assigns_kid(const Node *node, uint32_t index, bool is_target) {
  switch (node->kind) {
  case NODE_TUPLE:
  case NODE_STAR:
  case NODE_KEYWORD:
    return is_target;
  case NODE_ASSIGN:
  case NODE_NAMED:
  case NODE_FOR:
  case NODE_FOR_CLAUSE:
  case NODE_WITH:
  case NODE_EXCEPT:
    return index > 0;
  case NODE_AUGMENT:
  case NODE_DELETE:
  case NODE_IMPORT:
    return index == 0;
  default:
    return node->kind == NODE_FROM;
  }
}

static void note(Survey *survey, const Node *node, bool is_target) {
  Body *body = survey->body;
  if ((node->kind == NODE_VARIABLE || node->kind == NODE_CELL) && !survey->bound[node->slot])
    body->uses[node->slot] |= USE_MENTIONED | (is_target ? USE_ASSIGNED : 0);
  if (node->kind == NODE_GLOBAL && APPEND(survey->arena, body->globals, node) && is_target)
    (void)APPEND(survey->arena, body->assigned_globals, node);
  body->has_temporaries |= node->kind == NODE_TEMPORARY;
  body->reads_temporaries |= node->kind == NODE_TEMPORARY && node->temporary->uses;
  body->yields |= node->kind == NODE_YIELD || node->kind == NODE_YIELD_FROM ||
                  (node->kind == NODE_ADD && node->makes == NODE_YIELD);
  if (node->kind == NODE_HIDE)
    body->obstacle = "a comprehension that is not in one piece";
  if (node->kind == NODE_BIND || node->kind == NODE_MATCHES || node->kind == NODE_CAUGHT)
    body->obstacle = "a handler that no try statement has";
}

static void walk_suite(Survey *survey, const Suite *suite) {
  for (const Node *statement = suite->first; statement; statement = statement->next)
    walk(survey, statement, false);
}

static void walk(Survey *survey, const Node *node, bool is_target) {
  if (!node)
    return;
  note(survey, node, is_target);
  if (node->kind == NODE_COMPREHENSION) {
    walk_comprehension(survey, node);
    return;
  }
  for (uint32_t i = 0; i < node->kids.count; i++)
    walk(survey, kid(node, i), assigns_kid(node, i, is_target));
  if (node->suites) {
    walk_suite(survey, &node->suites->body);
    walk_suite(survey, &node->suites->handlers);
    walk_suite(survey, &node->suites->otherwise);
  }
}

// ---- Names ----

static int compare_slots(const void *a, const void *b) {
  return strcmp(((const NamedSlot *)a)->name, ((const NamedSlot *)b)->name);
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(const Node *const *)a)->text, (*(const Node *const *)b)->text);
}

static uint32_t sort_unique(const Node **names, uint32_t count) {
  uint32_t kept = 0;
  if (count)
    qsort((void *)names, count, sizeof(Node *), compare_names);
  for (uint32_t i = 0; i < count; i++)
    if (!kept || strcmp(names[kept - 1]->text, names[i]->text) != 0)
      names[kept++] = names[i];
  return kept;
}

// Two slots can have one name: on 3.10, an argument and its cell.
static void merge_namesakes(Body *body) {
  for (uint32_t i = 1; i < body->code->variables.count; i++) {
    uint32_t one = body->by_name[i - 1].slot, other = body->by_name[i].slot;
    bool is_free =
        (body->code->variables.items[one].kind | body->code->variables.items[other].kind) &
        VARIABLE_FREE;
    if (compare_slots(&body->by_name[i - 1], &body->by_name[i]) != 0)
      continue;
    if (is_free && body->uses[one] && body->uses[other] && !body->inexact)
      body->inexact = "two variables of one name";
    if (!is_free)
      body->uses[one] = body->uses[other] |= body->uses[one];
  }
}

bool body_has_variable(const Body *body, const char *name) {
  const NamedSlot *found = bsearch(&(NamedSlot){name}, body->by_name, body->code->variables.count,
                                   sizeof *found, compare_slots);
  return found &&
         (body->uses[found->slot] || body->code->variables.items[found->slot].kind & VARIABLE_FREE);
}

static const char *find_conflict(const Body *body) {
  for (uint32_t i = 0; i < body->globals.count; i++)
    if (body_has_variable(body, body->globals.items[i]->text))
      return "a global and a variable of one name";
  if (body->has_temporaries &&
      (body->kind != BODY_FUNCTION || first_reader_of_locals(body->code) != NONE))
    return "a temporary that the namespace would show";
  return NULL;
}

void body_survey(Arena *arena, Body *body) {
  uint32_t count = body->code->variables.count;
  Survey survey = {arena, body, NEW(arena, uint32_t, count)};
  body->uses = NEW(arena, uint8_t, count);
  body->by_name = NEW(arena, NamedSlot, count);
  if (!arena_ok(arena))
    return;
  for (uint32_t slot = 0; slot < count; slot++) {
    body->by_name[slot] = (NamedSlot){code_variable_name(body->code, slot), slot};
    body->uses[slot] =
        slot < header_parameter_count(&body->code->header) ? USE_MENTIONED | USE_ASSIGNED : 0;
  }
  qsort(body->by_name, count, sizeof(NamedSlot), compare_slots);
  walk_suite(&survey, &body->statements);
  merge_namesakes(body);
  body->globals.count = sort_unique(body->globals.items, body->globals.count);
  body->assigned_globals.count =
      sort_unique(body->assigned_globals.items, body->assigned_globals.count);
  if (!body->inexact)
    body->inexact = find_conflict(body);
}
