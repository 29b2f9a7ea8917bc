#include "rewrite/scope.h"

#include "analysis/describe.h"
#include "code/decode.h"

#include <string.h>

static const char *const READERS[] = {"locals", "vars", "dir", "eval", "exec"};
enum { MAX_READER_NAMES = 16 };

bool scope_names_reader(const Scope *scope, const char *name) {
  for (uint32_t i = 0; name && i < scope->reader_names.count; i++)
    if (object_is_text(scope->reader_names.items[i], name))
      return true;
  return false;
}

static bool is_reader(const Scope *scope, const Object *name) {
  for (size_t i = 0; i < LENGTH(READERS); i++)
    if (object_is_text(name, READERS[i]))
      return true;
  return scope_names_reader(scope, object_text(name));
}

// ---- Builtins under other names ----

// The name by which the instruction may load a builtin, or NULL.
static const Object *builtin_loaded(const Stacks *stacks, uint32_t index) {
  const Instr *instr = code_at(stacks->code, index);
  if (instr->op == OP_LOAD_GLOBAL || instr->op == OP_LOAD_NAME)
    return instr->value;
  if (instr->op != OP_IMPORT_FROM && instr->op != OP_LOAD_ATTR)
    return NULL;
  const char *owner = slot_name(stacks, stacks->before[index]);
  return owner && strstr(owner, "builtins") ? instr->value : NULL;
}

static const Object *name_stored(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  if (op == OP_STORE_NAME || op == OP_STORE_GLOBAL || op == OP_STORE_DEREF)
    return op == OP_STORE_DEREF ? code->variables.items[code_at(code, index)->arg].name
                                : code_at(code, index)->value;
  return NULL;
}

// By instruction: what it pushes is called.
static bool *find_called(Arena *arena, const Stacks *stacks) {
  const Code *code = stacks->code;
  bool *called = NEW(arena, bool, code->instrs.count);
  for (uint32_t i = 0; called && i < code->instrs.count; i++) {
    const Slot *callable = NULL;
    if (stacks->before[i] && code_info(code, i)->is_call)
      callable = call_callable(stacks, i);
    else if (stacks->before[i] && code_op(code, i) == OP_LOAD_SUPER_ATTR)
      callable = slot_below(stacks->before[i], 2);
    if (callable && slot_producer(callable) != NONE)
      called[callable->producer] = true;
  }
  return called;
}

static void note_renaming(Arena *arena, Scope *scope, const Object *name, const Object *new_name) {
  if (object_is_text(name, "super"))
    scope->renames_super = true;
  else if (!is_reader(scope, name) || (new_name && is_reader(scope, new_name)))
    return;
  else if (new_name && scope->reader_names.count < MAX_READER_NAMES)
    (void)APPEND(arena_root(arena), scope->reader_names, new_name);
  else
    scope->hands_out_reader = true;
}

static void learn_renamings(Arena *arena, Scope *scope, const Code *code) {
  Faults faults = {0};
  const Stacks *stacks = stacks_analyse(arena, code, &faults);
  const bool *called = stacks && !faults.count ? find_called(arena, stacks) : NULL;
  for (uint32_t i = 0; called && i < code->instrs.count; i++) {
    const Object *name = stacks->before[i] && !called[i] ? builtin_loaded(stacks, i) : NULL;
    // `super.__init__` and the like only look at it.
    if (name && code_op(code, i + 1) != OP_LOAD_ATTR && code_op(code, i + 1) != OP_LOAD_METHOD)
      note_renaming(arena, scope, name, name_stored(code, i + 1));
  }
}

// ---- The module ----

static void learn_stores(Scope *scope, const Code *code, bool is_module) {
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (instr->op == OP_STORE_GLOBAL || (is_module && instr->op == OP_STORE_NAME))
      scope->rebinds_super |= object_is_text(instr->value, "super");
    if (instr->op == OP_DELETE_DEREF)
      scope->deletes_free_variable |= !!(code->variables.items[instr->arg].kind & VARIABLE_FREE);
  }
}

// An argument can look like the opcode too; that only costs a decode.
static bool may_have(const Version *version, const CodeObject *object, Op op) {
  return memchr(object->bytecode->bytes, version->encodings[op].opcode, object->bytecode->size) !=
         NULL;
}

static bool names_frame_builtin(const Scope *scope, const CodeObject *object) {
  for (uint32_t i = 0; i < object->names->size; i++)
    if (is_reader(scope, object->names->items[i]))
      return true;
  return tuple_has_text(object->names, "super");
}

// The module's own code comes first, so the names that it gives are known in its functions.
const Scope *scope_known(Arena *arena, Scope *scope) {
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; !scope->known && i < scope->functions->list.count; i++) {
    const CodeObject *object = function_code(scope->functions, i);
    bool names_one = names_frame_builtin(scope, object);
    if (!names_one && !may_have(scope->version, object, OP_DELETE_DEREF))
      continue;
    const Code *code = decode_for_checks(&scratch, scope->version, object, &(Faults){0});
    if (code)
      learn_stores(scope, code, i == 0);
    if (code && names_one)
      learn_renamings(&scratch, scope, code);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  scope->known = true;
  return scope;
}
