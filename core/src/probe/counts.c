// Probes that count: `recorder[site] += 1`, where the recorder is a list, so that a million turns
// call no Python function. A site's `offsets` are the instructions that ran exactly that often.
//
// Most probes stand before their instructions. Where none may, as before a RESUME, one stands
// after them and before the next label, so that only what fell through them gets to it.
#include "probe/prober.h"

#include "rewrite/emit.h"

static const char SKIPPED[] = "FOR_ITER usually jumps past it, and nothing may stand before it.";
static const char WAITING[] = "It belongs to a wait, which the interpreter reads as one piece.";
static const char CREATING[] = "It runs while the generator is made, before it has a whole frame.";

// Counts the instructions from `first` up to `end`.
static void emit_count(Prober *prober, uint32_t first, uint32_t end) {
  Builder *builder = &prober->builder;
  if (first == end)
    return;
  Json offsets = json_array(prober_add_site(prober), "offsets");
  for (uint32_t i = first; i < end; i++)
    json_number(offsets, NULL, code_at(prober->stacks->code, i)->origin);
  builder->handler = NONE;
  prober_push_site(prober);
  emit_subscript(builder);
  emit_int(builder, 1);
  emit_operator(builder, "+");
  prober_push_site(prober);
  builder_add(builder, OP_STORE_SUBSCR, 0);
}

// What a generator or coroutine does before it is first resumed.
static bool creates_generator(const Prober *prober, uint32_t index) {
  for (uint32_t i = index; i < prober->body_start; i++)
    if (code_op(prober->stacks->code, i) == OP_RETURN_GENERATOR)
      return true;
  return false;
}

static bool is_in_wait(const Code *code, const Suspension *suspension, uint32_t index) {
  if (suspension->send == NONE)
    return code_op(code, index) == OP_YIELD_FROM;
  if (index == suspension->last && code_op(code, index) == OP_END_SEND)
    return false;
  return index < suspension->first || index >= suspension->send;
}

// Why a sealed instruction has no count, or NULL if it has one.
static const char *why_uncounted(const Prober *prober, uint32_t index) {
  const Code *code = prober->stacks->code;
  const Suspension *suspension = suspension_of(&prober->suspensions, index);
  if (index < prober->body_start)
    return creates_generator(prober, index) ? CREATING : NULL;
  if (suspension)
    return is_in_wait(code, suspension, index) ? WAITING : NULL;
  if (code_group_start(code, index) != index || code_op(code, index) == OP_POP_ITER)
    return NULL;
  return SKIPPED;
}

// Where the instructions end that run whenever the unsealed one at `index` does.
static uint32_t end_of_run(const Prober *prober, uint32_t index) {
  const Code *code = prober->stacks->code;
  const Suspension *suspension = suspension_of(&prober->suspensions, index);
  if (!suspension)
    return code_group_end(code, index) + 1;
  if (suspension->send != NONE)
    return suspension->send;
  return code_op(code, suspension->yield) == OP_YIELD_FROM ? suspension->yield
                                                           : suspension->yield + 1;
}

static void report_uncounted(Prober *prober, uint32_t index, const char *reason) {
  Json row = json_object(prober->probing->uncounted, NULL);
  json_number(row, "code", prober->id);
  json_number(row, "offset", code_at(prober->stacks->code, index)->origin);
  json_string(row, "reason", reason);
}

void probe_counts(Prober *prober) {
  const Code *code = prober->stacks->code;
  Builder *builder = &prober->builder;
  uint32_t settled = 0; // the instructions before this one have a probe or a reason
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(builder->arena); i++) {
    builder_replace(builder, i);
    if (!prober->is_sealed[i]) {
      settled = end_of_run(prober, i);
      emit_count(prober, i, settled);
    }
    builder_append(builder, code_at(code, i));
    if (i < settled)
      continue;
    const char *reason = why_uncounted(prober, i);
    bool is_reached = prober->stacks->before[i];
    if (reason && is_reached)
      report_uncounted(prober, i, reason);
    if (reason || !is_reached) {
      settled = i + 1;
    } else if (i + 1 >= prober->body_start) {
      emit_count(prober, settled, i + 1);
      settled = i + 1;
    }
  }
}
