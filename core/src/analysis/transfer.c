#include "analysis/transfer.h"

enum { SLOT_BATCH = 64, SLOT_COST = 16, BASE_BUDGET = 1 << 22, BUDGET_PER_INSTRUCTION = 512 };

Machine machine_new(Arena *arena, const Code *code) {
  return (Machine){.arena = arena,
                   .code = code,
                   .batch = SLOT_BATCH,
                   .budget = BASE_BUDGET + (uint64_t)BUDGET_PER_INSTRUCTION * code->instrs.count};
}

bool machine_spend(Machine *machine, uint64_t steps) {
  if (steps > machine->budget)
    return fail(machine->arena->error, ERROR_LIMIT, NONE,
                "%.100s moves more stack slots than the limit for code of its length",
                object_text(machine->code->header.name));
  machine->budget -= steps;
  return true;
}

static bool refill(Machine *machine) {
  if (!machine_spend(machine, (uint64_t)SLOT_COST * machine->batch))
    return false;
  machine->spare = TAKE(machine->arena, Slot, machine->batch);
  machine->spare_count = machine->spare ? machine->batch : 0;
  return machine->spare != NULL;
}

inline const Slot *machine_push(Machine *machine, const Slot *below, const Slot *model) {
  if (!below || (!machine->spare_count && !refill(machine)))
    return NULL;
  Slot *slot = &machine->spare[--machine->spare_count];
  *slot = *model;
  slot->below = below;
  slot->depth = below->depth + 1;
  slot->objects =
      (uint8_t)only_if(model->holds == HOLDS_OBJECT, below->objects + (below->objects < UINT8_MAX));
  return slot;
}

// By the letters of semantics.def.
static const struct {
  uint8_t kind, holds;
} RESULTS[128] = {
    ['v'] = {SLOT_VALUE, HOLDS_OBJECT},
    ['n'] = {SLOT_NULL, HOLDS_NULL},
    ['i'] = {SLOT_ITERATOR, HOLDS_OBJECT},
    ['k'] = {SLOT_LOOP_INDEX, HOLDS_NULL | HOLDS_RAW},
    ['s'] = {SLOT_SAVED_VARIABLE, HOLDS_OBJECT | HOLDS_NULL},
    ['m'] = {SLOT_METHOD, HOLDS_OBJECT},
    ['M'] = {SLOT_METHOD, HOLDS_OBJECT | HOLDS_NULL},
    ['w'] = {SLOT_WITH_EXIT, HOLDS_OBJECT},
    ['W'] = {SLOT_WITH_EXIT, HOLDS_OBJECT | HOLDS_NULL},
    ['e'] = {SLOT_SAVED_EXCEPTION, HOLDS_OBJECT},
};

static const Slot *push_result(Machine *machine, const Slot *below, int letter, uint32_t producer,
                               uint32_t output) {
  return machine_push(machine, below,
                      &(Slot){.producer = producer,
                              .output = (uint8_t)(output),
                              .kind = RESULTS[letter].kind,
                              .holds = RESULTS[letter].holds});
}

static const Slot *shuffle(Machine *machine, const Instr *instr, const Slot *stack) {
  uint32_t count = instr->arg;
  if (!count || !machine_spend(machine, count))
    return count ? NULL : stack;
  if (instr->op == OP_COPY)
    return machine_push(machine, stack, slot_below(stack, count - 1));
  const Slot **moved = TAKE(machine->arena, const Slot *, count);
  if (!moved)
    return NULL;
  for (uint32_t i = count; i-- > 0; stack = stack->below)
    moved[i] = stack;
  stack = machine_push(machine, stack, moved[count - 1]);
  for (uint32_t i = 1; i < count; i++)
    stack = machine_push(machine, stack, moved[instr->op == OP_ROT_N ? i - 1 : i % (count - 1)]);
  return stack;
}

static const Slot *step_by_letters(Machine *machine, uint32_t index, const Slot *stack,
                                   bool jumped) {
  const Instr *instr = code_at(machine->code, index);
  const OpInfo *info = code_info(machine->code, index);
  if (info->spread == SPREAD_SHUFFLES)
    return shuffle(machine, instr, stack);
  const Slot *popped[sizeof info->pops] = {0};
  for (uint32_t i = op_pops(info, instr->arg); i-- > 0; stack = stack->below)
    if (i < info->pop_count)
      popped[i] = stack;
  bool otherwise = jumped || instr_pushes_otherwise(instr);
  const char *letters = otherwise ? info->otherwise : info->pushes;
  uint32_t spelled = otherwise ? info->otherwise_count : info->push_count;
  uint32_t pushes = op_pushes(info, instr->arg, otherwise);
  for (uint32_t i = 0; stack && i < pushes; i++) {
    int letter = i < spelled ? (uint8_t)letters[i] : 'v';
    const Slot *kept = letter <= '9' ? popped[letter - '0'] : NULL;
    if (!kept)
      stack = push_result(machine, stack, letter, index, i < OUTPUT_LAST ? i : OUTPUT_LAST);
    else
      stack = kept->below == stack ? kept : machine_push(machine, stack, kept);
  }
  return stack;
}

// Most instructions pop some slots, and push one new value or nothing.
inline const Slot *machine_step(Machine *machine, uint32_t index, const Slot *stack, bool jumped) {
  const Instr *instr = code_at(machine->code, index);
  const OpInfo *info = code_info(machine->code, index);
  bool pushes_plainly = !info->push_count || (info->push_count == 1 && info->pushes[0] == 'v');
  if (!pushes_plainly || info->spread > SPREAD_POPS || jumped || instr->flags)
    return step_by_letters(machine, index, stack, jumped);
  stack = slot_below(stack, info->pop_count + only_if(info->spread == SPREAD_POPS, instr->arg));
  return info->push_count ? push_result(machine, stack, 'v', index, 0) : stack;
}

const Slot *machine_catch(Machine *machine, const Handler *handler, const Slot *kept) {
  // These outputs are numbered apart from those of the handler's own first instruction.
  if (handler->lasti)
    kept = machine_push(
        machine, kept,
        &(Slot){.producer = handler->target,
                .output = OUTPUT_LASTI,
                .kind = SLOT_LASTI,
                .holds = machine->code->version->has_raw_lasti ? HOLDS_RAW : HOLDS_OBJECT});
  return push_result(machine, kept, 'v', handler->target, OUTPUT_CAUGHT);
}
