#include "rewrite/spill.h"

#include "analysis/describe.h"

// ---- What is on the stack ----

// A handler whose body has raised is left by COPY 3, POP_EXCEPT, RERAISE. From the COPY on, the
// slot that was copied is a plain value.
static bool is_spent(const LayoutRequest *request, const Slot *slot) {
  const Code *code = request->bindings->graph->stacks->code;
  uint32_t above = request->top->depth - slot->depth;
  if (above != 2 && above != 3)
    return false;
  uint32_t copy = above == 3 ? request->next - 1 : request->next - 2;
  return code_op(code, copy) == OP_COPY && code_at(code, copy)->arg == 3 &&
         code_op(code, copy + 1) == OP_POP_EXCEPT;
}

// That copy has lost its kind, since the range that leads there starts before the slot is pushed.
static bool is_of_running_handler(const LayoutRequest *request, const Slot *slot) {
  const Code *code = request->bindings->graph->stacks->code;
  if (slot == request->top && code_op(code, request->next) == OP_POP_EXCEPT)
    return slot->kind == SLOT_SAVED_EXCEPTION || code_op(code, request->next - 1) == OP_COPY;
  return slot->kind == SLOT_SAVED_EXCEPTION && !is_spent(request, slot);
}

static StackItem classify(Arena *arena, const LayoutRequest *request, const Slot *slot) {
  const Version *version = request->bindings->graph->stacks->code->version;
  if (slot->kind == SLOT_SAVED_EXCEPTION && !version->has_exception_table)
    return (StackItem){SPILL_HANDLER, .width = EXCEPTION_TRIPLE, .values = EXCEPTION_TRIPLE};
  if (version->has_exception_table && is_of_running_handler(request, slot))
    return (StackItem){SPILL_HANDLER, .width = 1, .values = 1};
  if (slot->kind == SLOT_LASTI)
    return (StackItem){SPILL_LASTI, .width = 1};
  StackItem claimed = {SPILL_CLAIMED};
  if (request->claim && request->claim(request->owner, slot, &claimed))
    return claimed;
  uint8_t holds = bindings_slot_holds(request->bindings, slot);
  if (holds == HOLDS_OBJECT)
    return (StackItem){SPILL_VALUE, .width = 1, .values = 1};
  if (holds == HOLDS_NULL)
    return (StackItem){SPILL_NULL, .width = 1};
  if (holds & HOLDS_RAW || !version_has(version, OP_LOAD_FAST_AND_CLEAR))
    fail(arena->error, ERROR_REFUSED, NONE,
         "the stack holds a raw index or a possible NULL that no instruction can put back");
  return (StackItem){SPILL_OPTIONAL, .width = 1, .values = 1};
}

bool stack_layout(Arena *arena, const LayoutRequest *request, StackLayout *layout) {
  const Stacks *stacks = request->bindings->graph->stacks;
  *layout = (StackLayout){.depth = request->top->depth,
                          .blocks = stacks->blocks ? stacks->blocks[request->next] : NULL};
  const Slot **slots = NEW(arena, const Slot *, layout->depth + 1);
  if (!slots)
    return false;
  for (const Slot *slot = request->top; slot->depth; slot = slot->below)
    slots[slot->depth - 1] = slot;
  for (uint32_t at = 0; at < layout->depth && arena_ok(arena);) {
    StackItem item = classify(arena, request, slots[at]);
    item.slot = slots[at];
    item.above = slots[at + 1];
    item.number = layout->values;
    layout->values += item.values;
    layout->has_optional |= item.way == SPILL_OPTIONAL;
    at += item.width;
    (void)APPEND(arena, layout->items, item);
  }
  return arena_ok(arena);
}

StackLayout stack_layout_kept(const StackLayout *layout, const Stacks *stacks, uint32_t index) {
  const Code *code = stacks->code;
  StackLayout kept = *layout;
  kept.blocks = stacks->blocks ? stacks_protecting_block(stacks, index) : NULL;
  uint32_t depth =
      kept.blocks ? kept.blocks->level : code->handlers.items[code_at(code, index)->handler].depth;
  while (kept.items.count && kept.items.items[kept.items.count - 1].slot->depth > depth) {
    const StackItem *dropped = &kept.items.items[--kept.items.count];
    kept.depth -= dropped->width;
    kept.values -= dropped->values;
  }
  return kept;
}

// ---- Variables ----

Spiller spiller_new(Builder *builder, const Stacks *stacks) {
  return (Spiller){builder, stacks, .null_variable = NONE};
}

const char *stack_variable_name(Arena *arena, uint32_t number) {
  static const char *const FIRST[] = {"___stack0", "___stack1", "___stack2", "___stack3"};
  return number < LENGTH(FIRST) ? FIRST[number] : arena_printf(arena, "___stack%u", number);
}

uint32_t spiller_variable(Spiller *spiller, uint32_t number) {
  Arena *arena = spiller->builder->arena;
  while (spiller->variables.count <= number) {
    const char *name = stack_variable_name(arena, spiller->variables.count);
    uint32_t slot = builder_generated_local(spiller->builder, name);
    if (!APPEND(arena, spiller->variables, slot))
      return NONE;
  }
  return spiller->variables.items[number];
}

static uint32_t null_variable(Spiller *spiller) {
  if (spiller->null_variable == NONE)
    spiller->null_variable = builder_generated_local(spiller->builder, "___null");
  return spiller->null_variable;
}

static void store_value(Spiller *spiller, uint32_t number) {
  builder_add(spiller->builder, OP_STORE_FAST, spiller_variable(spiller, number));
}

static void load_value(Spiller *spiller, uint32_t number) {
  builder_add(spiller->builder, OP_LOAD_FAST, spiller_variable(spiller, number));
}

static void restore_value(Spiller *spiller, uint32_t number) {
  load_value(spiller, number);
  if (spiller->takes)
    builder_add(spiller->builder, OP_DELETE_FAST, spiller_variable(spiller, number));
}

// ---- Running handlers ----
// Spilling leaves a handler, and restoring enters it again. So each frame puts back the exception
// that it found, which matters to a generator, as that has one of its own.

static void leave_handler(Spiller *spiller, const StackItem *item) {
  Builder *builder = spiller->builder;
  builder_explain(builder, ROLE_SAVE_EXCEPTION, NULL);
  Catch attempt = emit_try(builder, item->slot->depth);
  builder_add(builder, OP_RAISE_VARARGS, 0);
  emit_catch_as_value(builder, &attempt);
  store_value(spiller, item->number);
  builder_explain(builder, ROLE_LEAVE_HANDLER, NULL);
  builder_add(builder, OP_POP_EXCEPT, 0);
}

static void enter_handler(Spiller *spiller, const StackItem *item) {
  builder_explain(spiller->builder, ROLE_RESTORE_EXCEPTION, NULL);
  restore_value(spiller, item->number);
  builder_add(spiller->builder, OP_PUSH_EXC_INFO, 0);
  emit_pops(spiller->builder, 1);
}

// On 3.10 what a handler saved may be NULL, so it goes back to the interpreter. The exception being
// handled is what a second handler saves.

static void catch_throwaway(Spiller *spiller) {
  if (spiller->holds_signals)
    emit_throwaway_unbroken(spiller->builder);
  else
    emit_throwaway(spiller->builder, 0);
}

static void leave_handler_block(Spiller *spiller, const StackItem *item) {
  Builder *builder = spiller->builder;
  builder_explain(builder, ROLE_SAVE_EXCEPTION, NULL);
  catch_throwaway(spiller);
  for (uint32_t nth = EXCEPTION_TRIPLE; nth-- > 0;)
    store_value(spiller, item->number + nth);
  for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++)
    load_value(spiller, item->number + nth);
  builder_add(builder, OP_POP_EXCEPT, 0);
  builder_explain(builder, ROLE_LEAVE_HANDLER, NULL);
  builder_add(builder, OP_POP_EXCEPT, 0);
}

static void enter_handler_block(Spiller *spiller, const StackItem *item) {
  Builder *builder = spiller->builder;
  builder_explain(builder, ROLE_RESTORE_BLOCK, NULL);
  catch_throwaway(spiller);
  builder_explain(builder, ROLE_RESTORE_EXCEPTION, NULL);
  catch_throwaway(spiller);
  emit_pops(builder, EXCEPTION_TRIPLE);
  for (uint32_t nth = 0; nth < EXCEPTION_TRIPLE; nth++)
    restore_value(spiller, item->number + nth);
  builder_add(builder, OP_POP_EXCEPT, 0);
}

// ---- One item. The two halves mirror each other, case for case. ----

static void explain_item(Spiller *spiller, Role role, const StackItem *item) {
  Builder *builder = spiller->builder;
  const char *what = spiller->describes
                         ? slot_describe(builder->arena, spiller->stacks, item->slot, item->above)
                         : NULL;
  builder_explain(builder, role, what);
}

static void run_hook(Spiller *spiller, void (*hook)(void *, const StackItem *),
                     const StackItem *item) {
  Builder *builder = spiller->builder;
  Position position = builder->position;
  uint32_t handler = builder->handler;
  hook(spiller->owner, item);
  builder->position = position;
  builder->handler = handler;
}

static void spill_item(Spiller *spiller, const StackItem *item) {
  Builder *builder = spiller->builder;
  switch (item->way) {
  case SPILL_VALUE:
  case SPILL_OPTIONAL:
    explain_item(spiller, ROLE_SAVE_SLOT, item);
    store_value(spiller, item->number);
    break;
  case SPILL_NULL:
    explain_item(spiller, ROLE_DROP_NULL, item);
    builder_add(builder, OP_STORE_FAST, null_variable(spiller));
    break;
  case SPILL_LASTI:
    builder_explain(builder, ROLE_DROP_LASTI, NULL);
    emit_pops(builder, 1);
    break;
  case SPILL_HANDLER:
    if (item->width == EXCEPTION_TRIPLE)
      leave_handler_block(spiller, item);
    else
      leave_handler(spiller, item);
    break;
  case SPILL_CLAIMED:
    run_hook(spiller, spiller->spill_claimed, item);
    break;
  }
}

static void restore_item(Spiller *spiller, const StackItem *item) {
  Builder *builder = spiller->builder;
  switch (item->way) {
  case SPILL_VALUE:
    explain_item(spiller, ROLE_RESTORE_SLOT, item);
    restore_value(spiller, item->number);
    break;
  case SPILL_OPTIONAL:
    explain_item(spiller, ROLE_RESTORE_SLOT, item);
    builder_add(builder, OP_LOAD_FAST_AND_CLEAR, spiller_variable(spiller, item->number));
    break;
  case SPILL_NULL:
    explain_item(spiller, ROLE_RESTORE_NULL, item);
    if (item->slot->kind == SLOT_NULL)
      builder_add(builder, OP_PUSH_NULL, 0);
    else // it will be stored back into a variable
      builder_add(builder, OP_LOAD_FAST_AND_CLEAR, null_variable(spiller));
    break;
  case SPILL_LASTI:
    builder_explain(builder, ROLE_RESTORE_LASTI, NULL);
    emit_throwaway(builder, item->slot->depth - 1);
    break;
  case SPILL_HANDLER:
    if (item->width == EXCEPTION_TRIPLE)
      enter_handler_block(spiller, item);
    else
      enter_handler(spiller, item);
    break;
  case SPILL_CLAIMED:
    run_hook(spiller, spiller->restore_claimed, item);
    break;
  }
}

// ---- The whole stack ----

// While only some of the blocks are open, a signal would reach only some of the handlers. Holding
// it back takes two more places of the block stack.
static bool must_hold_signals(const Block *handler, bool some_are_open) {
  return some_are_open && handler && handler->count + 2 <= MAX_BLOCKS;
}

void stack_spill(Spiller *spiller, const StackLayout *layout) {
  bool has_closed = false;
  const Block *block = layout->blocks;
  uint32_t depth = layout->depth;
  for (uint32_t i = layout->items.count;; depth -= layout->items.items[i].width) {
    for (; block && !block->is_handler && block->level >= depth; block = block->outer) {
      builder_explain(spiller->builder, ROLE_LEAVE_BLOCK, NULL);
      builder_add(spiller->builder, OP_POP_BLOCK, 0);
      has_closed = true;
    }
    if (i-- == 0)
      return;
    spiller->holds_signals = must_hold_signals(block, has_closed);
    spill_item(spiller, &layout->items.items[i]);
    if (block && layout->items.items[i].way == SPILL_HANDLER)
      block = block->outer;
  }
}

static void open_block_again(Spiller *spiller, const Block *block) {
  uint32_t target = code_at(spiller->stacks->code, block->setup)->target;
  builder_explain(spiller->builder, ROLE_RESTORE_BLOCK, NULL);
  builder_add_jump(spiller->builder, OP_SETUP_FINALLY,
                   spiller->label_of ? spiller->label_of(spiller->owner, target) : target);
}

void stack_restore(Spiller *spiller, const StackLayout *layout) {
  const Block *blocks[MAX_BLOCKS + 1] = {0};
  for (const Block *block = layout->blocks; block; block = block->outer)
    blocks[block->count - 1] = block;
  const Block **next = blocks;
  uint32_t depth = 0;
  bool has_opened = false;
  for (uint32_t i = 0;; depth += layout->items.items[i++].width) {
    for (; *next && !(*next)->is_handler && (*next)->level <= depth; next++) {
      open_block_again(spiller, *next);
      has_opened = true;
    }
    if (i == layout->items.count)
      return;
    const StackItem *item = &layout->items.items[i];
    spiller->holds_signals = must_hold_signals(*next, has_opened);
    restore_item(spiller, item);
    if (*next && (item->way == SPILL_HANDLER || item->opens_block))
      next++;
  }
}
