// The code objects of a module, as users name them.
#pragma once

#include "base/map.h"
#include "format/pyc.h"

typedef struct {
  const Object *object;
  const char *qualified_name; // worked out from the nesting where the version stores none
  uint32_t parent;            // NONE for the module
} Function;

typedef struct {
  LIST(Function) list; // each once, in depth-first order, so the module's own code is number 0
  Indices finished;    // their numbers, each after those that it holds
  Map numbers;         // by object
} Functions;

static inline const CodeObject *function_code(const Functions *functions, uint32_t number) {
  return functions->list.items[number].object->code;
}

bool functions_list(Arena *arena, const Module *module, Functions *functions);
// For each, a name that it alone has: its qualified name, with #1, #2... where several share one.
const char **functions_unique_names(Arena *arena, const Functions *functions);
// By @ and its number, by unique name, or by a bare name that one function alone has. Otherwise
// NONE, with an ERROR_USAGE that lists the candidates.
uint32_t functions_find(Arena *arena, const Functions *functions, const char *name);

// The function with each code object among its constants exchanged for `replaced[its number]`.
const Object *function_with_children(Arena *arena, const Functions *functions, uint32_t number,
                                     const Object *const *replaced);

// Gives the code object to put in the place of function `number`, or NULL on failure. The code
// objects among `object`'s constants are already replaced.
typedef const Object *FunctionReplacer(void *context, uint32_t number, const Object *object);

// A new root; the old objects stay as they are, and what was shared stays shared.
const Object *functions_replace(Arena *arena, const Functions *functions,
                                FunctionReplacer *replacer, void *context);
