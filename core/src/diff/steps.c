#include "diff/steps.h"

#include "code/decode.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Values *values;
  const Code *code;
  Steps *steps;
  uint32_t *variants; // by variable
} Maker;

// The compiler gives a cell and a free variable one name, and other tools may repeat any name.
static uint32_t *variants_of_variables(Arena *arena, Values *values, const Code *code) {
  uint32_t *variants = TAKE(arena, uint32_t, code->variables.count);
  Map repeats = {0};
  for (uint32_t slot = 0; variants && slot < code->variables.count; slot++) {
    const Variable *variable = &code->variables.items[slot];
    uintptr_t name = (uintptr_t)value_number(values, variable->name) + 1;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a map's keys are only compared
    uint32_t *count = arena_ok(arena) ? map_entry(arena, &repeats, (const void *)name) : NULL;
    if (!count)
      return NULL;
    *count = *count == NONE ? 0 : *count + 1;
    variants[slot] =
        *count << 8 | (variable->kind & (VARIABLE_HIDDEN | VARIABLE_CELL | VARIABLE_FREE));
  }
  return variants;
}

static Op least(Op op, Op other) {
  return other != OP_INVALID && other < op ? other : op;
}

// Of the branches on one condition, forwards or backwards and either way round, the first.
static void choose_branch_action(const Version *version, Step *step) {
  const OpInfo *info = op_info(version, step->op);
  Op same = least(step->op, info->reversed);
  Op opposite = least(info->negated, op_info(version, info->negated)->reversed);
  step->is_negated = opposite < same;
  step->action = (uint8_t)least(same, opposite);
}

static void add(Maker *maker, uint32_t index, Op op, Step step) {
  const Code *code = maker->code;
  uint32_t handler = code_at(code, index)->handler;
  step.op = op == OP_LOAD_FAST_BORROW ? OP_LOAD_FAST : (uint8_t)op;
  if (!step.action)
    step.action = step.op == OP_LOAD_FAST_CHECK ? OP_LOAD_FAST : step.op;
  if (op_info(code->version, op)->negated)
    choose_branch_action(code->version, &step);
  step.index = index;
  step.target = op_has_target(op_info(code->version, op)) ? code_at(code, index)->target : NONE;
  step.handler = NONE;
  if (handler != NONE) {
    step.handler = code->handlers.items[handler].target;
    step.depth = code->handlers.items[handler].depth;
    step.lasti = code->handlers.items[handler].lasti;
  }
  (void)APPEND(maker->arena, maker->steps->list, step);
}

static Step variable_step(Maker *maker, uint32_t slot) {
  return (Step){.operand = value_number(maker->values, maker->code->variables.items[slot].name),
                .variant = maker->variants[slot]};
}

static bool stores_name(const Code *code, uint32_t index, const char *name) {
  return code_op(code, index) == OP_STORE_NAME && object_is_text(code_at(code, index)->value, name);
}

static bool is_qualified_name(const Object *constant, const Object *name) {
  if (constant->kind != OBJECT_STRING || constant->size < name->size)
    return false;
  const uint8_t *end = constant->bytes + constant->size - name->size;
  return !memcmp(end, name->bytes, name->size) && (end == constant->bytes || end[-1] == '.');
}

// A definition's qualified name and first line say only where it stands.
static bool tells_place(const Code *code, uint32_t index, const Object *constant) {
  if (stores_name(code, index + 1, "__firstlineno__"))
    return constant->kind == OBJECT_INT && constant->integer == code->header.first_line;
  if (index && stores_name(code, index - 1, "__module__") &&
      stores_name(code, index + 1, "__qualname__"))
    return is_qualified_name(constant, code->header.name);
  const Object *made = index && code_op(code, index - 1) == OP_LOAD_CONST &&
                               code_op(code, index + 1) == OP_MAKE_FUNCTION
                           ? code_at(code, index - 1)->value
                           : NULL;
  return made && made->kind == OBJECT_CODE && is_qualified_name(constant, made->code->header.name);
}

static void add_constant(Maker *maker, uint32_t index, const Object *constant) {
  Op op = code_op(maker->code, index);
  Step step = {.action = OP_LOAD_CONST, .variant = 1};
  if (constant->kind == OBJECT_CODE) {
    step.function = constant;
    step.operand = value_number(maker->values, constant->code->header.name);
  } else if (tells_place(maker->code, index, constant)) {
    op = OP_LOAD_CONST;
    step.operand = NONE;
  } else {
    step.operand = value_number(maker->values, constant);
  }
  add(maker, index, op == OP_RETURN_CONST ? OP_LOAD_CONST : op, step);
  if (op == OP_RETURN_CONST)
    add(maker, index, OP_RETURN_VALUE, (Step){0});
}

static void add_instruction(Maker *maker, uint32_t index) {
  const Instr *instr = code_at(maker->code, index);
  const OpInfo *info = code_info(maker->code, index);
  bool pushes_constant = instr_loads_constant(instr) || instr->op == OP_RETURN_CONST;
  const Object *constant = pushes_constant ? instr_constant(maker->arena, instr) : NULL;
  if (instr->op == OP_NOP || instr->op == OP_NOT_TAKEN)
    return;
  if (constant) {
    add_constant(maker, index, constant);
    return;
  }
  switch (info->operand) {
  case OPERAND_LOCAL_PAIR:
    add(maker, index, info->halves[0], variable_step(maker, instr->arg));
    add(maker, index, info->halves[1], variable_step(maker, instr->second_slot));
    break;
  case OPERAND_LOCAL:
  case OPERAND_CELL:
    add(maker, index, instr->op, variable_step(maker, instr->arg));
    break;
  case OPERAND_CONSTANT:
  case OPERAND_NAME:
    add(maker, index, instr->op,
        (Step){.operand = value_number(maker->values, instr->value), .flags = instr->flags});
    break;
  default:
    add(maker, index, instr->op,
        (Step){.operand = info->operand == OPERAND_NUMBER ? instr->arg : 0});
  }
}

bool steps_make(Arena *arena, Values *values, const Version *version, const CodeObject *object,
                Steps *steps) {
  Faults faults = {0};
  const Code *code = decode_for_checks(arena, version, object, &faults);
  if (!code)
    return false;
  *steps = (Steps){code, object};
  Maker maker = {arena, values, code, steps, variants_of_variables(arena, values, code)};
  uint32_t *first_step = TAKE(arena, uint32_t, code->instrs.count + 1);
  if (!maker.variants || !first_step)
    return false;
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(arena); i++) {
    first_step[i] = steps->list.count;
    add_instruction(&maker, i);
  }
  if (!arena_ok(arena))
    return false;
  first_step[code->instrs.count] = steps->list.count;
  for (uint32_t i = 0; i < steps->list.count; i++) {
    Step *step = &steps->list.items[i];
    step->target = step->target == NONE ? NONE : first_step[step->target];
    step->handler = step->handler == NONE ? NONE : first_step[step->handler];
  }
  return APPEND(arena, steps->list, (Step){.target = NONE, .handler = NONE, .index = NONE});
}
