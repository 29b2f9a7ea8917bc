// Splits each function that has a break, inner ones first, and puts the module together again.
#include "split/callees.h"
#include "split/obstacles.h"
#include "split/summary.h"

#include "analysis/describe.h"
#include "analysis/verify.h"
#include "code/decode.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  const SplitSubject *subject;
  uint32_t described;
  SplitResult *result;
  Indices *offsets; // by function
  const Object **replaced;
  Callees callees;
  Callee *inner; // by function; with `nested` alone
  uint32_t graphs_made;
} Splitter;

static void refuse(Splitter *splitter, uint32_t function, uint32_t offset, const char *reason) {
  (void)APPEND(splitter->arena, splitter->result->refusals, (Refusal){{function, offset}, reason});
}

// ---- Sites ----

static const char *add_break(Cutter *cutter, const Candidate *candidate, uint32_t offset) {
  const Code *original = candidate->original;
  uint32_t index = instruction_at(original, offset);
  if (candidate->refusal || index == NONE)
    return candidate->refusal ? candidate->refusal : "no instruction starts at that offset";
  const char *refusal = not_a_point(original, index, code_prefix_length(original), true);
  if (!refusal)
    refusal =
        candidate_refusal_at(cutter->arena, candidate, code_at(original, index)->origin, &index);
  if (!refusal)
    (void)APPEND(cutter->arena, cutter->sites,
                 (Site){.index = index, .offset = code_at(candidate->code, index)->origin});
  return refusal;
}

static const Callee *callee_of(Splitter *splitter, const Candidate *candidate, Arena *arena,
                               uint32_t index) {
  const Stacks *stacks = candidate->stacks;
  if (!code_info(stacks->code, index)->is_call || !stacks->before[index])
    return NULL;
  const Object *name = object_string(arena, slot_name(stacks, call_callable(stacks, index)));
  uint32_t callee = callees_named(&splitter->callees, name);
  while (callee != NONE && !splitter->inner[callee].inner_head)
    callee = splitter->callees.next[callee];
  bool usable =
      callee != NONE &&
      !candidate_refusal_at(arena, candidate, code_at(stacks->code, index)->origin, &index);
  return usable ? &splitter->inner[callee] : NULL;
}

static void add_nested_calls(Splitter *splitter, Cutter *cutter, const Candidate *candidate) {
  for (uint32_t i = 0; i < candidate->code->instrs.count; i++) {
    const Callee *callee = callee_of(splitter, candidate, cutter->arena, i);
    if (callee)
      (void)APPEND(
          cutter->arena, cutter->sites,
          (Site){.index = i, .offset = code_at(candidate->code, i)->origin, .callee = callee});
  }
}

// A break that was asked for comes before a nested call at the same place.
static int compare_sites(const void *left, const void *right) {
  const Site *a = left;
  const Site *b = right;
  return a->index != b->index ? (a->index > b->index) - (a->index < b->index)
                              : !!a->callee - !!b->callee;
}

static void sort_sites(Cutter *cutter) {
  Site *sites = cutter->sites.items;
  uint32_t kept = 1;
  qsort(sites, cutter->sites.count, sizeof *sites, compare_sites);
  for (uint32_t i = 1; i < cutter->sites.count; i++)
    if (sites[i].index != sites[kept - 1].index)
      sites[kept++] = sites[i];
  cutter->sites.count = kept;
}

// ---- One function ----

static const Object *write_parts(Cutter *cutter) {
  Arena scratch = arena_scratch(cutter->arena);
  for (uint32_t i = 0; i < cutter->order.count && arena_ok(cutter->arena); i++) {
    Part *part = &cutter->parts.items[cutter->order.items[i]];
    // A few small parts cost less in the function's own arena than in one more.
    bool stays =
        cutter->is_described || (cutter->order.count < 4 && cutter->code->instrs.count < 2000);
    part->object = part_write(stays ? cutter->arena : &scratch, cutter, part, false, &part->code);
    arena_reset(&scratch);
    part->object = verified(cutter->arena, cutter->code->version, part->object);
  }
  arena_free(&scratch);
  return arena_ok(cutter->arena) ? cutter->parts.items[0].object : NULL;
}

static const Object *cut(Splitter *splitter, Cutter *cutter, uint32_t function, bool nests) {
  sort_sites(cutter);
  const Object *head = cutter_prepare(cutter) && cutter_plan(cutter) ? write_parts(cutter) : NULL;
  Piece inner = {.kind = PIECE_INNER_HEAD};
  if (head && nests) {
    inner.object = part_write(cutter->arena, cutter, &cutter->parts.items[0], true, &inner.code);
    splitter->inner[function] =
        (Callee){function, head, verified(cutter->arena, cutter->code->version, inner.object)};
  }
  Split split = {.function = function};
  if (arena_ok(cutter->arena) && cutter->is_described && split_summarise(cutter, &inner, &split))
    (void)APPEND(splitter->arena, splitter->result->splits, split);
  return arena_ok(cutter->arena) ? head : NULL;
}

// A function without a break is only put through the passes.
static const Object *keep_whole(Splitter *splitter, Arena *arena, uint32_t function,
                                const Object *object) {
  const SplitSubject *subject = splitter->subject;
  bool described = splitter->described == function;
  if (!object || (!subject->options.passes && !described))
    return object;
  Code *decoded = decode(arena, subject->module->version, object->code, NULL);
  Code *code = passes_run(arena, decoded, subject->options.passes, subject->scope);
  object = code == decoded ? object : assemble_verified(arena, code);
  Split split = {.function = function};
  if (described &&
      APPEND(arena, split.pieces, (Piece){.kind = PIECE_WHOLE, .code = code, .object = object}))
    (void)APPEND(arena, splitter->result->splits, split);
  return object;
}

// NULL where it makes no split.
static const Object *split_function(Splitter *splitter, Arena *arena, uint32_t function,
                                    const Object *object) {
  const SplitSubject *subject = splitter->subject;
  const Indices *offsets = &splitter->offsets[function];
  const SplitOptions *options = &subject->options;
  Candidate candidate;
  if (!candidate_examine(arena, options, subject->scope, object->code, &candidate))
    return NULL;
  Cutter cutter = {.arena = arena,
                   .options = options,
                   .reenters = candidate.reenters,
                   .scope = subject->scope,
                   .graphs_made = &splitter->graphs_made,
                   .is_described = arena == splitter->arena,
                   .code = candidate.code,
                   .stacks = candidate.stacks};
  for (uint32_t i = 0; i < offsets->count; i++) {
    const char *refusal = add_break(&cutter, &candidate, offsets->items[i]);
    if (refusal)
      refuse(splitter, function, offsets->items[i], refusal);
  }
  // locals() would show the lists.
  bool nests =
      options->nested && !candidate.refusal && first_reader_of_locals(candidate.code) == NONE;
  if (nests)
    add_nested_calls(splitter, &cutter, &candidate);
  const Object *head =
      cutter.sites.count && arena_ok(arena) ? cut(splitter, &cutter, function, nests) : NULL;
  const char *reason = refusal_from_error(arena);
  for (uint32_t i = 0; reason && i < cutter.sites.count; i++)
    refuse(splitter, function, cutter.sites.items[i].offset, reason);
  return head;
}

// ---- The module ----

static void replace_functions(Splitter *splitter, const Indices *order) {
  const SplitSubject *subject = splitter->subject;
  Arena scratch = arena_scratch(splitter->arena);
  for (uint32_t i = 0; i < order->count && arena_ok(splitter->arena); i++) {
    uint32_t function = order->items[i];
    const Object *object =
        function_with_children(splitter->arena, subject->functions, function, splitter->replaced);
    bool described = splitter->described == DESCRIBE_ALL || splitter->described == function;
    Arena *arena = described ? splitter->arena : &scratch;
    const Object *head = NULL;
    if (object && (splitter->offsets[function].count ||
                   (subject->options.nested && !split_refusal_of_kind(&object->code->header))))
      head = split_function(splitter, arena, function, object);
    splitter->replaced[function] =
        head || !arena_ok(arena) ? head : keep_whole(splitter, arena, function, object);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
}

bool split_module(Arena *arena, const SplitSubject *subject, const Break *breaks, size_t count,
                  uint32_t described, SplitResult *result) {
  const Functions *functions = subject->functions;
  bool nested = subject->options.nested;
  Splitter splitter = {.arena = arena,
                       .subject = subject,
                       .described = described,
                       .result = result,
                       .offsets = NEW(arena, Indices, functions->list.count),
                       .replaced = TAKE(arena, const Object *, functions->list.count),
                       .inner = NEW(arena, Callee, nested ? functions->list.count : 0)};
  *result = (SplitResult){0};
  if (!arena_ok(arena) || (nested && !callees_find(arena, functions, &splitter.callees)))
    return false;
  for (uint32_t i = 0; i < functions->list.count; i++)
    splitter.replaced[i] = functions->list.items[i].object;
  for (size_t i = 0; i < count; i++)
    (void)APPEND(arena, splitter.offsets[breaks[i].function], breaks[i].offset);
  replace_functions(&splitter, nested ? &splitter.callees.order : &functions->finished);
  result->root = splitter.replaced[0];
  return arena_ok(arena);
}
