// Splits each function that has a break, inner ones first, and puts the module together again.
#include "split/callees.h"
#include "split/part.h"
#include "split/prepare.h"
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
  LIST(const Object *) unverified; // what was written for the function in hand
} Splitter;

static void refuse(Splitter *splitter, uint32_t function, uint32_t offset, const char *reason) {
  (void)APPEND(splitter->arena, splitter->result->refusals, (Refusal){{function, offset}, reason});
}

// Such a function's code and analyses must outlive the split.
static bool is_described(const Splitter *splitter, uint32_t function) {
  return splitter->described == DESCRIBE_ALL || splitter->described == function;
}

// ---- Breaks ----

static const char *add_break(Prepared *prepared, const Candidate *candidate, uint32_t offset) {
  const Code *original = candidate->original;
  uint32_t index = instruction_at(original, offset);
  if (candidate->refusal || index == NONE)
    return candidate->refusal ? candidate->refusal : "no instruction starts at that offset";
  const char *refusal = not_a_point(original, index, code_body_start(original), true);
  if (!refusal)
    refusal =
        candidate_refusal_at(prepared->arena, candidate, code_at(original, index)->origin, &index);
  if (!refusal)
    (void)APPEND(prepared->arena, prepared->breaks,
                 (Break){.index = index, .offset = code_at(candidate->code, index)->origin});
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

static void add_nested_calls(Splitter *splitter, Prepared *prepared, const Candidate *candidate) {
  for (uint32_t i = 0; i < candidate->code->instrs.count; i++) {
    const Callee *callee = callee_of(splitter, candidate, prepared->arena, i);
    if (callee)
      (void)APPEND(
          prepared->arena, prepared->breaks,
          (Break){.index = i, .offset = code_at(candidate->code, i)->origin, .callee = callee});
  }
}

// A break that was asked for comes before a nested call at the same place.
static int compare_breaks(const void *left, const void *right) {
  const Break *a = left;
  const Break *b = right;
  return a->index != b->index ? (a->index > b->index) - (a->index < b->index)
                              : !!a->callee - !!b->callee;
}

static void sort_breaks(Prepared *prepared) {
  Break *breaks = prepared->breaks.items;
  uint32_t kept = 1;
  qsort(breaks, prepared->breaks.count, sizeof *breaks, compare_breaks);
  for (uint32_t i = 1; i < prepared->breaks.count; i++)
    if (breaks[i].index != breaks[kept - 1].index)
      breaks[kept++] = breaks[i];
  prepared->breaks.count = kept;
}

// ---- One function ----

// A part holds the one that it calls, and marshal allows only so many levels.
// Each of its holders takes two: the code object, and its tuple of constants.
static bool within_call_limit(const Prepared *prepared, const Object *part, uint32_t holders) {
  if (!prepared->hand_over->nests_parts || !part || part->height + 2 * holders < MAX_NESTING)
    return true;
  return fail(
      prepared->arena->error, ERROR_LIMIT, NONE,
      "%.80s has too many breaks in a row: by a call, each part holds the next, which passes the "
      "limit of 2,000 levels at about 1,000 breaks. The driver has no such limit",
      header_title(&prepared->code->header));
}

static uint32_t count_enclosing(const Functions *functions, uint32_t function) {
  uint32_t count = 0;
  while ((function = functions->list.items[function].parent) != NONE)
    count++;
  return count;
}

static bool write_parts(const Plan *plan, uint32_t enclosing, Output *output) {
  const Prepared *prepared = plan->prepared;
  Arena *arena = prepared->arena;
  *output = (Output){plan,
                     NEW(arena, const Object *, plan->parts.count),
                     NEW(arena, const Code *, plan->parts.count),
                     NEW(arena, Stamped, prepared->facts.graph->blocks.count),
                     NEW(arena, Stamped, prepared->code->handlers.count),
                     NEW(arena, Stamped, prepared->breaks.count)};
  // A few small parts cost less in the function's own arena than in one more.
  bool stays =
      prepared->is_described || (plan->parts.count < 4 && prepared->code->instrs.count < 2000);
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; i < plan->order.count && arena_ok(arena); i++) {
    uint32_t number = plan->order.items[i];
    const Object *object = part_write(stays ? arena : &scratch, output, &plan->parts.items[number],
                                      false, &output->codes[number]);
    arena_reset(&scratch);
    if (within_call_limit(prepared, object, enclosing + (number > 0)))
      output->objects[number] = object;
  }
  arena_free(&scratch);
  return arena_ok(arena);
}

static void verify_later(Splitter *splitter, const Object *object) {
  if (object)
    (void)APPEND(splitter->arena, splitter->unverified, object);
}

// Gives the head. With `nests`, callers can split through the function.
static const Object *cut(Splitter *splitter, Prepared *prepared, uint32_t function, bool nests) {
  Arena *arena = prepared->arena;
  Plan plan;
  Output output;
  sort_breaks(prepared);
  if (!prepare(prepared, &splitter->graphs_made) || !plan_make(prepared, &plan) ||
      !write_parts(&plan, count_enclosing(prepared->scope->functions, function), &output))
    return NULL;
  Piece head = {.kind = PIECE_HEAD};
  Piece inner = {.kind = PIECE_INNER_HEAD};
  if (prepared->hand_over->write_head)
    head.object = prepared->hand_over->write_head(arena, &output, &head.code);
  if (nests) {
    inner.object = part_write(arena, &output, plan.parts.items, true, &inner.code);
    splitter->inner[function] = (Callee){function, output.objects[0], inner.object};
  }
  for (uint32_t i = 0; i < plan.parts.count; i++)
    verify_later(splitter, output.objects[i]);
  verify_later(splitter, head.object);
  verify_later(splitter, inner.object);
  Split split = {.function = function};
  if (arena_ok(arena) && prepared->is_described && split_summarise(&output, &head, &inner, &split))
    (void)APPEND(splitter->arena, splitter->result->splits, split);
  if (!arena_ok(arena))
    return NULL;
  return head.object ? head.object : output.objects[0];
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
  object = code == decoded ? object : verify_and_assemble(arena, code);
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
  Prepared prepared = {.arena = arena,
                       .options = options,
                       .scope = subject->scope,
                       .hand_over = candidate.hand_over,
                       .is_like_dynamo = candidate.is_like_dynamo,
                       .reenters = candidate.reenters,
                       .is_described = is_described(splitter, function),
                       .keeps_all = candidate.namespace.is_read ||
                                    (subject->scope->hands_out_reader && !candidate.reenters),
                       .suffix = code_fresh_suffix(arena, candidate.original),
                       .code = candidate.code,
                       .stacks = candidate.stacks,
                       .suspensions = candidate.suspensions};
  for (uint32_t i = 0; i < offsets->count; i++) {
    const char *refusal = add_break(&prepared, &candidate, offsets->items[i]);
    if (refusal)
      refuse(splitter, function, offsets->items[i], refusal);
  }
  // locals() would show the lists, and calling a generator does not run it.
  bool nests =
      options->nested && !candidate.refusal && !prepared.keeps_all && candidate.is_like_dynamo;
  if (nests)
    add_nested_calls(splitter, &prepared, &candidate);
  const Object *head =
      prepared.breaks.count && arena_ok(arena) ? cut(splitter, &prepared, function, nests) : NULL;
  const char *reason = refusal_from_error(arena);
  for (uint32_t i = 0; reason && i < prepared.breaks.count; i++)
    refuse(splitter, function, prepared.breaks.items[i].offset, reason);
  return head;
}

// ---- The module ----

// This waits until the function's own analyses are freed, as it needs as much memory again.
// If a part does not verify, the split is taken back and its breaks are refused.
static bool parts_verify(Splitter *splitter, Arena *scratch, uint32_t function) {
  for (uint32_t i = 0; i < splitter->unverified.count && arena_ok(scratch); i++)
    verified(scratch, splitter->subject->module->version, splitter->unverified.items[i]);
  const char *reason = refusal_from_error(scratch);
  if (!reason)
    return true;
  for (uint32_t i = 0; i < splitter->offsets[function].count; i++)
    refuse(splitter, function, splitter->offsets[function].items[i], reason);
  if (splitter->subject->options.nested)
    splitter->inner[function] = (Callee){0};
  return false;
}

static void replace_functions(Splitter *splitter, const Indices *order) {
  const SplitSubject *subject = splitter->subject;
  Arena scratch = arena_scratch(splitter->arena);
  for (uint32_t i = 0; i < order->count && arena_ok(splitter->arena); i++) {
    uint32_t function = order->items[i];
    const Object *object =
        function_with_children(splitter->arena, subject->functions, function, splitter->replaced);
    Arena *arena = is_described(splitter, function) ? splitter->arena : &scratch;
    const Object *head = NULL;
    uint32_t splits_before = splitter->result->splits.count;
    splitter->unverified.count = 0;
    if (object && (splitter->offsets[function].count ||
                   (subject->options.nested && !split_refusal_of_kind(&object->code->header))))
      head = split_function(splitter, arena, function, object);
    arena_reset(&scratch);
    if (head && !parts_verify(splitter, &scratch, function)) {
      splitter->result->splits.count = splits_before;
      head = NULL;
    }
    splitter->replaced[function] =
        head || !arena_ok(arena) ? head : keep_whole(splitter, arena, function, object);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
}

bool split_module(Arena *arena, const SplitSubject *subject, const Location *breaks, size_t count,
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
