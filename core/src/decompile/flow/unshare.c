// Python has no way to enter a try, a with or a handler but at its top. Where generated code has
// several ways into one, each gets its own copy. A part of a driven generator has a way in for each
// yield. A prologue enters a handler again, which a later turn of a loop can enter as usual.
#include "decompile/flow/pieces.h"

#include "code/generated_names.h"
#include "decompile/flow/flow.h"

// Whether the piece is one of those to copy.
typedef bool IsInside(const Pieces *pieces, uint32_t number);

// The compiler leaves some jumps out of their handler's range.
static bool only_jumps(const Code *code, const BasicBlock *block) {
  for (uint32_t i = block->first; i < block->end; i++)
    if (code_info(code, i)->flow != FLOW_JUMP && code_op(code, i) != OP_NOP &&
        code_op(code, i) != OP_NOT_TAKEN)
      return false;
  return true;
}

// In a statement that has begun before it.
static bool is_in_statement(const Pieces *pieces, uint32_t number) {
  const Code *code = pieces->stacks->code;
  const BasicBlock *block = block_of(pieces, number);
  uint32_t handler = stacks_handler_target(pieces->stacks, block->first);
  if (!block->first || converts_stop_iteration(code, block->first))
    return false;
  return piece_depth(pieces, number) > 0 || only_jumps(code, block) ||
         (handler != NONE && !converts_stop_iteration(code, handler));
}

// What the innermost running handler has saved, or NULL.
static const Slot *saved_in(const Slot *slot) {
  while (slot && slot->depth && slot->kind != SLOT_SAVED_EXCEPTION)
    slot = slot->below;
  return slot && slot->depth ? slot : NULL;
}

static bool is_in_handler(const Pieces *pieces, uint32_t number) {
  return saved_in(pieces->stacks->before[block_of(pieces, number)->first]) != NULL;
}

static void choose_successors(Pieces *pieces, uint32_t number, IsInside *is_inside) {
  for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
    uint32_t to = open_edge(piece_at(pieces, number), edge);
    if (to != NONE && is_inside(pieces, to))
      piece_choose(pieces, to);
  }
}

static void lead_to_copies(Pieces *pieces, uint32_t from) {
  for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
    uint32_t to = open_edge(piece_at(pieces, from), edge);
    if (to != NONE && piece_at(pieces, to)->chosen_in == pieces->turns) {
      uint32_t copy = piece_copy(pieces, to);
      piece_at(pieces, from)->edges[edge] = copy;
    }
  }
}

// The copies stand before the first of what they copy.
static void unshare_from(Pieces *pieces, uint32_t way_in, IsInside *is_inside) {
  uint32_t first = pieces->all.count, lowest = NONE;
  bool shares = false;
  pieces_start_turn(pieces);
  choose_successors(pieces, way_in, is_inside);
  for (uint32_t i = 0; i < pieces->chosen.count; i++, pieces->size++) {
    uint32_t number = pieces->chosen.items[i];
    shares |= piece_at(pieces, number)->edges[HANDLER] != NONE;
    lowest = number < lowest ? number : lowest;
    choose_successors(pieces, number, is_inside);
  }
  if (!shares)
    return;
  lead_to_copies(pieces, way_in);
  for (uint32_t copy = first; copy < pieces->all.count; copy++)
    lead_to_copies(pieces, copy);
  pieces_place(pieces, lowest, first);
}

static bool write_if_copied(Pieces *pieces, Copied *copied) {
  return pieces->all.count > pieces->graph->blocks.count && pieces_have_room(pieces) &&
         pieces_write(pieces, copied);
}

bool blocks_unshare(Arena *arena, const Stacks *stacks, Copied *copied) {
  Pieces pieces;
  if (!is_part_of_generator(stacks->code) || !pieces_make(arena, stacks, &pieces))
    return false;
  for (uint32_t i = 0; i < pieces.graph->blocks.count && pieces_have_room(&pieces); i++)
    if (block_of(&pieces, i)->reachable && !is_in_statement(&pieces, i))
      unshare_from(&pieces, i, is_in_statement);
  return write_if_copied(&pieces, copied);
}

// A real handler starts with this instruction. A prologue has it in its middle.
static bool enters_handler_again(const Pieces *pieces, uint32_t number) {
  const Code *code = pieces->stacks->code;
  for (uint32_t i = block_of(pieces, number)->first + 1; i < block_of(pieces, number)->end; i++)
    if (code_op(code, i) == OP_PUSH_EXC_INFO)
      return true;
  return false;
}

static bool shares_handler(const Stacks *stacks) {
  for (uint32_t i = 0;
       (stacks->code->handlers.count || stacks->blocks) && i < stacks->code->instrs.count; i++)
    if (saved_in(stacks->before[i]) && saved_in(stacks->before[i])->merge)
      return true;
  return false;
}

// A prologue stands first, so the first way into any handler is its own. A part of a generator has
// more of them.
bool handler_unshare(Arena *arena, const Stacks *stacks, Copied *copied) {
  Pieces pieces;
  bool is_first = true;
  if (!is_name_of_part(object_text(stacks->code->header.name)) || !shares_handler(stacks) ||
      !pieces_make(arena, stacks, &pieces))
    return false;
  for (uint32_t i = 0; i < pieces.graph->blocks.count && pieces_have_room(&pieces); i++) {
    if (!block_of(&pieces, i)->reachable || is_in_handler(&pieces, i) ||
        !(is_first || enters_handler_again(&pieces, i)))
      continue;
    unshare_from(&pieces, i, is_in_handler);
    is_first &= !pieces.chosen.count;
  }
  return write_if_copied(&pieces, copied);
}
