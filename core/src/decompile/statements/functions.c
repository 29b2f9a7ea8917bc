#include "decompile/statements/functions.h"

#include "decompile/tree/build.h"

enum { PART_COUNT = 5 };

// By the number of the part's bit.
typedef const Slot *Parts[PART_COUNT];

static bool is_one_part(uint32_t bit) {
  return bit && !(bit & (bit - 1)) && bit <= PART_ANNOTATE;
}

static const Slot **part_in(Parts parts, uint32_t bit) {
  return &parts[__builtin_ctz(bit)];
}

// Gives the index after the instructions that supply them.
static uint32_t find_parts(const FlowGraph *flow, uint32_t index, const Slot *under, Parts parts) {
  const Code *code = flow->code;
  for (uint32_t bit = PART_CLOSURE; bit; bit >>= 1) {
    if (code_at(code, index)->arg & code_info(code, index)->mask & bit) {
      *part_in(parts, bit) = under;
      under = under->below;
    }
  }
  for (index++; code_op(code, index) == OP_SET_FUNCTION_ATTRIBUTE && !flow->is_joined[index];
       index++) {
    uint32_t bit = code_at(code, index)->arg;
    if (!is_one_part(bit) || *part_in(parts, bit))
      break;
    *part_in(parts, bit) = flow->stacks->before[index]->below;
  }
  return index;
}

static void add_part(FlowGraph *flow, Node *function, Parts parts, uint32_t bit) {
  if (!*part_in(parts, bit))
    return;
  Node *part = node_of(&flow->forest, NODE_PART, value_of(flow, *part_in(parts, bit)), NULL);
  part->part = bit;
  node_add(&flow->forest, function, part);
}

// In the order in which the compiler evaluates them.
static Node *function_of_constant(FlowGraph *flow, const Object *code, Parts parts) {
  static const FunctionPart ORDER[] = {PART_DEFAULTS, PART_KEYWORD_DEFAULTS, PART_ANNOTATIONS,
                                       PART_ANNOTATE, PART_CLOSURE};
  Node *function = node_new(&flow->forest, NODE_FUNCTION);
  function->object = code;
  for (size_t i = 0; i < LENGTH(ORDER); i++)
    add_part(flow, function, parts, ORDER[i]);
  return function;
}

// (CellType(),) * len(code.co_freevars), for a function whose closure may be given later.
static Node *empty_cells(FlowGraph *flow, const Slot *code) {
  Forest *forest = &flow->forest;
  Node *cell = build_call(forest, build_imported(forest, "types", "CellType"), NULL, NULL);
  Node *names = build_attribute(forest, value_of(flow, code), "co_freevars");
  return node_text(forest, NODE_BINARY, "*", node_of(forest, NODE_TUPLE, cell, NULL),
                   build_builtin_call(forest, "len", names, NULL));
}

// The code arrives as a value: t = FunctionType(code, globals(), closure=cells); t.__defaults__ =
// ...
static void make_from_value(FlowGraph *flow, uint32_t index, const Slot *code, Parts parts,
                            Suite *statements) {
  Forest *forest = &flow->forest;
  const Slot *closure = *part_in(parts, PART_CLOSURE), *made = stack_reaching(flow, index + 1);
  Node *cells = closure ? value_of(flow, closure) : NULL;
  if (!cells && version_has(flow->code->version, OP_SET_FUNCTION_ATTRIBUTE))
    cells = empty_cells(flow, code);
  Node *globals = build_builtin_call(forest, "globals", NULL, NULL);
  assign_results(flow, index, false, build_function(forest, value_of(flow, code), globals, cells),
                 statements);
  for (uint32_t bit = PART_DEFAULTS; bit <= PART_ANNOTATE; bit <<= 1)
    if (bit != PART_CLOSURE && *part_in(parts, bit))
      suite_append(statements, build_part_assignment(forest, value_of(flow, made), bit,
                                                     value_of(flow, *part_in(parts, bit))));
}

uint32_t translate_function(FlowGraph *flow, uint32_t index, Suite *statements) {
  const Slot *code =
      slot_below(flow->stacks->before[index], code_info(flow->code, index)->pop_count - 1U);
  const Instr *load = code_at(flow->code, code->producer);
  Parts parts = {0};
  uint32_t next = find_parts(flow, index, code->below, parts);
  if (!code->merge && !code->output && load->op == OP_LOAD_CONST &&
      load->value->kind == OBJECT_CODE)
    assign_results(flow, index, false, function_of_constant(flow, load->value, parts), statements);
  else
    make_from_value(flow, index, code, parts, statements);
  return next;
}

// A closure cannot be changed, but it is the first part to be set, so a new function loses nothing.
Node *part_given(FlowGraph *flow, uint32_t index) {
  Forest *forest = &flow->forest;
  const Slot *function = flow->stacks->before[index];
  uint32_t bit = code_at(flow->code, index)->arg;
  if (!is_one_part(bit))
    return NULL;
  Node *value = value_of(flow, function->below);
  if (bit != PART_CLOSURE)
    return build_part_assignment(forest, value_of(flow, function), bit, value);
  Node *made =
      build_function(forest, build_attribute(forest, value_of(flow, function), "__code__"),
                     build_attribute(forest, value_of(flow, function), "__globals__"), value);
  Node *name = build_attribute(forest, value_of(flow, function), "__name__");
  node_add(forest, made, node_text(forest, NODE_KEYWORD, "name", name, NULL));
  return build_assignment(forest, target_of(flow, function), made);
}
