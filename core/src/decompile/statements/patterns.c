// Each test that a pattern is compiled to goes on if it holds, and otherwise jumps to where the
// stack is tidied. Captures wait on the stack, and are stored once all has fitted:
//
//   MATCH_SEQUENCE; fail if false; GET_LEN; 2; ==; fail if false
//   UNPACK_SEQUENCE 2; SWAP 2; 0; ==; fail if false; STORE x         is  case [x, 0]
#include "decompile/statements/patterns.h"

#include "decompile/statements/pattern_reader.h"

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

bool read_pattern(PatternReader *reader, Part *part) {
  uint32_t first = reader->failures.count;
  if (++reader->depth > MAX_DEPTH)
    return pattern_spoil(reader);
  Part *earlier = part_new(&reader->machine);
  part->pattern = earlier->pattern = read_closed(reader, part);
  Node *alternatives = NULL;
  for (Part *later; part->pattern && (later = read_alternative(reader, part, earlier, first));) {
    if (!alternatives)
      alternatives =
          node_of(reader->forest, NODE_ALTERNATIVES, pattern_place_of(reader, earlier), NULL);
    part->pattern = node_add(reader->forest, alternatives, pattern_place_of(reader, later));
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
    const Instr *instr = pattern_peek(reader);
    if (is_store(instr)) {
      pattern_take(reader, instr->op);
      if (!capture(reader, pattern_pop(reader), pattern_index_of(reader, instr)))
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

static bool copies_top(const Instr *instr) {
  return instr->op == OP_DUP_TOP || (instr->op == OP_COPY && instr->arg == 1);
}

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
  if (copies_top(instr) || instr->op == OP_MATCH_SEQUENCE || instr->op == OP_MATCH_MAPPING)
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

// NULL if there is none. `fitted` and `failed` are where the code goes on.
static Node *read_whole(FlowGraph *flow, uint32_t index, Cursor *fitted, Cursor *failed) {
  if (!may_start_pattern(flow, index))
    return NULL;
  uint32_t instr = flow->forest.instr;
  PatternReader reader = {
      {flow, stacks_handler_target(flow->stacks, index)}, &flow->forest, {index}};
  Part *subject = push_part(&reader);
  bool is_read = read_pattern(&reader, subject) && join_failures(&reader, 0, failed) &&
                 read_captures(&reader, subject);
  while (is_read && !is_tidy(*failed, subject))
    is_read = cursor_step(&reader.machine, failed);
  Node *place = is_read ? pattern_place_of(&reader, subject) : NULL;
  Node *pattern = is_read && arena_ok(flow->arena) ? finished(&reader, place) : NULL;
  flow->forest.instr = instr;
  *fitted = reader.cursor;
  return reader.unplaced || reader.machine.is_spoilt ? NULL : pattern;
}

bool copy_starts_pattern(FlowGraph *flow, uint32_t index) {
  return copies_top(code_at(flow->code, index)) &&
         read_whole(flow, index, &(Cursor){0}, &(Cursor){0});
}

bool pattern_read(FlowGraph *flow, uint32_t index, CaseTest *result) {
  const Slot *stack = flow->stacks->before[index];
  Cursor fitted, failed;
  Node *pattern = read_whole(flow, index, &fitted, &failed);
  if (!pattern)
    return false;
  Node *value = value_of(flow, stack);
  if (value->kind == NODE_TEMPORARY)
    value->temporary->is_subject = true;
  *result = (CaseTest){node_of(&flow->forest, NODE_FITS, value, pattern), fitted.at, failed.at,
                       fitted.pile ? stack : stack->below, failed.pile ? stack : stack->below};
  return true;
}
