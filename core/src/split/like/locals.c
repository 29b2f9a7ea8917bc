#include "split/like/locals.h"

#include "base/indices.h"

// ---- Liveness ----

typedef struct {
  Arena *arena;
  const Stacks *stacks;
  Bits *read, *written, *visited;
  Indices pending;
} Reach;

// Gives whether control goes straight on and nowhere else.
static bool note_instruction(Reach *reach, uint32_t index) {
  const Code *code = reach->stacks->code;
  const OpInfo *info = code_info(code, index);
  VariableUse uses[2];
  uint32_t handler = stacks_handler_target(reach->stacks, index);
  if (instr_variable_uses(code->version, code_at(code, index), uses) &&
      uses[0].access != ACCESS_STORE && !bits_has(reach->written, uses[0].slot))
    bits_put(reach->read, uses[0].slot, true);
  if (handler != NONE && !bits_has(reach->visited, handler))
    (void)APPEND(reach->arena, reach->pending, handler);
  if (op_jumps(info))
    (void)APPEND(reach->arena, reach->pending, code_at(code, index)->target);
  return info->flow == FLOW_NEXT;
}

static void follow_pending(Reach *reach) {
  while (reach->pending.count)
    for (uint32_t i = reach->pending.items[--reach->pending.count]; !bits_has(reach->visited, i);
         i++) {
      bits_put(reach->visited, i, true);
      note_instruction(reach, i);
      if (!op_falls_through(code_info(reach->stacks->code, i)))
        break;
    }
}

const Bits *dynamo_live_before(Arena *arena, const Stacks *stacks, uint32_t index) {
  const Code *code = stacks->code;
  uint32_t words = bits_words(code->variables.count);
  Reach reach = {arena, stacks, NEW(arena, Bits, words), NEW(arena, Bits, words),
                 NEW(arena, Bits, bits_words(code->instrs.count))};
  for (bool straight = arena_ok(arena); straight; index++) {
    if (code_op(code, index) == OP_STORE_FAST)
      bits_put(reach.written, code_at(code, index)->arg, true);
    straight = note_instruction(&reach, index);
    if (!straight && op_falls_through(code_info(code, index)))
      (void)APPEND(arena, reach.pending, index + 1);
    follow_pending(&reach);
  }
  return arena_ok(arena) ? reach.read : NULL;
}

// ---- Order ----
// TorchDynamo keeps a frame's locals in a dict. The parameters come first, an assignment to a new
// name adds it at the end, and a break drops what is dead. That depends on the path that ran, so
// this reads the code from top to bottom, and leaves out the branches that lead elsewhere.

// What a path has done to the dict, the latest first. Paths share what they have in common.
typedef struct Change {
  const struct Change *earlier;
  uint32_t slot;
  bool removes;
} Change;

typedef struct {
  Arena *arena;
  const Release *release;
  const Stacks *stacks;
  const Change **on_jump; // by instruction: as the first jump to it left the dict, or NULL
} Tracer;

// Every path starts with this, so that none is NULL.
static const Change EMPTY = {NULL, NONE};

static const Change *with_change(Arena *arena, const Change *path, uint32_t slot, bool removes) {
  const Change *change = arena_copy(arena, &(Change){path, slot, removes}, 1, sizeof(Change));
  return change ? change : path;
}

static const Change *after_instruction(const Tracer *tracer, const Change *path, uint32_t index) {
  const Code *code = tracer->stacks->code;
  VariableUse uses[2];
  unsigned count = instr_variable_uses(code->version, code_at(code, index), uses);
  for (const VariableUse *use = uses; use < uses + count; use++)
    if (use->access == ACCESS_STORE || use->access == ACCESS_TAKE || use->access == ACCESS_DELETE)
      path = with_change(tracer->arena, path, use->slot, use->access == ACCESS_DELETE);
  return path;
}

// The live names in the dict. A name's place is its earliest assignment since it was last removed.
static Indices live_in_order(const Tracer *tracer, const Change *path, const Bits *live) {
  Arena *arena = tracer->arena;
  uint32_t count = tracer->stacks->code->variables.count;
  const Change **added = NEW(arena, const Change *, count);
  bool *is_settled = NEW(arena, bool, count);
  Indices order = {0};
  if (!arena_ok(arena))
    return order;
  for (const Change *change = path; change != &EMPTY; change = change->earlier) {
    is_settled[change->slot] |= change->removes;
    if (!is_settled[change->slot])
      added[change->slot] = change;
  }
  for (const Change *change = path; change != &EMPTY; change = change->earlier)
    if (added[change->slot] == change && bits_has(live, change->slot))
      (void)APPEND(arena, order, change->slot);
  for (uint32_t low = 0, high = order.count; low + 1 < high; low++) {
    uint32_t slot = order.items[low];
    order.items[low] = order.items[--high];
    order.items[high] = slot;
  }
  return order;
}

// Fills in `order`, and gives the dict that the resume function starts with.
static const Change *after_break(const Tracer *tracer, const Change *path, uint32_t resume,
                                 Indices *order) {
  const Bits *live = tracer->release->live_before(tracer->arena, tracer->stacks, resume);
  *order = live_in_order(tracer, path, live);
  if (!tracer->release->passes_locals_as_assigned)
    indices_sort_unique(order, 0);
  path = &EMPTY;
  for (uint32_t i = 0; i < order->count; i++)
    path = with_change(tracer->arena, path, order->items[i], false);
  return path;
}

// Gives the dict on falling through. `locals` is NULL unless the instruction is a break.
static const Change *read_instruction(const Tracer *tracer, const Change *path, uint32_t index,
                                      FrameLocals *locals) {
  const Code *code = tracer->stacks->code;
  const OpInfo *info = code_info(code, index);
  path = after_instruction(tracer, path, index);
  if (op_jumps(info)) {
    uint32_t target = code_at(code, index)->target;
    const Change *jumped = locals ? after_break(tracer, path, target, &locals->after[true]) : path;
    if (!tracer->on_jump[target])
      tracer->on_jump[target] = jumped;
  }
  if (locals && op_falls_through(info))
    return after_break(tracer, path, index + 1, &locals->after[false]);
  return path;
}

// What follows a loop comes after its body, which has most likely run.
static bool leads_on(const Code *code, uint32_t index) {
  const OpInfo *info = code_info(code, index);
  return op_falls_through(info) || (op_jumps(info) && code_at(code, index)->target <= index);
}

const FrameLocals *dynamo_frame_locals(Arena *arena, const Release *release, const Stacks *stacks,
                                       const Indices *breaks) {
  const Code *code = stacks->code;
  FrameLocals *locals = NEW(arena, FrameLocals, breaks->count);
  Tracer tracer = {arena, release, stacks, NEW(arena, const Change *, code->instrs.count)};
  const Change *path = &EMPTY;
  for (uint32_t slot = 0; slot < header_parameter_count(&code->header); slot++)
    path = with_change(arena, path, slot, false);
  for (uint32_t i = 0, next = 0; next < breaks->count && arena_ok(arena); i++) {
    if (tracer.on_jump[i] && !leads_on(code, i - 1))
      path = tracer.on_jump[i];
    path = read_instruction(&tracer, path, i, breaks->items[next] == i ? &locals[next++] : NULL);
  }
  return arena_ok(arena) ? locals : NULL;
}
