#include "format/functions.h"

#include "base/scan.h"

#include <stdlib.h>

static bool is_comprehension(const CodeHeader *header) {
  return object_text(header->name)[0] == '<' && !object_is_text(header->name, "<lambda>");
}

static const char *qualified_name(Arena *arena, const CodeHeader *header, const Function *parent) {
  enum { MAX_PREFIX = 400 };
  if (header->qualified_name)
    return object_text(header->qualified_name);
  const CodeHeader *outer = parent ? &parent->object->code->header : NULL;
  if (!outer || strlen(parent->qualified_name) > MAX_PREFIX)
    return object_text(header->name);
  bool in_function = outer->flags & CO_OPTIMIZED && !is_comprehension(outer);
  return arena_printf(arena, "%s%s.%s", parent->qualified_name, in_function ? ".<locals>" : "",
                      object_text(header->name));
}

// Saves a visit to each constant of most functions: code is two levels high at least.
static uint32_t count_to_search(const Object *constants) {
  return constants->height > 2 ? constants->size : 0;
}

static bool visit(Arena *arena, Functions *functions, const Object *object, uint32_t parent) {
  uint32_t *entry = map_entry(arena, &functions->numbers, object);
  if (!entry || *entry != NONE)
    return entry != NULL;
  uint32_t number = *entry = functions->list.count;
  const Function *outer = parent && parent != NONE ? &functions->list.items[parent] : NULL;
  Function function = {object, qualified_name(arena, &object->code->header, outer), parent};
  if (!function.qualified_name || !APPEND(arena, functions->list, function))
    return false;
  const Object *constants = object->code->constants;
  for (uint32_t i = 0; i < count_to_search(constants); i++)
    if (constants->items[i]->kind == OBJECT_CODE &&
        !visit(arena, functions, constants->items[i], number))
      return false;
  return APPEND(arena, functions->finished, number);
}

bool functions_list(Arena *arena, const Module *module, Functions *functions) {
  *functions = (Functions){0};
  return module->root && visit(arena, functions, module->root, NONE);
}

static int compare_functions(const void *left, const void *right) {
  const Function *a = *(const Function *const *)left;
  const Function *b = *(const Function *const *)right;
  int order = strcmp(a->qualified_name, b->qualified_name);
  return order ? order : (a > b) - (a < b);
}

const char **functions_unique_names(Arena *arena, const Functions *functions) {
  uint32_t count = functions->list.count;
  const Function **sorted = TAKE(arena, const Function *, count);
  const char **names = TAKE(arena, const char *, count);
  if (!sorted || !names)
    return NULL;
  for (uint32_t i = 0; i < count; i++)
    sorted[i] = &functions->list.items[i];
  qsort(sorted, count, sizeof(const Function *), compare_functions);
  for (uint32_t i = 0, nth = 1; i < count; i++) {
    const char *name = sorted[i]->qualified_name;
    bool repeats = i + 1 < count && strcmp(name, sorted[i + 1]->qualified_name) == 0;
    names[sorted[i] - functions->list.items] =
        repeats || nth > 1 ? arena_printf(arena, "%s#%u", name, nth) : name;
    nth = repeats ? nth + 1 : 1;
  }
  return arena_ok(arena) ? names : NULL;
}

static void reject_name(Arena *arena, const char *problem, const char *name, const char **names,
                        const Indices *candidates) {
  enum { MAX_LISTED = 6 };
  Buffer listed = {.error = arena->error};
  for (uint32_t i = 0; i < candidates->count && i < MAX_LISTED; i++)
    put_format(&listed, "%s%.60s", i ? ", " : "; choose from ", names[candidates->items[i]]);
  put_text(&listed, candidates->count > MAX_LISTED ? ", ..." : "");
  const char *text = buffer_finish(&listed, arena);
  if (text)
    fail(arena->error, ERROR_USAGE, NONE, "%s named %.80s%s", problem, name, text);
}

uint32_t functions_find(Arena *arena, const Functions *functions, const char *name) {
  int64_t number = 0;
  Reader reader = {.bytes = (const uint8_t *)name, .size = strlen(name)};
  if (scan_text(&reader, "@") && scan_integer(&reader, 0, functions->list.count - 1, &number))
    return (uint32_t)number;
  const char **names = functions_unique_names(arena, functions);
  Indices matches = {0};
  Indices all = {0};
  for (uint32_t i = 0; names && i < functions->list.count; i++) {
    if (strcmp(names[i], name) == 0)
      return i;
    if (strcmp(functions->list.items[i].qualified_name, name) == 0 ||
        object_is_text(function_code(functions, i)->header.name, name))
      (void)APPEND(arena, matches, i);
    (void)APPEND(arena, all, i);
  }
  if (!arena_ok(arena))
    return NONE;
  if (matches.count == 1)
    return matches.items[0];
  reject_name(arena, matches.count ? "several functions are" : "no function is", name, names,
              matches.count ? &matches : &all);
  return NONE;
}

const Object *function_with_children(Arena *arena, const Functions *functions, uint32_t number,
                                     const Object *const *replaced) {
  const Object *object = functions->list.items[number].object;
  const Object *constants = object->code->constants;
  const Object **items = NULL;
  for (uint32_t i = 0; i < count_to_search(constants); i++) {
    const Object *item = constants->items[i];
    if (item->kind != OBJECT_CODE || replaced[map_get(&functions->numbers, item)] == item)
      continue;
    if (!items && !(items = arena_copy(arena_root(arena), constants->items, constants->size,
                                       sizeof(const Object *))))
      return NULL;
    items[i] = replaced[map_get(&functions->numbers, item)];
  }
  if (!items)
    return object;
  CodeObject code = *object->code;
  code.constants = object_container(arena, OBJECT_TUPLE, items, constants->size);
  return object_code(arena, &code);
}

const Object *functions_replace(Arena *arena, const Functions *functions,
                                FunctionReplacer *replacer, void *context) {
  const Object **replaced = TAKE(arena, const Object *, functions->list.count);
  for (uint32_t i = 0; replaced && i < functions->finished.count; i++) {
    uint32_t number = functions->finished.items[i];
    const Object *object = function_with_children(arena, functions, number, replaced);
    if (!object || !(replaced[number] = replacer(context, number, object)))
      return NULL;
  }
  return replaced ? replaced[0] : NULL;
}
