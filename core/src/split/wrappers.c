#include "split/wrappers.h"

bool can_be_guarded(const Code *code, uint32_t index) {
  Op op = code_op(code, code_group_start(code, index));
  const OpInfo *info = code_info(code, index);
  return !info->is_quiet && info->flow <= FLOW_BRANCH && op != OP_POP_BLOCK &&
         op != OP_POP_EXCEPT && op != OP_PUSH_EXC_INFO && op != OP_END_FOR &&
         op != OP_END_ASYNC_FOR;
}

// What is still on the stack if the instruction raises.
static uint32_t depth_under(const Prepared *prepared, uint32_t index) {
  const Code *code = prepared->code;
  uint32_t depth = NONE;
  for (uint32_t i = code_group_start(code, index); i <= index; i++) {
    uint32_t left =
        prepared->stacks->before[i]->depth - op_pops(code_info(code, i), code_at(code, i)->arg);
    depth = left < depth ? left : depth;
  }
  uint32_t handler = code_at(code, index)->handler;
  uint32_t kept = handler == NONE ? 0 : code->handlers.items[handler].depth;
  return kept > depth ? kept : depth;
}

Catch guard_open(Writer *writer, uint32_t index) {
  builder_explain(writer->builder, ROLE_GUARD, writer->prepared->options->guard);
  return emit_try(writer->builder, depth_under(writer->prepared, index));
}

// ---- Templates ----

// Before its BREAK a template runs on top of the instruction's operands, and afterwards on top of
// its results. If the instruction raises, neither is there.
enum { BEFORE = 1, AFTER = 2, FAILED = 4 };

typedef struct {
  Arena *arena;
  const Stacks *stacks; // of the template
  uint32_t placeholder;
  uint8_t *phases; // by instruction: in which of them it can run
  Indices pending;
} Phases;

static void reach(Phases *search, uint32_t index, uint8_t phase) {
  if (index == NONE || (search->phases[index] & phase) == phase)
    return;
  search->phases[index] |= phase;
  (void)APPEND(search->arena, search->pending, index);
}

static void find_phases(Phases *search) {
  const Code *code = search->stacks->code;
  reach(search, 0, BEFORE);
  while (search->pending.count) {
    uint32_t index = search->pending.items[--search->pending.count];
    const OpInfo *info = code_info(code, index);
    bool is_break = index == search->placeholder;
    uint8_t phase = search->phases[index];
    reach(search, stacks_handler_target(search->stacks, index), is_break ? FAILED : phase);
    if (op_falls_through(info))
      reach(search, index + 1, is_break ? AFTER : phase);
    if (op_jumps(info))
      reach(search, code_at(code, index)->target, phase);
  }
}

static const char *template_refusal(const Phases *search) {
  const Code *code = search->stacks->code;
  const Slot *at_break = search->stacks->before[search->placeholder];
  if (at_break && at_break->depth)
    return "the template's BREAK is inside a loop, a with block or a handler, whose slots would "
           "cover the instruction's operands";
  if (search->phases[search->placeholder] & (AFTER | FAILED))
    return "the template can come to its BREAK a second time, when the operands are gone";
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_info(code, i)->flow == FLOW_RETURN && search->phases[i] & (BEFORE | FAILED))
      return "the template can end without its BREAK having run, and then there is no result to go "
             "on with";
  return NULL;
}

// How deep the function's own stack is under each handler of the template. NULL on failure.
static const uint32_t *find_handler_depths(Writer *writer, const Break *at) {
  Arena *arena = writer->builder->arena;
  const Prepared *prepared = writer->prepared;
  const Code *around = prepared->options->around;
  Phases search = {arena, stacks_analyse(arena, around, NULL),
                   template_placeholder(around, TEMPLATE_PLACEHOLDER),
                   NEW(arena, uint8_t, around->instrs.count)};
  uint32_t *depths = NEW(arena, uint32_t, around->handlers.count);
  const Slot *after = stack_after(arena, prepared->stacks, at->index, false);
  if (!arena_ok(arena) || search.placeholder == NONE)
    return NULL;
  find_phases(&search);
  const char *refusal = template_refusal(&search);
  if (refusal)
    fail(arena->error, ERROR_REFUSED, at->offset, "%s", refusal);
  for (uint32_t i = 0; i < around->handlers.count; i++) {
    uint8_t phase = search.phases[around->handlers.items[i].target];
    depths[i] = depth_under(prepared, at->index);
    if (phase == BEFORE)
      depths[i] = prepared->stacks->before[code_group_start(prepared->code, at->index)]->depth;
    else if (phase == AFTER)
      depths[i] = after->depth;
  }
  return depths;
}

bool around_open(Writer *writer, const Break *at, Splice *splice) {
  Builder *builder = writer->builder;
  Arena *arena = builder->arena;
  const Prepared *prepared = writer->prepared;
  const Code *around = prepared->options->around;
  if (code_info(prepared->code, at->index)->flow != FLOW_NEXT ||
      !can_be_guarded(prepared->code, at->index))
    return fail(arena->error, ERROR_REFUSED, at->offset,
                "a template goes around a call or an operator, not a jump or a stack move");
  if (hides_or_restores_variable(prepared->stacks, at->index))
    return fail(arena->error, ERROR_REFUSED, at->offset,
                "a template could raise here, while a comprehension hides or restores a variable");
  const char **names = TAKE(arena, const char *, around->variables.count);
  for (uint32_t slot = 0; names && slot < around->variables.count; slot++)
    names[slot] = generated_name(
        prepared, arena_printf(arena, "___template_%s", code_variable_name(around, slot)));
  const uint32_t *depths = find_handler_depths(writer, at);
  builder_explain(builder, ROLE_TEMPLATE, object_text(around->header.name));
  return arena_ok(arena) &&
         template_start(builder, splice, around, names, 0, depths, TEMPLATE_PLACEHOLDER);
}

void around_close(Writer *writer, Splice *splice) {
  template_finish(writer->builder, splice);
  emit_pops(writer->builder, 1);
}
