#include "rewrite/template.h"

#include "code/stack_size.h"

static uint32_t handler_for(const Splice *splice, const Instr *instr) {
  return instr->handler == NONE ? splice->outer_handler : splice->first_handler + instr->handler;
}

// A return may leave slots under its value, which the frame would have dropped.
static void splice_return(Builder *builder, const Splice *splice, uint32_t index) {
  const Instr *instr = code_at(splice->code, index);
  uint32_t depth = splice->depths[index] == NONE ? 0 : splice->depths[index];
  if (instr->op == OP_RETURN_CONST)
    emit_constant(builder, instr->value);
  for (uint32_t left = depth + (instr->op == OP_RETURN_CONST); left > 1; left--) {
    emit_swap(builder, 2);
    emit_pops(builder, 1);
  }
  if (index + 1 < splice->code->instrs.count)
    emit_jump(builder, splice->first_label + splice->code->instrs.count);
}

// The host may leave a local unbound that the template's compiler knew to be a parameter, and a
// borrowed reference must not outlive a store that the host adds.
static void splice_variable_use(Builder *builder, Op op, uint32_t slot) {
  if ((op == OP_LOAD_FAST || op == OP_LOAD_FAST_BORROW) &&
      builder->code.variables.items[slot].kind & VARIABLE_LOCAL)
    emit_load_checked(builder, slot);
  else
    builder_add(builder, op, slot);
}

static void splice_instruction(Builder *builder, const Splice *splice, uint32_t index) {
  const Instr *instr = code_at(splice->code, index);
  const OpInfo *info = code_info(splice->code, index);
  builder_bind(builder, splice->first_label + index);
  builder->handler = handler_for(splice, instr);
  if (info->flow == FLOW_RETURN) {
    splice_return(builder, splice, index);
  } else if (info->operand == OPERAND_LOCAL_PAIR) {
    splice_variable_use(builder, info->halves[0], splice->slots[instr->arg]);
    splice_variable_use(builder, info->halves[1], splice->slots[instr->second_slot]);
  } else if (info->operand == OPERAND_LOCAL || info->operand == OPERAND_CELL) {
    splice_variable_use(builder, instr->op, splice->slots[instr->arg]);
  } else if (op_has_target(info)) {
    builder_add_jump(builder, instr->op, splice->first_label + instr->target);
  } else {
    builder_add_like(builder, instr);
  }
}

static uint32_t find_placeholder(const Code *code, const char *name) {
  uint32_t found = NONE;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    Access access = code_info(code, i)->access;
    bool loads = code_info(code, i)->operand == OPERAND_LOCAL &&
                 (access == ACCESS_LOAD || access == ACCESS_TRUST) &&
                 object_is_text(code->variables.items[instr->arg].name, name);
    if ((loads || (instr->op == OP_LOAD_GLOBAL && object_is_text(instr->value, name))) &&
        code_op(code, i + 1) == OP_POP_TOP) {
      if (found != NONE)
        return NONE;
      found = i;
    }
  }
  return found;
}

static bool declare(Builder *builder, Splice *splice, const char *const *names, uint32_t depth) {
  const Code *code = splice->code;
  for (uint32_t slot = 0; splice->slots && slot < code->variables.count; slot++) {
    uint8_t kind = code->variables.items[slot].kind;
    if (kind & VARIABLE_CELL)
      return fail(builder->arena->error, ERROR_REFUSED, NONE,
                  "a template cannot make cells, but %.80s is one", code_variable_name(code, slot));
    uint32_t cell = code_find_variable(&builder->code, names[slot], VARIABLE_CELL | VARIABLE_FREE);
    splice->slots[slot] =
        kind & VARIABLE_FREE && cell != NONE
            ? cell
            : builder_named_variable(builder, names[slot],
                                     kind & VARIABLE_FREE ? VARIABLE_CELL : VARIABLE_LOCAL);
  }
  for (uint32_t i = 0; i <= code->instrs.count; i++)
    builder_label(builder);
  for (uint32_t i = 0; i < code->handlers.count; i++) {
    const Handler *handler = &code->handlers.items[i];
    builder_handler(builder, splice->first_label + handler->target, handler->depth + depth,
                    handler->lasti);
  }
  return arena_ok(builder->arena);
}

bool template_start(Builder *builder, Splice *splice, const Code *code, const char *const *names,
                    uint32_t depth, const char *placeholder) {
  Error *error = builder->arena->error;
  if (code->version != builder->code.version)
    return fail(error, ERROR_USAGE, NONE,
                "the template is from Python %s, but the builder is for %s", code->version->name,
                builder->code.version->name);
  if (code->header.flags & CO_SUSPENDS || !(code->header.flags & CO_OPTIMIZED))
    return fail(error, ERROR_REFUSED, NONE, "a template must be a plain function");
  uint32_t cut = placeholder ? find_placeholder(code, placeholder) : code->instrs.count;
  if (cut == NONE)
    return fail(error, ERROR_USAGE, NONE,
                "the template's code must hold the statement `%.80s` once", placeholder);
  *splice = (Splice){.code = code,
                     .slots = TAKE(builder->arena, uint32_t, code->variables.count),
                     .first_label = builder->labels.count,
                     .first_handler = builder->code.handlers.count,
                     .outer_handler = builder->handler,
                     .next = placeholder ? cut + 2 : cut,
                     .depths = code_stack_depths(builder->arena, code)};
  if (!declare(builder, splice, names, depth))
    return false;
  for (uint32_t i = code_prefix_length(code); i < cut; i++)
    splice_instruction(builder, splice, i);
  if (placeholder) {
    builder_bind(builder, splice->first_label + cut);
    builder->handler = handler_for(splice, code_at(code, cut));
  }
  return true;
}

void template_finish(Builder *builder, Splice *splice) {
  for (; splice->next < splice->code->instrs.count; splice->next++)
    splice_instruction(builder, splice, splice->next);
  builder_bind(builder, splice->first_label + splice->code->instrs.count);
  builder->handler = splice->outer_handler;
}
