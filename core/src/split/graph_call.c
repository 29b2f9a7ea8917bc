// Moves the straight-line code before each break into __compiled_fn_N, as if it were compiled.
#include "split/graph_call.h"

#include "analysis/describe.h"
#include "analysis/transfer.h"
#include "analysis/verify.h"
#include "rewrite/sources.h"

typedef struct {
  Prepared *prepared;
  uint32_t first, end;           // the instructions that move
  Indices inputs, cells, stored; // variables
  uint32_t *slots, *first_store; // by variable: its slot in the graph, and where it is assigned
  LIST(const Slot *) left;       // what the run leaves on the stack, from the top
} Run;

// ---- Which instructions move ----

static bool touches_frame(Op op) {
  return op == OP_POP_BLOCK || op == OP_POP_EXCEPT || op == OP_PUSH_EXC_INFO || op == OP_END_FOR ||
         op == OP_BEFORE_WITH || op == OP_LOAD_SPECIAL || op == OP_MAKE_CELL || op == OP_RESUME ||
         op == OP_RETURN_GENERATOR || op == OP_GEN_START;
}

// If the graph raises, what it stored is lost, which a handler of this function would notice. And
// the function keeps a rebound variable's old value until the graph returns, which a driver must
// not.
static bool can_move_store(const Prepared *prepared, uint32_t index) {
  return stacks_handler_target(prepared->stacks, index) == NONE &&
         (!prepared->hand_over->keeps_lifetimes ||
          prepared->facts.slots->found[index] == BINDING_UNBOUND);
}

// A deletion stays where the analysis of what is bound can see it.
static bool can_move(const Prepared *prepared, uint32_t index) {
  const Instr *instr = code_at(prepared->code, index);
  const OpInfo *info = code_info(prepared->code, index);
  if (info->flow != FLOW_NEXT || touches_frame(instr->op) || info->access == ACCESS_DELETE ||
      suspension_of(&prepared->suspensions, index))
    return false;
  if (info->operand != OPERAND_LOCAL && info->operand != OPERAND_CELL)
    return true;
  if (prepared->code->variables.items[instr->arg].kind & (VARIABLE_CELL | VARIABLE_FREE))
    return closes_over(prepared, instr->arg) && !may_find_cell_empty(prepared, index);
  if (info->access == ACCESS_STORE)
    return can_move_store(prepared, index);
  return info->access < ACCESS_TAKE && prepared->facts.slots->found[index] == BINDING_BOUND;
}

// The loads that lead up to the breaking instruction stay beside it.
static bool only_loads(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  const OpInfo *info = code_info(code, index);
  return op == OP_LOAD_ATTR || op == OP_LOAD_METHOD || op == OP_SWAP ||
         (!op_pops(info, code_at(code, index)->arg) && info->push_count);
}

// The longest run that ends there, within the basic block.
static bool find_run_up_to(Run *run, uint32_t end, uint32_t block_start) {
  Prepared *prepared = run->prepared;
  const Code *code = prepared->code;
  run->first = run->end = end;
  run->left.count = 0;
  uint64_t lowest = NONE;
  for (uint32_t i = run->end; i > block_start && can_move(prepared, i - 1); i--) {
    uint32_t depth = prepared->stacks->before[i - 1]->depth;
    uint64_t reached = depth - instr_stack_need(code->version, code_at(code, i - 1));
    lowest = reached < lowest ? reached : lowest;
    if (depth == lowest && code_group_start(code, i - 1) == i - 1)
      run->first = i - 1;
  }
  uint32_t base = prepared->stacks->before[run->first]->depth;
  for (const Slot *slot = prepared->stacks->before[run->end]; slot->depth > base;
       slot = slot->below)
    if ((slot->holds != HOLDS_OBJECT && slot->kind != SLOT_NULL) ||
        !APPEND(prepared->arena, run->left, slot))
      return false;
  return run->first < run->end;
}

static uint32_t start_of_block(const Prepared *prepared, uint32_t index) {
  const Graph *graph = prepared->facts.graph;
  return graph->blocks.items[graph->block_of[index]].first;
}

static bool find_run_at_break(Run *run, const Break *at) {
  const Code *code = run->prepared->code;
  uint32_t block_start = start_of_block(run->prepared, at->index);
  uint32_t end = code_group_start(code, at->index);
  while (end > block_start && only_loads(code, end - 1))
    end--;
  return find_run_up_to(run, end, block_start);
}

// Whether all that the stack holds before the instruction is still there at the break.
static bool lasts_until(const Stacks *stacks, uint32_t index, const Break *at) {
  const Slot *then = stacks->before[at->index];
  const Slot *now = stacks->before[index];
  return now->depth <= then->depth && slot_below(then, then->depth - now->depth) == now;
}

// Where a `with` or `try` starts just before the break, the statements before that can move.
static bool find_run_before_block(Run *run, const Break *at, uint32_t earliest) {
  const Prepared *prepared = run->prepared;
  const Code *code = prepared->code;
  for (uint32_t end = start_of_block(prepared, at->index); end > earliest; end--) {
    const OpInfo *info = code_info(code, end - 1);
    if (!prepared->stacks->before[end - 1] || (info->flow != FLOW_NEXT && info->flow != FLOW_SETUP))
      return false;
    bool ends_statement = info->pop_count && !info->push_count && can_move(prepared, end - 1);
    uint32_t block_start = start_of_block(prepared, end - 1);
    if (ends_statement && lasts_until(prepared->stacks, end, at) &&
        find_run_up_to(run, end, block_start))
      return true;
  }
  return false;
}

static bool find_run(Run *run, uint32_t number) {
  const Prepared *prepared = run->prepared;
  const Break *at = &prepared->breaks.items[number];
  if (at->callee || suspension_of(&prepared->suspensions, at->index))
    return false;
  return find_run_at_break(run, at) ||
         find_run_before_block(run, at, number ? at[-1].index + 1 : 0);
}

static bool list_variables(Run *run) {
  Arena *arena = run->prepared->arena;
  const Code *code = run->prepared->code;
  run->slots = arena_nones(arena, code->variables.count);
  run->first_store = arena_nones(arena, code->variables.count);
  for (uint32_t i = run->first; i < run->end && arena_ok(arena); i++) {
    VariableUse uses[2];
    if (!instr_variable_uses(code->version, code_at(code, i), uses))
      continue;
    uint32_t slot = uses[0].slot;
    if (uses[0].access == ACCESS_STORE && run->first_store[slot] == NONE) {
      run->first_store[slot] = i;
      (void)APPEND(arena, run->stored, slot);
    } else if (run->first_store[slot] == NONE && run->slots[slot] == NONE) {
      run->slots[slot] = 0;
      Indices *list = closes_over(run->prepared, slot) ? &run->cells : &run->inputs;
      (void)APPEND(arena, *list, slot);
    }
  }
  return arena_ok(arena);
}

// Whether the head can load the slot's value itself, so that the graph need not return it.
static bool find_own_source(const Run *run, const Slot *slot, SourceForm *form) {
  const Code *code = run->prepared->code;
  const Instr *instr = code_at(code, slot->producer);
  if (slot->kind == SLOT_NULL)
    *form = (SourceForm){.kind = SOURCE_NULL};
  else if (instr->op == OP_LOAD_CONST)
    *form = (SourceForm){.kind = SOURCE_CONSTANT, .value = instr->value};
  else if (instr->op == OP_LOAD_FAST && !closes_over(run->prepared, instr->arg) &&
           run->first_store[instr->arg] > slot->producer)
    *form = (SourceForm){.kind = SOURCE_LOCAL, .slot = instr->arg};
  else
    return false;
  return true;
}

// ---- The graph ----

static void declare_variables(Run *run, Builder *builder) {
  const Variable *variables = run->prepared->code->variables.items;
  for (uint32_t i = 0; i < run->stored.count; i++)
    run->slots[run->stored.items[i]] = NONE;
  for (uint32_t i = 0; i < run->inputs.count; i++)
    run->slots[run->inputs.items[i]] =
        builder_parameter(builder, variables[run->inputs.items[i]].name, VARIABLE_LOCAL);
  for (uint32_t i = 0; i < run->stored.count; i++)
    if (run->slots[run->stored.items[i]] == NONE)
      run->slots[run->stored.items[i]] =
          builder_variable(builder, variables[run->stored.items[i]].name, VARIABLE_LOCAL);
  for (uint32_t i = 0; i < run->cells.count; i++)
    run->slots[run->cells.items[i]] =
        builder_variable(builder, variables[run->cells.items[i]].name, VARIABLE_FREE);
}

// Every assigned local is returned, live or not, so that nothing is freed early.
static void return_outputs(const Run *run, Builder *builder) {
  Indices outputs = {0};
  builder_explain(builder, ROLE_GRAPH_OUTPUT, NULL);
  for (uint32_t i = 0; i < run->left.count; i++) {
    uint32_t temporary = builder_temporary(builder, "___out");
    builder_add(builder, OP_STORE_FAST, temporary);
    if (!find_own_source(run, run->left.items[i], &(SourceForm){0}))
      (void)APPEND(builder->arena, outputs, temporary);
  }
  for (uint32_t i = outputs.count; i-- > 0;)
    builder_add(builder, OP_LOAD_FAST, outputs.items[i]);
  for (uint32_t i = 0; i < run->stored.count; i++)
    builder_add(builder, OP_LOAD_FAST, run->slots[run->stored.items[i]]);
  builder_add(builder, OP_BUILD_TUPLE, outputs.count + run->stored.count);
  builder_add(builder, OP_RETURN_VALUE, 0);
}

static Piece write_graph(Run *run, const char *name) {
  Arena *arena = run->prepared->arena;
  const Code *code = run->prepared->code;
  const Object *no_docstring = object_singleton(OBJECT_NONE);
  CodeHeader header = header_like(&code->header, run->inputs.count);
  header.first_line = nearest_line(code, run->first);
  header_rename(arena, &header, name);
  Builder builder;
  builder_start(&builder, arena, code->version, &header);
  builder.name_suffix = run->prepared->suffix;
  builder.code.constants = object_tuple(arena, &no_docstring, 1);
  declare_variables(run, &builder);
  builder_explain(&builder, ROLE_PREFIX, NULL);
  emit_prefix(&builder, false);
  for (uint32_t i = run->first; i < run->end; i++) {
    VariableUse uses[2];
    Instr *instr = builder_append(&builder, code_at(code, i));
    instr->handler = NONE;
    if (instr_variable_uses(code->version, instr, uses))
      instr->arg = run->slots[instr->arg];
  }
  builder.position = code_at(code, run->end - 1)->position;
  return_outputs(run, &builder);
  Code *graph = builder_finish(&builder);
  return (Piece){.kind = PIECE_GRAPH, .code = graph, .object = assemble_verified(arena, graph)};
}

// ---- Its call ----

static void rebuild(const Run *run, Builder *builder, uint32_t outputs) {
  Sources sources = sources_new(builder->arena);
  Indices wanted = {0};
  uint32_t taken = 0;
  for (uint32_t i = run->left.count; i-- > 0;) {
    SourceForm form;
    uint32_t source = find_own_source(run, run->left.items[i], &form)
                          ? source_add(&sources, form)
                          : source_graph_output(&sources, outputs, taken++);
    (void)APPEND(builder->arena, wanted, source);
  }
  emit_sources(builder, &sources, wanted.items, wanted.count);
  for (uint32_t i = 0; i < run->stored.count; i++) {
    uint32_t source = source_graph_output(&sources, outputs, taken++);
    emit_sources(builder, &sources, &source, 1);
    builder_add(builder, OP_STORE_FAST, run->stored.items[i]);
  }
}

static void call_graph(Run *run, Builder *builder, uint32_t number) {
  Arena *arena = builder->arena;
  const char *name = arena_printf(arena, GRAPH_PREFIX "%u", number);
  const char *result = arena_printf(arena, "graph_out_%u", number);
  Piece graph = write_graph(run, name);
  uint32_t outputs = builder_generated_local(builder, result);
  if (!arena_ok(arena) || !APPEND(arena, run->prepared->graphs, graph))
    return;
  int32_t line = graph.code->header.first_line;
  builder->origin = NONE;
  builder->position = (Position){line, line, -1, -1};
  builder_explain(builder, ROLE_CALL_GRAPH, name);
  emit_before_callable(builder);
  emit_function(builder, graph.object, run->cells.items, run->cells.count);
  emit_after_callable(builder);
  for (uint32_t i = 0; i < run->inputs.count; i++)
    builder_add(builder, OP_LOAD_FAST, run->inputs.items[i]);
  emit_call(builder, run->inputs.count);
  builder_add(builder, OP_STORE_FAST, outputs);
  builder_explain(builder, ROLE_REBUILD, result);
  rebuild(run, builder, outputs);
  builder_add(builder, OP_DELETE_FAST, outputs);
}

bool graph_calls_add(Prepared *prepared, uint32_t *graphs_made) {
  Builder builder;
  prepared_start_rewrite(prepared, &builder);
  uint32_t next = 0;
  for (uint32_t i = 0; i < prepared->breaks.count && arena_ok(prepared->arena); i++) {
    Run run = {.prepared = prepared};
    if (!find_run(&run, i) || !list_variables(&run))
      continue;
    while (next < run.first)
      builder_copy(&builder, next++);
    while (next < run.end)
      builder_replace(&builder, next++);
    call_graph(&run, &builder, ++*graphs_made);
  }
  while (next < prepared->code->instrs.count)
    builder_copy(&builder, next++);
  return prepared_adopt(prepared, &builder);
}

const char *graph_calls_idle_note(const Prepared *prepared) {
  if (!prepared->options->graph_call || prepared->graphs.count)
    return NULL;
  if (prepared->keeps_all)
    return "Graph call changed nothing: locals are read by name here, and a graph's frame would "
           "hide them.";
  return "Graph call changed nothing: no code that can move leads straight to a break. Jumps, "
         "yields, and assignments whose loss a handler or a finaliser could notice, stay.";
}
