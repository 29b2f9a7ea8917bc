#include "analysis/graph.h"

static uint32_t handler_at(const Stacks *stacks, uint32_t index) {
  return stacks->before[index] ? stacks_handler_target(stacks, index) : NONE;
}

// Leaves a 1 in `starts` at the first instruction of each block.
static void mark_starts(const Stacks *stacks, const Indices *cuts, uint32_t *starts) {
  const Code *code = stacks->code;
  uint32_t handler = NONE;
  starts[0] = 1;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const OpInfo *info = code_info(code, i);
    if (info->flow != FLOW_NEXT ||
        (stacks->before[i] && i + 1 < code->instrs.count && !stacks->before[i + 1]))
      starts[i + 1] = 1;
    if (op_jumps(info))
      starts[code_at(code, i)->target] = 1;
    uint32_t previous = handler;
    handler = handler_at(stacks, i);
    if (handler != previous)
      starts[i] = 1;
    if (handler != NONE)
      starts[handler] = 1;
  }
  for (uint32_t i = 0; cuts && i < cuts->count; i++)
    starts[cuts->items[i]] = 1;
}

static bool cut_blocks(Arena *arena, Graph *graph) {
  uint32_t length = graph->stacks->code->instrs.count;
  uint32_t count = 0;
  for (uint32_t i = 0; i < length; i++) {
    count += graph->block_of[i];
    graph->block_of[i] = count - 1;
  }
  BasicBlock *blocks = NEW(arena, BasicBlock, count);
  if (!blocks)
    return false;
  for (uint32_t i = 0; i < length; i++)
    blocks[graph->block_of[i]].end = i + 1;
  for (uint32_t number = 0; number < count; number++) {
    blocks[number].first = number ? blocks[number - 1].end : 0;
    blocks[number].reachable = graph->stacks->before[blocks[number].first] != NULL;
  }
  graph->blocks.items = blocks;
  graph->blocks.count = graph->blocks.capacity = count;
  return true;
}

static void link_blocks(Graph *graph) {
  const Code *code = graph->stacks->code;
  for (uint32_t number = 0; number < graph->blocks.count; number++) {
    BasicBlock *block = &graph->blocks.items[number];
    const OpInfo *last = code_info(code, block->end - 1);
    uint32_t handler = handler_at(graph->stacks, block->first);
    bool jumps = last->flow == FLOW_BRANCH || last->flow == FLOW_JUMP;
    block->next = op_falls_through(last) && number + 1 < graph->blocks.count ? number + 1 : NONE;
    block->jump = jumps ? graph->block_of[code_at(code, block->end - 1)->target] : NONE;
    block->handler = handler == NONE ? NONE : graph->block_of[handler];
  }
}

static bool order_blocks(Arena *arena, Graph *graph) {
  enum { EDGES = 3 };
  uint32_t count = graph->blocks.count;
  uint8_t *visits = NEW(arena, uint8_t, count); // one more than the edges followed
  uint32_t *path = TAKE(arena, uint32_t, count);
  uint32_t *order = TAKE(arena, uint32_t, count);
  if (!visits || !path || !order)
    return false;
  uint32_t placed = 0;
  path[0] = 0;
  visits[0] = 1;
  for (uint32_t depth = 1; depth > 0;) {
    uint32_t number = path[depth - 1];
    const BasicBlock *block = &graph->blocks.items[number];
    if (visits[number] > EDGES) {
      order[count - ++placed] = path[--depth];
      continue;
    }
    uint32_t edges[EDGES] = {block->handler, block->jump, block->next};
    uint32_t to = edges[visits[number]++ - 1];
    if (to != NONE && !visits[to] && graph->blocks.items[to].reachable) {
      visits[to] = 1;
      path[depth++] = to;
    }
  }
  graph->order = (Indices){order + count - placed, placed, placed};
  return true;
}

Graph *graph_build(Arena *arena, const Stacks *stacks, const Indices *cuts) {
  if (!stacks)
    return NULL;
  Graph *graph = NEW(arena, Graph, 1);
  uint32_t *block_of = NEW(arena, uint32_t, stacks->code->instrs.count + 1);
  if (!graph || !block_of)
    return NULL;
  *graph = (Graph){.stacks = stacks, .block_of = block_of};
  if (!stacks->code->instrs.count)
    return graph;
  mark_starts(stacks, cuts, block_of);
  if (!cut_blocks(arena, graph))
    return NULL;
  link_blocks(graph);
  return order_blocks(arena, graph) ? graph : NULL;
}

void *graph_is_too_large(Arena *arena, const Graph *graph) {
  fail(arena->error, ERROR_LIMIT, NONE,
       "%.100s is past the limit of analysis: basic blocks times variables exceed a thousand "
       "million",
       object_text(graph->stacks->code->header.name));
  return NULL;
}

Bits *graph_sets(Arena *arena, const Graph *graph, uint32_t words) {
  if ((uint64_t)graph->blocks.count * words > MAX_SET_WORDS)
    return graph_is_too_large(arena, graph);
  return NEW(arena, Bits, (size_t)graph->blocks.count * words);
}
