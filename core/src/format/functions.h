// The code objects of a module, as users name them.
#pragma once

#include "format/pyc.h"

typedef struct {
  const Object *object;
  const char *qualified_name; // worked out from the nesting where the version stores none
  uint32_t parent;            // NONE for the module's own code
} Function;
typedef LIST(Function) Functions;

// Each code object once, in depth-first order, so the module's own code is number 0.
bool functions_list(Arena *arena, const Module *module, Functions *functions);

// By qualified name, or by a bare name that one function alone has. Otherwise NONE, with an
// ERROR_USAGE that lists the candidates.
uint32_t functions_find(Arena *arena, const Functions *functions, const char *name);

// Gives the code object to put in the place of function `index`, or NULL on failure. The code
// objects among `object`'s constants are already replaced.
typedef const Object *FunctionReplacer(void *context, uint32_t index, const Object *object);

// A new root; the old objects stay as they are, and what was shared stays shared.
const Object *functions_replace(Arena *arena, const Functions *functions,
                                FunctionReplacer *replacer, void *context);
