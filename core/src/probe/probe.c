#include "probe/prober.h"

#include "analysis/verify.h"
#include "code/decode.h"
#include "rewrite/emit.h"

// Nothing may come inside a group or a suspension, or at the end of a loop, which FOR_ITER skips.
static void seal_instructions(Prober *prober) {
  const Code *code = prober->stacks->code;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Suspension *suspension = suspension_of(&prober->suspensions, i);
    prober->is_sealed[i] |= i < prober->body_start || !prober->stacks->before[i] ||
                            code_group_start(code, i) != i ||
                            (suspension && suspension->first != i);
    for (uint32_t nth = 0; code_op(code, i) == OP_FOR_ITER && nth < code->version->loop_end_length;
         nth++)
      prober->is_sealed[code_at(code, i)->target + nth] = true;
  }
}

Json prober_add_site(Prober *prober) {
  Json site = json_object(prober->probing->list, NULL);
  json_number(site, "code", prober->id);
  prober->probing->sites++;
  return site;
}

void prober_push_site(Prober *prober) {
  emit_constant(&prober->builder, prober->recorder);
  emit_int(&prober->builder, (int32_t)prober->probing->sites - 1);
}

const Object *probe_function(Arena *arena, const Version *version, const Object *object,
                             uint32_t id, Probing *probing) {
  const Code *code = decode(arena, version, object->code, NULL);
  const Stacks *stacks = code ? stacks_analyse(arena, code, NULL) : NULL;
  if (!stacks)
    return NULL;
  Prober prober = {.stacks = stacks,
                   .probing = probing,
                   .recorder = object_string(arena, PROBE_RECORDER),
                   .id = id,
                   .body_start = code_body_start(code),
                   .is_sealed = NEW(arena, bool, code->instrs.count + 2)};
  if (!arena_ok(arena) || !suspensions_find(arena, stacks, &prober.suspensions))
    return NULL;
  seal_instructions(&prober);
  builder_start_from(&prober.builder, arena, code);
  prober.builder.rearranges = true;
  if (probing->takes_values)
    probe_steps(&prober);
  else
    probe_counts(&prober);
  return assemble_verified(arena, builder_finish(&prober.builder));
}
