#include "split/like/managers.h"

#include "analysis/describe.h"
#include "split/like/imports.h"

static bool is_named(const KnownManager *manager, DottedName called) {
  const char *text = called.text;
  size_t size = strlen(text);
  size_t package_size = strlen(manager->package);
  size_t name_size = strlen(manager->name);
  // A name that the module does not show the source of, as after `from torch import *`.
  if (!called.is_own && strcmp(text, manager->name) == 0)
    return true;
  return size > package_size + name_size && strncmp(text, manager->package, package_size) == 0 &&
         text[package_size] == '.' && text[size - name_size - 1] == '.' &&
         strcmp(text + size - name_size, manager->name) == 0;
}

static const KnownManager *manager_named(const Release *release, DottedName called) {
  for (const KnownManager *manager = release->managers; called.text && manager->name; manager++)
    if (is_named(manager, called))
      return manager;
  return NULL;
}

const KnownManager **managers_made(Arena *arena, const Release *release, Scope *scope,
                                   const Stacks *stacks) {
  const Code *code = stacks->code;
  const KnownManager **made = NEW(arena, const KnownManager *, code->instrs.count);
  for (uint32_t i = 0; made && i < code->instrs.count; i++)
    if (code_info(code, i)->is_call && stacks->before[i])
      made[i] =
          manager_named(release, dotted_name_of(arena, scope, stacks, call_callable(stacks, i)));
  return made;
}

typedef struct {
  Arena *arena;
  Stacks *stacks;
  const KnownManager **made;
  bool *holds_other; // by variable: it can hold something other than a known manager
} Search;

static bool is_known(const Search *search, const Slot *slot, bool through_local) {
  const Code *code = search->stacks->code;
  Indices producers = {0};
  slot_producers(search->arena, search->stacks, slot, &producers);
  for (uint32_t i = 0; i < producers.count; i++) {
    uint32_t producer = producers.items[i];
    bool is_from_local = through_local && code_info(code, producer)->operand == OPERAND_LOCAL &&
                         !search->holds_other[code_at(code, producer)->arg];
    if (!search->made[producer] && !is_from_local)
      return false;
  }
  return true;
}

static void find_other_values(const Search *search) {
  const Code *code = search->stacks->code;
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    search->holds_other[slot] = slot < header_parameter_count(&code->header);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    VariableUse uses[2];
    const Slot *top = search->stacks->before[i];
    unsigned count = top ? instr_variable_uses(code->version, code_at(code, i), uses) : 0;
    for (unsigned nth = 0; nth < count; nth++)
      if (uses[nth].access == ACCESS_STORE && !search->holds_other[uses[nth].slot])
        search->holds_other[uses[nth].slot] = !is_known(search, slot_below(top, nth), false);
  }
}

const bool *managers_entered(Arena *arena, const Release *release, Scope *scope, Stacks *stacks) {
  const Code *code = stacks->code;
  Search search = {arena, stacks, managers_made(arena, release, scope, stacks),
                   NEW(arena, bool, code->variables.count)};
  bool *entered = NEW(arena, bool, code->instrs.count);
  if (!search.made || !arena_ok(arena))
    return NULL;
  find_other_values(&search);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Op op = code_op(code, i);
    if (stacks->before[i] && (op == OP_BEFORE_WITH || op == OP_SETUP_WITH || op == OP_LOAD_SPECIAL))
      entered[i] = is_known(&search, stacks->before[i], true);
  }
  return entered;
}
