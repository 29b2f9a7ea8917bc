// Turns an instruction that does not jump into a statement. What it computes is assigned to a
// temporary, so that nothing changes its order yet:
//
//   LOAD_GLOBAL f        t1 = f
//   LOAD_FAST x          t2 = x
//   CALL 1               t3 = t1(t2)
#include "decompile/flow/flow.h"

#include "decompile/statements/functions.h"
#include "decompile/statements/variables.h"
#include "opcodes/operands.h"

enum { FLAG_LAZY = 1 }; // of IMPORT_NAME

Node *name_of(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  if (code_info(flow->code, index)->operand == OPERAND_NAME) {
    bool is_global = instr->op == OP_LOAD_GLOBAL || instr->op == OP_STORE_GLOBAL ||
                     instr->op == OP_DELETE_GLOBAL;
    return node_text(&flow->forest, is_global ? NODE_GLOBAL : NODE_NAME, object_text(instr->value),
                     NULL, NULL);
  }
  return variable_of(flow, index);
}

Node *operation_of(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  const OpInfo *info = code_info(flow->code, index);
  Node *operation = operands_of(flow, index, NODE_OPERATION);
  const char *meaning = number_meaning(flow->arena, flow->code->version, instr->op, instr->arg);
  operation->op = instr->op;
  operation->argument = info->operand == OPERAND_NUMBER ? instr->arg : 0;
  if (instr->op == OP_IMPORT_NAME || instr->op == OP_IMPORT_FROM) {
    operation->is_lazy = instr->op == OP_IMPORT_NAME && instr->flags & FLAG_LAZY;
    node_add(&flow->forest, operation, node_constant(&flow->forest, instr->value));
  }
  if (info->operand == OPERAND_NAME)
    meaning = object_text(instr->value);
  else if (info->operand == OPERAND_LOCAL || info->operand == OPERAND_CELL)
    meaning = code_variable_name(flow->code, instr->arg);
  else if (info->operand == OPERAND_NUMBER && meaning && !meaning[0])
    meaning = arena_printf(flow->arena, "%u", instr->arg);
  const char *name = op_name(instr->op);
  operation->text =
      meaning && meaning[0] ? arena_printf(flow->arena, "%s[%s]", name, meaning) : name;
  return operation;
}

// Its results from the top of the stack down, as unpacking assigns them.
static Node *results_of(FlowGraph *flow, uint32_t index, bool jumped) {
  const Instr *instr = code_at(flow->code, index);
  const Slot *slot = jumped || flow->is_joined[index + 1]
                         ? stack_after(flow->arena, flow->stacks, index, jumped)
                         : flow->stacks->before[index + 1];
  uint32_t count =
      op_pushes(code_info(flow->code, index), instr->arg, jumped || instr_pushes_otherwise(instr));
  Node *targets = node_new(&flow->forest, NODE_TUPLE);
  for (; slot && count--; slot = slot->below) {
    bool is_own = slot->producer == index && !slot->merge && slot->output <= OUTPUT_LAST;
    if (is_own && (slot->holds == HOLDS_OBJECT || slot->kind == SLOT_SAVED_VARIABLE))
      node_add(&flow->forest, targets, target_of(flow, slot));
  }
  return targets;
}

void assign_results(FlowGraph *flow, uint32_t index, bool jumped, Node *value, Suite *statements) {
  Node *targets = results_of(flow, index, jumped);
  Node *target = targets->kids.count > 1 ? targets : kid(targets, 0);
  suite_append(statements,
               node_of(&flow->forest, target ? NODE_ASSIGN : NODE_EXPRESSION, value, target));
}

static Node *operand(FlowGraph *flow, uint32_t index, uint32_t depth) {
  return value_of(flow, slot_below(flow->stacks->before[index], depth));
}

// ---- Stores ----

// NULL for a store that nothing can notice.
static Node *store_name(FlowGraph *flow, uint32_t index) {
  if (!flow->is_literal && unhides(flow, index))
    return NULL; // the comprehension's own scope puts it back
  return node_of(&flow->forest, NODE_ASSIGN, operand(flow, index, 0), name_of(flow, index));
}

// The attribute, item or slice that a store or delete is about, whose operands start at `first`.
static Node *place_of(FlowGraph *flow, uint32_t index, const Node *operands, uint32_t first) {
  Forest *forest = &flow->forest;
  const Instr *instr = code_at(flow->code, index);
  if (code_info(flow->code, index)->operand == OPERAND_NAME)
    return node_text(forest, NODE_ATTRIBUTE, object_text(instr->value), kid(operands, first), NULL);
  Node *key = kid(operands, first + 1);
  if (instr->op == OP_STORE_SLICE)
    key = node_of(forest, NODE_SLICE, key, kid(operands, first + 2));
  return node_of(forest, NODE_SUBSCRIPT, kid(operands, first), key);
}

static Node *unpack(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  Node *targets = results_of(flow, index, false);
  uint32_t star = instr->arg & 255;
  if (instr->op == OP_UNPACK_EX && star < targets->kids.count)
    targets->kids.items[star] = node_of(&flow->forest, NODE_STAR, kid(targets, star), NULL);
  return node_of(&flow->forest, NODE_ASSIGN, operand(flow, index, 0), targets);
}

static Node *add_to(FlowGraph *flow, uint32_t index, NodeKind container, NodeKind element) {
  const Instr *instr = code_at(flow->code, index);
  Node *added = element == NODE_NULL ? operand(flow, index, 0) : operands_of(flow, index, element);
  uint32_t depth = code_info(flow->code, index)->pop_count + instr->arg - 1;
  Node *statement = node_of(&flow->forest, NODE_ADD, operand(flow, index, depth), added);
  statement->makes = container;
  statement->refuses_repeats = instr->op == OP_DICT_MERGE;
  return statement;
}

static Node *hide(FlowGraph *flow, uint32_t index) {
  Node *statement = node_new(&flow->forest, NODE_HIDE);
  statement->slot = code_at(flow->code, index)->arg;
  return statement;
}

// False if the instruction is not one that only has an effect. `statement` can be left NULL.
static bool effect_of(FlowGraph *flow, uint32_t index, Node **statement) {
  Forest *forest = &flow->forest;
  Node *operands;
  switch (code_op(flow->code, index)) {
  case OP_STORE_FAST:
  case OP_STORE_DEREF:
  case OP_STORE_NAME:
  case OP_STORE_GLOBAL:
    *statement = store_name(flow, index);
    return true;
  case OP_DELETE_FAST:
  case OP_DELETE_DEREF:
  case OP_DELETE_NAME:
  case OP_DELETE_GLOBAL:
    *statement = node_of(forest, NODE_DELETE, name_of(flow, index), NULL);
    return true;
  case OP_STORE_ATTR:
  case OP_STORE_SUBSCR:
  case OP_STORE_SLICE:
    operands = operands_of(flow, index, NODE_TUPLE);
    *statement = node_of(forest, NODE_ASSIGN, kid(operands, 0), place_of(flow, index, operands, 1));
    return true;
  case OP_DELETE_ATTR:
  case OP_DELETE_SUBSCR:
    *statement = node_of(forest, NODE_DELETE,
                         place_of(flow, index, operands_of(flow, index, NODE_TUPLE), 0), NULL);
    return true;
  case OP_UNPACK_SEQUENCE:
  case OP_UNPACK_EX:
    *statement = unpack(flow, index);
    return true;
  case OP_LIST_APPEND:
    return (*statement = add_to(flow, index, NODE_LIST, NODE_NULL));
  case OP_LIST_EXTEND:
    return (*statement = add_to(flow, index, NODE_LIST, NODE_STAR));
  case OP_SET_ADD:
    return (*statement = add_to(flow, index, NODE_SET, NODE_NULL));
  case OP_SET_UPDATE:
    return (*statement = add_to(flow, index, NODE_SET, NODE_STAR));
  case OP_MAP_ADD:
    return (*statement = add_to(flow, index, NODE_DICT, NODE_PAIR));
  case OP_DICT_UPDATE:
  case OP_DICT_MERGE:
    return (*statement = add_to(flow, index, NODE_DICT, NODE_DOUBLE_STAR));
  case OP_SET_FUNCTION_ATTRIBUTE:
    return (*statement = part_given(flow, index));
  case OP_MAKE_CELL:
    if (index < code_prefix_length(flow->code))
      return true;
    return !flow->is_literal && (*statement = hide(flow, index));
  case OP_LOAD_FAST_AND_CLEAR:
    return !flow->is_literal && (*statement = hide(flow, index));
  case OP_LOAD_LOCALS:
    return code_op(flow->code, index + 1) == OP_LOAD_FROM_DICT_OR_DEREF &&
           !flow->is_joined[index + 1] && !(flow->code->header.flags & CO_OPTIMIZED);
  case OP_SETUP_ANNOTATIONS: // the annotations that follow imply it
  case OP_LOAD_ASSERTION_ERROR:
  case OP_LOAD_BUILD_CLASS:
    return true;
  case OP_PUSH_EXC_INFO:
    return !flow->is_literal;
  default:
    return instr_loads_constant(code_at(flow->code, index)) || loads_cell(flow, index);
  }
}

// ---- Sequences ----

static uint32_t suspend(FlowGraph *flow, uint32_t index, NodeKind kind, uint32_t next,
                        Suite *statements) {
  Forest *forest = &flow->forest;
  if (kind == NODE_YIELD && flow->is_comprehension && code_op(flow->code, next) == OP_POP_TOP) {
    Node *element = node_of(forest, NODE_ADD, node_new(forest, NODE_NULL), operand(flow, index, 0));
    element->makes = NODE_YIELD;
    suite_append(statements, element);
    return next;
  }
  Node *value = node_of(forest, kind, operand(flow, index, 0), NULL);
  suite_append(statements,
               node_of(forest, NODE_ASSIGN, value, target_of(flow, stack_reaching(flow, next))));
  return next;
}

// From 3.14 a method's annotations look a name up in the class first, as the class body would.
static uint32_t load_from_class(FlowGraph *flow, uint32_t index, Suite *statements) {
  Op next = code_op(flow->code, index + 1);
  if (!object_is_text(flow->code->variables.items[code_at(flow->code, index)->arg].name,
                      "__classdict__") ||
      (next != OP_LOAD_FROM_DICT_OR_GLOBALS && next != OP_LOAD_FROM_DICT_OR_DEREF) ||
      flow->is_joined[index + 1])
    return NONE;
  Node *name = name_of(flow, index + 1);
  if (name->kind == NODE_NAME)
    name->kind = NODE_GLOBAL;
  name->looks_in_class = true;
  assign_results(flow, index + 1, false, name, statements);
  return index + 2;
}

// NONE if none starts there.
static uint32_t translate_sequence(FlowGraph *flow, uint32_t index, Suite *statements) {
  const Suspension *suspension = suspension_of(&flow->suspensions, index);
  Op op = code_op(flow->code, index);
  if (suspension && suspension->first == index) {
    bool delegates =
        suspension->send != NONE || code_op(flow->code, suspension->yield) == OP_YIELD_FROM;
    NodeKind kind = flow->code->header.flags & CO_GENERATOR ? NODE_YIELD_FROM : NODE_AWAIT;
    return suspend(flow, index, delegates ? kind : NODE_YIELD, suspension->last + 1, statements);
  }
  if (op == OP_GET_AWAITABLE && after_await(flow, index) != NONE)
    return suspend(flow, index, NODE_AWAIT, after_await(flow, index), statements);
  if (op == OP_LOAD_LOCALS && code_op(flow->code, index + 1) == OP_STORE_DEREF &&
      !flow->is_function &&
      object_is_text(flow->code->variables.items[code_at(flow->code, index + 1)->arg].name,
                     "__classdict__"))
    return index + 2; // a class body that needs this has it by itself
  if (op == OP_LOAD_DEREF)
    return load_from_class(flow, index, statements);
  if (op == OP_IMPORT_NAME)
    return translate_import(flow, index, statements);
  if (op == OP_RETURN_GENERATOR && code_op(flow->code, index + 1) == OP_POP_TOP) {
    flow->starts_early = statements->first != NULL;
    return index + 2;
  }
  return NONE;
}

uint32_t translate(FlowGraph *flow, uint32_t index, Suite *statements) {
  uint32_t next = translate_sequence(flow, index, statements);
  Node *statement = NULL;
  if (next != NONE)
    return next;
  next = index + 1;
  if (is_noise(flow, index))
    return next;
  if (code_op(flow->code, index) == OP_MAKE_FUNCTION)
    return translate_function(flow, index, statements);
  Node *check = check_before_delete(flow, index);
  if (check)
    suite_append(statements, check);
  if (effect_of(flow, index, &statement)) {
    if (statement)
      suite_append(statements, statement);
    return next;
  }
  Node *value = expression_of(flow, index);
  assign_results(flow, index, false, value ? value : operation_of(flow, index), statements);
  return next;
}
