// What the module around a function does, as far as it limits how that function can be rewritten.
#pragma once

#include "code/code.h"
#include "format/functions.h"

typedef struct Imports Imports;

typedef struct {
  const Version *version;
  const Functions *functions;
  uint32_t passes_used; // a PassSet: those that have changed some code of the module so far
  Imports *imports;     // made when `--like` first asks

  // The rest is worked out by scope_known.
  bool known;
  bool rebinds_super;         // so `super()` may not be the builtin's call
  bool renames_super;         // so any call may be one of super()
  bool deletes_free_variable; // so a call may empty a cell
  // Other names for locals, vars, dir, eval and exec.
  LIST(const Object *) reader_names;
  bool hands_out_reader; // one of them is passed on as a value, to go by any name
} Scope;

const Scope *scope_known(Arena *arena, Scope *scope);
// Whether the name is another for a builtin that reads its caller's locals.
bool scope_names_reader(const Scope *scope, const char *name);
