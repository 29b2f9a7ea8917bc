#include "split/callees.h"

#include "split/split.h"

enum { MAX_CALL_DEPTH = 200 };
enum { NEW_FUNCTION, OPEN, DONE };

typedef struct {
  Arena *arena;
  const Functions *functions;
  Callees *callees;
  uint8_t *progress;
  uint32_t *open_inside; // by function: how many of those that it holds are open
} Walk;

uint32_t callees_named(Callees *callees, const Object *name) {
  uint32_t number = name ? pool_search(&callees->names, name) : NONE;
  return number < callees->first.count ? callees->first.items[number] : NONE;
}

static void visit(Walk *walk, uint32_t function, unsigned depth);

// One that holds an open function cannot be finished before it.
static void visit_named(Walk *walk, const Object *names, unsigned depth) {
  for (uint32_t i = 0; names && i < names->size && depth < MAX_CALL_DEPTH; i++)
    for (uint32_t callee = callees_named(walk->callees, names->items[i]); callee != NONE;
         callee = walk->callees->next[callee])
      if (!walk->open_inside[callee])
        visit(walk, callee, depth + 1);
}

static void count_open(Walk *walk, uint32_t function, uint32_t change) {
  while ((function = walk->functions->list.items[function].parent) != NONE)
    walk->open_inside[function] += change;
}

static void visit(Walk *walk, uint32_t function, unsigned depth) {
  if (walk->progress[function] != NEW_FUNCTION || !arena_ok(walk->arena))
    return;
  const CodeObject *code = function_code(walk->functions, function);
  walk->progress[function] = OPEN;
  count_open(walk, function, 1);
  for (uint32_t i = 0; i < code->constants->size; i++)
    if (code->constants->items[i]->kind == OBJECT_CODE)
      visit(walk, map_get(&walk->functions->numbers, code->constants->items[i]), depth + 1);
  visit_named(walk, code->names, depth);
  visit_named(walk, code->variable_names ? code->variable_names : code->free_names, depth);
  count_open(walk, function, NONE);
  walk->progress[function] = DONE;
  (void)APPEND(walk->arena, walk->callees->order, function);
}

bool callees_find(Arena *arena, const Functions *functions, Callees *callees) {
  uint32_t count = functions->list.count;
  *callees = (Callees){.names = {.arena = arena}, .next = arena_nones(arena, count)};
  Walk walk = {arena, functions, callees, NEW(arena, uint8_t, count), NEW(arena, uint32_t, count)};
  for (uint32_t function = count; arena_ok(arena) && function-- > 0;) {
    const CodeHeader *header = &function_code(functions, function)->header;
    if (split_refusal_of_kind(header) || header->flags & CO_SUSPENDS)
      continue;
    uint32_t number = pool_search(&callees->names, header->name);
    if (!arena_ok(arena) ||
        (number == callees->first.count && !APPEND(arena, callees->first, NONE)))
      return false;
    callees->next[function] = callees->first.items[number];
    callees->first.items[number] = function;
  }
  if (arena_ok(arena))
    visit(&walk, 0, 0);
  return arena_ok(arena);
}
