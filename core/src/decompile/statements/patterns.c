// Each test that a pattern is compiled to goes on if it holds, and otherwise jumps to where the
// stack is tidied. Captures wait on the stack, and are stored once all has fitted:
//
//   MATCH_SEQUENCE; fail if false; GET_LEN; 2; ==; fail if false
//   UNPACK_SEQUENCE 2; SWAP 2; 0; ==; fail if false; STORE x         is  case [x, 0]
#include "decompile/statements/patterns.h"

#include "decompile/statements/pattern_machine.h"
#include "decompile/statements/variables.h"
#include "decompile/tree/build.h"
#include "opcodes/operands.h"

#include <math.h>

enum { MAX_DEPTH = 60, MAX_PARTS = 2000 };

typedef struct {
  PatternMachine machine;
  Forest *forest;
  Cursor cursor;         // on the way that fits
  LIST(Cursor) failures; // the ways that do not
  LIST(Part *) parts;    // by the `slot` of the NODE_CAPTURE that holds each one's place
  uint32_t unplaced;     // captures that are not in the pattern yet
  unsigned depth;
} PatternReader;

static bool spoil(PatternReader *reader) {
  reader->machine.is_spoilt = true;
  return false;
}

static const Instr *take(PatternReader *reader, Op op) {
  return cursor_take(&reader->machine, &reader->cursor, op);
}

static const Instr *peek(PatternReader *reader) {
  return cursor_peek(&reader->machine, reader->cursor);
}

static uint32_t index_of(const PatternReader *reader, const Instr *instr) {
  return (uint32_t)(instr - reader->machine.flow->code->instrs.items);
}

static void settle(PatternReader *reader) {
  reader->cursor = cursor_settled(&reader->machine, reader->cursor);
}

static Part *push_part(PatternReader *reader) {
  Part *part = part_new(&reader->machine);
  cursor_push(&reader->machine, &reader->cursor, part);
  return part;
}

static Part *pop(PatternReader *reader) {
  return cursor_pop(&reader->machine, &reader->cursor);
}

// Where the part's pattern will stand, once its captures are known.
static Node *place_of(PatternReader *reader, Part *part) {
  Node *place = node_new(reader->forest, NODE_CAPTURE);
  place->slot = reader->parts.count;
  if (!APPEND(reader->forest->arena, reader->parts, part))
    spoil(reader);
  return place;
}

// ---- Operands and tests ----

static const Object *take_constant(PatternReader *reader) {
  const Instr *instr = peek(reader);
  const Object *value =
      instr_loads_constant(instr) ? instr_constant(reader->forest->arena, instr) : NULL;
  return value && take(reader, instr->op) ? value : NULL;
}

static bool take_count(PatternReader *reader, uint32_t *count) {
  const Object *value = take_constant(reader);
  if (!value || value->kind != OBJECT_INT || (uint32_t)value->integer > MAX_PARTS)
    return false;
  *count = (uint32_t)value->integer;
  return true;
}

static bool take_operator(PatternReader *reader, const char *symbol) {
  const Instr *instr = peek(reader);
  const char *found = operator_symbol(reader->machine.flow->code->version, instr->op, instr->arg);
  return found && strcmp(found, symbol) == 0 && take(reader, instr->op);
}

// The value that is tested is off the stack already. The pattern goes on where `wanted` holds.
static bool take_branch(PatternReader *reader, Condition wanted, Condition opposite) {
  const Instr *instr = peek(reader);
  const OpInfo *info = op_info(reader->machine.flow->code->version, instr->op);
  if ((info->condition != wanted && info->condition != opposite) || info->otherwise_count ||
      !take(reader, instr->op))
    return false;
  Cursor failure = reader->cursor;
  if (info->condition == wanted)
    reader->cursor.at = instr->target;
  else
    failure.at = instr->target;
  return APPEND(reader->forest->arena, reader->failures, failure);
}

static bool take_test(PatternReader *reader) {
  take(reader, OP_TO_BOOL);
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
static Part *take_found(PatternReader *reader) {
  Part *found = push_part(reader);
  if (!reader->machine.flow->code->version->has_exception_table)
    return take_test(reader) ? found : NULL;
  const Instr *copy = take(reader, OP_COPY);
  return copy && copy->arg == 1 && take_not_none(reader) ? found : NULL;
}

static bool is_literal(const Object *value) {
  if (value->kind == OBJECT_FLOAT || value->kind == OBJECT_COMPLEX)
    return !isnan(value->numbers[0]) && !isnan(value->numbers[value->kind == OBJECT_COMPLEX]);
  return value->kind >= OBJECT_INT && value->kind <= OBJECT_STRING;
}

static bool is_singleton(const Node *node) {
  return node_is(node, NODE_CONSTANT) && node->object->kind <= OBJECT_TRUE;
}

static bool is_value(const Node *node) {
  return node_is(node, NODE_ATTRIBUTE) ||
         (node_is(node, NODE_CONSTANT) && is_literal(node->object));
}

static Node *take_name(PatternReader *reader) {
  FlowGraph *flow = reader->machine.flow;
  bool in_class = take(reader, OP_LOAD_LOCALS);
  const Instr *instr = peek(reader);
  const OpInfo *info = op_info(flow->code->version, instr->op);
  bool loads = instr->op == OP_LOAD_GLOBAL || instr->op == OP_LOAD_NAME ||
               info->access == ACCESS_LOAD || info->access == ACCESS_TRUST;
  if (!loads || in_class != (instr->op == OP_LOAD_FROM_DICT_OR_DEREF) || instr->flags ||
      loads_cell(flow, index_of(reader, instr)) || !take(reader, instr->op))
    return NULL;
  reader->forest->instr = index_of(reader, instr);
  Node *name = name_of(flow, index_of(reader, instr));
  return node_is_name(name) ? name : NULL;
}

// A constant, or a name with any attributes.
static Node *take_operand(PatternReader *reader) {
  const Instr *first = peek(reader);
  const Object *constant = take_constant(reader);
  if (constant) {
    reader->forest->instr = index_of(reader, first);
    return node_constant(reader->forest, constant);
  }
  Node *value = take_name(reader);
  while (value && value->height < MAX_DEPTH && peek(reader)->op == OP_LOAD_ATTR &&
         !peek(reader)->flags) {
    const Instr *load = take(reader, OP_LOAD_ATTR);
    reader->forest->instr = index_of(reader, load);
    value = build_attribute(reader->forest, value, object_text(load->value));
  }
  return value;
}

// ---- The parts of a value ----

static bool read_pattern(PatternReader *reader, Part *part);

// The first item is on top.
static bool read_unpacked(PatternReader *reader, Part **items, uint32_t count) {
  pop(reader);
  for (uint32_t i = count; i-- > 0;)
    items[i] = push_part(reader);
  for (uint32_t i = 0; i < count; i++)
    if (!read_pattern(reader, items[i]))
      return false;
  return true;
}

// whole[i], or whole[len(whole) - i]. False, having read nothing, if neither comes next.
static bool take_index(PatternReader *reader, const Part *whole, uint32_t count, uint32_t *index,
                       bool *from_end) {
  Cursor start = reader->cursor;
  settle(reader);
  bool is_whole = cursor_top(reader->cursor) == whole;
  *from_end = is_whole && take(reader, OP_GET_LEN);
  if (is_whole && take_count(reader, index) && (!*from_end || take_operator(reader, "-")) &&
      take_operator(reader, "[]")) {
    *index = *from_end ? count - *index : *index;
    return true;
  }
  reader->cursor = start;
  return false;
}

// Items that are taken one by one, where wildcards are left out. `star` is set to the number of
// those that are counted from the start.
static bool read_indexed(PatternReader *reader, const Part *whole, Part **items, uint32_t count,
                         uint32_t *star) {
  uint32_t index, next = 0;
  bool from_end, is_past_star = false;
  for (*star = 0; take_index(reader, whole, count, &index, &from_end); next = index + 1) {
    if (index < next || index >= count || (is_past_star && !from_end))
      return false;
    is_past_star = from_end;
    *star = from_end ? *star : index + 1;
    pop(reader);
    items[index] = push_part(reader);
    if (!read_pattern(reader, items[index]))
      return false;
  }
  return true;
}

static Part **parts_new(PatternReader *reader, uint32_t count) {
  Part **parts = count <= MAX_PARTS ? TAKE(reader->forest->arena, Part *, count) : NULL;
  for (uint32_t i = 0; parts && i < count; i++)
    parts[i] = part_new(&reader->machine);
  return parts;
}

// The values in the tuple that MATCH_CLASS or MATCH_KEYS gives. NULL if they are not read as usual.
static Part **read_found(PatternReader *reader, uint32_t count) {
  const Part *found = take_found(reader);
  Part **items = found ? parts_new(reader, count) : NULL;
  uint32_t counted;
  if (!items)
    return NULL;
  if (!reader->machine.flow->code->version->has_exception_table)
    return read_indexed(reader, found, items, count, &counted) ? items : NULL;
  const Instr *unpack = take(reader, OP_UNPACK_SEQUENCE);
  return unpack && unpack->arg == count && read_unpacked(reader, items, count) ? items : NULL;
}

// ---- Sequences ----

// len(subject) == count, or >= count.
static bool take_length(PatternReader *reader, uint32_t *count, bool *is_least) {
  *count = 0;
  *is_least = true;
  if (!take(reader, OP_GET_LEN))
    return true;
  if (!take_count(reader, count))
    return false;
  *is_least = take_operator(reader, ">=");
  return (*is_least || take_operator(reader, "==")) && take_test(reader);
}

static Node *read_sequence(PatternReader *reader, const Part *whole) {
  uint32_t count, star = NONE;
  bool has_star;
  Part **items = take_test(reader) && take_length(reader, &count, &has_star)
                     ? parts_new(reader, count + has_star)
                     : NULL;
  if (!items)
    return NULL;
  const Instr *unpack = take(reader, has_star ? OP_UNPACK_EX : OP_UNPACK_SEQUENCE);
  if (unpack) {
    star = has_star ? unpack->arg & 255 : NONE;
    uint32_t unpacked = has_star ? star + (unpack->arg >> 8) : unpack->arg;
    if (unpacked != count || !read_unpacked(reader, items, count + has_star) ||
        (has_star && items[star]->pattern))
      return NULL;
  } else if (has_star) {
    if (!read_indexed(reader, whole, items, count, &star))
      return NULL;
    memmove((void *)(items + star + 1), (void *)(items + star), (count - star) * sizeof(Part *));
    items[star] = part_new(&reader->machine);
  }
  Node *sequence = node_new(reader->forest, NODE_LIST);
  for (uint32_t i = 0; i < count + has_star; i++) {
    Node *item = place_of(reader, items[i]);
    node_add(reader->forest, sequence,
             i == star ? node_of(reader->forest, NODE_STAR, item, NULL) : item);
  }
  return sequence;
}

// ---- Mappings ----

static Node *take_keys(PatternReader *reader, uint32_t count) {
  Node *keys = node_new(reader->forest, NODE_TUPLE), *key = take_operand(reader);
  bool is_constant = node_is_constant(key, OBJECT_TUPLE);
  for (uint32_t i = 0; is_constant && i < key->object->size; i++)
    node_add(reader->forest, keys, node_constant(reader->forest, key->object->items[i]));
  for (; !is_constant && key; key = keys->kids.count < count ? take_operand(reader) : NULL)
    node_add(reader->forest, keys, key);
  for (uint32_t i = 0; i < keys->kids.count; i++)
    if (!is_value(kid(keys, i)) && !is_singleton(kid(keys, i)))
      return NULL;
  const Instr *build = is_constant ? NULL : take(reader, OP_BUILD_TUPLE);
  return keys->kids.count == count && (is_constant || (build && build->arg == count)) ? keys : NULL;
}

// A copy of the subject, from which each key is deleted. NULL, having read nothing, for none.
static Part *take_rest(PatternReader *reader, const Part *keys, uint32_t count) {
  Cursor start = reader->cursor;
  settle(reader);
  bool has_keys = cursor_top(reader->cursor) == keys;
  if (has_keys && take(reader, OP_COPY_DICT_WITHOUT_KEYS)) {
    pop(reader);
    return push_part(reader);
  }
  if (!has_keys || !take(reader, OP_BUILD_MAP)) {
    reader->cursor = start;
    return NULL;
  }
  Part *rest = push_part(reader);
  settle(reader);
  bool is_usual = take(reader, OP_DICT_UPDATE) && take(reader, OP_UNPACK_SEQUENCE);
  pop(reader);
  is_usual &= pop(reader) == keys;
  for (uint32_t i = 0; i < count; i++)
    push_part(reader);
  for (uint32_t i = 0; i < count && is_usual; i++) {
    settle(reader);
    pop(reader);
    is_usual = take(reader, OP_DELETE_SUBSCR) && pop(reader) == rest;
  }
  reader->machine.is_spoilt |= !is_usual;
  return rest;
}

static Node *read_mapping(PatternReader *reader) {
  Forest *forest = reader->forest;
  uint32_t count;
  bool is_least;
  Node *mapping = node_new(forest, NODE_DICT);
  if (!take_test(reader) || !take_length(reader, &count, &is_least) || !is_least)
    return NULL;
  Cursor start = reader->cursor;
  const Node *keys = take_keys(reader, count);
  if (!keys || !take(reader, OP_MATCH_KEYS)) {
    reader->cursor = start;
    return count ? NULL : mapping;
  }
  const Part *tuple = push_part(reader);
  Part **values = read_found(reader, count);
  if (!values)
    return NULL;
  for (uint32_t i = 0; i < count; i++)
    node_add(forest, mapping,
             node_of(forest, NODE_PAIR, kid(keys, i), place_of(reader, values[i])));
  Part *rest = take_rest(reader, tuple, count);
  if (rest)
    node_add(forest, mapping, node_of(forest, NODE_DOUBLE_STAR, place_of(reader, rest), NULL));
  return mapping;
}

// ---- Classes and values ----

static Node *read_class(PatternReader *reader, Node *class) {
  Forest *forest = reader->forest;
  const Object *names = take_constant(reader);
  const Instr *test = names && names->kind == OBJECT_TUPLE ? take(reader, OP_MATCH_CLASS) : NULL;
  if (!test || class->kind == NODE_CONSTANT || test->arg > MAX_PARTS)
    return NULL;
  forest->instr = index_of(reader, test);
  Node *call = node_of(forest, NODE_CALL, class, NULL);
  pop(reader);
  Part **items = read_found(reader, test->arg + names->size);
  for (uint32_t i = 0; items && i < test->arg + names->size; i++) {
    const Object *name = i < test->arg ? NULL : names->items[i - test->arg];
    if (name && name->kind != OBJECT_STRING)
      return NULL;
    Node *item = place_of(reader, items[i]);
    node_add(forest, call,
             name ? node_text(forest, NODE_KEYWORD, object_text(name), item, NULL) : item);
  }
  return items ? call : NULL;
}

static Node *read_value_or_class(PatternReader *reader) {
  Node *operand = take_operand(reader);
  if (!operand)
    return NULL;
  if (is_singleton(operand) && take_operator(reader, "is not")) {
    pop(reader);
    return take_branch(reader, CONDITION_FALSE, CONDITION_TRUE) ? operand : NULL;
  }
  if (!take_operator(reader, is_singleton(operand) ? "is" : "=="))
    return read_class(reader, operand);
  pop(reader);
  return (is_singleton(operand) || is_value(operand)) && take_test(reader) ? operand : NULL;
}

// One that is no list of alternatives. NULL, having read nothing, if no test of the part comes
// next.
static Node *read_closed(PatternReader *reader, const Part *part) {
  Cursor start = reader->cursor;
  uint32_t failures = reader->failures.count;
  Node *pattern = NULL;
  settle(reader);
  if (cursor_top(reader->cursor) != part) {
    reader->cursor = start;
    return NULL;
  }
  if (op_info(reader->machine.flow->code->version, peek(reader)->op)->condition) {
    pop(reader);
    if (take_branch(reader, CONDITION_NONE, CONDITION_NOT_NONE))
      pattern = build_singleton(reader->forest, OBJECT_NONE);
  } else if (take(reader, OP_MATCH_SEQUENCE)) {
    pattern = read_sequence(reader, part);
  } else if (take(reader, OP_MATCH_MAPPING)) {
    pattern = read_mapping(reader);
  } else {
    pattern = read_value_or_class(reader);
  }
  if (!pattern) {
    reader->cursor = start;
    reader->failures.count = failures;
  }
  return pattern;
}

// ---- Alternatives ----

// Where all the failures from `first` on lead.
static bool join_failures(PatternReader *reader, uint32_t first, Cursor *joined) {
  if (first >= reader->failures.count)
    return false;
  *joined = reader->failures.items[first];
  for (uint32_t i = first + 1; i < reader->failures.count; i++)
    if (!cursors_meet(&reader->machine, *joined, reader->failures.items[i], joined))
      return false;
  return true;
}

static bool has_part(Cursor cursor, const Part *part) {
  const Pile *pile = cursor.pile;
  while (pile && pile->top != part)
    pile = pile->below;
  return pile != NULL;
}

// Where an alternative captures the whole, that is its own capture.
static void hand_captures(Cursor met, const Part *whole, Part *earlier, Part *later) {
  for (const Pile *pile = met.pile; pile; pile = pile->below) {
    Part *part = pile->top;
    if (part && part->either[0] == whole)
      part->either[0] = earlier;
    if (part && part->either[1] == whole)
      part->either[1] = later;
  }
}

// Each alternative works on a copy, so the part is still there when its ways that fit meet. That
// tells the next alternative from the next case. Those so far have the failures from `first` on.
static Part *read_alternative(PatternReader *reader, Part *part, Part *earlier, uint32_t first) {
  Cursor fitted = reader->cursor, met;
  uint32_t count = reader->failures.count;
  if (join_failures(reader, first, &reader->cursor)) {
    Part *later = part_new(&reader->machine);
    later->pattern = read_closed(reader, part);
    if (cursors_meet(&reader->machine, fitted, reader->cursor, &met) && has_part(met, part)) {
      hand_captures(met, part, earlier, later);
      memmove(reader->failures.items + first, reader->failures.items + count,
              (reader->failures.count - count) * sizeof(Cursor));
      reader->failures.count -= count - first;
      reader->cursor = met;
      return later;
    }
  }
  reader->cursor = fitted;
  reader->failures.count = count;
  return NULL;
}

static bool read_pattern(PatternReader *reader, Part *part) {
  uint32_t first = reader->failures.count;
  if (++reader->depth > MAX_DEPTH)
    return spoil(reader);
  Part *earlier = part_new(&reader->machine);
  part->pattern = earlier->pattern = read_closed(reader, part);
  Node *alternatives = NULL;
  for (Part *later; part->pattern && (later = read_alternative(reader, part, earlier, first));) {
    if (!alternatives)
      alternatives = node_of(reader->forest, NODE_ALTERNATIVES, place_of(reader, earlier), NULL);
    part->pattern = node_add(reader->forest, alternatives, place_of(reader, later));
    Part *all = part_new(&reader->machine);
    *all = (Part){{earlier, later}};
    earlier = all;
  }
  reader->depth--;
  return !reader->machine.is_spoilt;
}

// ---- Captures ----

static bool capture(PatternReader *reader, Part *part, uint32_t store) {
  for (; part && part->either[1]; part = part->either[0])
    if (!capture(reader, part->either[1], store))
      return false;
  reader->forest->instr = store;
  Node *name = name_of(reader->machine.flow, store);
  reader->unplaced++;
  return part && node_is_name(name) && !node_is_named(name, "_") &&
         APPEND(reader->forest->arena, part->names, name);
}

static bool is_store(const Instr *instr) {
  return instr->op == OP_STORE_FAST || instr->op == OP_STORE_DEREF || instr->op == OP_STORE_NAME ||
         instr->op == OP_STORE_GLOBAL;
}

static bool is_tidy(Cursor cursor, const Part *subject) {
  return !cursor.pile || (cursor.pile->depth == 1 && cursor.pile->top == subject);
}

static bool read_captures(PatternReader *reader, const Part *subject) {
  while (reader->cursor.pile) {
    const Instr *instr = peek(reader);
    if (is_store(instr)) {
      take(reader, instr->op);
      if (!capture(reader, pop(reader), index_of(reader, instr)))
        return false;
    } else if (is_tidy(reader->cursor, subject)) {
      break;
    } else if (!cursor_step(&reader->machine, &reader->cursor)) {
      return false;
    }
  }
  return true;
}

// Puts each part's pattern and names in its place.
static Node *finished(PatternReader *reader, Node *node) {
  const Part *part = node->kind == NODE_CAPTURE ? reader->parts.items[node->slot] : NULL;
  if (!part) {
    for (uint32_t i = 0; i < node->kids.count; i++)
      node_set(node, i, finished(reader, kid(node, i)));
    return node;
  }
  Node *pattern = part->pattern ? finished(reader, part->pattern) : NULL;
  reader->forest->instr = NONE;
  for (uint32_t i = 0; i < part->names.count; i++, reader->unplaced--)
    pattern = node_of(reader->forest, NODE_CAPTURE, part->names.items[i], pattern);
  return pattern ? pattern : build_word(reader->forest, "_");
}

// ---- The whole ----

// A comparison alone is a case only where the cases before have shown it to be one. The compiler
// also copies a value to test it in `except*`, and so do prologues and drivers.
static bool may_start_pattern(FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  const Instr *instr = code_at(flow->code, index);
  if (!top->depth || top->kind != SLOT_VALUE || top->holds != HOLDS_OBJECT)
    return false;
  Op producer = code_op(flow->code, top->producer);
  if (top->output > OUTPUT_LAST || code_info(flow->code, top->producer)->flow == FLOW_SETUP ||
      producer == OP_CHECK_EG_MATCH || producer == OP_PREP_RERAISE_STAR ||
      producer == OP_CALL_INTRINSIC_2 || producer == OP_MATCH_KEYS || producer == OP_MATCH_CLASS)
    return false;
  if (instr->op == OP_DUP_TOP || (instr->op == OP_COPY && instr->arg == 1) ||
      instr->op == OP_MATCH_SEQUENCE || instr->op == OP_MATCH_MAPPING)
    return true;
  if (is_noise(flow, index) || code_info(flow->code, index)->flow == FLOW_JUMP)
    return false;
  if (flow->is_joined[index] || is_noise(flow, index - 1)) {
    const Node *value = value_of(flow, top);
    Temporary *subject = value->kind == NODE_TEMPORARY ? value->temporary : NULL;
    if (subject)
      subject->uses--; // it was only looked at
    if (subject && subject->is_subject)
      return true;
  }
  uint32_t after = index + 1;
  while (after < index + MAX_DEPTH && code_op(flow->code, after) == OP_LOAD_ATTR)
    after++;
  return code_op(flow->code, after + (instr->op == OP_LOAD_LOCALS) + 1) == OP_MATCH_CLASS;
}

bool pattern_read(FlowGraph *flow, uint32_t index, CaseTest *result) {
  if (!may_start_pattern(flow, index))
    return false;
  const Slot *stack = flow->stacks->before[index];
  PatternReader reader = {
      {flow, stacks_handler_target(flow->stacks, index)}, &flow->forest, {index}};
  Part *subject = push_part(&reader);
  Cursor failed;
  bool is_read = read_pattern(&reader, subject) && join_failures(&reader, 0, &failed) &&
                 read_captures(&reader, subject);
  while (is_read && !is_tidy(failed, subject))
    is_read = cursor_step(&reader.machine, &failed);
  Node *place = is_read ? place_of(&reader, subject) : NULL;
  Node *pattern = is_read && arena_ok(flow->arena) ? finished(&reader, place) : NULL;
  flow->forest.instr = index;
  if (!pattern || reader.unplaced || reader.machine.is_spoilt)
    return false;
  Node *value = value_of(flow, stack);
  if (value->kind == NODE_TEMPORARY)
    value->temporary->is_subject = true;
  *result =
      (CaseTest){node_of(&flow->forest, NODE_FITS, value, pattern), reader.cursor.at, failed.at,
                 reader.cursor.pile ? stack : stack->below, failed.pile ? stack : stack->below};
  return true;
}
