#include "split/like/imports.h"

#include "analysis/describe.h"
#include "code/decode.h"
#include "code/pool.h"

enum { MAX_ATTRIBUTES = 8 };

// The names that the module's own code binds.
struct Imports {
  Pool names;
  LIST(const char *) origins; // by name: the full name of what was imported, or NULL
};

// An import wins over another binding, which is most often the stand-in for a failed import.
static void note_binding(Arena *arena, Imports *imports, const Object *name, const char *origin) {
  uint32_t number = pool_search(&imports->names, name);
  if (number == imports->origins.count)
    (void)APPEND(arena, imports->origins, origin);
  else if (number < imports->origins.count && origin)
    imports->origins.items[number] = origin;
}

// `import a.b` binds a, so IMPORT_NAME gives the first name alone. `import a.b as c` goes on with
// IMPORT_FROM b, and that looks like `from a.b import b`: a module too many, which does no harm.
static void read_imports(Arena *arena, const Code *code, Imports *imports) {
  const char *module = "";
  const char *imported = NULL;
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(arena); i++) {
    const Instr *instr = code_at(code, i);
    if (instr->op == OP_IMPORT_NAME) {
      module = object_text(instr->value);
      imported = arena_printf(arena, "%.*s", (int)strcspn(module, "."), module);
    } else if (instr->op == OP_IMPORT_FROM) {
      imported = arena_printf(arena, "%s.%s", module, object_text(instr->value));
    } else {
      if (instr->op == OP_STORE_NAME || instr->op == OP_STORE_GLOBAL)
        note_binding(arena, imports, instr->value, imported);
      imported = NULL;
    }
  }
}

static Imports *imports_known(Arena *arena, Scope *scope) {
  Arena *root = arena_root(arena);
  if (scope->imports)
    return scope->imports;
  scope->imports = arena_copy(root, &(Imports){.names = {.arena = root}}, 1, sizeof(Imports));
  Arena scratch = arena_scratch(arena);
  const Code *module =
      decode_for_checks(&scratch, scope->version, function_code(scope->functions, 0), &(Faults){0});
  if (module && scope->imports)
    read_imports(root, module, scope->imports);
  arena_free(&scratch);
  return scope->imports;
}

static DottedName global_name(Arena *arena, Scope *scope, const Object *name) {
  Imports *imports = imports_known(arena, scope);
  uint32_t number = imports ? pool_search(&imports->names, name) : NONE;
  if (!imports || number == NONE || !arena_ok(arena))
    return (DottedName){0};
  // The search adds a name that it does not find. Such a name stands for itself.
  if (number == imports->origins.count &&
      !APPEND(arena_root(arena), imports->origins, object_text(name)))
    return (DottedName){0};
  const char *origin = imports->origins.items[number];
  return origin ? (DottedName){origin} : (DottedName){object_text(name), .is_own = true};
}

static DottedName follow(Arena *arena, Scope *scope, const Stacks *stacks, const Slot *slot,
                         unsigned attributes) {
  const char *name = slot_name(stacks, slot);
  if (!name || attributes > MAX_ATTRIBUTES)
    return (DottedName){0};
  const Instr *load = code_at(stacks->code, slot->producer);
  if (load->op == OP_LOAD_GLOBAL)
    return global_name(arena, scope, load->value);
  if (load->op != OP_LOAD_ATTR && load->op != OP_LOAD_METHOD)
    return (DottedName){name, .is_own = true};
  DottedName owner = follow(arena, scope, stacks, stacks->before[slot->producer], attributes + 1);
  if (owner.text)
    owner.text = arena_printf(arena, "%s.%s", owner.text, name);
  return owner;
}

DottedName dotted_name_of(Arena *arena, Scope *scope, const Stacks *stacks, const Slot *slot) {
  return follow(arena, scope, stacks, slot, 0);
}
