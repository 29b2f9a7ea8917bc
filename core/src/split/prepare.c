#include "split/cutter.h"

#include "analysis/describe.h"
#include "rewrite/emit.h"

#include <stdlib.h>

bool cutter_adopt(Cutter *cutter, Builder *builder) {
  cutter->code = builder_finish(builder);
  if (!cutter->code)
    return false;
  for (uint32_t i = 0; i < cutter->sites.count; i++)
    cutter->sites.items[i].index = builder_last_of(builder, cutter->sites.items[i].index);
  cutter->stacks = stacks_analyse(cutter->arena, cutter->code, NULL);
  cutter->facts.code = NULL;
  return cutter->stacks != NULL;
}

bool cutter_analyse(Cutter *cutter) {
  Arena *arena = cutter->arena;
  const Code *code = cutter->code;
  if (cutter->facts.code)
    return true;
  Indices cuts = {0};
  for (uint32_t i = 0; i < cutter->sites.count; i++) {
    Part parts[2];
    (void)APPEND(arena, cuts, cutter->sites.items[i].index + 1);
    for (unsigned nth = site_successors(code, cutter->sites.items[i].index, parts); nth-- > 0;) {
      if (parts[nth].resume >= code->instrs.count || !cutter->stacks->before[parts[nth].resume])
        return fail(arena->error, ERROR_BYTECODE, NONE, "a loop has no end");
      (void)APPEND(arena, cuts, parts[nth].resume);
    }
  }
  cutter->rebound = NEW(arena, bool, code->variables.count);
  for (uint32_t i = 0; cutter->rebound && i < code->instrs.count; i++)
    if (code_info(code, i)->operand == OPERAND_LOCAL && code_info(code, i)->access >= ACCESS_TAKE)
      cutter->rebound[code_at(code, i)->arg] = true;
  return facts_gather(arena, cutter->stacks, &cuts, &cutter->facts) &&
         (!cutter->reenters || recipes_find(arena, cutter->stacks, &cutter->recipes));
}

// ---- Slots that cannot be stored as they are ----

enum { MAKES_PORTABLE = 1, KEEPS_FACTORY = 2 };

typedef struct {
  Cutter *cutter;
  uint8_t *marks; // by instruction
  bool any;
  Map seen;
  Indices producers;
} Marker;

static bool loads_method(const Instr *instr) {
  return instr->op == OP_LOAD_METHOD ||
         ((instr->op == OP_LOAD_ATTR || instr->op == OP_LOAD_SUPER_ATTR) &&
          instr->flags & FLAG_CALLABLE);
}

static void mark_producers(Marker *marker, const Slot *slot) {
  Cutter *cutter = marker->cutter;
  const Code *code = cutter->code;
  // FORMAT_SIMPLE gives a string back as it came, borrowed or not.
  if (slot_producer(slot) != NONE && code_op(code, slot->producer) == OP_FORMAT_SIMPLE)
    slot = cutter->stacks->before[slot->producer];
  marker->producers.count = 0;
  slot_producers(cutter->arena, cutter->stacks, slot, &marker->producers);
  for (uint32_t i = 0; i < marker->producers.count; i++) {
    const Instr *instr = code_at(code, marker->producers.items[i]);
    if (loads_method(instr) || instr->op == OP_LOAD_FAST_BORROW ||
        (instr->op == OP_GET_ITER && code->version->loop_slots > 1)) {
      marker->marks[marker->producers.items[i]] |= MAKES_PORTABLE;
      marker->any = true;
    }
  }
}

static void mark_stack(Marker *marker, const Slot *slot) {
  for (; slot && slot->depth; slot = slot->below) {
    uint32_t *seen = map_entry(marker->cutter->arena, &marker->seen, slot);
    if (!seen || *seen != NONE)
      return;
    *seen = 0;
    mark_producers(marker, slot);
  }
}

static void add_portable_form(Builder *builder, const Instr *instr) {
  if (instr->op == OP_LOAD_FAST_BORROW) {
    builder_explain(builder, ROLE_OWN_REFERENCE, code_variable_name(builder->source, instr->arg));
    builder_add(builder, OP_LOAD_FAST, instr->arg);
  } else if (instr->op == OP_GET_ITER) {
    builder_explain(builder, ROLE_REAL_ITERATOR, NULL);
    emit_builtin(builder, "iter");
    emit_swap(builder, 2);
    builder_add(builder, OP_PUSH_NULL, 0);
    emit_swap(builder, 2);
    emit_call(builder, 1);
    builder_add(builder, OP_PUSH_NULL, 0);
  } else {
    builder_explain(builder, ROLE_BIND_METHOD, object_text(instr->value));
    emit_bound_method(builder, instr);
  }
}

// Straight before the call, where carry.c finds the variable.
static void add_factory_store(Builder *builder, const Stacks *stacks, uint32_t index) {
  uint32_t call = code_group_end(stacks->code, index);
  const Slot *callable = call_callable(stacks, call);
  builder_explain(builder, ROLE_KEEP_FACTORY, recipe_name(stacks, call));
  emit_copy(builder, stacks->before[call]->depth - callable->depth + 1);
  builder_add(builder, OP_STORE_FAST, builder_temporary(builder, "___factory"));
}

static bool rewrite_marked(const Marker *marker) {
  Cutter *cutter = marker->cutter;
  const Code *code = cutter->code;
  if (!marker->any || !marker->marks)
    return arena_ok(cutter->arena);
  Builder builder;
  builder_start_from(&builder, cutter->arena, code);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    builder_replace(&builder, i);
    if (marker->marks[i] & KEEPS_FACTORY)
      add_factory_store(&builder, cutter->stacks, i);
    if (marker->marks[i] & MAKES_PORTABLE)
      add_portable_form(&builder, code_at(code, i));
    else
      builder_append(&builder, code_at(code, i));
  }
  return cutter_adopt(cutter, &builder);
}

static bool make_crossing_slots_portable(Cutter *cutter) {
  Marker marker = {cutter, .marks = NEW(cutter->arena, uint8_t, cutter->code->instrs.count)};
  for (uint32_t i = 0; marker.marks && i < cutter->sites.count; i++) {
    const Site *site = &cutter->sites.items[i];
    Part parts[2];
    for (unsigned nth = site_successors(cutter->code, site->index, parts); nth-- > 0;)
      mark_stack(&marker,
                 stack_after(cutter->arena, cutter->stacks, site->index, parts[nth].jumped));
    if (site->callee || cutter->reenters || cutter->options->graph_call)
      mark_stack(&marker, cutter->stacks->before[site->index]);
  }
  return rewrite_marked(&marker);
}

// ---- Managers that will be made again ----

static void mark_recipe(Marker *marker, Carry how, uint32_t recipe) {
  if (how != CARRY_CONTEXT && how != CARRY_MANAGER)
    return;
  marker->marks[code_group_start(marker->cutter->code, recipe)] |= KEEPS_FACTORY;
  marker->any = true;
  mark_producers(marker, call_callable(marker->cutter->stacks, recipe));
}

static bool keep_factories(Cutter *cutter) {
  Marker marker = {cutter, .marks = NEW(cutter->arena, uint8_t, cutter->code->instrs.count)};
  for (uint32_t site = 0; marker.marks && site < cutter->sites.count; site++) {
    Part parts[2];
    unsigned count = site_successors(cutter->code, cutter->sites.items[site].index, parts);
    for (Part *part = parts; part < parts + count; part++) {
      part->site = site;
      if (!state_of_part(cutter, part))
        return false;
      for (uint32_t i = 0; i < part->state.stack.count; i++)
        mark_recipe(&marker, part->state.stack.items[i].how, part->state.stack.items[i].recipe);
      for (uint32_t i = 0; i < part->state.locals.count; i++)
        mark_recipe(&marker, part->state.locals.items[i].how, part->state.locals.items[i].recipe);
    }
  }
  cutter->first_factory = cutter->code->variables.count;
  return rewrite_marked(&marker);
}

// ---- The closure ----

static int compare_names(const void *left, const void *right) {
  const Variable *a = *(const Variable *const *)left;
  const Variable *b = *(const Variable *const *)right;
  int order = strcmp(object_text(a->name), object_text(b->name));
  return order ? order : (a > b) - (a < b);
}

// Sorted by name, as TorchDynamo has it, unless locals() would show the order.
static bool list_closure(Cutter *cutter) {
  const Code *code = cutter->code;
  LIST(const Variable *) cells = {0};
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    if (cutter_closes_over(cutter, slot))
      (void)APPEND(cutter->arena, cells, &code->variables.items[slot]);
  if (cells.count && !cutter->facts.liveness->keeps_all)
    qsort(cells.items, cells.count, sizeof(const Variable *), compare_names);
  for (uint32_t i = 0; i < cells.count; i++)
    (void)APPEND(cutter->arena, cutter->closure,
                 (uint32_t)(cells.items[i] - code->variables.items));
  return arena_ok(cutter->arena);
}

bool cutter_prepare(Cutter *cutter) {
  const SplitOptions *options = cutter->options;
  cutter->first_factory = cutter->first_reader = NONE;
  if (!make_crossing_slots_portable(cutter) ||
      (options->graph_call && !(cutter_analyse(cutter) && graph_calls_add(cutter))) ||
      (cutter->reenters && !(cutter_analyse(cutter) && keep_factories(cutter))) ||
      !cutter_analyse(cutter))
    return false;
  if (cutter->facts.liveness->keeps_all)
    cutter->first_reader = first_reader_of_locals(cutter->code);
  return list_closure(cutter);
}
