#include "split/namespace.h"

#include "analysis/describe.h"
#include "analysis/transfer.h"
#include "analysis/variables.h"

static bool is_one_of(const char *name, const char *const *names) {
  while (name && *names && strcmp(name, *names) != 0)
    names++;
  return name && *names;
}

static const char *name_called(const Stacks *stacks, uint32_t index) {
  bool calls = stacks->before[index] && code_info(stacks->code, index)->is_call;
  return calls ? slot_name(stacks, call_callable(stacks, index)) : NULL;
}

bool gives_frame_dict(const Stacks *stacks, const Scope *scope, uint32_t index) {
  static const char *const GIVERS[] = {"locals", "vars", NULL};
  const Code *code = stacks->code;
  static const char *const OTHER_FRAMES[] = {"f_back", "tb_frame", "gi_frame", NULL};
  if (code_op(code, index) == OP_LOAD_ATTR)
    return stacks->before[index] && instr_names(code->version, code_at(code, index), "f_locals") &&
           !is_one_of(slot_name(stacks, stacks->before[index]), OTHER_FRAMES);
  const char *called = name_called(stacks, index);
  return (is_one_of(called, GIVERS) || scope_names_reader(scope, called)) &&
         call_plain_argument_count(code, index) == 0;
}

// Both the loading of a reader and its call count, as a break can come between them.
static bool is_reader(const Stacks *stacks, const Scope *scope, uint32_t index) {
  const Code *code = stacks->code;
  if (!stacks->before[index])
    return false;
  if (code_info(code, index)->is_call) {
    uint32_t load = slot_producer(call_callable(stacks, index));
    return (load != NONE && reads_locals_by_name(code, load)) ||
           scope_names_reader(scope, name_called(stacks, index));
  }
  return reads_locals_by_name(code, index) ||
         (code_info(code, index)->operand == OPERAND_NAME &&
          scope_names_reader(scope, object_text(code_at(code, index)->value)));
}

// ---- What becomes of the dict ----

// The instruction that uses what `index` pushed, or NONE if a jump comes first.
static uint32_t find_user(const Stacks *stacks, uint32_t index) {
  const Code *code = stacks->code;
  uint32_t depth = stacks->before[index + 1]->depth;
  for (uint32_t i = index + 1;; i++) {
    if (stacks->before[i]->depth - instr_stack_need(code->version, code_at(code, i)) < depth)
      return i;
    if (code_info(code, i)->flow != FLOW_NEXT)
      return NONE;
  }
}

// Whether the dict, or a view of it, that `index` pushed is gone once it has been used.
static bool is_dropped(const Stacks *stacks, uint32_t index) {
  static const char *const COPIERS[] = {
      "sorted", "dict", "set", "frozenset", "list",       "tuple",  "len", "print", "repr", "str",
      "eval",   "exec", "get", "copy",      "format_map", "update", "pop", "map",   NULL};
  static const char *const VIEWS[] = {"items", "keys", "values", NULL};
  for (uint32_t user; (user = find_user(stacks, index)) != NONE; index = user) {
    const char *called = name_called(stacks, user);
    switch (code_op(stacks->code, user)) {
    case OP_LOAD_ATTR:
    case OP_LOAD_METHOD:
    case OP_SWAP:
      continue;
    case OP_STORE_SUBSCR: // the lowest of its three is the value that it keeps
      return stacks->before[user]->depth - 2 != stacks->before[index + 1]->depth;
    case OP_BINARY_OP:
    case OP_BINARY_MODULO:
    case OP_BINARY_SUBSCR:
    case OP_DELETE_SUBSCR:
    case OP_COMPARE_OP:
    case OP_CONTAINS_OP:
    case OP_DICT_MERGE:
    case OP_DICT_UPDATE:
    case OP_LIST_EXTEND:
    case OP_POP_TOP:
    case OP_RETURN_VALUE:
      return true;
    default:
      if (!is_one_of(called, VIEWS))
        return is_one_of(called, COPIERS);
    }
  }
  return false;
}

// ---- What leads where ----

static unsigned successors(const Stacks *stacks, uint32_t index, uint32_t next[3]) {
  const OpInfo *info = code_info(stacks->code, index);
  unsigned count = 0;
  if (op_falls_through(info))
    next[count++] = index + 1;
  if (op_jumps(info))
    next[count++] = code_at(stacks->code, index)->target;
  next[count] = stacks_handler_target(stacks, index);
  return count + (next[count] != NONE);
}

static bool spread_bit(Bits *bits, uint32_t to, bool present) {
  bool adds = present && !bits_has(bits, to);
  if (adds)
    bits_put(bits, to, true);
  return adds;
}

// Each round goes forwards and then backwards, so most code settles in two.
static bool spread(const Stacks *stacks, const Namespace *namespace, const Bits *readers,
                   const Bits *keepers) {
  uint32_t count = stacks->code->instrs.count;
  uint32_t next[3];
  bool changed = false;
  for (uint32_t i = 0; i < count; i++)
    for (unsigned nth = stacks->before[i] ? successors(stacks, i, next) : 0; nth-- > 0;) {
      changed |= spread_bit(namespace->after_reader, next[nth],
                            bits_has(readers, i) || bits_has(namespace->after_reader, i));
      changed |= spread_bit(namespace->after_keeper, next[nth],
                            bits_has(keepers, i) || bits_has(namespace->after_keeper, i));
    }
  for (uint32_t i = count; i-- > 0;)
    for (unsigned nth = stacks->before[i] ? successors(stacks, i, next) : 0; nth-- > 0;)
      changed |=
          spread_bit(namespace->before_reader, i, bits_has(namespace->before_reader, next[nth]));
  return changed;
}

bool namespace_analyse(Arena *arena, const Stacks *stacks, Scope *scope, Namespace *namespace) {
  const Code *code = stacks->code;
  uint32_t words = bits_words(code->instrs.count);
  Bits *readers = NEW(arena, Bits, words);
  *namespace = (Namespace){0};
  scope_known(arena, scope);
  for (uint32_t i = 0; readers && i < code->instrs.count; i++)
  namespace->is_read |= spread_bit(readers, i, is_reader(stacks, scope, i));
  if (!namespace->is_read || code->version->locals_are_a_snapshot)
    return arena_ok(arena);
  Bits *keepers = NEW(arena, Bits, words);
  namespace->after_reader = NEW(arena, Bits, words);
  namespace->after_keeper = NEW(arena, Bits, words);
  namespace->before_reader = arena_copy(arena, readers, words, sizeof(Bits));
  if (!arena_ok(arena))
    return false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    bits_put(keepers, i, gives_frame_dict(stacks, scope, i) && !is_dropped(stacks, i));
    // Loading a reader leaves nothing in the dict yet.
    if (code_op(code, i) == OP_LOAD_GLOBAL)
      bits_put(readers, i, false);
  }
  while (spread(stacks, namespace, readers, keepers))
    ;
  return true;
}

static bool both_at(const Bits *after, const Bits *before, const Code *code, uint32_t index) {
  if (index != NONE)
    return after && bits_has(after, index) && bits_has(before, index);
  for (uint32_t word = 0; after && word < bits_words(code->instrs.count); word++)
    if (after[word] & before[word])
      return true;
  return false;
}

bool namespace_crosses(const Namespace *namespace, const Code *code, uint32_t index) {
  return both_at(namespace->after_reader, namespace->before_reader, code, index);
}

bool namespace_is_held_across(const Namespace *namespace, const Code *code, uint32_t index) {
  return both_at(namespace->after_keeper, namespace->before_reader, code, index);
}
