#include "decompile/flow/pieces.h"

#include "decompile/flow/flow.h"

#include <stdlib.h>
#include <string.h>

// A loop must end, and a block or an await start, with a piece of its own.
static Indices find_cuts(Arena *arena, const Stacks *stacks) {
  const Code *code = stacks->code;
  Indices cuts = {0};
  Suspensions suspensions;
  for (uint32_t i = 1; i < code->instrs.count; i++)
    if (code_op(code, i - 1) == OP_END_ASYNC_FOR || code_info(code, i)->flow == FLOW_SETUP)
      (void)APPEND(arena, cuts, i);
  if (!suspensions_find(arena, stacks, &suspensions)) {
    error_catch(arena->error, ERROR_REFUSED, &(Error){0});
    return cuts;
  }
  suspensions_widen(code, &suspensions);
  for (uint32_t i = 0; i < suspensions.list.count; i++) {
    const Suspension *one = &suspensions.list.items[i];
    if (one->send != NONE && code_op(code, one->first - 1) != OP_GET_ANEXT)
      (void)APPEND(arena, cuts, one->first);
  }
  return cuts;
}

bool pieces_make(Arena *arena, const Stacks *stacks, Pieces *pieces) {
  const Code *code = stacks->code;
  const Indices cuts = find_cuts(arena, stacks);
  const Graph *graph = graph_build(arena, stacks, &cuts);
  *pieces = (Pieces){arena, graph, stacks};
  for (uint32_t i = 0; graph && i < graph->blocks.count; i++) {
    const BasicBlock *block = &graph->blocks.items[i];
    Piece piece = {i, {block->next, block->jump, block->handler}, .first_copy = NONE};
    if (code_info(code, block->end - 1)->flow == FLOW_SETUP)
      piece.edges[JUMP] = graph->block_of[code_at(code, block->end - 1)->target];
    piece.closing = block->reachable ? 0 : UINT8_MAX;
    (void)APPEND(pieces->arena, pieces->all, piece);
  }
  return arena_ok(arena);
}

bool pieces_have_room(const Pieces *pieces) {
  enum { MAX_GROWTH = 8, BASE_ROOM = 4000 };
  return arena_ok(pieces->arena) &&
         pieces->size < BASE_ROOM + MAX_GROWTH * pieces->stacks->code->instrs.count;
}

void pieces_start_turn(Pieces *pieces) {
  pieces->turns++;
  pieces->chosen.count = 0;
}

uint32_t piece_depth(const Pieces *pieces, uint32_t piece) {
  const Slot *stack = pieces->stacks->before[block_of(pieces, piece)->first];
  return stack ? stack->depth : 0;
}

bool piece_is_idle(const Pieces *pieces, uint32_t piece) {
  const Code *code = pieces->stacks->code;
  for (uint32_t i = block_of(pieces, piece)->first; i < block_of(pieces, piece)->end; i++)
    if (code_op(code, i) != OP_NOP && code_op(code, i) != OP_NOT_TAKEN &&
        !only_steers(pieces->arena, code, i))
      return false;
  return true;
}

bool jumps_backward(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (op_jumps(code_info(code, i)) && code_at(code, i)->target <= i)
      return true;
  return false;
}

void piece_choose(Pieces *pieces, uint32_t number) {
  Piece *piece = piece_at(pieces, number);
  if (piece->chosen_in == pieces->turns)
    return;
  piece->chosen_in = pieces->turns;
  piece->copy = NONE;
  (void)APPEND(pieces->arena, pieces->chosen, number);
}

uint32_t piece_duplicate(Pieces *pieces, uint32_t number) {
  Piece copy = *piece_at(pieces, number);
  copy.turn = pieces->turns;
  copy.first_copy = copy.loop = copy.copy = NONE;
  copy.chosen_in = 0;
  if (!APPEND(pieces->arena, pieces->all, copy))
    return number;
  pieces->size += block_of(pieces, number)->end - block_of(pieces, number)->first;
  return pieces->all.count - 1;
}

uint32_t piece_copy(Pieces *pieces, uint32_t number) {
  if (piece_at(pieces, number)->copy == NONE) {
    uint32_t copy = piece_duplicate(pieces, number);
    piece_at(pieces, number)->copy = copy;
  }
  return piece_at(pieces, number)->copy;
}

static int compare_keys(const void *one, const void *other) {
  uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
  return (a < b) - (a > b);
}

void pieces_place(Pieces *pieces, uint32_t head, uint32_t first) {
  uint32_t count = pieces->all.count - first;
  uint64_t *keys = TAKE(pieces->arena, uint64_t, count);
  if (!keys)
    return;
  for (uint32_t i = 0; i < count; i++)
    keys[i] = (uint64_t)piece_at(pieces, first + i)->block << 32 | (first + i);
  qsort(keys, count, sizeof *keys, compare_keys);
  for (uint32_t i = 0; i < count; i++) {
    piece_at(pieces, (uint32_t)keys[i])->next_copy = piece_at(pieces, head)->first_copy;
    piece_at(pieces, head)->first_copy = (uint32_t)keys[i];
  }
}

// ---- The new code ----

static void list_in_order(Pieces *pieces, uint32_t number, Indices *order) {
  for (uint32_t copy = piece_at(pieces, number)->first_copy; copy != NONE;
       copy = piece_at(pieces, copy)->next_copy)
    list_in_order(pieces, copy, order);
  (void)APPEND(pieces->arena, *order, number);
}

static bool needs_jump(const Pieces *pieces, const Indices *order, uint32_t place) {
  uint32_t next = piece_at(pieces, order->items[place])->edges[NEXT];
  return next != NONE && (place + 1 == order->count || order->items[place + 1] != next);
}

static uint32_t start_of(const Pieces *pieces, uint32_t piece) {
  return piece == NONE ? NONE : piece_at(pieces, piece)->start;
}

static void write_piece(Pieces *pieces, uint32_t number, bool jumps, Code *code, Copied *copied) {
  const Code *old = pieces->stacks->code;
  const Piece *piece = piece_at(pieces, number);
  const BasicBlock *block = block_of(pieces, number);
  uint32_t handler = code_at(old, block->first)->handler;
  if (handler != NONE && piece->edges[HANDLER] != NONE) {
    Handler entry = old->handlers.items[handler];
    entry.target = start_of(pieces, piece->edges[HANDLER]);
    handler = code->handlers.count;
    (void)APPEND(pieces->arena, code->handlers, entry);
  } else {
    handler = NONE;
  }
  for (uint32_t i = block->first; i < block->end + jumps; i++) {
    Instr instr = *code_at(old, i < block->end ? i : i - 1);
    if (i == block->end) {
      instr.op = OP_JUMP_FORWARD;
      instr.target = start_of(pieces, piece->edges[NEXT]);
    } else if (op_has_target(code_info(old, i))) {
      instr.target = op_jumps(code_info(old, i)) ? start_of(pieces, piece->edges[JUMP]) : 0;
    }
    instr.handler = i < block->end ? handler : NONE;
    copied->sources[code->instrs.count] = i < block->end ? i : NONE;
    copied->turns[code->instrs.count] = piece->turn;
    code->instrs.items[code->instrs.count++] = instr;
  }
}

bool pieces_write(Pieces *pieces, Copied *copied) {
  Arena *arena = pieces->arena;
  Indices order = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < pieces->graph->blocks.count; i++)
    list_in_order(pieces, i, &order);
  for (uint32_t i = 0; i < order.count; i++) {
    const BasicBlock *block = block_of(pieces, order.items[i]);
    piece_at(pieces, order.items[i])->start = count;
    count += block->end - block->first + needs_jump(pieces, &order, i);
  }
  Code *code = arena_copy(arena, pieces->stacks->code, 1, sizeof *code);
  *copied = (Copied){code, TAKE(arena, uint32_t, count), TAKE(arena, uint32_t, count)};
  if (!arena_ok(arena))
    return false;
  memset(&code->instrs, 0, sizeof code->instrs);
  memset(&code->handlers, 0, sizeof code->handlers);
  if (!RESERVE(arena, code->instrs, count))
    return false;
  for (uint32_t i = 0; i < order.count; i++)
    write_piece(pieces, order.items[i], needs_jump(pieces, &order, i), code, copied);
  return arena_ok(arena);
}
