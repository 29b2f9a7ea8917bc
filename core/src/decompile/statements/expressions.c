// The expression that an instruction computes from the values that it pops.
#include "decompile/flow/flow.h"

#include "analysis/describe.h"
#include "opcodes/operands.h"

#include <string.h>

enum { UNARY_POSITIVE = 5, LIST_TO_TUPLE = 6 }; // arguments of CALL_INTRINSIC_1
static const char CONVERSIONS[] = "\0sra";

Node *operands_of(FlowGraph *flow, uint32_t index, NodeKind kind) {
  uint32_t count = op_pops(code_info(flow->code, index), code_at(flow->code, index)->arg);
  const Slot *slot = flow->stacks->before[index];
  Node *node = node_new(&flow->forest, kind);
  for (; count--; slot = slot->below) {
    Node *value = value_of(flow, slot);
    node_add(&flow->forest, node, node_is(value, NODE_NULL) ? NULL : value);
  }
  for (uint32_t low = 0, high = node->kids.count; low + 1 < high; low++, high--) {
    Node *lower = node->kids.items[low];
    node->kids.items[low] = node->kids.items[high - 1];
    node->kids.items[high - 1] = lower;
  }
  return node;
}

static Node *operands_with(FlowGraph *flow, uint32_t index, NodeKind kind, const char *text) {
  Node *node = operands_of(flow, index, kind);
  node->text = text;
  return node;
}

static void wrap_kid(FlowGraph *flow, Node *node, uint32_t index, NodeKind kind, const char *text) {
  if (index < node->kids.count)
    node->kids.items[index] = node_text(&flow->forest, kind, text, kid(node, index), NULL);
}

// The slot holds a constant tuple of at most `most` strings. Otherwise NULL.
static const Object *names_in(const Object *names, uint32_t most) {
  if (!names || names->kind != OBJECT_TUPLE || names->size > most)
    return NULL;
  for (uint32_t i = 0; i < names->size; i++)
    if (names->items[i]->kind != OBJECT_STRING)
      return NULL;
  return names;
}

static const Object *constant_on_top(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  const Instr *producer = code_at(flow->code, top->producer);
  return !top->merge && top->output == 0 && producer->op == OP_LOAD_CONST ? producer->value : NULL;
}

// ---- Calls ----

static Node *call_with_stars(FlowGraph *flow, uint32_t index) {
  const OpInfo *info = code_info(flow->code, index);
  bool has_keywords = info->mask ? code_at(flow->code, index)->arg & 1
                                 : flow->stacks->before[index]->holds == HOLDS_OBJECT;
  Node *call = operands_of(flow, index, NODE_CALL);
  wrap_kid(flow, call, call->kids.count - 1 - has_keywords, NODE_STAR, NULL);
  if (has_keywords)
    wrap_kid(flow, call, call->kids.count - 1, NODE_DOUBLE_STAR, NULL);
  return call;
}

// The compiler loads an attribute as a method to call it, unless it is of an imported module.
static bool skips_method(const FlowGraph *flow, uint32_t index) {
  enum { MOST_ARGUMENTS = 29 };
  uint32_t count = code_at(flow->code, index)->arg;
  if (flow->code->version->null_place == NULL_ABSENT || count >= MOST_ARGUMENTS)
    return false;
  const Slot *callee = call_callable(flow->stacks, index);
  return callee->kind == SLOT_VALUE && code_op(flow->code, callee->producer) == OP_LOAD_ATTR;
}

static Node *call_of(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  const Instr *first = code_at(flow->code, code_group_start(flow->code, index));
  bool names_on_stack = instr->op == OP_CALL_KW || instr->op == OP_CALL_FUNCTION_KW;
  const Object *names = NULL;
  if (instr->op == OP_CALL_FUNCTION_EX)
    return call_with_stars(flow, index);
  if (names_on_stack || first->op == OP_KW_NAMES) {
    names = names_in(names_on_stack ? constant_on_top(flow, index) : first->value, instr->arg);
    if (!names)
      return NULL;
  }
  Node *call = operands_of(flow, index, NODE_CALL);
  call->skips_method = skips_method(flow, index);
  call->kids.count -= names_on_stack && call->kids.count;
  for (uint32_t i = 0; names && i < names->size; i++)
    wrap_kid(flow, call, call->kids.count - names->size + i, NODE_KEYWORD,
             object_text(names->items[i]));
  return call;
}

// The compiler loads what super() would find in the frame.
static Node *super_attribute(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  Node *call = operands_of(flow, index, NODE_CALL);
  call->is_bare_super = !(instr->flags & FLAG_SUPER_ARGUMENTS);
  return node_text(&flow->forest, NODE_ATTRIBUTE, object_text(instr->value), call, NULL);
}

// ---- Containers, strings and operators ----

static Node *dict_of(FlowGraph *flow, uint32_t index) {
  Forest *forest = &flow->forest;
  const Instr *instr = code_at(flow->code, index);
  const Object *keys = instr->op == OP_BUILD_CONST_KEY_MAP ? constant_on_top(flow, index) : NULL;
  if (instr->op == OP_BUILD_CONST_KEY_MAP &&
      (!keys || keys->kind != OBJECT_TUPLE || keys->size != instr->arg))
    return NULL;
  const Node *operands = operands_of(flow, index, NODE_TUPLE);
  Node *dict = node_new(forest, NODE_DICT);
  for (uint32_t i = 0; i < instr->arg; i++) {
    Node *key = keys ? node_constant(forest, keys->items[i]) : kid(operands, 2 * i);
    node_add(forest, dict, node_of(forest, NODE_PAIR, key, kid(operands, keys ? i : 2 * i + 1)));
  }
  return dict;
}

static Node *slice_subscript(FlowGraph *flow, uint32_t index) {
  const Node *operands = operands_of(flow, index, NODE_TUPLE);
  Node *slice = node_of(&flow->forest, NODE_SLICE, kid(operands, 1), kid(operands, 2));
  return node_of(&flow->forest, NODE_SUBSCRIPT, kid(operands, 0), slice);
}

static Node *converted(FlowGraph *flow, uint32_t index, NodeKind kind) {
  const Instr *instr = code_at(flow->code, index);
  Node *node = operands_of(flow, index, kind);
  if (instr->op == OP_FORMAT_VALUE || instr->op == OP_CONVERT_VALUE)
    node->conversion = (uint8_t)CONVERSIONS[instr->arg & 3];
  return node;
}

// Where the next instruction only tests a value's truth, making a bool of it first changes nothing.
static Node *as_bool(FlowGraph *flow, uint32_t index, Node *value) {
  const OpInfo *next = code_info(flow->code, index + 1);
  Op op = code_op(flow->code, index + 1);
  if (op == OP_UNARY_NOT ||
      (next->flow == FLOW_BRANCH && (op == OP_POP_JUMP_IF_TRUE || op == OP_POP_JUMP_IF_FALSE)))
    return value;
  return node_of(&flow->forest, NODE_NOT, node_of(&flow->forest, NODE_NOT, value, NULL), NULL);
}

static Node *operator_of(FlowGraph *flow, uint32_t index, const char *symbol) {
  enum { GIVES_BOOL = 16 };
  const Instr *instr = code_at(flow->code, index);
  if (instr->op == OP_COMPARE_OP || instr->op == OP_IS_OP || instr->op == OP_CONTAINS_OP) {
    Node *comparison = operands_of(flow, index, NODE_COMPARE);
    wrap_kid(flow, comparison, 1, NODE_LINK, symbol);
    bool coerces = instr->op == OP_COMPARE_OP && version_has(flow->code->version, OP_TO_BOOL) &&
                   instr->arg & GIVES_BOOL;
    return coerces ? as_bool(flow, index, comparison) : comparison;
  }
  if (symbol[0] == '[')
    return operands_of(flow, index, NODE_SUBSCRIPT);
  return operands_with(flow, index, strchr(symbol, '=') ? NODE_IN_PLACE : NODE_BINARY, symbol);
}

static Node *tuple_of_list(FlowGraph *flow, uint32_t index) {
  return node_of(&flow->forest, NODE_TUPLE, operands_of(flow, index, NODE_STAR), NULL);
}

static Node *iterator_of(FlowGraph *flow, uint32_t index) {
  Node *iterator = operands_of(flow, index, NODE_ITERATOR);
  iterator->is_async = code_op(flow->code, index) == OP_GET_AITER;
  return iterator;
}

// A class body looks a free variable up in its own namespace first, as its text says by itself.
static Node *class_variable(FlowGraph *flow, uint32_t index) {
  bool follows_locals =
      index && code_op(flow->code, index - 1) == OP_LOAD_LOCALS && !flow->is_joined[index];
  return follows_locals && !(flow->code->header.flags & CO_OPTIMIZED) ? name_of(flow, index) : NULL;
}

Node *expression_of(FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  const char *symbol = operator_symbol(flow->code->version, instr->op, instr->arg);
  if (symbol)
    return symbol[0] ? operator_of(flow, index, symbol) : NULL;
  if (code_info(flow->code, index)->is_call)
    return call_of(flow, index);
  switch (instr->op) {
  case OP_LOAD_FAST:
  case OP_LOAD_FAST_BORROW:
  case OP_LOAD_FAST_CHECK:
  case OP_LOAD_CLOSURE:
  case OP_LOAD_DEREF:
  case OP_LOAD_CLASSDEREF:
  case OP_LOAD_GLOBAL:
  case OP_LOAD_NAME:
    return name_of(flow, index);
  case OP_LOAD_FROM_DICT_OR_DEREF:
    return class_variable(flow, index);
  case OP_LOAD_ATTR:
  case OP_LOAD_METHOD:
    return operands_with(flow, index, NODE_ATTRIBUTE, object_text(instr->value));
  case OP_LOAD_SUPER_ATTR:
    return super_attribute(flow, index);
  case OP_BINARY_SLICE:
    return slice_subscript(flow, index);
  case OP_UNARY_INVERT:
    return operands_with(flow, index, NODE_UNARY, "~");
  case OP_UNARY_NEGATIVE:
    return operands_with(flow, index, NODE_UNARY, "-");
  case OP_UNARY_POSITIVE:
    return operands_with(flow, index, NODE_UNARY, "+");
  case OP_UNARY_NOT:
    return operands_of(flow, index, NODE_NOT);
  case OP_TO_BOOL:
    return as_bool(flow, index, value_of(flow, flow->stacks->before[index]));
  case OP_CALL_INTRINSIC_1:
    if (instr->arg == UNARY_POSITIVE)
      return operands_with(flow, index, NODE_UNARY, "+");
    return instr->arg == LIST_TO_TUPLE ? tuple_of_list(flow, index) : NULL;
  case OP_LIST_TO_TUPLE:
    return tuple_of_list(flow, index);
  case OP_BUILD_TUPLE:
    return operands_of(flow, index, NODE_TUPLE);
  case OP_BUILD_LIST:
    return operands_of(flow, index, NODE_LIST);
  case OP_BUILD_SET:
    return operands_of(flow, index, NODE_SET);
  case OP_BUILD_SLICE:
    return operands_of(flow, index, NODE_SLICE);
  case OP_BUILD_STRING:
    return operands_of(flow, index, NODE_JOINED);
  case OP_BUILD_MAP:
  case OP_BUILD_CONST_KEY_MAP:
    return dict_of(flow, index);
  case OP_FORMAT_VALUE:
  case OP_FORMAT_SIMPLE:
  case OP_FORMAT_WITH_SPEC:
    return converted(flow, index, NODE_FORMATTED);
  case OP_CONVERT_VALUE:
    return converted(flow, index, NODE_CONVERTED);
  case OP_GET_ITER:
  case OP_GET_AITER:
    return iterator_of(flow, index);
  default:
    return NULL;
  }
}
