// The code as a graph of pieces that can be copied, and written out again as instructions. A copy
// made at this level has values, handlers and blocks of its own.
#pragma once

#include "analysis/graph.h"

// A piece's edges. 3.10's SETUP_ instructions jump to their handler.
enum { NEXT, JUMP, HANDLER, EDGE_COUNT };

// A basic block, or a copy of one.
typedef struct {
  uint32_t block; // in the graph
  uint32_t edges[EDGE_COUNT];
  uint8_t closing;                // a bit for each edge that is no longer to be followed
  uint32_t turn;                  // in which it was made
  uint32_t chosen_in, copy;       // the turn in which it was last chosen, and its copy there
  uint32_t first_copy, next_copy; // the copies that stand before it, as a list
  uint32_t start;                 // its first instruction in the new code
  // For peel.c's search, which is Tarjan's:
  uint32_t number, lowest;
  uint32_t loop; // the head of the loop that it is in, or NONE
  uint8_t edges_followed;
  bool is_open;
} Piece;

typedef struct {
  Arena *arena;
  const Graph *graph;
  const Stacks *stacks;
  LIST(Piece) all;
  Indices path, open; // of the search
  Indices chosen;     // in this turn
  uint32_t turns;     // each copies one set of pieces
  uint32_t size;      // of the work so far, in instructions
} Pieces;

typedef struct {
  const Code *code;
  uint32_t *sources; // by instruction: the one that it was made from, or NONE
  uint32_t *turns;   // by instruction: the turn in which it was copied, or 0
} Copied;

static inline Piece *piece_at(const Pieces *pieces, uint32_t number) {
  return &pieces->all.items[number];
}

static inline const BasicBlock *block_of(const Pieces *pieces, uint32_t piece) {
  return &pieces->graph->blocks.items[piece_at(pieces, piece)->block];
}

static inline uint32_t open_edge(const Piece *piece, unsigned edge) {
  return piece->closing >> edge & 1 ? NONE : piece->edges[edge];
}

// ---- pieces.c ----

bool pieces_make(Arena *arena, const Stacks *stacks, Pieces *pieces);
// Copies may make the code some times longer, and no more.
bool pieces_have_room(const Pieces *pieces);
// Of the stack at its start.
uint32_t piece_depth(const Pieces *pieces, uint32_t piece);
// It only passes control on. The compiler leaves some such out of their handler's range.
bool piece_is_idle(const Pieces *pieces, uint32_t piece);
bool jumps_backward(const Code *code);
void pieces_start_turn(Pieces *pieces);
void piece_choose(Pieces *pieces, uint32_t number);
// It starts with the same edges.
uint32_t piece_duplicate(Pieces *pieces, uint32_t number);
// The same for a piece that is chosen, but only once in a turn.
uint32_t piece_copy(Pieces *pieces, uint32_t number);
// Puts the pieces from `first` on before `head`, in the order of the code.
void pieces_place(Pieces *pieces, uint32_t head, uint32_t first);
bool pieces_write(Pieces *pieces, Copied *copied);

// ---- The passes. False if there is nothing to do, or on failure. ----

bool blocks_unshare(Arena *arena, const Stacks *stacks, Copied *copied);
bool entrances_separate(Arena *arena, const Stacks *stacks, Copied *copied);
bool loops_peel(Arena *arena, const Stacks *stacks, Copied *copied);
