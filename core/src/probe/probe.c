#include "probe/probe.h"

#include "analysis/describe.h"
#include "analysis/suspensions.h"
#include "analysis/transfer.h"
#include "analysis/variables.h"
#include "analysis/verify.h"
#include "code/decode.h"
#include "rewrite/emit.h"
#include "split/stand_in.h"

enum { MAX_SLOTS = 16, MAX_VARIABLES = 48 };

typedef struct {
  Builder builder;
  const Stacks *stacks;
  const Bindings *bindings;
  Suspensions suspensions;
  Probing *probing;
  const Object *recorder;
  uint32_t id;
  bool *is_sealed, *catches; // by instruction: no probe may go before it; a handler starts there
} Prober;

// Nothing may come inside a group or a suspension, or at the end of a loop, which FOR_ITER skips.
static void mark_instructions(Prober *prober) {
  const Code *code = prober->stacks->code;
  for (uint32_t i = 0, start = code_body_start(code); i < code->instrs.count; i++) {
    const Suspension *suspension = suspension_of(&prober->suspensions, i);
    uint32_t handler = prober->stacks->before[i] ? stacks_handler_target(prober->stacks, i) : NONE;
    prober->is_sealed[i] |= i < start || !prober->stacks->before[i] ||
                            code_group_start(code, i) != i ||
                            (suspension && suspension->first != i);
    for (uint32_t nth = 0; code_op(code, i) == OP_FOR_ITER && nth < code->version->loop_end_length;
         nth++)
      prober->is_sealed[code_at(code, i)->target + nth] = true;
    if (handler != NONE)
      prober->catches[handler] = true;
  }
}

// What a 3.10 handler saved can be NULL, whatever the analysis says.
static bool can_copy(const Code *code, const Slot *slot) {
  bool is_saved = slot->kind == SLOT_SAVED_EXCEPTION && !code->version->has_exception_table;
  return slot->holds == HOLDS_OBJECT && !is_saved;
}

// From the top down. Gives how many values it pushed.
static uint32_t push_slots(Prober *prober, uint32_t index, Json site) {
  const Slot *top = prober->stacks->before[index], *above = NULL;
  Json list = json_array(site, "slots");
  uint32_t pushed = 0;
  for (const Slot *slot = top; slot->depth && top->depth - slot->depth < MAX_SLOTS;
       above = slot, slot = slot->below) {
    bool is_taken = can_copy(prober->stacks->code, slot);
    Json row = json_object(list, NULL);
    json_string(row, "kind", slot_kind_key(slot->kind));
    json_string(row, "what", slot_describe(site.arena, prober->stacks, slot, above));
    json_bool(row, "taken", is_taken);
    if (is_taken)
      emit_copy(&prober->builder, top->depth - slot->depth + 1 + pushed++);
  }
  return pushed;
}

static void push_recorder(void *context) {
  Prober *prober = context;
  emit_constant(&prober->builder, prober->recorder);
}

// One that turns out to be unbound comes as the recorder itself.
static uint32_t push_variables(Prober *prober, uint32_t index, uint32_t depth, Json site) {
  const Code *code = prober->stacks->code;
  Builder *builder = &prober->builder;
  const Bits *state = bindings_before(builder->arena, prober->bindings, index);
  Json list = json_array(site, "variables");
  uint32_t pushed = 0;
  for (uint32_t slot = 0; state && slot < code->variables.count && pushed < MAX_VARIABLES; slot++) {
    bool is_cell = code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE);
    bool has_cell =
        !is_cell && code_find_variable(code, code_variable_name(code, slot), VARIABLE_CELL) != NONE;
    Binding binding = binding_in(prober->bindings, state, slot);
    if (has_cell || !(binding & BINDING_BOUND) || (is_cell && binding != BINDING_BOUND))
      continue;
    Json row = json_object(list, NULL);
    json_string(row, "name", code_variable_name(code, slot));
    json_bool(row, "cell", is_cell);
    if (is_cell)
      emit_load_cell(builder, slot);
    else if (binding == BINDING_BOUND)
      builder_add(builder, OP_LOAD_FAST, slot);
    else
      emit_load_or_stand_in(builder, slot, depth + pushed, false, push_recorder, prober);
    pushed++;
  }
  return pushed;
}

// A site stands for all the instructions up to the next place where a probe can go.
static Json describe_site(const Prober *prober, uint32_t index) {
  const Code *code = prober->stacks->code;
  const Suspension *suspension = suspension_of(&prober->suspensions, index);
  uint32_t last = code_group_end(code, index);
  const OpInfo *info = code_info(code, last);
  Json site = json_object(prober->probing->list, NULL);
  Json offsets = json_array(site, "offsets");
  json_number(site, "code", prober->id);
  for (uint32_t i = suspension ? suspension->yield : index;
       i <= (suspension ? suspension->yield : last); i++)
    json_number(offsets, NULL, code_at(code, i)->origin);
  json_number(site, "depth", prober->stacks->before[index]->depth);
  bool shuffles = info->spread == SPREAD_SHUFFLES && code_op(code, last) != OP_COPY;
  json_number(site, "pops",
              suspension ? 1
                         : op_pops(info, code_at(code, last)->arg) +
                               (shuffles ? code_at(code, last)->arg : 0));
  json_bool(site, "catches", prober->catches[index]);
  json_bool(site, "starts", index == code_body_start(code));
  if (suspension)
    json_string(site, "leaves", "suspends");
  else if (info->flow >= FLOW_RETURN)
    json_string(site, "leaves", info->flow == FLOW_RETURN ? "returns" : "raises");
  return site;
}

static void emit_probe(Prober *prober, uint32_t index) {
  Builder *builder = &prober->builder;
  Json site = describe_site(prober, index);
  builder->handler = NONE; // a handler may count on a variable that is not bound yet
  if (prober->probing->takes_values) {
    uint32_t count = push_slots(prober, index, site);
    count += push_variables(prober, index, prober->stacks->before[index]->depth + count, site);
    builder_add(builder, OP_BUILD_TUPLE, count);
  } else {
    emit_singleton(builder, OBJECT_NONE);
  }
  push_recorder(prober);
  emit_int(builder, (int32_t)prober->probing->sites++);
  builder_add(builder, OP_STORE_SUBSCR, 0);
}

const Object *probe_function(Arena *arena, const Version *version, const Object *object,
                             uint32_t id, Probing *probing) {
  const Code *code = decode(arena, version, object->code, NULL);
  const Stacks *stacks = code ? stacks_analyse(arena, code, NULL) : NULL;
  const Graph *graph = stacks ? graph_build(arena, stacks, NULL) : NULL;
  if (!graph)
    return NULL;
  Prober prober = {.stacks = stacks,
                   .bindings = bindings_of_slots(arena, graph, RAISERS_TRACER),
                   .probing = probing,
                   .recorder = object_string(arena, PROBE_RECORDER),
                   .id = id,
                   .is_sealed = NEW(arena, bool, code->instrs.count + 2),
                   .catches = NEW(arena, bool, code->instrs.count)};
  if (!arena_ok(arena) || !suspensions_find(arena, stacks, &prober.suspensions))
    return NULL;
  mark_instructions(&prober);
  builder_start_from(&prober.builder, arena, code);
  prober.builder.rearranges = true;
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(arena); i++) {
    builder_replace(&prober.builder, i);
    if (!prober.is_sealed[i])
      emit_probe(&prober, i);
    builder_append(&prober.builder, code_at(code, i));
  }
  return assemble_verified(arena, builder_finish(&prober.builder));
}
