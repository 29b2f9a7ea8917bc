// Backward analysis: which variables may still be read.
#include "analysis/describe.h"
#include "analysis/variables.h"

#include <string.h>

// As in `model.eval()`: the builtin needs an argument.
static bool is_called_bare(const Code *code, uint32_t index) {
  uint32_t next = index + 1;
  if (next < code->instrs.count && code_at(code, next)->op == OP_PRECALL)
    next++;
  return next < code->instrs.count && call_plain_argument_count(code, next) == 0;
}

bool reads_locals_by_name(const Code *code, uint32_t index) {
  static const char *const READERS[] = {"locals", "vars", "dir", "exec", "f_locals"};
  const Instr *instr = code_at(code, index);
  if (code_info(code, index)->operand != OPERAND_NAME)
    return false;
  if (object_is_text(instr->value, "eval"))
    return instr->op == OP_LOAD_GLOBAL || !is_called_bare(code, index);
  for (size_t reader = 0; reader < LENGTH(READERS); reader++)
    if (object_is_text(instr->value, READERS[reader]))
      return true;
  return false;
}

uint32_t first_reader_of_locals(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (reads_locals_by_name(code, i))
      return i;
  return NONE;
}

static Bits *entry_of(const Liveness *liveness, uint32_t block) {
  return block == NONE ? NULL : liveness->entries + (size_t)block * liveness->words;
}

static void live_from(const Liveness *liveness, uint32_t index, Bits *live) {
  const Code *code = liveness->graph->stacks->code;
  const BasicBlock *block = &liveness->graph->blocks.items[liveness->graph->block_of[index]];
  const Bits *handler = entry_of(liveness, block->handler);
  const uint32_t edges[] = {block->next, block->jump, block->handler};
  memset(live, 0, liveness->words * sizeof *live);
  for (size_t edge = 0; edge < LENGTH(edges); edge++)
    if (edges[edge] != NONE)
      bits_unite(live, entry_of(liveness, edges[edge]), liveness->words);
  for (uint32_t i = block->end; i-- > index;) {
    VariableUse uses[2];
    for (unsigned nth = instr_variable_uses(code->version, code_at(code, i), uses); nth-- > 0;)
      bits_put(live, uses[nth].slot,
               uses[nth].access != ACCESS_STORE || (handler && bits_has(handler, uses[nth].slot)));
  }
}

bool liveness_solve(Arena *arena, Liveness *liveness) {
  const Graph *graph = liveness->graph;
  Bits *live = TAKE(arena, Bits, liveness->words);
  if (!arena_ok(arena))
    return false;
  for (bool changed = !liveness->keeps_all; changed;) {
    changed = false;
    for (uint32_t i = graph->order.count; i-- > 0;) {
      uint32_t block = graph->order.items[i];
      live_from(liveness, graph->blocks.items[block].first, live);
      changed |= bits_unite(entry_of(liveness, block), live, liveness->words);
    }
  }
  return true;
}

Liveness *liveness_analyse(Arena *arena, const Graph *graph) {
  if (!graph)
    return NULL;
  const Code *code = graph->stacks->code;
  uint32_t words = bits_words(code->variables.count);
  Liveness liveness = {graph, words, graph_sets(arena, graph, words),
                       first_reader_of_locals(code) != NONE};
  return liveness_solve(arena, &liveness) ? arena_copy(arena, &liveness, 1, sizeof liveness) : NULL;
}

void liveness_demand(Liveness *liveness, uint32_t index, uint32_t slot) {
  bits_put(entry_of(liveness, liveness->graph->block_of[index]), slot, true);
}

const Bits *live_before(Arena *arena, const Liveness *liveness, uint32_t index) {
  Bits *live = TAKE(arena, Bits, liveness->words);
  if (live && liveness->keeps_all)
    memset(live, 0xff, liveness->words * sizeof *live);
  else if (live)
    live_from(liveness, index, live);
  return live;
}
