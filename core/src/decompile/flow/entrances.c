// A part of a split starts in the middle of a try, a with or a handler. A later turn of a loop can
// enter the same block at its top, even if the part always ends before it gets round, so that
// peel.c sees no loop. A split that re-enters a with does so several times, under one handler. Here
// each entrance to a block gets its own copy of the block and of its handler.
//
// The walk follows the flow from the start, and keeps track of the blocks that are open. The first
// entrance that it finds to a block takes that block as it is. Any other starts an *edition*: a set
// of copies, which lasts until the block is left.
#include "decompile/flow/pieces.h"

#include "code/generated_names.h"
#include "decompile/flow/flow.h"

#include <string.h>

enum { MAX_OPEN = 64 };

typedef struct OpenBlock OpenBlock;

typedef struct {
  uint32_t *visits;      // by basic block: the latest, or NONE
  OpenBlock **entrances; // by the basic block of a handler: a list
  uint32_t lowest;       // of the basic blocks that it has
} Edition;

struct OpenBlock {
  uint32_t handler, entrance; // basic blocks
  uint32_t token;             // see token_at
  const Edition *source;      // of the code that has entered it
  Edition *edition;
  OpenBlock *outer, *next_entrance;
  OpenBlock *running; // the same once its handler has started; that one has NULL here
};

typedef struct {
  uint32_t block;
  OpenBlock *open;            // the innermost
  uint32_t edges[EDGE_COUNT]; // to visits
  uint32_t other;             // an earlier visit to the same basic block in that edition, or NONE
  uint32_t piece;             // that stands for it in the new code
} Visit;

typedef struct {
  Pieces pieces;
  LIST(Visit) visits;
  LIST(Edition *) editions;
  Edition *original;
} Walk;

static const BasicBlock *basic_block(const Walk *walk, uint32_t number) {
  return &walk->pieces.graph->blocks.items[number];
}

// That of a generator's whole body is no block of the text.
static uint32_t handler_of(const Walk *walk, uint32_t number) {
  uint32_t handler = basic_block(walk, number)->handler;
  bool is_implied = handler != NONE && converts_stop_iteration(walk->pieces.stacks->code,
                                                               basic_block(walk, handler)->first);
  return is_implied ? NONE : handler;
}

static Edition *edition_new(Walk *walk) {
  Arena *arena = walk->pieces.arena;
  uint32_t count = walk->pieces.graph->blocks.count;
  Edition blank = {arena_nones(arena, count), NEW(arena, OpenBlock *, count), NONE};
  Edition *edition = arena_copy(arena, &blank, 1, sizeof blank);
  walk->pieces.size += count / 8; // for the two tables
  return arena_ok(arena) && APPEND(arena, walk->editions, edition) ? edition : NULL;
}

// ---- Leaving blocks ----

// 3.10 leaves nothing out of a block.
static bool is_idle(const Walk *walk, uint32_t number) {
  return walk->pieces.stacks->code->version->has_exception_table &&
         piece_is_idle(&walk->pieces, number);
}

// Whether it is that handler, or that of a block around it.
static bool is_or_encloses(const Walk *walk, uint32_t outer, uint32_t handler) {
  for (unsigned hops = 0; handler != NONE && handler != outer && hops < MAX_OPEN; hops++)
    handler = handler_of(walk, handler);
  return handler == outer;
}

static uint32_t past_idle(const Walk *walk, uint32_t number) {
  for (unsigned hops = 0; is_idle(walk, number) && hops < MAX_OPEN; hops++) {
    const BasicBlock *block = basic_block(walk, number);
    number = block->next == NONE ? block->jump : block->next;
  }
  return number;
}

// The handler of the innermost block that it is in. A SETUP_ instruction counts as in its own, and
// a test that has no handler as in all that both of its ways are in, if they differ.
static uint32_t innermost_handler(const Walk *walk, uint32_t number) {
  const BasicBlock *block = basic_block(walk, number);
  if (code_info(walk->pieces.stacks->code, block->first)->flow == FLOW_SETUP)
    return piece_at(&walk->pieces, number)->edges[JUMP];
  uint32_t handler = handler_of(walk, number);
  if (handler != NONE || block->next == NONE || block->jump == NONE || !is_idle(walk, number))
    return handler;
  uint32_t ways[] = {past_idle(walk, block->next), past_idle(walk, block->jump)};
  if (ways[0] == ways[1])
    return NONE;
  uint32_t other = handler_of(walk, ways[1]);
  handler = handler_of(walk, ways[0]);
  for (unsigned hops = 0; !is_or_encloses(walk, handler, other) && hops < MAX_OPEN; hops++)
    handler = handler == NONE ? NONE : handler_of(walk, handler);
  return handler;
}

// From 3.11 a running handler has one of its own, which keeps what that one has saved.
static bool is_cleanup_at(const Walk *walk, uint32_t handler) {
  return code_op(walk->pieces.stacks->code, basic_block(walk, handler)->first) == OP_COPY;
}

// Whether the stack there has the exception of that block's handler.
static bool has_exception_of(const Walk *walk, const OpenBlock *open, uint32_t number) {
  const Stacks *stacks = walk->pieces.stacks;
  uint32_t floor = kept_stack(stacks, basic_block(walk, open->handler)->first)->depth;
  floor -= floor && is_cleanup_at(walk, open->handler);
  for (const Slot *slot = stacks->before[basic_block(walk, number)->first]; slot->depth > floor;
       slot = slot->below)
    if (slot->kind == SLOT_SAVED_EXCEPTION || slot->output == OUTPUT_CAUGHT)
      return true;
  return false;
}

// NULL if the stack there is not as deep as what the handler keeps, and `above` more.
static const Slot *kept_slot_at(const Walk *walk, uint32_t handler, uint32_t number,
                                uint32_t above) {
  const Stacks *stacks = walk->pieces.stacks;
  const Slot *top = stacks->before[basic_block(walk, number)->first];
  if (!top || !stacks->before[basic_block(walk, handler)->first])
    return NULL;
  uint32_t depth = kept_stack(stacks, basic_block(walk, handler)->first)->depth + above;
  return depth && top->depth >= depth ? slot_below(top, top->depth - depth) : NULL;
}

static bool is_of_with(const Walk *walk, uint32_t handler) {
  const Code *code = walk->pieces.stacks->code;
  uint32_t first = basic_block(walk, handler)->first;
  return code_op(code, first + (code_op(code, first) == OP_PUSH_EXC_INFO)) == OP_WITH_EXCEPT_START;
}

// The PUSH_EXC_INFO that has saved the slot, if no exception leads to that. Otherwise NONE.
static uint32_t reentry_of(const Walk *walk, const Slot *slot) {
  const Stacks *stacks = walk->pieces.stacks;
  bool is_reentry = slot && !slot->merge && slot->kind == SLOT_SAVED_EXCEPTION &&
                    code_op(stacks->code, slot->producer) == OP_PUSH_EXC_INFO &&
                    stacks->before[slot->producer]->output != OUTPUT_CAUGHT;
  return is_reentry ? slot->producer : NONE;
}

// What tells one run of a block from the next, though one basic block may end the one and start the
// other: the instruction that pushed a with's exit, or that entered a handler again. Or NONE.
static uint32_t token_at(const Walk *walk, uint32_t handler, uint32_t number) {
  const Slot *slot = kept_slot_at(walk, handler, number, 0);
  uint32_t first = basic_block(walk, number)->first;
  if (code_op(walk->pieces.stacks->code, first) == OP_SETUP_WITH &&
      piece_at(&walk->pieces, number)->edges[JUMP] == handler)
    return first;
  if (is_of_with(walk, handler))
    return slot && !slot->merge && slot->kind == SLOT_WITH_EXIT ? slot->producer : NONE;
  return is_cleanup_at(walk, handler) ? reentry_of(walk, slot) : NONE;
}

static bool stays_open(const Walk *walk, const OpenBlock *open, uint32_t from, uint32_t to) {
  if (!open->running)
    return has_exception_of(walk, open, to) &&
           reentry_of(walk, kept_slot_at(walk, open->handler, to, 1)) == NONE;
  uint32_t token = token_at(walk, open->handler, to);
  if (token != NONE && token != open->token)
    return false;
  if (is_cleanup_at(walk, open->handler) && has_exception_of(walk, open, from))
    return has_exception_of(walk, open, to);
  // A with lasts as long as its exit, also where a split moves values outside its handler's range.
  if (open->token != NONE && is_of_with(walk, open->handler)) {
    const Slot *exit = kept_slot_at(walk, open->handler, to, 0);
    if (!exit || exit->kind == SLOT_WITH_EXIT)
      return exit != NULL;
  }
  return is_or_encloses(walk, open->handler, innermost_handler(walk, to)) || is_idle(walk, to);
}

// ---- Entering blocks ----

static OpenBlock *find_open(OpenBlock *open, uint32_t handler) {
  while (open && (open->handler != handler || !open->running))
    open = open->outer;
  return open;
}

static bool only_raises(const Code *code, uint32_t setup) {
  return code_op(code, setup) == OP_SETUP_FINALLY && code_op(code, setup + 2) == OP_RAISE_VARARGS &&
         code_at(code, setup)->target == setup + 3;
}

// On 3.10 a prologue has a handler of its own in the place of the one that it enters again, and
// then jumps into the real one's code. It raises into that, and at once into a second.
static bool is_stand_in(const Walk *walk, uint32_t handler) {
  enum { MAX_DISTANCE = 8 };
  const Code *code = walk->pieces.stacks->code;
  uint32_t first = basic_block(walk, handler)->first;
  for (uint32_t i = first; i < first + MAX_DISTANCE && only_raises(code, first - 3); i++)
    if (only_raises(code, i))
      return true;
  return false;
}

static OpenBlock *enter(Walk *walk, OpenBlock *outer, uint32_t handler, uint32_t entrance,
                        const Edition *source) {
  Edition *edition = outer ? outer->edition : walk->original;
  OpenBlock **list = &edition->entrances[handler];
  uint32_t token = token_at(walk, handler, entrance);
  for (OpenBlock *known = *list; known; known = known->next_entrance)
    if (token == NONE ? known->entrance == entrance
                      : known->token == token && known->source == source)
      return known;
  OpenBlock *pair = NEW(walk->pieces.arena, OpenBlock, 2);
  edition = *list || is_stand_in(walk, handler) ? edition_new(walk) : edition;
  if (!pair || !edition)
    return NULL;
  pair[1] = (OpenBlock){handler, entrance, token, source, edition, outer};
  pair[0] = (OpenBlock){handler, entrance, token, source, edition, outer, *list, &pair[1]};
  return *list = pair;
}

// What is open once control has passed from one basic block to another.
static OpenBlock *pass(Walk *walk, OpenBlock *open, uint32_t from, uint32_t to) {
  uint32_t handlers[MAX_OPEN], count = 0;
  const Edition *source = open ? open->edition : walk->original;
  while (open && !stays_open(walk, open, from, to))
    open = open->outer;
  for (uint32_t handler = innermost_handler(walk, to);
       handler != NONE && count < MAX_OPEN && !find_open(open, handler);
       handler = handler_of(walk, handler))
    handlers[count++] = handler;
  while (count && arena_ok(walk->pieces.arena))
    open = enter(walk, open, handlers[--count], to, source);
  return open;
}

// ---- The walk ----

// An idle basic block has nothing to tell which blocks it is in, so it is visited once for each.
static uint32_t visit(Walk *walk, uint32_t block, OpenBlock *open) {
  Edition *edition = open ? open->edition : walk->original;
  uint32_t first = edition->visits[block], known = first;
  while (known != NONE && is_idle(walk, block) && walk->visits.items[known].open != open)
    known = walk->visits.items[known].other;
  if (known != NONE)
    return known;
  if (!APPEND(walk->pieces.arena, walk->visits, (Visit){block, open, .other = first}))
    return NONE;
  edition->lowest = block < edition->lowest ? block : edition->lowest;
  walk->pieces.size += basic_block(walk, block)->end - basic_block(walk, block)->first;
  return edition->visits[block] = walk->visits.count - 1;
}

static uint32_t visit_handler(Walk *walk, OpenBlock *open, uint32_t from, uint32_t handler) {
  const OpenBlock *own = find_open(open, handler);
  return visit(walk, handler, pass(walk, own ? own->running : NULL, from, handler));
}

// What takes the result must stand right after the await, so it stays in the same edition.
static bool ends_await(const Walk *walk, uint32_t number) {
  const BasicBlock *block = basic_block(walk, number);
  return code_op(walk->pieces.stacks->code, block->end - 1) == OP_SEND &&
         is_or_encloses(walk, handler_of(walk, block->jump), handler_of(walk, number));
}

static void follow(Walk *walk, uint32_t number) {
  const Visit from = walk->visits.items[number];
  const uint32_t *targets = piece_at(&walk->pieces, from.block)->edges;
  const Code *code = walk->pieces.stacks->code;
  bool sets_up = code_info(code, basic_block(walk, from.block)->end - 1)->flow == FLOW_SETUP;
  uint32_t edges[EDGE_COUNT] = {NONE, NONE, NONE};
  if (targets[NEXT] != NONE)
    edges[NEXT] = visit(walk, targets[NEXT], pass(walk, from.open, from.block, targets[NEXT]));
  if (targets[JUMP] != NONE && sets_up)
    edges[JUMP] = visit_handler(walk, from.open, from.block, targets[JUMP]);
  else if (targets[JUMP] != NONE && ends_await(walk, from.block))
    edges[JUMP] = visit(walk, targets[JUMP], from.open);
  else if (targets[JUMP] != NONE)
    edges[JUMP] = visit(walk, targets[JUMP], pass(walk, from.open, from.block, targets[JUMP]));
  if (targets[HANDLER] != NONE)
    edges[HANDLER] = visit_handler(walk, from.open, from.block, targets[HANDLER]);
  memcpy(walk->visits.items[number].edges, edges, sizeof edges);
}

// ---- The new code ----

static void copy_edition(Walk *walk, const Edition *edition) {
  Pieces *pieces = &walk->pieces;
  uint32_t first = pieces->all.count;
  bool is_original = edition == walk->original;
  for (uint32_t block = 0; block < pieces->graph->blocks.count; block++) {
    for (uint32_t number = edition->visits[block]; number != NONE;) {
      Visit *one = &walk->visits.items[number];
      number = one->other;
      one->piece = is_original && number == NONE ? block : piece_duplicate(pieces, block);
    }
    if (is_original) {
      pieces_place(pieces, block, first);
      first = pieces->all.count;
    }
  }
  if (!is_original && edition->lowest != NONE)
    pieces_place(pieces, edition->lowest, first);
}

static bool write_visits(Walk *walk, Copied *copied) {
  Pieces *pieces = &walk->pieces;
  for (uint32_t i = 0; i < walk->editions.count; i++, pieces->turns++)
    copy_edition(walk, walk->editions.items[i]);
  for (uint32_t i = 0; i < walk->visits.count; i++) {
    const Visit *one = &walk->visits.items[i];
    for (unsigned edge = 0; edge < EDGE_COUNT; edge++)
      piece_at(pieces, one->piece)->edges[edge] =
          one->edges[edge] == NONE ? NONE : walk->visits.items[one->edges[edge]].piece;
  }
  return pieces_have_room(pieces) && pieces_write(pieces, copied);
}

static bool can_enter_twice(const Code *code) {
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (strncmp(code_variable_name(code, slot), FACTORY_PREFIX, strlen(FACTORY_PREFIX)) == 0)
      return true;
  return is_name_of_part(object_text(code->header.name)) && jumps_backward(code);
}

bool entrances_separate(Arena *arena, const Stacks *stacks, Copied *copied) {
  const Code *code = stacks->code;
  Walk walk = {0};
  if (!can_enter_twice(code) || !has_handlers(code) || !pieces_make(arena, stacks, &walk.pieces))
    return false;
  walk.original = edition_new(&walk);
  if (!walk.original)
    return false;
  visit(&walk, 0, pass(&walk, NULL, 0, 0));
  for (uint32_t i = 0; i < walk.visits.count; i++) {
    if (!pieces_have_room(&walk.pieces))
      return false;
    follow(&walk, i);
  }
  walk.pieces.size = 0; // the copies are counted again as they are made
  return arena_ok(arena) && walk.editions.count > 1 && write_visits(&walk, copied);
}
