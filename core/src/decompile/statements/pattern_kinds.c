// Sequence, mapping, class and value patterns.
#include "decompile/statements/pattern_reader.h"

// ---- The parts of a value ----

// The first item is on top.
static bool read_unpacked(PatternReader *reader, Part **items, uint32_t count) {
  pattern_pop(reader);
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
  pattern_settle(reader);
  bool is_whole = cursor_top(reader->cursor) == whole;
  *from_end = is_whole && pattern_take(reader, OP_GET_LEN);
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
    pattern_pop(reader);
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
  const Instr *unpack = pattern_take(reader, OP_UNPACK_SEQUENCE);
  return unpack && unpack->arg == count && read_unpacked(reader, items, count) ? items : NULL;
}

// ---- Sequences ----

// len(subject) == count, or >= count.
static bool take_length(PatternReader *reader, uint32_t *count, bool *is_least) {
  *count = 0;
  *is_least = true;
  if (!pattern_take(reader, OP_GET_LEN))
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
  const Instr *unpack = pattern_take(reader, has_star ? OP_UNPACK_EX : OP_UNPACK_SEQUENCE);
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
    Node *item = pattern_place_of(reader, items[i]);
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
    if (!is_value_pattern(kid(keys, i)) && !is_singleton_pattern(kid(keys, i)))
      return NULL;
  const Instr *build = is_constant ? NULL : pattern_take(reader, OP_BUILD_TUPLE);
  return keys->kids.count == count && (is_constant || (build && build->arg == count)) ? keys : NULL;
}

// A copy of the subject, from which each key is deleted. NULL, having read nothing, for none.
static Part *take_rest(PatternReader *reader, const Part *keys, uint32_t count) {
  Cursor start = reader->cursor;
  pattern_settle(reader);
  bool has_keys = cursor_top(reader->cursor) == keys;
  if (has_keys && pattern_take(reader, OP_COPY_DICT_WITHOUT_KEYS)) {
    pattern_pop(reader);
    return push_part(reader);
  }
  if (!has_keys || !pattern_take(reader, OP_BUILD_MAP)) {
    reader->cursor = start;
    return NULL;
  }
  Part *rest = push_part(reader);
  pattern_settle(reader);
  bool is_usual = pattern_take(reader, OP_DICT_UPDATE) && pattern_take(reader, OP_UNPACK_SEQUENCE);
  pattern_pop(reader);
  is_usual &= pattern_pop(reader) == keys;
  for (uint32_t i = 0; i < count; i++)
    push_part(reader);
  for (uint32_t i = 0; i < count && is_usual; i++) {
    pattern_settle(reader);
    pattern_pop(reader);
    is_usual = pattern_take(reader, OP_DELETE_SUBSCR) && pattern_pop(reader) == rest;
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
  if (!keys || !pattern_take(reader, OP_MATCH_KEYS)) {
    reader->cursor = start;
    return count ? NULL : mapping;
  }
  const Part *tuple = push_part(reader);
  Part **values = read_found(reader, count);
  if (!values)
    return NULL;
  for (uint32_t i = 0; i < count; i++)
    node_add(forest, mapping,
             node_of(forest, NODE_PAIR, kid(keys, i), pattern_place_of(reader, values[i])));
  Part *rest = take_rest(reader, tuple, count);
  if (rest)
    node_add(forest, mapping,
             node_of(forest, NODE_DOUBLE_STAR, pattern_place_of(reader, rest), NULL));
  return mapping;
}

// ---- Classes and values ----

static Node *read_class(PatternReader *reader, Node *class) {
  Forest *forest = reader->forest;
  const Object *names = take_constant(reader);
  const Instr *test =
      names && names->kind == OBJECT_TUPLE ? pattern_take(reader, OP_MATCH_CLASS) : NULL;
  if (!test || class->kind == NODE_CONSTANT || test->arg > MAX_PARTS)
    return NULL;
  forest->instr = pattern_index_of(reader, test);
  Node *call = node_of(forest, NODE_CALL, class, NULL);
  pattern_pop(reader);
  Part **items = read_found(reader, test->arg + names->size);
  for (uint32_t i = 0; items && i < test->arg + names->size; i++) {
    const Object *name = i < test->arg ? NULL : names->items[i - test->arg];
    if (name && name->kind != OBJECT_STRING)
      return NULL;
    Node *item = pattern_place_of(reader, items[i]);
    node_add(forest, call,
             name ? node_text(forest, NODE_KEYWORD, object_text(name), item, NULL) : item);
  }
  return items ? call : NULL;
}

static Node *read_value_or_class(PatternReader *reader) {
  Node *operand = take_operand(reader);
  if (!operand)
    return NULL;
  if (is_singleton_pattern(operand) && take_operator(reader, "is not")) {
    pattern_pop(reader);
    return take_branch(reader, CONDITION_FALSE, CONDITION_TRUE) ? operand : NULL;
  }
  if (!take_operator(reader, is_singleton_pattern(operand) ? "is" : "=="))
    return read_class(reader, operand);
  pattern_pop(reader);
  return (is_singleton_pattern(operand) || is_value_pattern(operand)) && take_test(reader) ? operand
                                                                                           : NULL;
}

// One that is no list of alternatives. NULL, having read nothing, if no test of the part comes
// next.
Node *read_closed(PatternReader *reader, const Part *part) {
  Cursor start = reader->cursor;
  uint32_t failures = reader->failures.count;
  Node *pattern = NULL;
  pattern_settle(reader);
  if (cursor_top(reader->cursor) != part) {
    reader->cursor = start;
    return NULL;
  }
  if (op_info(reader->machine.flow->code->version, pattern_peek(reader)->op)->condition) {
    pattern_pop(reader);
    if (take_branch(reader, CONDITION_NONE, CONDITION_NOT_NONE))
      pattern = build_singleton(reader->forest, OBJECT_NONE);
  } else if (pattern_take(reader, OP_MATCH_SEQUENCE)) {
    pattern = read_sequence(reader, part);
  } else if (pattern_take(reader, OP_MATCH_MAPPING)) {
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
