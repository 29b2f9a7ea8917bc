#include "decompile/tree/namesakes.h"

#include "code/decode.h"
#include "code/generated_names.h"

enum { MAX_SEARCHED = 256 }; // code objects

typedef struct {
  Arena *arena;
  const Version *version;
  const char *name;
  uint32_t searched;
} Search;

static bool names_global(const Search *search, const Code *code) {
  for (uint32_t i = 0; code && i < code->instrs.count; i++) {
    Op op = code_op(code, i);
    if ((op == OP_LOAD_GLOBAL || op == OP_STORE_GLOBAL || op == OP_DELETE_GLOBAL) &&
        instr_names(search->version, code_at(code, i), search->name))
      return true;
  }
  return false;
}

// Lambdas and generator expressions cannot declare a global, as a def can.
static bool expression_names_global(Search *search, const Object *constants) {
  for (uint32_t i = 0; constants && i < constants->size; i++) {
    const Object *constant = constants->items[i];
    if (constant->kind != OBJECT_CODE || object_text(constant->code->header.name)[0] != '<' ||
        ++search->searched > MAX_SEARCHED)
      continue;
    const Code *code = tuple_has_text(constant->code->names, search->name)
                           ? decode(search->arena, search->version, constant->code, NULL)
                           : NULL;
    error_catch(search->arena->error, ERROR_BYTECODE, &(Error){0}); // it cannot run
    if (names_global(search, code) || expression_names_global(search, constant->code->constants))
      return true;
  }
  return false;
}

bool has_global_namesake(Arena *arena, const Code *code, uint32_t slot) {
  if (!version_has(code->version, OP_LOAD_FAST_AND_CLEAR) ||
      code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE) ||
      !is_of_split(&code->header, code->constants))
    return false;
  Arena scratch = arena_scratch(arena);
  Search search = {&scratch, code->version, code_variable_name(code, slot)};
  bool is_found = (tuple_has_text(code->names, search.name) && names_global(&search, code)) ||
                  expression_names_global(&search, code->constants);
  arena_free(&scratch);
  return is_found;
}
