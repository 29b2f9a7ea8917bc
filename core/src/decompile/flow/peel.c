// A resume function starts in the middle of a loop, and Python can enter a loop only at its top. So
// the rest of the turn that is under way is copied, and stands before the loop:
//
//   goto B                       B
//   for x in ___stack0:          for x in ___stack0:
//       A                            A
//       label B: B                   B
//
// Loops are taken from the outermost in, a level in each round.
#include "decompile/flow/pieces.h"

enum { MAX_ROUNDS = 64 };

// ---- Loops, which are the strongly connected pieces ----

// A loop's head is what stands first in the code.
static bool close_component(Pieces *pieces, uint32_t root) {
  Indices *open = &pieces->open;
  uint32_t from = open->count, head = root;
  do {
    uint32_t member = open->items[--from];
    if (piece_at(pieces, member)->block < piece_at(pieces, head)->block)
      head = member;
  } while (open->items[from] != root);
  bool is_loop = open->count - from > 1;
  for (; open->count > from; open->count--) {
    Piece *member = piece_at(pieces, open->items[open->count - 1]);
    member->is_open = false;
    member->loop = is_loop ? head : NONE;
  }
  return is_loop;
}

static bool enter_piece(Pieces *pieces, uint32_t number, uint32_t *count) {
  Piece *piece = piece_at(pieces, number);
  piece->number = piece->lowest = ++*count;
  piece->is_open = true;
  return APPEND(pieces->arena, pieces->path, number) && APPEND(pieces->arena, pieces->open, number);
}

static bool find_loops(Pieces *pieces) {
  bool has_loop = false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < pieces->all.count; i++) {
    piece_at(pieces, i)->number = piece_at(pieces, i)->edges_followed = 0;
    piece_at(pieces, i)->loop = NONE;
  }
  enter_piece(pieces, 0, &count);
  while (pieces->path.count && arena_ok(pieces->arena)) {
    uint32_t number = pieces->path.items[pieces->path.count - 1];
    Piece *piece = piece_at(pieces, number);
    if (piece->edges_followed == EDGE_COUNT) {
      pieces->path.count--;
      if (piece->lowest == piece->number)
        has_loop |= close_component(pieces, number);
      continue;
    }
    uint32_t to = open_edge(piece, piece->edges_followed);
    const Piece *target = to == NONE ? NULL : piece_at(pieces, to);
    if (target && !target->number) {
      enter_piece(pieces, to, &count); // this edge is looked at again afterwards
      continue;
    }
    if (target && target->is_open && target->lowest < piece->lowest)
      piece->lowest = target->lowest;
    piece->edges_followed++;
  }
  return has_loop && arena_ok(pieces->arena);
}

// ---- A loop's body, which has also what leads out of the loop by break, return or raise ----

typedef struct {
  uint32_t head;
  uint32_t depth;      // of the stack around the loop
  uint32_t last_block; // of those that a turn can pass without an exception
  bool has_iterator;
} Extent;

static bool is_around_loop(const Pieces *pieces, const Extent *extent, uint32_t handler) {
  const Code *code = pieces->stacks->code;
  uint32_t around = piece_at(pieces, extent->head)->edges[HANDLER];
  if (around != NONE && code_op(code, block_of(pieces, extent->head)->first) == OP_GET_ANEXT)
    around = piece_at(pieces, around)->edges[HANDLER]; // the first ends the loop itself
  for (unsigned hops = 0; around != NONE && around != handler && hops < MAX_ROUNDS; hops++)
    around = piece_at(pieces, around)->edges[HANDLER];
  return around == handler || handler == NONE;
}

static bool is_within_await(const Pieces *pieces, uint32_t from, uint32_t to) {
  const Code *code = pieces->stacks->code;
  return code_op(code, block_of(pieces, from)->end - 1) == OP_SEND ||
         code_op(code, block_of(pieces, to)->first) == OP_SEND;
}

static bool is_inside(const Pieces *pieces, const Extent *extent, uint32_t from, unsigned edge) {
  const Piece *source = piece_at(pieces, from);
  uint32_t to = source->edges[edge];
  const Piece *target = piece_at(pieces, to);
  if (target->loop == extent->head)
    return true;
  if (edge == HANDLER)
    return !is_around_loop(pieces, extent, to);
  if (target->block < piece_at(pieces, extent->head)->block)
    return false;
  if (piece_depth(pieces, to) > extent->depth || is_within_await(pieces, from, to))
    return true;
  // From 3.12 handlers stand at the end of the code.
  bool is_cold = source->block > extent->last_block && source->loop != extent->head;
  bool has_left = extent->has_iterator || (is_cold && edge == JUMP &&
                                           is_around_loop(pieces, extent, source->edges[HANDLER]) &&
                                           target->block < source->block);
  if (!has_left && !is_around_loop(pieces, extent, target->edges[HANDLER]))
    return true;
  return target->block < extent->last_block || (is_cold && edge == NEXT);
}

// A split can put a NOP before a loop's first instruction.
static Op first_op(const Pieces *pieces, uint32_t head) {
  uint32_t index = block_of(pieces, head)->first;
  index +=
      code_op(pieces->stacks->code, index) == OP_NOP && index + 1 < block_of(pieces, head)->end;
  return code_op(pieces->stacks->code, index);
}

static Extent extent_of(Pieces *pieces, uint32_t head) {
  const Code *code = pieces->stacks->code;
  Op first = first_op(pieces, head);
  Extent extent = {head, piece_depth(pieces, head),
                   .has_iterator = first == OP_FOR_ITER || first == OP_GET_ANEXT};
  if (extent.has_iterator)
    extent.depth -= first == OP_FOR_ITER ? code->version->loop_slots : 1;
  pieces_start_turn(pieces);
  piece_choose(pieces, head);
  for (uint32_t i = 0; i < pieces->chosen.count; i++) {
    const Piece *piece = piece_at(pieces, pieces->chosen.items[i]);
    if (piece->block > extent.last_block)
      extent.last_block = piece->block;
    for (unsigned edge = NEXT; edge <= JUMP; edge++)
      if (open_edge(piece, edge) != NONE && piece_at(pieces, piece->edges[edge])->loop == head)
        piece_choose(pieces, piece->edges[edge]);
  }
  return extent;
}

static void find_body(Pieces *pieces, uint32_t head) {
  Extent extent = extent_of(pieces, head);
  uint32_t last = NONE; // the piece whose jump or end leaves the loop
  if (first_op(pieces, head) == OP_FOR_ITER)
    last = head;
  else if (first_op(pieces, head) == OP_GET_ANEXT)
    last = piece_at(pieces, head)->edges[HANDLER];
  for (uint32_t i = 0; i < pieces->chosen.count; i++) {
    uint32_t number = pieces->chosen.items[i];
    for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
      uint32_t to = open_edge(piece_at(pieces, number), edge);
      bool ends_loop = number == last && (last == head ? edge == JUMP : edge != HANDLER);
      if (to != NONE && !ends_loop && is_inside(pieces, &extent, number, edge))
        piece_choose(pieces, to);
    }
  }
}

// Whatever leads into the body from outside gets a copy. The copies are outside it too.
static void peel_loop(Pieces *pieces, uint32_t head) {
  uint32_t first = pieces->all.count;
  find_body(pieces, head);
  for (uint32_t from = 0; from < pieces->all.count && arena_ok(pieces->arena); from++) {
    if (piece_at(pieces, from)->chosen_in == pieces->turns || !piece_at(pieces, from)->number)
      continue;
    for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
      // A loop within the body can have been closed already, and its copy must repeat itself.
      uint32_t to = from < first ? open_edge(piece_at(pieces, from), edge)
                                 : piece_at(pieces, from)->edges[edge];
      if (to != NONE && to != head && piece_at(pieces, to)->chosen_in == pieces->turns) {
        uint32_t copy = piece_copy(pieces, to);
        piece_at(pieces, from)->edges[edge] = copy;
      }
    }
  }
  pieces_place(pieces, head, first);
}

static bool enters_midway(const Pieces *pieces, uint32_t from, unsigned edge) {
  const Piece *source = piece_at(pieces, from);
  uint32_t to = source->number ? open_edge(source, edge) : NONE;
  uint32_t loop = to == NONE ? NONE : piece_at(pieces, to)->loop;
  return loop != NONE && loop != to && loop != source->loop;
}

static void run_round(Pieces *pieces) {
  for (uint32_t from = 0; from < pieces->all.count && arena_ok(pieces->arena); from++)
    for (unsigned edge = 0; edge < EDGE_COUNT && pieces_have_room(pieces); edge++)
      if (enters_midway(pieces, from, edge)) {
        pieces->size += pieces->all.count / MAX_ROUNDS; // for the search
        peel_loop(pieces, piece_at(pieces, piece_at(pieces, from)->edges[edge])->loop);
      }
  for (uint32_t from = 0; from < pieces->all.count; from++) {
    Piece *piece = piece_at(pieces, from);
    for (unsigned edge = 0; edge < EDGE_COUNT && piece->loop != NONE; edge++)
      piece->closing |= (uint8_t)((piece->edges[edge] == piece->loop) << edge);
  }
}

bool loops_peel(Arena *arena, const Stacks *stacks, Copied *copied) {
  Pieces pieces;
  if (!jumps_backward(stacks->code) || !pieces_make(arena, stacks, &pieces))
    return false;
  for (unsigned round = 0; round < MAX_ROUNDS && arena_ok(arena) && find_loops(&pieces); round++)
    run_round(&pieces);
  return pieces.turns && arena_ok(arena) && pieces_write(&pieces, copied);
}
