// Which builtins' names a module binds, so that a text which needs the builtin cannot use the name.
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
} ModuleNames;

bool module_binds(ModuleNames *names, const char *name);
