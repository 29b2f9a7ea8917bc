#include "rewrite/passes.h"

#include "code/decode.h"

#include <string.h>

// An argument can look like the opcode too; that only costs a decode.
static bool may_have(const Version *version, const CodeObject *object, Op op) {
  return memchr(object->bytecode->bytes, version->encodings[op].opcode, object->bytecode->size) !=
         NULL;
}

static void learn_from(Scope *scope, const Code *code, bool is_module) {
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (instr->op == OP_STORE_GLOBAL || (is_module && instr->op == OP_STORE_NAME))
      scope->rebinds_super |= object_is_text(instr->value, "super");
    if (instr->op == OP_DELETE_DEREF)
      scope->deletes_free_variable |= !!(code->variables.items[instr->arg].kind & VARIABLE_FREE);
  }
}

const Scope *scope_known(Arena *arena, Scope *scope) {
  Arena scratch = arena_scratch(arena);
  const Version *version = scope->version;
  for (uint32_t i = 0; !scope->known && i < scope->functions->list.count; i++) {
    const CodeObject *object = function_code(scope->functions, i);
    bool may_rebind = (i == 0 || may_have(version, object, OP_STORE_GLOBAL)) &&
                      tuple_has_text(object->names, "super");
    if (!may_rebind && !may_have(version, object, OP_DELETE_DEREF))
      continue;
    const Code *code = decode_for_checks(&scratch, version, object, &(Faults){0});
    if (code)
      learn_from(scope, code, i == 0);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  scope->known = true;
  return scope;
}
