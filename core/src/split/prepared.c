#include "split/prepared.h"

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
  return prepared->facts.cells->found[index] & BINDING_UNBOUND ||
         prepared->scope->deletes_free_variable;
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
  return prepared->stacks &&
         suspensions_find(prepared->arena, prepared->stacks, &prepared->suspensions);
}

// Where basic blocks must start, so that each part holds whole ones.
static bool list_cuts(const Prepared *prepared, Indices *cuts) {
  Arena *arena = prepared->arena;
  for (uint32_t i = 0; i < prepared->breaks.count; i++) {
    Successor next[2];
    (void)APPEND(arena, *cuts, prepared->breaks.items[i].index + 1);
    for (unsigned nth = break_successors(prepared, &prepared->breaks.items[i], next); nth-- > 0;) {
      if (next[nth].resume >= prepared->code->instrs.count ||
          !prepared->stacks->before[next[nth].resume])
        return fail(arena->error, ERROR_BYTECODE, NONE, "a loop has no end");
      (void)APPEND(arena, *cuts, next[nth].resume);
    }
  }
  for (uint32_t i = 0; i < prepared->suspensions.list.count; i++) {
    (void)APPEND(arena, *cuts, prepared->suspensions.list.items[i].first);
    (void)APPEND(arena, *cuts, prepared->suspensions.list.items[i].last + 1);
  }
  return !prepared->uses_driver || APPEND(arena, *cuts, code_body_start(prepared->code));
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
  Indices cuts = {0};
  if (prepared->facts.code)
    return true;
  prepared->rebound = find_rebound(arena, prepared->code);
  if (like && !prepared->uses_driver && !prepared->keeps_all)
    prepared->frame_locals = find_frame_locals(prepared);
  Raisers raisers = prepared->options->around ? RAISERS_TEMPLATE : RAISERS_TRACER;
  return list_cuts(prepared, &cuts) &&
         facts_gather(arena, prepared->stacks, &cuts, raisers, &prepared->facts) &&
         (!prepared->frame_locals || keep_frame_locals_alive(prepared)) &&
         (!prepared->keeps_all ||
          namespace_analyse(arena, prepared->stacks, prepared->scope, &prepared->namespace)) &&
         (!prepared->reenters ||
          recipes_find(arena, prepared->stacks, like, prepared->scope, &prepared->recipes));
}
