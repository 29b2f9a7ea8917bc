#include "split/line.h"

#include "analysis/describe.h"
#include "split/obstacles.h"

typedef struct {
  Arena *arena;
  const Stacks *stacks;
  const Code *code;
  uint32_t body_start;
  int32_t line;
  Indices *found;
} Search;

static bool is_on_line(const Search *search, uint32_t index) {
  return index >= search->body_start && search->stacks->before[index] &&
         code_at(search->code, index)->position.line == search->line;
}

static bool is_point(const Search *search, uint32_t index) {
  return is_on_line(search, index) && !not_a_point(search->code, index, search->body_start, true);
}

static bool loads_assertion_error(const Instr *instr) {
  return instr->op == OP_LOAD_ASSERTION_ERROR ||
         (instr->op == OP_LOAD_COMMON_CONSTANT && instr->arg == 0);
}

// Not one that `with` or `assert` makes by itself.
static bool is_written_call(const Search *search, uint32_t index) {
  const Code *code = search->code;
  if (!is_point(search, index) || !code_info(code, index)->is_call)
    return false;
  const Slot *lowest = slot_below(search->stacks->before[index],
                                  op_pops(code_info(code, index), code_at(code, index)->arg) - 1);
  if (lowest->kind == SLOT_WITH_EXIT)
    return false;
  const Instr *producer = slot_producer(lowest) == NONE ? NULL : code_at(code, lowest->producer);
  return !producer || (producer->op != OP_LOAD_SPECIAL && !loads_assertion_error(producer));
}

// ---- Copies ----

// Copies can load the same variable in different ways.
static Operand sort_of(const Code *code, uint32_t index) {
  Operand operand = code_info(code, index)->operand;
  return operand == OPERAND_LOCAL_PAIR ? OPERAND_LOCAL : operand;
}

static bool calls_alike(const Stacks *stacks, uint32_t a, uint32_t b) {
  const char *first = slot_name(stacks, call_callable(stacks, a));
  const char *second = slot_name(stacks, call_callable(stacks, b));
  return first == second || (first && second && strcmp(first, second) == 0);
}

// Without columns, what the two do has to tell.
static bool are_copies(const Search *search, uint32_t a, uint32_t b) {
  const Code *code = search->code;
  const Instr *first = code_at(code, a);
  const Instr *second = code_at(code, b);
  if (!position_same(first->position, second->position) || sort_of(code, a) != sort_of(code, b))
    return false;
  if (sort_of(code, a) == OPERAND_LOCAL && first->position.column >= 0)
    return true;
  if (first->op != second->op || (first->arg != second->arg && !op_has_target(code_info(code, a))))
    return false;
  return !code_info(code, a)->is_call || calls_alike(search->stacks, a, b);
}

// Of several that run one after the other, as in `g(g())`, only the last is a copy of `model`.
static void add_copies(const Search *search, uint32_t model, uint32_t first, uint32_t end) {
  bool wants_call = is_written_call(search, model);
  bool follows_copy = false;
  for (uint32_t i = first; i < end; i++) {
    if (is_point(search, i) && is_written_call(search, i) == wants_call &&
        are_copies(search, model, i)) {
      search->found->count -= follows_copy;
      follows_copy = APPEND(search->arena, *search->found, i);
    }
    if (!is_on_line(search, i) || !op_falls_through(code_info(search->code, i)))
      follows_copy = false;
  }
}

// ---- A line without a call ----

// A stretch is what one visit to the line can run before it comes to another line.
static uint32_t end_of_stretch(const Search *search, uint32_t first) {
  const Code *code = search->code;
  uint32_t reach = first;
  uint32_t index = first;
  for (; index <= reach && index < code->instrs.count && is_on_line(search, index); index++) {
    const OpInfo *info = code_info(code, index);
    uint32_t target = code_at(code, index)->target;
    if (op_falls_through(info) && reach == index)
      reach++;
    if (op_jumps(info) && info->flow != FLOW_SETUP && target > reach && is_on_line(search, target))
      reach = target;
  }
  return index;
}

// The first instruction that does something, or else the first.
static uint32_t start_of_work(const Code *code, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    if (code_op(code, i) != OP_NOP)
      return i;
  return first;
}

// What only one way of a test comes to does not count: NOT_TAKEN, or the failure of an assert.
static uint32_t last_point(const Search *search, uint32_t first, uint32_t end) {
  uint32_t last = NONE;
  for (uint32_t i = first; i < end; i++) {
    if (last != NONE && loads_assertion_error(code_at(search->code, i)))
      break;
    if (is_point(search, i) && code_op(search->code, i) != OP_NOT_TAKEN)
      last = i;
  }
  return last;
}

// Later stretches that start otherwise are what the compiler adds: the end of a loop, the leaving
// of a with block, a `return None`. Not every run of the line comes to those.
static void add_ends_of_stretches(const Search *search) {
  const Code *code = search->code;
  uint32_t model = NONE;
  for (uint32_t first = 0; first < code->instrs.count; first++) {
    uint32_t end = end_of_stretch(search, first);
    uint32_t last = last_point(search, first, end);
    if (last == NONE)
      continue;
    uint32_t start = start_of_work(code, first, end);
    if (model == NONE)
      model = start;
    if (are_copies(search, model, start))
      add_copies(search, last, first, last + 1);
    first = end - 1;
  }
}

bool line_breaks(Arena *arena, const Stacks *stacks, int32_t line, Indices *found) {
  const Code *code = stacks->code;
  Search search = {arena, stacks, code, code_body_start(code), line, found};
  uint32_t call = code->instrs.count;
  while (call > 0 && !is_written_call(&search, call - 1))
    call--;
  if (call > 0)
    add_copies(&search, call - 1, 0, call);
  else
    add_ends_of_stretches(&search);
  return arena_ok(arena);
}
