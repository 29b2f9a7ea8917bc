#include "split/prepared.h"

#include "split/recovery.h"

unsigned break_successors(const Prepared *prepared, const Break *at, Successor successors[2]) {
  const Code *code = prepared->code;
  const OpInfo *info = code_info(code, at->index);
  bool suspends = suspension_of(&prepared->suspensions, at->index) != NULL;
  unsigned count = 0;
  if (suspends || op_falls_through(info))
    successors[count++] = (Successor){at->index + 1};
  if (!suspends && (info->flow == FLOW_BRANCH || info->flow == FLOW_JUMP)) {
    // An exhausted FOR_ITER and the end of its loop cannot be parted.
    unsigned skipped = code_op(code, at->index) == OP_FOR_ITER ? code->version->loop_end_length : 0;
    successors[count++] = (Successor){code_at(code, at->index)->target + skipped, .jumped = true};
  }
  return count;
}

const Slot *stack_after_break(const Prepared *prepared, const Break *at, Successor next) {
  bool ends_loop = next.jumped && code_op(prepared->code, at->index) == OP_FOR_ITER;
  if (ends_loop || suspension_for_head(prepared, at->index))
    return prepared->stacks->before[next.resume];
  const Slot *stack = stack_after(prepared->arena, prepared->stacks, at->index, next.jumped);
  return stack && at->callee ? stack->below : stack;
}

uint32_t recovery_after_break(const Prepared *prepared, const Break *at, Successor next) {
  if (!prepared->code->handlers.count && !prepared->stacks->blocks)
    return NONE;
  const Slot *top = stack_after_break(prepared, at, next);
  return top ? recovery_point(prepared->stacks, at->index, next.resume, top) : NONE;
}

const Suspension *suspension_for_head(const Prepared *prepared, uint32_t index) {
  return prepared->hand_over->suspend ? suspension_of(&prepared->suspensions, index) : NULL;
}

int32_t nearest_line(const Code *code, uint32_t index) {
  for (uint32_t i = index + 1; i-- > 0;)
    if (code_at(code, i)->position.line >= 0)
      return code_at(code, i)->position.line;
  return code->header.first_line;
}

bool may_find_cell_empty(const Prepared *prepared, uint32_t index) {
  const Code *code = prepared->code;
  const OpInfo *info = code_info(code, index);
  if (info->operand != OPERAND_CELL ||
      (info->access != ACCESS_LOAD && info->access != ACCESS_DELETE) ||
      !(code->variables.items[code_at(code, index)->arg].kind & VARIABLE_CELL))
    return false;
  bool is_private = prepared->is_shared && prepared->is_shared[code_at(code, index)->arg];
  return prepared->facts.cells[index] & BINDING_UNBOUND ||
         (prepared->scope->deletes_free_variable && !is_private);
}

// prepare.c stores it straight before the call.
uint32_t factory_variable(const Prepared *prepared, uint32_t recipe) {
  return code_at(prepared->code, code_group_start(prepared->code, recipe) - 1)->arg;
}

void prepared_start_rewrite(const Prepared *prepared, Builder *builder) {
  builder_start_from(builder, prepared->arena, prepared->code);
  builder->name_suffix = prepared->suffix;
}

bool prepared_adopt(Prepared *prepared, Builder *builder) {
  prepared->code = builder_finish(builder);
  if (!prepared->code)
    return false;
  for (uint32_t i = 0; i < prepared->breaks.count; i++)
    prepared->breaks.items[i].index = builder_last_of(builder, prepared->breaks.items[i].index);
  prepared->stacks = stacks_analyse(prepared->arena, prepared->code, NULL);
  prepared->facts.code = NULL;
  if (!prepared->stacks ||
      !suspensions_find(prepared->arena, prepared->stacks, &prepared->suspensions))
    return false;
  suspensions_widen(prepared->code, &prepared->suspensions);
  return true;
}

static bool add_seams_of_break(const Prepared *prepared, const Break *at, Seams *seams) {
  Arena *arena = prepared->arena;
  Successor next[2];
  (void)APPEND(arena, seams->cuts, at->index + 1);
  for (unsigned nth = break_successors(prepared, at, next); nth-- > 0;) {
    if (next[nth].resume >= prepared->code->instrs.count ||
        !prepared->stacks->before[next[nth].resume])
      return fail(arena->error, ERROR_BYTECODE, NONE, "a loop has no end");
    (void)APPEND(arena, seams->cuts, next[nth].resume);
    uint32_t recovery = recovery_after_break(prepared, at, next[nth]);
    if (recovery != NONE)
      (void)APPEND(arena, seams->interrupted, recovery);
  }
  return true;
}

// Basic blocks must start at the cuts, so that each part holds whole ones.
static bool list_seams(const Prepared *prepared, Seams *seams) {
  Arena *arena = prepared->arena;
  for (uint32_t i = 0; i < prepared->breaks.count; i++)
    if (!add_seams_of_break(prepared, &prepared->breaks.items[i], seams))
      return false;
  for (uint32_t i = 0; prepared->hand_over->suspend && i < prepared->suspensions.list.count; i++) {
    const Suspension *suspension = &prepared->suspensions.list.items[i];
    (void)APPEND(arena, seams->cuts, suspension->first);
    (void)APPEND(arena, seams->cuts, suspension->last + 1);
    (void)APPEND(arena, seams->interrupted, suspension->last + 1);
  }
  if (prepared->hand_over->write_head)
    (void)APPEND(arena, seams->cuts, code_body_start(prepared->code));
  return arena_ok(arena);
}

static uint32_t find_converter(const Code *code) {
  for (uint32_t i = 0; i < code->handlers.count; i++) {
    uint32_t target = code->handlers.items[i].target;
    if (converts_stop_iteration(code, target) && code_op(code, target + 1) == OP_RERAISE)
      return target;
  }
  return NONE;
}

static bool *find_rebound(Arena *arena, const Code *code) {
  bool *rebound = NEW(arena, bool, code->variables.count);
  for (uint32_t i = 0; rebound && i < code->instrs.count; i++)
    if (code_info(code, i)->operand == OPERAND_LOCAL && code_info(code, i)->access >= ACCESS_TAKE)
      rebound[code_at(code, i)->arg] = true;
  return rebound;
}

static const FrameLocals *find_frame_locals(const Prepared *prepared) {
  Indices indices = {0};
  for (uint32_t i = 0; i < prepared->breaks.count; i++)
    (void)APPEND(prepared->arena, indices, prepared->breaks.items[i].index);
  return dynamo_frame_locals(prepared->arena, prepared->options->like, prepared->stacks, &indices);
}

// TorchDynamo passes some dead variables. An earlier break must not drop what a later one passes.
static bool keep_frame_locals_alive(const Prepared *prepared) {
  for (uint32_t i = 0; i < prepared->breaks.count; i++) {
    Successor next[2];
    for (unsigned nth = break_successors(prepared, &prepared->breaks.items[i], next); nth-- > 0;) {
      const Indices *passed = &prepared->frame_locals[i].after[next[nth].jumped];
      for (uint32_t k = 0; k < passed->count; k++)
        liveness_demand(prepared->facts.liveness, next[nth].resume, passed->items[k]);
    }
  }
  return liveness_solve(prepared->arena, prepared->facts.liveness);
}

bool prepared_analyse(Prepared *prepared) {
  Arena *arena = prepared->arena;
  const Release *like = prepared->options->like;
  Seams seams = {.passes_all = prepared->hand_over->keeps_lifetimes};
  if (prepared->facts.code)
    return true;
  prepared->converter = find_converter(prepared->code);
  prepared->rebound = find_rebound(arena, prepared->code);
  if (like && prepared->is_like_dynamo && !prepared->keeps_all)
    prepared->frame_locals = find_frame_locals(prepared);
  Raisers raisers = prepared->options->around ? RAISERS_TEMPLATE : RAISERS_TRACER;
  return list_seams(prepared, &seams) &&
         facts_gather(arena, prepared->stacks, &seams, raisers, &prepared->facts) &&
         (!prepared->frame_locals || keep_frame_locals_alive(prepared)) &&
         (!prepared->keeps_all ||
          namespace_analyse(arena, prepared->stacks, prepared->scope, &prepared->namespace)) &&
         (!prepared->reenters ||
          recipes_find(arena, prepared->stacks, like, prepared->scope, &prepared->recipes));
}
