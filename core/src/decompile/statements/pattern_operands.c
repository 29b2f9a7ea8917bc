// The small steps of reading a pattern: an instruction, an operand, a test.
#include "decompile/statements/pattern_reader.h"

#include "decompile/statements/variables.h"
#include "opcodes/operands.h"

#include <math.h>

bool pattern_spoil(PatternReader *reader) {
  reader->machine.is_spoilt = true;
  return false;
}

const Instr *pattern_take(PatternReader *reader, Op op) {
  return cursor_take(&reader->machine, &reader->cursor, op);
}

const Instr *pattern_peek(PatternReader *reader) {
  return cursor_peek(&reader->machine, reader->cursor);
}

uint32_t pattern_index_of(const PatternReader *reader, const Instr *instr) {
  return (uint32_t)(instr - reader->machine.flow->code->instrs.items);
}

void pattern_settle(PatternReader *reader) {
  reader->cursor = cursor_settled(&reader->machine, reader->cursor);
}

Part *push_part(PatternReader *reader) {
  Part *part = part_new(&reader->machine);
  cursor_push(&reader->machine, &reader->cursor, part);
  return part;
}

Part *pattern_pop(PatternReader *reader) {
  return cursor_pop(&reader->machine, &reader->cursor);
}

// Where the part's pattern will stand, once its captures are known.
Node *pattern_place_of(PatternReader *reader, Part *part) {
  Node *place = node_new(reader->forest, NODE_CAPTURE);
  place->slot = reader->parts.count;
  if (!APPEND(reader->forest->arena, reader->parts, part))
    pattern_spoil(reader);
  return place;
}

// ---- Operands and tests ----

const Object *take_constant(PatternReader *reader) {
  const Instr *instr = pattern_peek(reader);
  const Object *value =
      instr_loads_constant(instr) ? instr_constant(reader->forest->arena, instr) : NULL;
  return value && pattern_take(reader, instr->op) ? value : NULL;
}

bool take_count(PatternReader *reader, uint32_t *count) {
  const Object *value = take_constant(reader);
  if (!value || value->kind != OBJECT_INT || (uint32_t)value->integer > MAX_PARTS)
    return false;
  *count = (uint32_t)value->integer;
  return true;
}

bool take_operator(PatternReader *reader, const char *symbol) {
  const Instr *instr = pattern_peek(reader);
  const char *found = operator_symbol(reader->machine.flow->code->version, instr->op, instr->arg);
  return found && strcmp(found, symbol) == 0 && pattern_take(reader, instr->op);
}

// The value that is tested is off the stack already. The pattern goes on where `wanted` holds.
bool take_branch(PatternReader *reader, Condition wanted, Condition opposite) {
  const Instr *instr = pattern_peek(reader);
  const OpInfo *info = op_info(reader->machine.flow->code->version, instr->op);
  if ((info->condition != wanted && info->condition != opposite) || info->otherwise_count ||
      !pattern_take(reader, instr->op))
    return false;
  Cursor failure = reader->cursor;
  if (info->condition == wanted)
    reader->cursor.at = instr->target;
  else
    failure.at = instr->target;
  return APPEND(reader->forest->arena, reader->failures, failure);
}

bool take_test(PatternReader *reader) {
  pattern_take(reader, OP_TO_BOOL);
  return take_branch(reader, CONDITION_TRUE, CONDITION_FALSE);
}

// TorchDynamo spells out the jumps that test for None.
static bool take_not_none(PatternReader *reader) {
  const Object *none = take_constant(reader);
  if (!none)
    return take_branch(reader, CONDITION_NOT_NONE, CONDITION_NONE);
  if (none->kind != OBJECT_NONE)
    return false;
  if (take_operator(reader, "is"))
    return take_branch(reader, CONDITION_FALSE, CONDITION_TRUE);
  return take_operator(reader, "is not") && take_test(reader);
}

// MATCH_CLASS and MATCH_KEYS give a tuple or None, and on 3.10 also whether it is the tuple.
Part *take_found(PatternReader *reader) {
  Part *found = push_part(reader);
  if (!reader->machine.flow->code->version->has_exception_table)
    return take_test(reader) ? found : NULL;
  const Instr *copy = pattern_take(reader, OP_COPY);
  return copy && copy->arg == 1 && take_not_none(reader) ? found : NULL;
}

static bool is_literal(const Object *value) {
  if (value->kind == OBJECT_FLOAT || value->kind == OBJECT_COMPLEX)
    return !isnan(value->numbers[0]) && !isnan(value->numbers[value->kind == OBJECT_COMPLEX]);
  return value->kind >= OBJECT_INT && value->kind <= OBJECT_STRING;
}

bool is_singleton_pattern(const Node *node) {
  return node_is(node, NODE_CONSTANT) && node->object->kind <= OBJECT_TRUE;
}

bool is_value_pattern(const Node *node) {
  return node_is(node, NODE_ATTRIBUTE) ||
         (node_is(node, NODE_CONSTANT) && is_literal(node->object));
}

static Node *take_name(PatternReader *reader) {
  FlowGraph *flow = reader->machine.flow;
  bool in_class = pattern_take(reader, OP_LOAD_LOCALS);
  const Instr *instr = pattern_peek(reader);
  const OpInfo *info = op_info(flow->code->version, instr->op);
  bool loads = instr->op == OP_LOAD_GLOBAL || instr->op == OP_LOAD_NAME ||
               info->access == ACCESS_LOAD || info->access == ACCESS_TRUST;
  if (!loads || in_class != (instr->op == OP_LOAD_FROM_DICT_OR_DEREF) || instr->flags ||
      loads_cell(flow, pattern_index_of(reader, instr)) || !pattern_take(reader, instr->op))
    return NULL;
  reader->forest->instr = pattern_index_of(reader, instr);
  Node *name = name_of(flow, pattern_index_of(reader, instr));
  return node_is_name(name) ? name : NULL;
}

// A constant, or a name with any attributes.
Node *take_operand(PatternReader *reader) {
  const Instr *first = pattern_peek(reader);
  const Object *constant = take_constant(reader);
  if (constant) {
    reader->forest->instr = pattern_index_of(reader, first);
    return node_constant(reader->forest, constant);
  }
  Node *value = take_name(reader);
  while (value && value->height < MAX_DEPTH && pattern_peek(reader)->op == OP_LOAD_ATTR &&
         !pattern_peek(reader)->flags) {
    const Instr *load = pattern_take(reader, OP_LOAD_ATTR);
    reader->forest->instr = pattern_index_of(reader, load);
    value = build_attribute(reader->forest, value, object_text(load->value));
  }
  return value;
}
