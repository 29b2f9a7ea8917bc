// A part of a driven generator has a way in for each yield. Each puts a with's exit or a running
// handler back on the stack, and they all jump into the same code. Python has no way to enter those
// blocks but at their top, so each way in gets its own copy of them.
#include "decompile/flow/pieces.h"

#include "analysis/suspensions.h"
#include "analysis/transfer.h"

enum { MAX_SLOTS = 64 };

static bool has_several_producers(const Merge *merge) {
  for (uint32_t i = 1; i < merge->inputs.count; i++)
    if (merge->inputs.items[i]->producer != merge->inputs.items[0]->producer ||
        merge->inputs.items[i]->merge)
      return true;
  return false;
}

// Whether different ways bring a handler's state to the instruction.
static bool is_shared(const Stacks *stacks, uint32_t index) {
  const Slot *top = stacks->before[index];
  if (!top || !top->depth)
    return false;
  bool is_handler =
      top->output == OUTPUT_CAUGHT && code_op(stacks->code, index) == OP_PUSH_EXC_INFO;
  if (!stacks->code->version->has_exception_table)
    is_handler = stacks->blocks[index] && stacks->blocks[index]->is_handler &&
                 code_at(stacks->code, stacks->blocks[index]->setup)->target == index;
  unsigned steps = 0;
  for (const Slot *slot = top; slot->depth && steps < MAX_SLOTS; slot = slot->below, steps++)
    if (slot->merge && slot->merge->at == index && slot->kind != SLOT_LASTI &&
        (is_handler || slot->kind == SLOT_SAVED_EXCEPTION) && has_several_producers(slot->merge))
      return true;
  return false;
}

static bool has_shared_block(const Stacks *stacks) {
  const Code *code = stacks->code;
  for (uint32_t i = 0; i < code->handlers.count; i++)
    if (code->handlers.items[i].target != NONE && is_shared(stacks, code->handlers.items[i].target))
      return true;
  for (uint32_t i = 0; stacks->blocks && i < code->instrs.count; i++)
    if (op_jumps(code_info(code, i)) && is_shared(stacks, code_at(code, i)->target))
      return true;
  return false;
}

// The compiler leaves some jumps out of their handler's range.
static bool only_jumps(const Code *code, const BasicBlock *block) {
  for (uint32_t i = block->first; i < block->end; i++)
    if (code_info(code, i)->flow != FLOW_JUMP && code_op(code, i) != OP_NOP &&
        code_op(code, i) != OP_NOT_TAKEN)
      return false;
  return true;
}

// In a statement that has begun before it.
static bool is_inside(const Pieces *pieces, uint32_t number) {
  const Code *code = pieces->stacks->code;
  const BasicBlock *block = block_of(pieces, number);
  uint32_t handler = stacks_handler_target(pieces->stacks, block->first);
  if (!block->first || converts_stop_iteration(code, block->first))
    return false;
  return piece_depth(pieces, number) > 0 || only_jumps(code, block) ||
         (handler != NONE && !converts_stop_iteration(code, handler));
}

static void choose_successors(Pieces *pieces, uint32_t number) {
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
static void unshare_from(Pieces *pieces, uint32_t way_in) {
  uint32_t first = pieces->all.count, lowest = NONE;
  bool shares = false;
  pieces_start_turn(pieces);
  choose_successors(pieces, way_in);
  for (uint32_t i = 0; i < pieces->chosen.count; i++, pieces->size++) {
    uint32_t number = pieces->chosen.items[i];
    shares |= is_shared(pieces->stacks, block_of(pieces, number)->first);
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
  if (!has_shared_block(stacks) || !pieces_make(arena, stacks, &pieces))
    return false;
  for (uint32_t i = 0; i < pieces.graph->blocks.count && pieces_have_room(&pieces); i++)
    if (block_of(&pieces, i)->reachable && !is_inside(&pieces, i))
      unshare_from(&pieces, i);
  return pieces_have_room(&pieces) && pieces_write(&pieces, copied);
}
