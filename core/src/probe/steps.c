// Probes for the stepper. Tracing cannot see the stack, but the analysis knows every slot:
//
//   COPY 2; COPY 2; LOAD_FAST x; BUILD_TUPLE 3; LOAD_CONST recorder; LOAD_CONST site; STORE_SUBSCR
//
// A site's `when` says where it stands: "entry" once for each frame, "before" an instruction, or
// at the "escape" of an exception from the frame, which it takes as its value.
#include "probe/prober.h"

#include "analysis/describe.h"
#include "analysis/transfer.h"
#include "analysis/variables.h"
#include "rewrite/emit_blocks.h"
#include "split/stand_in.h"

enum { MAX_SLOTS = 16, MAX_VARIABLES = 48 };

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
static uint32_t push_variables(Prober *prober, const Bindings *bindings, uint32_t index,
                               uint32_t depth, Json site) {
  const Code *code = prober->stacks->code;
  Builder *builder = &prober->builder;
  const Bits *state = bindings_before(builder->arena, bindings, index);
  Json list = json_array(site, "variables");
  uint32_t pushed = 0;
  for (uint32_t slot = 0; state && slot < code->variables.count && pushed < MAX_VARIABLES; slot++) {
    bool is_cell = code->variables.items[slot].kind & (VARIABLE_CELL | VARIABLE_FREE);
    bool has_cell =
        !is_cell && code_find_variable(code, code_variable_name(code, slot), VARIABLE_CELL) != NONE;
    Binding binding = binding_in(bindings, state, slot);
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

static Json add_site(Prober *prober, const char *when) {
  Json site = prober_add_site(prober);
  json_string(site, "when", when);
  return site;
}

// value -> nothing
static void emit_record(Prober *prober) {
  prober_push_site(prober);
  builder_add(&prober->builder, OP_STORE_SUBSCR, 0);
}

static void describe_suspension(const Code *code, const Suspension *suspension, Json site) {
  bool has_loop = suspension->send != NONE;
  bool delegates = has_loop || code_op(code, suspension->yield) == OP_YIELD_FROM;
  uint32_t shown = has_loop ? suspension->send : suspension->yield;
  json_number(json_array(site, "offsets"), NULL, code_at(code, shown)->origin);
  json_number(site, "pops", 1);
  json_string(site, "leaves", delegates ? "delegates" : "suspends");
}

// A site stands for all the instructions up to the next place where a probe can go.
static void describe_group(const Code *code, uint32_t first, Json site) {
  uint32_t last = code_group_end(code, first);
  const OpInfo *info = code_info(code, last);
  Json offsets = json_array(site, "offsets");
  for (uint32_t i = first; i <= last; i++)
    json_number(offsets, NULL, code_at(code, i)->origin);
  uint32_t argument = code_at(code, last)->arg;
  bool shuffles = info->spread == SPREAD_SHUFFLES && code_op(code, last) != OP_COPY;
  json_number(site, "pops", op_pops(info, argument) + (shuffles ? argument : 0));
  if (info->flow >= FLOW_RETURN)
    json_string(site, "leaves", info->flow == FLOW_RETURN ? "returns" : "raises");
}

static void emit_step(Prober *prober, const Bindings *bindings, uint32_t index, bool catches) {
  const Code *code = prober->stacks->code;
  const Suspension *suspension = suspension_of(&prober->suspensions, index);
  uint32_t depth = prober->stacks->before[index]->depth;
  Json site = add_site(prober, "before");
  json_number(site, "depth", depth);
  json_bool(site, "catches", catches);
  if (suspension)
    describe_suspension(code, suspension, site);
  else
    describe_group(code, index, site);
  prober->builder.handler = NONE; // a handler may count on a variable that is not bound yet
  uint32_t count = push_slots(prober, index, site);
  count += push_variables(prober, bindings, index, depth + count, site);
  builder_add(&prober->builder, OP_BUILD_TUPLE, count);
  emit_record(prober);
}

// It stands before the first label, as a loop may lead back to that. Gives the catch for escapes.
static Catch emit_entry(Prober *prober) {
  prober->builder.handler = NONE;
  add_site(prober, "entry");
  emit_singleton(&prober->builder, OBJECT_NONE);
  emit_record(prober);
  return emit_try(&prober->builder, 0);
}

static void emit_escape(Prober *prober, const Catch *escape) {
  emit_catch_as_value(&prober->builder, escape);
  add_site(prober, "escape");
  emit_copy(&prober->builder, 1);
  emit_record(prober);
  emit_reraise_value(&prober->builder);
}

// By instruction: whether a handler starts there.
static bool *find_handler_starts(Arena *arena, const Stacks *stacks) {
  bool *starts = NEW(arena, bool, stacks->code->instrs.count);
  for (uint32_t i = 0; starts && i < stacks->code->instrs.count; i++) {
    uint32_t handler = stacks->before[i] ? stacks_handler_target(stacks, i) : NONE;
    if (handler != NONE)
      starts[handler] = true;
  }
  return starts;
}

void probe_steps(Prober *prober) {
  const Code *code = prober->stacks->code;
  Builder *builder = &prober->builder;
  const Graph *graph = graph_build(builder->arena, prober->stacks, NULL);
  const Bindings *bindings =
      graph ? bindings_of_slots(builder->arena, graph, RAISERS_TRACER) : NULL;
  const bool *catches = find_handler_starts(builder->arena, prober->stacks);
  if (!bindings || !catches)
    return;
  for (uint32_t i = 0; i < prober->body_start; i++)
    builder_copy(builder, i);
  Catch escape = emit_entry(prober);
  uint32_t outermost = builder->handler;
  for (uint32_t i = prober->body_start; i < code->instrs.count && arena_ok(builder->arena); i++) {
    Instr instr = *code_at(code, i);
    builder_replace(builder, i);
    if (!prober->is_sealed[i])
      emit_step(prober, bindings, i, catches[i]);
    if (code_info(code, i)->flow == FLOW_RETURN)
      emit_try_end(builder, &escape);
    if (instr.handler == NONE)
      instr.handler = outermost;
    builder_append(builder, &instr);
  }
  emit_escape(prober, &escape);
}
