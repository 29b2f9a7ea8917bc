#include "decompile/scopes/module_names.h"

#include "code/decode.h"
#include "code/generated_names.h"

#include <string.h>

typedef bool IsWanted(Op op, const CodeObject *object);

static bool binds(Op op, const CodeObject *object) {
  return op == OP_STORE_GLOBAL ||
         (op == OP_STORE_NAME && object_is_text(object->header.name, "<module>"));
}

static bool is_read_by_split(Op op, const CodeObject *object) {
  return op == OP_LOAD_GLOBAL && is_of_split(&object->header, object->constants);
}

static bool code_has(Arena *arena, const Version *version, const CodeObject *object,
                     const char *name, IsWanted *is_wanted) {
  const Code *code =
      tuple_has_text(object->names, name) ? decode(arena, version, object, NULL) : NULL;
  error_catch(arena->error, ERROR_BYTECODE, &(Error){0}); // it cannot run, so does nothing
  for (uint32_t i = 0; code && i < code->instrs.count; i++)
    if (instr_names(version, code_at(code, i), name) && is_wanted(code_op(code, i), object))
      return true;
  return false;
}

static bool module_has(const ModuleNames *names, const char *name, IsWanted *is_wanted) {
  Arena scratch = arena_scratch(names->arena);
  bool is_found = false;
  for (uint32_t i = 0; i < names->functions->list.count && !is_found && arena_ok(&scratch); i++) {
    is_found =
        code_has(&scratch, names->version, function_code(names->functions, i), name, is_wanted);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return is_found;
}

bool module_binds(ModuleNames *names, const char *name) {
  for (uint32_t i = 0; i < names->asked.count; i++)
    if (strcmp(names->asked.items[i].name, name) == 0)
      return names->asked.items[i].is_bound;
  bool is_bound = module_has(names, name, binds);
  const char *kept = arena_printf(names->arena, "%s", name);
  if (kept)
    (void)APPEND(names->arena, names->asked, (ModuleName){kept, is_bound});
  return is_bound;
}

static const char *const LISTERS[] = {"locals", "vars", "dir"};

bool is_lister(const char *name) {
  for (size_t i = 0; i < LENGTH(LISTERS); i++)
    if (strcmp(name, LISTERS[i]) == 0)
      return true;
  return false;
}

bool module_has_lister(ModuleNames *names) {
  for (size_t i = 0; i < LENGTH(LISTERS) && !names->has_sought_lister && !names->has_lister; i++)
    names->has_lister = module_has(names, LISTERS[i], is_read_by_split);
  names->has_sought_lister = true;
  return names->has_lister;
}
