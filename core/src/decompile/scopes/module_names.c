#include "decompile/scopes/module_names.h"

#include "code/decode.h"

#include <string.h>

static bool code_binds(Arena *arena, const Version *version, const CodeObject *object,
                       const char *name) {
  bool is_module = strcmp(object_text(object->header.name), "<module>") == 0;
  const Code *code =
      tuple_has_text(object->names, name) ? decode(arena, version, object, NULL) : NULL;
  error_catch(arena->error, ERROR_BYTECODE, &(Error){0}); // it cannot run, so binds nothing
  for (uint32_t i = 0; code && i < code->instrs.count; i++) {
    Op op = code_op(code, i);
    if ((op == OP_STORE_GLOBAL || (is_module && op == OP_STORE_NAME)) &&
        instr_names(version, code_at(code, i), name))
      return true;
  }
  return false;
}

bool module_binds(ModuleNames *names, const char *name) {
  for (uint32_t i = 0; i < names->asked.count; i++)
    if (strcmp(names->asked.items[i].name, name) == 0)
      return names->asked.items[i].is_bound;
  Arena scratch = arena_scratch(names->arena);
  bool is_bound = false;
  for (uint32_t i = 0; i < names->functions->list.count && !is_bound && arena_ok(&scratch); i++) {
    is_bound = code_binds(&scratch, names->version, function_code(names->functions, i), name);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  const char *kept = arena_printf(names->arena, "%s", name);
  if (kept)
    (void)APPEND(names->arena, names->asked, (ModuleName){kept, is_bound});
  return is_bound;
}
