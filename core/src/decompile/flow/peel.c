// A resume function starts in the middle of a loop, and Python can enter a loop only at its top. So
// the rest of the turn that is under way is copied, and stands before the loop:
//
//   goto B                       B
//   for x in ___stack0:          for x in ___stack0:
//       A                            A
//       label B: B                   B
//
// This is done to the instructions, so that the copy has values, handlers and blocks of its own.
// Loops are taken from the outermost in, a level in each round.
#include "decompile/flow/flow.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROUNDS = 64, MAX_GROWTH = 8, BASE_ROOM = 2000 };
// A piece's edges. 3.10's SETUP_ instructions jump to their handler.
enum { NEXT, JUMP, HANDLER, EDGE_COUNT };

// A basic block, or a copy of one.
typedef struct {
  uint32_t block; // in the graph
  uint32_t edges[EDGE_COUNT];
  uint8_t closing; // a bit for each edge that goes round a loop of an earlier round
  uint32_t turn;
  uint32_t first_copy, next_copy; // the copies that stand before it, as a list
  // Of this round:
  uint32_t number, lowest, loop; // as in Tarjan's search; `loop` is the head's piece, or NONE
  uint8_t edges_followed;
  bool is_open;
  uint32_t body_of, copy; // the turn whose loop's body it was last found in, and its copy there
  uint32_t start;         // its first instruction in the new code
} Piece;

typedef struct {
  Arena *arena;
  const Graph *graph;
  const Stacks *stacks;
  LIST(Piece) pieces;
  Indices path, open, body;
  uint32_t turns, size;
} Peeler;

static Piece *piece_at(const Peeler *peeler, uint32_t number) {
  return &peeler->pieces.items[number];
}

static const BasicBlock *block_of(const Peeler *peeler, uint32_t piece) {
  return &peeler->graph->blocks.items[piece_at(peeler, piece)->block];
}

static uint32_t open_edge(const Piece *piece, unsigned edge) {
  return piece->closing >> edge & 1 ? NONE : piece->edges[edge];
}

static void make_pieces(Peeler *peeler) {
  const Graph *graph = peeler->graph;
  const Code *code = peeler->stacks->code;
  for (uint32_t i = 0; i < graph->blocks.count; i++) {
    const BasicBlock *block = &graph->blocks.items[i];
    Piece piece = {i, {block->next, block->jump, block->handler}, .first_copy = NONE};
    if (code_info(code, block->end - 1)->flow == FLOW_SETUP)
      piece.edges[JUMP] = graph->block_of[code_at(code, block->end - 1)->target];
    piece.closing = block->reachable ? 0 : UINT8_MAX;
    (void)APPEND(peeler->arena, peeler->pieces, piece);
  }
}

// ---- Loops, which are the strongly connected pieces ----

// A loop's head is what stands first in the code.
static bool close_component(Peeler *peeler, uint32_t root) {
  Indices *open = &peeler->open;
  uint32_t from = open->count, head = root;
  do {
    uint32_t member = open->items[--from];
    if (piece_at(peeler, member)->block < piece_at(peeler, head)->block)
      head = member;
  } while (open->items[from] != root);
  bool is_loop = open->count - from > 1;
  for (; open->count > from; open->count--) {
    Piece *member = piece_at(peeler, open->items[open->count - 1]);
    member->is_open = false;
    member->loop = is_loop ? head : NONE;
  }
  return is_loop;
}

static bool enter_piece(Peeler *peeler, uint32_t number, uint32_t *count) {
  Piece *piece = piece_at(peeler, number);
  piece->number = piece->lowest = ++*count;
  piece->is_open = true;
  return APPEND(peeler->arena, peeler->path, number) && APPEND(peeler->arena, peeler->open, number);
}

static bool find_loops(Peeler *peeler) {
  bool has_loop = false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < peeler->pieces.count; i++) {
    piece_at(peeler, i)->number = piece_at(peeler, i)->edges_followed = 0;
    piece_at(peeler, i)->loop = NONE;
  }
  enter_piece(peeler, 0, &count);
  while (peeler->path.count && arena_ok(peeler->arena)) {
    uint32_t number = peeler->path.items[peeler->path.count - 1];
    Piece *piece = piece_at(peeler, number);
    if (piece->edges_followed == EDGE_COUNT) {
      peeler->path.count--;
      if (piece->lowest == piece->number)
        has_loop |= close_component(peeler, number);
      continue;
    }
    uint32_t to = open_edge(piece, piece->edges_followed);
    const Piece *target = to == NONE ? NULL : piece_at(peeler, to);
    if (target && !target->number) {
      enter_piece(peeler, to, &count); // this edge is looked at again afterwards
      continue;
    }
    if (target && target->is_open && target->lowest < piece->lowest)
      piece->lowest = target->lowest;
    piece->edges_followed++;
  }
  return has_loop && arena_ok(peeler->arena);
}

// ---- A loop's body, which has also what leads out of the loop by break, return or raise ----

typedef struct {
  uint32_t head;
  uint32_t depth;      // of the stack around the loop
  uint32_t last_block; // of those that a turn can pass without an exception
} Extent;

static uint32_t depth_at(const Peeler *peeler, uint32_t piece) {
  const Slot *stack = peeler->stacks->before[block_of(peeler, piece)->first];
  return stack ? stack->depth : 0;
}

static bool is_around_loop(const Peeler *peeler, const Extent *extent, uint32_t handler) {
  uint32_t around = piece_at(peeler, extent->head)->edges[HANDLER];
  for (unsigned hops = 0; around != NONE && around != handler && hops < MAX_ROUNDS; hops++)
    around = piece_at(peeler, around)->edges[HANDLER];
  return around == handler || handler == NONE;
}

static bool is_inside(const Peeler *peeler, const Extent *extent, uint32_t from, unsigned edge) {
  const Piece *source = piece_at(peeler, from);
  uint32_t to = source->edges[edge];
  const Piece *target = piece_at(peeler, to);
  if (target->loop == extent->head)
    return true;
  if (edge == HANDLER)
    return !is_around_loop(peeler, extent, to);
  if (depth_at(peeler, to) > extent->depth ||
      !is_around_loop(peeler, extent, target->edges[HANDLER]))
    return true;
  if (target->block < piece_at(peeler, extent->head)->block)
    return false;
  // From 3.12 handlers stand at the end of the code.
  bool is_cold = source->block > extent->last_block && source->loop != extent->head;
  return target->block < extent->last_block || (is_cold && edge == NEXT);
}

static void add_to_body(Peeler *peeler, uint32_t number) {
  Piece *piece = piece_at(peeler, number);
  if (piece->body_of == peeler->turns)
    return;
  piece->body_of = peeler->turns;
  piece->copy = NONE;
  (void)APPEND(peeler->arena, peeler->body, number);
}

static Extent extent_of(Peeler *peeler, uint32_t head) {
  const Code *code = peeler->stacks->code;
  Op first = code_op(code, block_of(peeler, head)->first);
  Extent extent = {head, depth_at(peeler, head)};
  if (first == OP_FOR_ITER || first == OP_GET_ANEXT)
    extent.depth -= first == OP_FOR_ITER ? code->version->loop_slots : 1;
  peeler->turns++;
  peeler->body.count = 0;
  add_to_body(peeler, head);
  for (uint32_t i = 0; i < peeler->body.count; i++) {
    const Piece *piece = piece_at(peeler, peeler->body.items[i]);
    if (piece->block > extent.last_block)
      extent.last_block = piece->block;
    for (unsigned edge = NEXT; edge <= JUMP; edge++)
      if (open_edge(piece, edge) != NONE && piece_at(peeler, piece->edges[edge])->loop == head)
        add_to_body(peeler, piece->edges[edge]);
  }
  return extent;
}

static void find_body(Peeler *peeler, uint32_t head) {
  Extent extent = extent_of(peeler, head);
  bool is_for = code_op(peeler->stacks->code, block_of(peeler, head)->first) == OP_FOR_ITER;
  for (uint32_t i = 0; i < peeler->body.count; i++) {
    uint32_t number = peeler->body.items[i];
    for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
      uint32_t to = open_edge(piece_at(peeler, number), edge);
      bool ends_loop = number == head && is_for && edge == JUMP;
      if (to != NONE && !ends_loop && is_inside(peeler, &extent, number, edge))
        add_to_body(peeler, to);
    }
  }
}

// ---- Copying ----

static uint32_t copy_of(Peeler *peeler, uint32_t number) {
  Piece copy = *piece_at(peeler, number);
  if (copy.copy != NONE)
    return copy.copy;
  copy.turn = peeler->turns;
  copy.first_copy = copy.loop = NONE;
  copy.body_of = 0;
  if (!APPEND(peeler->arena, peeler->pieces, copy))
    return number;
  peeler->size += block_of(peeler, number)->end - block_of(peeler, number)->first;
  return piece_at(peeler, number)->copy = peeler->pieces.count - 1;
}

static int compare_keys(const void *one, const void *other) {
  uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
  return (a < b) - (a > b);
}

// They stand before the head, in the order of the code.
static void list_copies(Peeler *peeler, uint32_t head, uint32_t first) {
  uint32_t count = peeler->pieces.count - first;
  uint64_t *keys = TAKE(peeler->arena, uint64_t, count);
  if (!keys)
    return;
  for (uint32_t i = 0; i < count; i++)
    keys[i] = (uint64_t)piece_at(peeler, first + i)->block << 32 | (first + i);
  qsort(keys, count, sizeof *keys, compare_keys);
  for (uint32_t i = 0; i < count; i++) {
    piece_at(peeler, (uint32_t)keys[i])->next_copy = piece_at(peeler, head)->first_copy;
    piece_at(peeler, head)->first_copy = (uint32_t)keys[i];
  }
}

// Whatever leads into the body from outside gets a copy. The copies are outside it too.
static void peel_loop(Peeler *peeler, uint32_t head) {
  uint32_t first = peeler->pieces.count;
  find_body(peeler, head);
  for (uint32_t from = 0; from < peeler->pieces.count && arena_ok(peeler->arena); from++) {
    if (piece_at(peeler, from)->body_of == peeler->turns || !piece_at(peeler, from)->number)
      continue;
    for (unsigned edge = 0; edge < EDGE_COUNT; edge++) {
      uint32_t to = open_edge(piece_at(peeler, from), edge);
      if (to != NONE && to != head && piece_at(peeler, to)->body_of == peeler->turns) {
        uint32_t copy = copy_of(peeler, to);
        piece_at(peeler, from)->edges[edge] = copy;
      }
    }
  }
  list_copies(peeler, head, first);
}

static bool enters_midway(const Peeler *peeler, uint32_t from, unsigned edge) {
  const Piece *source = piece_at(peeler, from);
  uint32_t to = source->number ? open_edge(source, edge) : NONE;
  uint32_t loop = to == NONE ? NONE : piece_at(peeler, to)->loop;
  return loop != NONE && loop != to && loop != source->loop;
}

static void run_round(Peeler *peeler, uint32_t room) {
  for (uint32_t from = 0; from < peeler->pieces.count && arena_ok(peeler->arena); from++)
    for (unsigned edge = 0; edge < EDGE_COUNT && peeler->size < room; edge++)
      if (enters_midway(peeler, from, edge)) {
        peeler->size += peeler->pieces.count / MAX_ROUNDS; // for the search
        peel_loop(peeler, piece_at(peeler, piece_at(peeler, from)->edges[edge])->loop);
      }
  for (uint32_t from = 0; from < peeler->pieces.count; from++) {
    Piece *piece = piece_at(peeler, from);
    for (unsigned edge = 0; edge < EDGE_COUNT && piece->loop != NONE; edge++)
      piece->closing |= (uint8_t)((piece->edges[edge] == piece->loop) << edge);
  }
}

// ---- The new code ----

static void list_in_order(Peeler *peeler, uint32_t number, Indices *order) {
  for (uint32_t copy = piece_at(peeler, number)->first_copy; copy != NONE;
       copy = piece_at(peeler, copy)->next_copy)
    list_in_order(peeler, copy, order);
  (void)APPEND(peeler->arena, *order, number);
}

static bool needs_jump(const Peeler *peeler, const Indices *order, uint32_t place) {
  uint32_t next = piece_at(peeler, order->items[place])->edges[NEXT];
  return next != NONE && (place + 1 == order->count || order->items[place + 1] != next);
}

static uint32_t start_of(const Peeler *peeler, uint32_t piece) {
  return piece == NONE ? NONE : piece_at(peeler, piece)->start;
}

static void write_piece(Peeler *peeler, uint32_t number, bool jumps, Code *code, Peeled *peeled) {
  const Code *old = peeler->stacks->code;
  const Piece *piece = piece_at(peeler, number);
  const BasicBlock *block = block_of(peeler, number);
  uint32_t handler = code_at(old, block->first)->handler;
  if (handler != NONE && piece->edges[HANDLER] != NONE) {
    Handler entry = old->handlers.items[handler];
    entry.target = start_of(peeler, piece->edges[HANDLER]);
    handler = code->handlers.count;
    (void)APPEND(peeler->arena, code->handlers, entry);
  } else {
    handler = NONE;
  }
  for (uint32_t i = block->first; i < block->end + jumps; i++) {
    Instr instr = *code_at(old, i < block->end ? i : i - 1);
    if (i == block->end) {
      instr.op = OP_JUMP_FORWARD;
      instr.target = start_of(peeler, piece->edges[NEXT]);
    } else if (op_has_target(code_info(old, i))) {
      instr.target = op_jumps(code_info(old, i)) ? start_of(peeler, piece->edges[JUMP]) : 0;
    }
    instr.handler = i < block->end ? handler : NONE;
    peeled->sources[code->instrs.count] = i < block->end ? i : NONE;
    peeled->turns[code->instrs.count] = piece->turn;
    code->instrs.items[code->instrs.count++] = instr;
  }
}

static bool write_code(Peeler *peeler, Peeled *peeled) {
  Arena *arena = peeler->arena;
  Indices order = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < peeler->graph->blocks.count; i++)
    list_in_order(peeler, i, &order);
  for (uint32_t i = 0; i < order.count; i++) {
    const BasicBlock *block = block_of(peeler, order.items[i]);
    piece_at(peeler, order.items[i])->start = count;
    count += block->end - block->first + needs_jump(peeler, &order, i);
  }
  Code *code = arena_copy(arena, peeler->stacks->code, 1, sizeof *code);
  *peeled = (Peeled){code, TAKE(arena, uint32_t, count), TAKE(arena, uint32_t, count)};
  if (!arena_ok(arena))
    return false;
  memset(&code->instrs, 0, sizeof code->instrs);
  memset(&code->handlers, 0, sizeof code->handlers);
  if (!RESERVE(arena, code->instrs, count))
    return false;
  for (uint32_t i = 0; i < order.count; i++)
    write_piece(peeler, order.items[i], needs_jump(peeler, &order, i), code, peeled);
  return arena_ok(arena);
}

static bool jumps_backward(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (op_jumps(code_info(code, i)) && code_at(code, i)->target <= i)
      return true;
  return false;
}

bool loops_peel(Arena *arena, const Stacks *stacks, Peeled *peeled) {
  uint32_t room = BASE_ROOM + MAX_GROWTH * stacks->code->instrs.count;
  Peeler peeler = {arena, jumps_backward(stacks->code) ? graph_build(arena, stacks, NULL) : NULL,
                   stacks};
  if (!peeler.graph)
    return false;
  make_pieces(&peeler);
  for (unsigned round = 0; round < MAX_ROUNDS && arena_ok(arena) && find_loops(&peeler); round++)
    run_round(&peeler, room);
  return peeler.turns && arena_ok(arena) && write_code(&peeler, peeled);
}
