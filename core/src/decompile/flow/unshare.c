// Python has no way to enter a try, a with or a handler but at its top. A part of a driven
// generator has a way in for each yield, so each gets its own copy of the statement that it leads
// into.
#include "decompile/flow/pieces.h"

#include "decompile/flow/flow.h"

// In a statement that has begun before it.
static bool is_in_statement(const Pieces *pieces, uint32_t number) {
  const Code *code = pieces->stacks->code;
  const BasicBlock *block = block_of(pieces, number);
  uint32_t handler = stacks_handler_target(pieces->stacks, block->first);
  if (!block->first || converts_stop_iteration(code, block->first))
    return false;
  return piece_depth(pieces, number) > 0 || piece_is_idle(pieces, number) ||
         (handler != NONE && !converts_stop_iteration(code, handler));
}

static void choose_successors(Pieces *pieces, uint32_t number) {
  for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
    uint32_t to = open_edge(piece_at(pieces, number), edge);
    if (to != NONE && is_in_statement(pieces, to))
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
static void unshare_from(Pieces *pieces, uint32_t way_in) {
  uint32_t first = pieces->all.count, lowest = NONE;
  bool shares = false;
  pieces_start_turn(pieces);
  choose_successors(pieces, way_in);
  for (uint32_t i = 0; i < pieces->chosen.count; i++, pieces->size++) {
    uint32_t number = pieces->chosen.items[i];
    shares |= piece_at(pieces, number)->edges[HANDLER] != NONE;
    lowest = number < lowest ? number : lowest;
    choose_successors(pieces, number);
  }
  if (!shares)
    return;
  lead_to_copies(pieces, way_in);
  for (uint32_t copy = first; copy < pieces->all.count; copy++)
    lead_to_copies(pieces, copy);
  pieces_place(pieces, lowest, first);
}

bool blocks_unshare(Arena *arena, const Stacks *stacks, Copied *copied) {
  Pieces pieces;
  if (!is_part_of_generator(stacks->code) || !pieces_make(arena, stacks, &pieces))
    return false;
  for (uint32_t i = 0; i < pieces.graph->blocks.count && pieces_have_room(&pieces); i++)
    if (block_of(&pieces, i)->reachable && !is_in_statement(&pieces, i))
      unshare_from(&pieces, i);
  return pieces.all.count > pieces.graph->blocks.count && pieces_have_room(&pieces) &&
         pieces_write(&pieces, copied);
}
