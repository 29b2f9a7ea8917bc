// Runs the instructions on symbolic stacks until nothing changes.
#include "analysis/stack.h"

#include "analysis/transfer.h"

static const Slot FLOOR = {.producer = NONE};

enum { IS_JOIN = 1, IS_PENDING = 2 };

typedef struct {
  const Slot *known, *incoming;
} SlotPair;

typedef struct {
  Machine machine;
  Stacks *stacks;
  Faults *faults;
  uint8_t *marks;
  Indices pending; // a heap: taking the lowest first settles a join before what follows it
  LIST(SlotPair) pairs;
  const Slot *last_kept; // with `last_handler`, the exception edge that was followed last
  uint32_t last_handler;
} Analysis;

#define FAULT(analysis, kind, index, ...)                                                          \
  fault_add((analysis)->machine.arena, (analysis)->faults, kind, index, NONE, __VA_ARGS__)

static void schedule(Analysis *analysis, uint32_t index) {
  if (analysis->marks[index] & IS_PENDING ||
      !APPEND(analysis->machine.arena, analysis->pending, index))
    return;
  analysis->marks[index] |= IS_PENDING;
  uint32_t *heap = analysis->pending.items;
  uint32_t at = analysis->pending.count - 1;
  for (; at > 0 && heap[(at - 1) / 2] > index; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = index;
}

static uint32_t take_lowest(Analysis *analysis) {
  uint32_t *heap = analysis->pending.items;
  uint32_t count = --analysis->pending.count;
  uint32_t lowest = heap[0];
  uint32_t at = 0;
  for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && heap[child + 1] < heap[child];
    if (heap[child] >= heap[count])
      break;
    heap[at] = heap[child];
  }
  heap[at] = heap[count];
  analysis->marks[lowest] &= (uint8_t)~IS_PENDING;
  return lowest;
}

static bool same_source(const Slot *a, const Slot *b) {
  return a->merge == b->merge &&
         (a->merge || (a->producer == b->producer && a->output == b->output));
}

static Merge *merge_sources(Arena *arena, uint32_t at, SlotPair pair) {
  Merge *merge = pair.known->merge;
  if (!merge || merge->at != at || merge->depth != pair.known->depth) {
    merge = arena_copy(arena, &(Merge){.at = at, .depth = pair.known->depth}, 1, sizeof *merge);
    if (!merge)
      return NULL;
    merge->inputs.items = merge->first_inputs;
    merge->inputs.capacity = LENGTH(merge->first_inputs);
    merge->inputs.items[merge->inputs.count++] = pair.known;
  }
  return APPEND(arena, merge->inputs, pair.incoming) ? merge : NULL;
}

static SlotKind merged_kind(SlotPair pair, uint8_t holds) {
  if (pair.known->kind == pair.incoming->kind)
    return pair.known->kind;
  if (holds == HOLDS_OBJECT &&
      (pair.known->kind == SLOT_ITERATOR || pair.incoming->kind == SLOT_ITERATOR))
    return SLOT_ITERATOR;
  if (holds & HOLDS_OBJECT)
    return holds & HOLDS_NULL ? SLOT_MAYBE_NULL : SLOT_VALUE;
  return holds & HOLDS_RAW ? SLOT_LOOP_INDEX : SLOT_NULL;
}

// Gives `known` itself if `incoming` adds nothing to it.
static const Slot *merge_stacks(Analysis *analysis, uint32_t at, const Slot *known,
                                const Slot *incoming) {
  Machine *machine = &analysis->machine;
  analysis->pairs.count = 0;
  for (; known && incoming && known != incoming; known = known->below, incoming = incoming->below)
    if (!APPEND(machine->arena, analysis->pairs, (SlotPair){known, incoming}))
      return NULL;
  if (!machine_spend(machine, analysis->pairs.count))
    return NULL;
  const Slot *stack = known;
  for (uint32_t i = analysis->pairs.count; stack && i-- > 0;) {
    SlotPair pair = analysis->pairs.items[i];
    Slot slot = *pair.known;
    slot.holds |= pair.incoming->holds;
    slot.kind = (uint8_t)merged_kind(pair, slot.holds);
    if (!same_source(pair.known, pair.incoming))
      slot.merge = merge_sources(machine->arena, at, pair);
    bool same = stack == slot.below && slot.merge == pair.known->merge &&
                slot.kind == pair.known->kind && slot.holds == pair.known->holds;
    stack = same ? pair.known : machine_push(machine, stack, &slot);
  }
  return stack;
}

// A prologue opens a block again with another SETUP_ instruction, so only the effect counts.
static bool same_blocks(const Code *code, const Block *a, const Block *b) {
  for (; a && b && a != b; a = a->outer, b = b->outer)
    if (a->is_handler != b->is_handler ||
        (!a->is_handler && (a->level != b->level ||
                            code_at(code, a->setup)->target != code_at(code, b->setup)->target)))
      return false;
  return a == b;
}

static void record(Analysis *analysis, uint32_t index, const Slot *stack, const Block *blocks) {
  Stacks *stacks = analysis->stacks;
  stacks->before[index] = stack;
  if (stacks->blocks)
    stacks->blocks[index] = blocks;
  if (stack->depth > stacks->deepest)
    stacks->deepest = stack->depth;
}

static void arrive(Analysis *analysis, uint32_t index, const Slot *stack, const Block *blocks) {
  const Slot *known = analysis->stacks->before[index];
  if (stack && known && known->depth != stack->depth) {
    FAULT(analysis, FAULT_DEPTH, index, "paths join here with unequal stack depths, %u and %u",
          known->depth, stack->depth);
  } else if (known && analysis->stacks->blocks &&
             !same_blocks(analysis->stacks->code, analysis->stacks->blocks[index], blocks)) {
    FAULT(analysis, FAULT_BLOCKS, index, "paths join here with different blocks open");
  } else if (stack) {
    stack = known ? merge_stacks(analysis, index, known, stack) : stack;
    if (stack && stack != known) {
      record(analysis, index, stack, blocks);
      schedule(analysis, index);
    }
  }
}

static void follow_exception(Analysis *analysis, uint32_t index, const Slot *stack) {
  const Code *code = analysis->stacks->code;
  uint32_t number = code_at(code, index)->handler;
  const Handler *handler = &code->handlers.items[number];
  if (stack->depth < handler->depth) {
    if (!code_info(code, index)->is_quiet)
      FAULT(analysis, FAULT_UNDERFLOW, index,
            "stack underflow: its handler keeps %u slots, but the stack holds %u", handler->depth,
            stack->depth);
    return;
  }
  uint32_t dropped = handler->depth ? stack->depth - handler->depth : 0;
  if (!machine_spend(&analysis->machine, dropped / 16))
    return;
  const Slot *kept = handler->depth ? slot_below(stack, dropped) : &FLOOR;
  if (kept != analysis->last_kept || number != analysis->last_handler)
    arrive(analysis, handler->target, machine_catch(&analysis->machine, handler, kept), NULL);
  analysis->last_kept = kept;
  analysis->last_handler = number;
}

static const Block *open_block(Analysis *analysis, const Block *outer, uint32_t setup,
                               const Slot *at_handler, bool is_handler) {
  enum { EXCEPTION_SLOTS = 6 };
  unsigned count = outer ? outer->count + 1U : 1;
  if (count > MAX_BLOCKS) {
    FAULT(analysis, FAULT_BLOCKS, setup, "more than %d blocks are open", MAX_BLOCKS);
    return outer;
  }
  Block block = {outer, setup, at_handler->depth - EXCEPTION_SLOTS, (uint8_t)count, is_handler};
  return arena_copy(analysis->machine.arena, &block, 1, sizeof block);
}

static const Block *close_block(Analysis *analysis, uint32_t index, const Block *block) {
  Op op = code_at(analysis->stacks->code, index)->op;
  if (op != OP_POP_BLOCK && op != OP_POP_EXCEPT && op != OP_END_ASYNC_FOR && op != OP_RERAISE)
    return block;
  if (block && (op == OP_RERAISE || block->is_handler == (op != OP_POP_BLOCK)))
    return block->outer;
  FAULT(analysis, FAULT_BLOCKS, index, "%s finds no %s on top of the block stack", op_name(op),
        op == OP_POP_BLOCK ? "open try or with" : "running handler");
  return block;
}

// Gives the blocks that are open on falling through.
static const Block *follow_jump(Analysis *analysis, uint32_t index, const Slot *stack,
                                const Block *blocks) {
  const Code *code = analysis->stacks->code;
  const Slot *jumped = machine_step(&analysis->machine, index, stack, true);
  bool opens = jumped && code_info(code, index)->flow == FLOW_SETUP;
  arrive(analysis, code_at(code, index)->target, jumped,
         opens ? open_block(analysis, blocks, index, jumped, true) : blocks);
  return opens ? open_block(analysis, blocks, index, jumped, false) : blocks;
}

// True if the next instruction is to be run straight away.
static bool run_instruction(Analysis *analysis, uint32_t index) {
  const Stacks *stacks = analysis->stacks;
  const Instr *instr = code_at(stacks->code, index);
  const OpInfo *info = code_info(stacks->code, index);
  const Slot *stack = stacks->before[index];
  uint64_t need = instr_stack_need(stacks->code->version, instr);
  if (need > stack->depth)
    return FAULT(analysis, FAULT_UNDERFLOW, index,
                 "stack underflow: %s needs %llu, but the stack holds %u", op_name(instr->op),
                 (unsigned long long)need, stack->depth);
  if (instr->handler != NONE)
    follow_exception(analysis, index, stack);
  const Block *blocks = stacks->blocks ? close_block(analysis, index, stacks->blocks[index]) : NULL;
  if (op_jumps(info))
    blocks = follow_jump(analysis, index, stack, blocks);
  if (!op_falls_through(info))
    return false;
  if (index + 1 == stacks->code->instrs.count)
    return FAULT(analysis, FAULT_FALLS_OFF, index, "execution falls off the end after %s",
                 op_name(instr->op));
  stack = machine_step(&analysis->machine, index, stack, false);
  bool straight = stack && !(analysis->marks[index + 1] & IS_JOIN);
  if (straight)
    record(analysis, index + 1, stack, blocks);
  else
    arrive(analysis, index + 1, stack, blocks);
  return straight;
}

static void mark_joins(const Code *code, uint8_t *marks) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (op_jumps(code_info(code, i)))
      marks[code_at(code, i)->target] = IS_JOIN;
  for (uint32_t i = 0; i < code->handlers.count; i++)
    if (code->handlers.items[i].target != NONE)
      marks[code->handlers.items[i].target] = IS_JOIN;
}

static void run(Analysis *analysis) {
  const Code *code = analysis->stacks->code;
  if (!code->instrs.count) {
    FAULT(analysis, FAULT_FALLS_OFF, NONE, "there are no instructions");
    return;
  }
  mark_joins(code, analysis->marks);
  const Slot sent = {.output = OUTPUT_CAUGHT, .kind = SLOT_VALUE, .holds = HOLDS_OBJECT};
  arrive(analysis, 0,
         code_entry_depth(code) ? machine_push(&analysis->machine, &FLOOR, &sent) : &FLOOR, NULL);
  while (analysis->pending.count && arena_ok(analysis->machine.arena)) {
    uint32_t first = take_lowest(analysis);
    uint32_t index = first;
    while (run_instruction(analysis, index))
      index++;
    machine_spend(&analysis->machine, index - first);
  }
}

Stacks *stacks_analyse(Arena *arena, const Code *code, Faults *faults) {
  Faults own = {0};
  uint32_t count = code->instrs.count;
  Stacks stacks = {.code = code,
                   .before = NEW(arena, const Slot *, count),
                   .blocks = code->version->has_exception_table ? NULL
                                                                : NEW(arena, const Block *, count)};
  Analysis analysis = {.machine = machine_new(arena, code),
                       .stacks = &stacks,
                       .faults = faults ? faults : &own,
                       .marks = NEW(arena, uint8_t, count)};
  if (arena_ok(arena))
    run(&analysis);
  return faults_none(arena, &own, &code->header) ? arena_copy(arena, &stacks, 1, sizeof stacks)
                                                 : NULL;
}
