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

static bool is_placeholder(const Code *code, uint32_t index, const char *name) {
  const Instr *instr = code_at(code, index);
  const OpInfo *info = code_info(code, index);
  bool loads_local = info->operand == OPERAND_LOCAL &&
                     (info->access == ACCESS_LOAD || info->access == ACCESS_TRUST);
  const Object *loaded = loads_local ? code->variables.items[instr->arg].name : instr->value;
  return (loads_local || instr->op == OP_LOAD_GLOBAL) && object_is_text(loaded, name) &&
         code_op(code, index + 1) == OP_POP_TOP;
}

void template_merge_copies(Arena *arena, Code *code, const char *placeholder) {
  const uint32_t *depths = code_stack_depths(arena, code);
  uint32_t first = NONE;
  for (uint32_t i = 0; depths && i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    if (!is_placeholder(code, i, placeholder))
      continue;
    if (first == NONE)
      first = i;
    else if (position_same(instr->position, code_at(code, first)->position) &&
             depths[i] == depths[first])
      *instr = (Instr){
          .op = OP_JUMP_FORWARD, .target = first, .handler = NONE, .position = instr->position};
  }
}

uint32_t template_placeholder(const Code *code, const char *name) {
  uint32_t found = NONE;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    if (is_placeholder(code, i, name) && found != NONE)
      return NONE;
    found = is_placeholder(code, i, name) ? i : found;
  }
  return found;
}

static bool declare(Builder *builder, Splice *splice, const char *const *names, uint32_t depth,
                    const uint32_t *handler_depths) {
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
    builder_handler(builder, splice->first_label + handler->target,
                    handler->depth + (handler_depths ? handler_depths[i] : depth), handler->lasti);
  }
  return arena_ok(builder->arena);
}

bool template_start(Builder *builder, Splice *splice, const Code *code, const char *const *names,
                    uint32_t depth, const uint32_t *handler_depths, const char *placeholder) {
  Error *error = builder->arena->error;
  if (code->version != builder->code.version)
    return fail(error, ERROR_USAGE, NONE,
                "the template is from Python %s, but the builder is for %s", code->version->name,
                builder->code.version->name);
  if (code->header.flags & CO_SUSPENDS || !(code->header.flags & CO_OPTIMIZED))
    return fail(error, ERROR_REFUSED, NONE, "a template must be a plain function");
  uint32_t cut = placeholder ? template_placeholder(code, placeholder) : code->instrs.count;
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
  if (!declare(builder, splice, names, depth, handler_depths))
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
