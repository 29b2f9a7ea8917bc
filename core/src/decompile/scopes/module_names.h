// What a whole module does with builtins' names. A text cannot use one that the module binds.
#pragma once

#include "format/functions.h"

typedef struct {
  const char *name;
  bool is_bound;
} ModuleName;

typedef struct {
  Arena *arena;
  const Version *version;
  const Functions *functions;
  LIST(ModuleName) asked;
  bool has_sought_lister, has_lister;
} ModuleNames;

bool module_binds(ModuleNames *names, const char *name);
// Whether it is locals, vars or dir, which list their caller's names.
bool is_lister(const char *name);
// Whether a split function of the module loads one, and so can pass it to one of its parts.
bool module_has_lister(ModuleNames *names);
