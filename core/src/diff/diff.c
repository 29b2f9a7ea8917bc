// Two functions that load code at the same step have that code compared. Where the functions are
// different there are no such steps, and what they hold is paired by name, in its order.
#include "diff/diff.h"

#include <stdlib.h>

typedef struct {
  uint32_t old, new;
} Pair;

typedef struct {
  uint32_t name, position, function;
} Child;
typedef LIST(Child) Children;

typedef struct {
  Arena *arena;
  const DiffSubject *subject;
  Values values;
  LIST(Pair) pairs;
  Match *of_new;       // by function: its worst match; `new` is NONE until it has one
  bool *is_old_paired; // by function
  bool *is_new_paired;
} Differ;

static void pair_up(Differ *differ, uint32_t old, uint32_t new) {
  // Copies of code, which few files have, make a function part of several pairs.
  if (differ->is_old_paired[old] && differ->is_new_paired[new] && differ->of_new[new].old == old)
    return;
  if (!differ->is_new_paired[new])
    differ->of_new[new].old = old;
  differ->is_old_paired[old] = differ->is_new_paired[new] = true;
  (void)APPEND(differ->arena, differ->pairs, (Pair){old, new});
}

static int compare_children(const void *left, const void *right) {
  const Child *a = left;
  const Child *b = right;
  if (a->name != b->name)
    return a->name < b->name ? -1 : 1;
  return (a->position > b->position) - (a->position < b->position);
}

static Children unpaired_children(Differ *differ, Arena *arena, const Functions *functions,
                                  uint32_t parent, const bool *is_paired) {
  const Object *constants = function_code(functions, parent)->constants;
  Children children = {0};
  for (uint32_t i = 0; i < constants->size; i++) {
    const Object *item = constants->items[i];
    uint32_t function = item->kind == OBJECT_CODE ? map_get(&functions->numbers, item) : NONE;
    if (function != NONE && !is_paired[function])
      (void)APPEND(arena, children,
                   (Child){value_number(&differ->values, item->code->header.name), i, function});
  }
  if (children.count)
    qsort(children.items, children.count, sizeof(Child), compare_children);
  return children;
}

static void pair_by_name(Differ *differ, Arena *arena, Pair parents) {
  Children old =
      unpaired_children(differ, arena, differ->subject->old, parents.old, differ->is_old_paired);
  Children new =
      unpaired_children(differ, arena, differ->subject->new, parents.new, differ->is_new_paired);
  for (uint32_t a = 0, b = 0; a < old.count && b < new.count;) {
    if (old.items[a].name == new.items[b].name)
      pair_up(differ, old.items[a++].function, new.items[b++].function);
    else if (old.items[a].name < new.items[b].name)
      a++;
    else
      b++;
  }
}

static void compare_pair(Differ *differ, Arena *arena, Pair pair) {
  const DiffSubject *subject = differ->subject;
  CodePairs nested = {0};
  Comparison comparison =
      compare_code(arena, &differ->values, subject->version, function_code(subject->old, pair.old),
                   function_code(subject->new, pair.new), &nested);
  Match *match = &differ->of_new[pair.new];
  if (match->new == NONE || comparison.verdict > match->comparison.verdict)
    *match = (Match){pair.old, pair.new, comparison};
  for (uint32_t i = 0; comparison.verdict != VERDICT_DIFFERENT && i < nested.count; i++)
    pair_up(differ, map_get(&subject->old->numbers, nested.items[i].old),
            map_get(&subject->new->numbers, nested.items[i].new));
  pair_by_name(differ, arena, pair);
}

// By function: whether it is the root or lies within it.
static bool *find_tree(Arena *arena, const Functions *functions, uint32_t root) {
  bool *is_within = NEW(arena, bool, functions->list.count);
  for (uint32_t i = root; is_within && i < functions->list.count; i++)
    is_within[i] = i == root || is_within[functions->list.items[i].parent];
  return is_within;
}

static void list_matches(Differ *differ, Pair roots, Matches *matches) {
  Arena *arena = differ->arena;
  const bool *is_old = find_tree(arena, differ->subject->old, roots.old);
  const bool *is_new = find_tree(arena, differ->subject->new, roots.new);
  if (!is_old || !is_new)
    return;
  (void)APPEND(arena, *matches, differ->of_new[roots.new]);
  for (uint32_t i = 0; i < differ->subject->new->list.count; i++) {
    if (differ->is_new_paired[i] && i != roots.new)
      (void)APPEND(arena, *matches, differ->of_new[i]);
    else if (is_new[i] && i != roots.new)
      (void)APPEND(arena, *matches, (Match){NONE, i, {VERDICT_ADDED, NULL, NONE, NONE}});
  }
  for (uint32_t i = 0; i < differ->subject->old->list.count; i++)
    if (is_old[i] && !differ->is_old_paired[i])
      (void)APPEND(arena, *matches, (Match){i, NONE, {VERDICT_REMOVED, NULL, NONE, NONE}});
}

bool diff_functions(Arena *arena, const DiffSubject *subject, uint32_t old_root, uint32_t new_root,
                    Matches *matches) {
  enum { MOST_PAIRS_FOR_EACH = 8 };
  uint32_t old_count = subject->old->list.count;
  uint32_t new_count = subject->new->list.count;
  Differ differ = {.arena = arena,
                   .subject = subject,
                   .values = {arena},
                   .of_new = TAKE(arena, Match, new_count),
                   .is_old_paired = NEW(arena, bool, old_count),
                   .is_new_paired = NEW(arena, bool, new_count)};
  if (!differ.of_new || !differ.is_old_paired || !differ.is_new_paired)
    return false;
  for (uint32_t i = 0; i < new_count; i++)
    differ.of_new[i] = (Match){NONE, NONE};
  pair_up(&differ, old_root, new_root);
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; i < differ.pairs.count && arena_ok(arena); i++) {
    if (i > (uint64_t)MOST_PAIRS_FOR_EACH * (old_count + new_count))
      fail(arena->error, ERROR_LIMIT, NONE, "the two files share their code objects too unevenly");
    compare_pair(&differ, &scratch, differ.pairs.items[i]);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  if (arena_ok(arena))
    list_matches(&differ, (Pair){old_root, new_root}, matches);
  return arena_ok(arena);
}
