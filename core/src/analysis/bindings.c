// Forward analysis: whether each variable is bound, unbound or either.
#include "analysis/transfer.h"
#include "analysis/variables.h"

#include <string.h>

Binding binding_in(const Bindings *bindings, const Bits *state, uint32_t slot) {
  return (Binding)(bits_has(state, slot) | bits_has(state + bindings->words, slot) << 1);
}

static void set_binding(const Bindings *bindings, Bits *state, uint32_t slot, unsigned binding) {
  bits_put(state, slot, binding & BINDING_BOUND);
  bits_put(state + bindings->words, slot, binding & BINDING_UNBOUND);
}

static Bits *entry_of(const Bindings *bindings, uint32_t block) {
  return bindings->entries + (size_t)block * 2 * bindings->words;
}

enum { MAX_MERGES = 32 };

typedef struct {
  const Merge *seen[MAX_MERGES];
  unsigned count;
} Merges;

static uint8_t holds_through(const Bindings *bindings, const Slot *slot, Merges *merges) {
  if (!slot->merge)
    return slot->kind == SLOT_SAVED_VARIABLE ? bindings->found[slot->producer] : slot->holds;
  for (unsigned i = 0; i < merges->count; i++)
    if (merges->seen[i] == slot->merge)
      return 0;
  if (slot->holds != (HOLDS_OBJECT | HOLDS_NULL) || merges->count == MAX_MERGES)
    return slot->holds;
  merges->seen[merges->count++] = slot->merge;
  uint8_t holds = 0;
  for (uint32_t i = 0; i < slot->merge->inputs.count; i++)
    holds |= holds_through(bindings, slot->merge->inputs.items[i], merges);
  return holds;
}

uint8_t bindings_slot_holds(const Bindings *bindings, const Slot *slot) {
  _Static_assert((int)HOLDS_OBJECT == BINDING_BOUND && (int)HOLDS_NULL == BINDING_UNBOUND, "");
  return slot->holds == HOLDS_OBJECT ? HOLDS_OBJECT : holds_through(bindings, slot, &(Merges){0});
}

static unsigned uses_of(const Bindings *bindings, const Instr *instr, VariableUse uses[2]) {
  const Version *version = bindings->graph->stacks->code->version;
  if (!bindings->contents)
    return instr_variable_uses(version, instr, uses);
  const OpInfo *info = op_info(version, instr->op);
  uses[0] = (VariableUse){instr->arg, info->access};
  return info->operand == OPERAND_CELL && info->access != ACCESS_NONE &&
         info->access != ACCESS_WRAP;
}

static unsigned binding_after(const Bindings *bindings, uint32_t index, Access access,
                              unsigned nth) {
  if (access == ACCESS_TAKE || access == ACCESS_DELETE)
    return BINDING_UNBOUND;
  const Slot *stack = bindings->graph->stacks->before[index];
  if (access != ACCESS_STORE || !stack || stack->depth <= nth)
    return BINDING_BOUND;
  uint8_t holds = bindings_slot_holds(bindings, slot_below(stack, nth));
  return holds & HOLDS_RAW ? BINDING_EITHER : holds;
}

// Gives what the instruction found.
static uint8_t apply(const Bindings *bindings, uint32_t index, Bits *state) {
  VariableUse uses[2];
  unsigned count = uses_of(bindings, code_at(bindings->graph->stacks->code, index), uses);
  unsigned found = 0;
  for (unsigned nth = 0; nth < count; nth++) {
    uint32_t slot = uses[nth].slot;
    unsigned binding = binding_after(bindings, index, uses[nth].access, nth);
    found |= (unsigned)binding_in(bindings, state, slot) << 2 * nth;
    set_binding(bindings, state, slot, binding);
  }
  return (uint8_t)found;
}

typedef struct {
  Bindings *bindings;
  Bits *state;
  uint8_t *stale;     // by block
  uint8_t *raised_to; // by block: an instruction that can raise has it for its handler
  Raisers raisers;
  bool saves_changed;
} Solver;

static void flow_into(Solver *solver, uint32_t block) {
  if (block != NONE &&
      bits_unite(entry_of(solver->bindings, block), solver->state, 2 * solver->bindings->words))
    solver->stale[block] = true;
}

// An inlined comprehension hides and restores variables outside its own handler's range, counting
// on these instructions not to raise.
static bool can_raise(const Code *code, const OpInfo *info) {
  bool moves = info->operand == OPERAND_LOCAL_PAIR || info->access == ACCESS_WRAP ||
               (info->operand == OPERAND_LOCAL && info->access != ACCESS_LOAD &&
                info->access != ACCESS_DELETE);
  return !moves && !info->is_quiet && info != op_info(code->version, OP_END_FOR) &&
         info != op_info(code->version, OP_JUMP_FORWARD) &&
         info != op_info(code->version, OP_JUMP_BACKWARD_NO_INTERRUPT);
}

bool hides_or_restores_variable(const Stacks *stacks, uint32_t index) {
  VariableUse uses[2];
  const Slot *slot = stacks->before[index];
  unsigned count = instr_variable_uses(stacks->code->version, code_at(stacks->code, index), uses);
  for (unsigned nth = 0; nth < count; nth++)
    if (uses[nth].access == ACCESS_TAKE || uses[nth].access == ACCESS_WRAP ||
        (uses[nth].access == ACCESS_STORE && slot && slot->depth > nth &&
         slot_below(slot, nth)->kind == SLOT_SAVED_VARIABLE))
      return true;
  return false;
}

static bool reaches_handler(const Solver *solver, uint32_t index, uint32_t handler) {
  const Stacks *stacks = solver->bindings->graph->stacks;
  const OpInfo *info = code_info(stacks->code, index);
  bool is_local = info->operand == OPERAND_LOCAL || info->operand == OPERAND_LOCAL_PAIR;
  const Bits *interrupted = solver->bindings->graph->interrupted;
  return can_raise(stacks->code, info) || (interrupted && bits_has(interrupted, index)) ||
         (solver->raised_to && !solver->raised_to[handler]) ||
         (solver->raisers == RAISERS_TEMPLATE && is_local &&
          !hides_or_restores_variable(stacks, index));
}

static void visit(Solver *solver, uint32_t number) {
  Bindings *bindings = solver->bindings;
  const Code *code = bindings->graph->stacks->code;
  const BasicBlock *block = &bindings->graph->blocks.items[number];
  bool handler_is_behind = block->handler != NONE;
  solver->stale[number] = false;
  memcpy(solver->state, entry_of(bindings, number), 2 * sizeof(Bits) * bindings->words);
  for (uint32_t i = block->first; i < block->end; i++) {
    const OpInfo *info = code_info(code, i);
    if (handler_is_behind && reaches_handler(solver, i, block->handler)) {
      flow_into(solver, block->handler);
      handler_is_behind = false;
    }
    if (info->operand < OPERAND_LOCAL || info->operand > OPERAND_CELL)
      continue;
    uint8_t found = apply(bindings, i, solver->state);
    solver->saves_changed |= found != bindings->found[i] && info->access == ACCESS_TAKE;
    bindings->found[i] = found;
    handler_is_behind = block->handler != NONE;
  }
  flow_into(solver, block->next);
  flow_into(solver, block->jump);
}

// What a comprehension saved is stored back in some later block, so all are visited again.
static void solve(Solver *solver) {
  const Indices *order = &solver->bindings->graph->order;
  for (bool all = true, again = true; again; all = solver->saves_changed) {
    solver->saves_changed = again = false;
    for (uint32_t i = 0; i < order->count; i++)
      if (all || solver->stale[order->items[i]]) {
        visit(solver, order->items[i]);
        again = true;
      }
  }
}

static Binding binding_on_entry(const Bindings *bindings, uint32_t slot) {
  const Code *code = bindings->graph->stacks->code;
  const Variable *variable = &code->variables.items[slot];
  uint32_t parameters = header_parameter_count(&code->header);
  if (variable->kind & VARIABLE_FREE)
    return bindings->contents ? BINDING_EITHER : BINDING_BOUND;
  if (slot < parameters)
    return BINDING_BOUND;
  if (code->version->has_one_variable_list || !(variable->kind & VARIABLE_CELL))
    return BINDING_UNBOUND;
  // 3.10 makes the cells before the first instruction, and moves arguments into them.
  for (uint32_t i = 0; bindings->contents && i < parameters; i++)
    if (object_same(code->variables.items[i].name, variable->name))
      return BINDING_BOUND;
  return bindings->contents ? BINDING_UNBOUND : BINDING_BOUND;
}

static uint8_t *find_raised_to(Arena *arena, const Graph *graph) {
  const Code *code = graph->stacks->code;
  uint8_t *raised_to = NEW(arena, uint8_t, graph->blocks.count);
  for (uint32_t number = 0; raised_to && number < graph->blocks.count; number++) {
    const BasicBlock *block = &graph->blocks.items[number];
    for (uint32_t i = block->first;
         block->handler != NONE && i < block->end && !raised_to[block->handler]; i++)
      raised_to[block->handler] = can_raise(code, code_info(code, i));
  }
  return raised_to;
}

static Bindings *analyse(Arena *arena, const Graph *graph, bool contents, Raisers raisers) {
  if (!graph)
    return NULL;
  const Code *code = graph->stacks->code;
  uint32_t words = bits_words(code->variables.count);
  Bindings bindings = {graph, words, graph_sets(arena, graph, 2 * words),
                       NEW(arena, uint8_t, code->instrs.count), contents};
  Solver solver = {.bindings = &bindings,
                   .state = TAKE(arena, Bits, 2 * (size_t)words),
                   .stale = NEW(arena, uint8_t, graph->blocks.count),
                   .raised_to = raisers >= RAISERS_TRACER ? find_raised_to(arena, graph) : NULL,
                   .raisers = raisers};
  if (!arena_ok(arena))
    return NULL;
  for (uint32_t slot = 0; graph->blocks.count && slot < code->variables.count; slot++)
    set_binding(&bindings, bindings.entries, slot, binding_on_entry(&bindings, slot));
  solve(&solver);
  return arena_copy(arena, &bindings, 1, sizeof bindings);
}

Bindings *bindings_of_slots(Arena *arena, const Graph *graph, Raisers raisers) {
  return analyse(arena, graph, false, raisers);
}

Bindings *bindings_of_cells(Arena *arena, const Graph *graph) {
  return analyse(arena, graph, true, RAISERS_TRACER);
}

static Bits *state_up_to(Arena *arena, const Bindings *bindings, uint32_t index, uint32_t end) {
  uint32_t block = bindings->graph->block_of[index];
  Bits *state =
      arena_copy(arena, entry_of(bindings, block), 2 * (size_t)bindings->words, sizeof(Bits));
  for (uint32_t i = bindings->graph->blocks.items[block].first; state && i < end; i++)
    apply(bindings, i, state);
  return state;
}

const Bits *bindings_before(Arena *arena, const Bindings *bindings, uint32_t index) {
  return state_up_to(arena, bindings, index, index);
}

const Bits *bindings_after(Arena *arena, const Bindings *bindings, uint32_t index) {
  return state_up_to(arena, bindings, index, index + 1);
}
