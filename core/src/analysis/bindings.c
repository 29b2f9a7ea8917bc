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

static unsigned uses_of_contents(const Version *version, const Instr *instr, VariableUse uses[2]) {
  const OpInfo *info = op_info(version, instr->op);
  uses[0] = (VariableUse){instr->arg, info->access};
  return info->operand == OPERAND_CELL && info->access != ACCESS_NONE &&
         info->access != ACCESS_WRAP;
}

// Their slots count from `first`. The two of a fused pair are among the first sixteen.
static unsigned uses_of(const Bindings *bindings, const Instr *instr, VariableUse uses[2]) {
  const Version *version = bindings->graph->stacks->code->version;
  unsigned count = bindings->contents ? uses_of_contents(version, instr, uses)
                                      : instr_variable_uses(version, instr, uses);
  if (!count)
    return 0;
  uses[0].slot -= bindings->first;
  return uses[0].slot / 64 < bindings->words ? count : 0;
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
  const OpInfo *info = code_info(bindings->graph->stacks->code, index);
  bool only_opens_cell =
      !bindings->contents && info->operand == OPERAND_CELL && info->access != ACCESS_WRAP;
  unsigned found = 0;
  for (unsigned nth = 0; nth < count; nth++) {
    uint32_t slot = uses[nth].slot;
    unsigned binding = binding_after(bindings, index, uses[nth].access, nth);
    found |= (unsigned)binding_in(bindings, state, slot) << 2 * nth;
    if (!only_opens_cell)
      set_binding(bindings, state, slot, binding);
  }
  return (uint8_t)found;
}

typedef struct {
  Arena *arena;
  Bindings *bindings;
  Bits *state;
  Bits *unchanged;    // the entry of the block in hand, for as long as `state` equals it
  size_t room;        // for more states, in words
  uint8_t *stale;     // by block
  uint8_t *is_own;    // by block: no other has its entry
  uint8_t *raised_to; // by block: an instruction that can raise has it for its handler
  Raisers raisers;
  bool saves_changed;
} Solver;

static Bits *copy_state(Solver *solver, const Bits *state) {
  size_t words = 2 * (size_t)solver->bindings->words;
  if (words > solver->room)
    return graph_is_too_large(solver->arena, solver->bindings->graph);
  solver->room -= words;
  return arena_copy(solver->arena, state, words, sizeof *state);
}

static void flow_into(Solver *solver, uint32_t from, uint32_t block) {
  uint32_t words = 2 * solver->bindings->words;
  Bits **entry = block == NONE ? NULL : &solver->bindings->entries[block];
  if (!entry || (*entry && bits_within(solver->state, *entry, words)))
    return;
  solver->stale[block] = true;
  if (!*entry && solver->unchanged) {
    *entry = solver->unchanged;
    solver->is_own[from] = false;
    return;
  }
  if (!solver->is_own[block])
    *entry = copy_state(solver, *entry ? *entry : solver->state);
  solver->is_own[block] = *entry != NULL;
  if (*entry)
    bits_unite(*entry, solver->state, words);
  if (block == from)
    solver->unchanged = NULL;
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
  solver->unchanged = bindings->entries[number];
  if (solver->unchanged)
    memcpy(solver->state, solver->unchanged, 2 * sizeof(Bits) * bindings->words);
  else
    memset(solver->state, 0, 2 * sizeof(Bits) * bindings->words);
  for (uint32_t i = block->first; i < block->end; i++) {
    const OpInfo *info = code_info(code, i);
    if (handler_is_behind && reaches_handler(solver, i, block->handler)) {
      flow_into(solver, number, block->handler);
      handler_is_behind = false;
    }
    VariableUse uses[2];
    if (info->operand < OPERAND_LOCAL || info->operand > OPERAND_CELL ||
        !uses_of(bindings, code_at(code, i), uses))
      continue;
    uint8_t found = apply(bindings, i, solver->state);
    if (info->operand == OPERAND_LOCAL_PAIR ||
        binding_in(bindings, solver->state, uses[0].slot) != found)
      solver->unchanged = NULL;
    solver->saves_changed |= found != bindings->found[i] && info->access == ACCESS_TAKE;
    bindings->found[i] = found;
    handler_is_behind = block->handler != NONE;
  }
  flow_into(solver, number, block->next);
  flow_into(solver, number, block->jump);
}

// What a comprehension saved is stored back in some later block, so all are visited again.
static void solve(Solver *solver) {
  const Indices *order = &solver->bindings->graph->order;
  for (bool all = true, again = true; again && arena_ok(solver->arena);
       all = solver->saves_changed) {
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

static bool analyse(Arena *arena, Bindings *bindings, Raisers raisers) {
  const Graph *graph = bindings->graph;
  uint32_t count = graph->stacks->code->variables.count - bindings->first;
  bindings->entries = NEW(arena, Bits *, graph->blocks.count + 1);
  Bits *start = NEW(arena, Bits, 2 * (size_t)bindings->words);
  Solver solver = {.arena = arena,
                   .bindings = bindings,
                   .state = TAKE(arena, Bits, 2 * (size_t)bindings->words),
                   .room = MAX_SET_WORDS,
                   .stale = NEW(arena, uint8_t, graph->blocks.count),
                   .is_own = NEW(arena, uint8_t, graph->blocks.count),
                   .raised_to = raisers >= RAISERS_TRACER ? find_raised_to(arena, graph) : NULL,
                   .raisers = raisers};
  if (!arena_ok(arena))
    return false;
  for (uint32_t nth = 0; nth < count && nth / 64 < bindings->words; nth++)
    set_binding(bindings, start, nth, binding_on_entry(bindings, bindings->first + nth));
  bindings->entries[0] = start;
  solve(&solver);
  return arena_ok(arena);
}

Bindings *bindings_of_slots(Arena *arena, const Graph *graph, Raisers raisers) {
  if (!graph)
    return NULL;
  const Code *code = graph->stacks->code;
  Bindings bindings = {graph, bits_words(code->variables.count),
                       .found = NEW(arena, uint8_t, code->instrs.count)};
  return analyse(arena, &bindings, raisers) ? arena_copy(arena, &bindings, 1, sizeof bindings)
                                            : NULL;
}

// A driver makes a cell of every local, and has blocks for every yield. So variables are taken some
// at a time, and memory does not grow with the product. Only a saved variable that is stored in
// another ties two of them together, and for that all is done again until nothing changes.
static const uint8_t *find_in_turns(Arena *arena, const Graph *graph, bool contents,
                                    Raisers raisers) {
  enum { WORDS_AT_A_TIME = 16, SLOTS_AT_A_TIME = 64 * WORDS_AT_A_TIME };
  const Code *code = graph->stacks->code;
  uint8_t *found = NEW(arena, uint8_t, code->instrs.count);
  bool has_ties = false;
  for (uint32_t i = 0; code->variables.count > SLOTS_AT_A_TIME && i < code->instrs.count; i++)
    has_ties |= !contents && code_info(code, i)->access == ACCESS_TAKE;
  const uint8_t *before;
  do {
    before = has_ties ? arena_copy(arena, found, code->instrs.count, 1) : NULL;
    for (uint32_t first = 0; first < code->variables.count && arena_ok(arena);
         first += SLOTS_AT_A_TIME) {
      uint32_t words = bits_words(code->variables.count - first);
      Bindings bindings = {graph, words < WORDS_AT_A_TIME ? words : WORDS_AT_A_TIME, first,
                           .found = found, .contents = contents};
      Arena scratch = arena_borrow(arena);
      analyse(&scratch, &bindings, raisers);
      arena_free(&scratch);
    }
  } while (before && arena_ok(arena) && memcmp(before, found, code->instrs.count) != 0);
  return arena_ok(arena) ? found : NULL;
}

const uint8_t *bindings_found(Arena *arena, const Graph *graph, Raisers raisers) {
  return graph ? find_in_turns(arena, graph, false, raisers) : NULL;
}

const uint8_t *bindings_of_cells(Arena *arena, const Graph *graph) {
  return find_in_turns(arena, graph, true, RAISERS_TRACER);
}

static Bits *state_up_to(Arena *arena, const Bindings *bindings, uint32_t index, uint32_t end) {
  uint32_t block = bindings->graph->block_of[index];
  size_t words = 2 * (size_t)bindings->words;
  const Bits *entry = bindings->entries[block];
  Bits *state = entry ? arena_copy(arena, entry, words, sizeof *entry) : NEW(arena, Bits, words);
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
