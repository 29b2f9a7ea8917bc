#include "code/legalise.h"

#include "code/builder.h"
#include "code/variable_fields.h"

static bool points_wrong_way(const OpInfo *info, const Instr *instr, uint32_t index) {
  return (info->operand == OPERAND_FORWARD && instr->target <= index) ||
         (info->operand == OPERAND_BACKWARD && instr->target > index);
}

static bool outgrows_pair(const OpInfo *info, const Instr *instr) {
  return info->operand == OPERAND_LOCAL_PAIR && (instr->arg | instr->second_slot) > 15;
}

// A branch that can only go forwards gets there through a plain jump back.
static void add_backward_branch(Builder *builder, const OpInfo *info, const Instr *instr) {
  Label past = builder_label(builder);
  Label back = builder_label(builder);
  builder_add_jump(builder, info->negated ? info->negated : instr->op, info->negated ? past : back);
  if (!info->negated)
    builder_add_jump(builder, OP_JUMP_FORWARD, past);
  builder_bind(builder, back);
  builder_add_jump(builder, op_info(builder->code.version, OP_JUMP_FORWARD)->reversed,
                   instr->target);
  builder_bind(builder, past);
}

static bool expand(Arena *arena, Code *code) {
  Builder builder;
  builder_start_from(&builder, arena, code);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    const OpInfo *info = code_info(code, i);
    builder_replace(&builder, i);
    if (outgrows_pair(info, instr)) {
      builder_add(&builder, info->halves[0], instr->arg);
      builder_add(&builder, info->halves[1], instr->second_slot);
    } else if (points_wrong_way(info, instr, i)) {
      add_backward_branch(&builder, info, instr);
    } else {
      builder_append(&builder, instr);
    }
  }
  const Code *expanded = builder_finish(&builder);
  if (expanded)
    *code = *expanded;
  return expanded != NULL;
}

// FOR_ITER and SEND look at the instruction that they land on.
static bool can_detour(const Version *version, const OpInfo *info, const Instr *instr) {
  bool inspects_target =
      version->loop_end_length && (instr->op == OP_FOR_ITER || instr->op == OP_SEND);
  return info->flow != FLOW_NEXT && !inspects_target;
}

bool legalise(Arena *arena, Code *code) {
  if (!variables_order(arena, code))
    return false;
  bool grows = false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    const OpInfo *info = code_info(code, i);
    if (!version_has(code->version, instr->op) || instr->op == OP_EXTENDED_ARG)
      return fail(arena->error, ERROR_BYTECODE, NONE, "%s cannot be assembled for Python %s",
                  op_name(instr->op), code->version->name);
    if (!points_wrong_way(info, instr, i))
      grows |= outgrows_pair(info, instr);
    else if (info->reversed)
      instr->op = info->reversed;
    else if (can_detour(code->version, info, instr))
      grows = true;
    else
      return fail(arena->error, ERROR_BYTECODE, NONE, "%s cannot point in that direction",
                  op_name(instr->op));
  }
  return !grows || expand(arena, code);
}
