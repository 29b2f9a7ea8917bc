// Walks the code from its start, and makes a stretch of statements for each run of instructions
// that is entered only at its top and lies in one region.
#include "decompile/flow/walk.h"

#include "decompile/statements/patterns.h"
#include "decompile/tree/build.h"

// ---- How a stretch ends ----

// What holds if the instruction does not jump. NULL for a branch that is no plain test.
static Node *condition_of(FlowGraph *flow, uint32_t index) {
  Forest *forest = &flow->forest;
  const Slot *top = flow->stacks->before[index];
  Condition jumps_if = code_info(flow->code, index)->condition;
  if (jumps_if == CONDITION_ABSENT)
    return NULL;
  if (jumps_if == CONDITION_NO_MATCH)
    return flow->is_literal ? NULL : exception_test(flow, index);
  Node *value = value_of(flow, top);
  if (jumps_if == CONDITION_FALSE)
    return value;
  if (jumps_if == CONDITION_TRUE)
    return node_negated(forest, value);
  Node *none = node_constant(forest, object_singleton(OBJECT_NONE));
  const char *comparison = jumps_if == CONDITION_NONE ? "is not" : "is";
  return node_of(forest, NODE_COMPARE, value, node_text(forest, NODE_LINK, comparison, none, NULL));
}

static void end_in_branch(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  const Slot *falling = stack_reaching(flow, index + 1);
  Suite taking = {0}, leaving = {0};
  if (code_op(flow->code, index) == OP_FOR_ITER) {
    stretch->iterator =
        slot_below(flow->stacks->before[index], flow->code->version->loop_slots - 1U);
    end_in(stretch, node_of(&flow->forest, NODE_FOR, value_of(flow, stretch->iterator), NULL),
           false);
    taking = incoming(flow, falling);
  } else {
    Node *condition = condition_of(flow, index);
    end_in(stretch,
           node_of(&flow->forest, NODE_IF, condition ? condition : operation_of(flow, index), NULL),
           false);
    if (code_op(flow->code, index) == OP_SEND) {
      assign_results(flow, index, false,
                     node_text(&flow->forest, NODE_OPERATION, "YIELDED", NULL, NULL), &taking);
      assign_results(flow, index, true,
                     node_text(&flow->forest, NODE_OPERATION, "RETURNED", NULL, NULL), &leaving);
    }
  }
  stretch->next[0] = edge_with(walk, taking, stretch->region, falling, index + 1);
  stretch->next[1] =
      edge_with(walk, leaving, stretch->region, stack_after(flow->arena, flow->stacks, index, true),
                code_at(flow->code, index)->target);
  if (is_turned_round(flow, index) && flow_ok(flow)) {
    Node *test = stretch->statements.last;
    Stretch *back = stretch->next[0];
    test->kids.items[0] = node_negated(&flow->forest, kid(test, 0));
    stretch->next[0] = stretch->next[1];
    stretch->next[1] = back;
  }
}

static bool end_in_async_for(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  uint32_t body = code_op(flow->code, index) == OP_GET_ANEXT ? after_await(flow, index) : NONE;
  uint32_t end = body == NONE ? NONE : stacks_handler_target(flow->stacks, index);
  if (code_op(flow->code, end) != OP_END_ASYNC_FOR)
    return false;
  const Slot *stack = stack_reaching(flow, body);
  stretch->iterator = flow->stacks->before[index];
  end_in(stretch, node_of(&flow->forest, NODE_FOR, value_of(flow, stretch->iterator), NULL), true);
  stretch->next[0] = edge_with(walk, incoming(flow, stack), stretch->region, stack, body);
  const Slot *after = stack_reaching(flow, end + 1);
  Suite leaving = {0};
  values_pass(flow, stretch->iterator, after, &leaving);
  stretch->next[1] = edge_with(walk, leaving, stretch->region, after, end + 1);
  return true;
}

static bool end_in_case(Walk *walk, Stretch *stretch, uint32_t index) {
  CaseTest test;
  if (!pattern_read(walk->flow, index, &test))
    return false;
  end_in(stretch, node_of(&walk->flow->forest, NODE_IF, test.test, NULL), false);
  stretch->next[0] = edge(walk, stretch, test.fitted_stack, test.fitted);
  stretch->next[1] = edge(walk, stretch, test.failed_stack, test.failed);
  return true;
}

static bool is_implied_return(const FlowGraph *flow, const Node *value, uint32_t index) {
  uint32_t first = value->instr == NONE ? index : value->instr;
  if (object_is_text(flow->code->header.name, "<lambda>"))
    return false;
  if (!flow->is_function)
    return node_is_constant(value, OBJECT_NONE) || node_is(value, NODE_CELL);
  return node_is_constant(value, OBJECT_NONE) && !is_written_return(flow, first, index);
}

static void add_return(FlowGraph *flow, Stretch *stretch, Node *value, uint32_t start) {
  Node *statement = node_of(&flow->forest, NODE_RETURN, value, NULL);
  statement->spells_none = start != NONE && spells_out_none(flow, start);
  suite_append(&stretch->statements, statement);
}

// Python's own return leaves the blocks, so the instructions that do so need no text.
static void end_in_return_from_block(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  uint32_t load = constant_returned_from(flow, index, region_of_jump(flow, index));
  const Object *constant = instr_constant(flow->arena, code_at(flow->code, load));
  Node *value = constant ? node_constant(&flow->forest, constant) : NULL;
  if (value)
    value->instr = load;
  add_return(flow, stretch, value, index);
}

static void end_in_return(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  Node *value = instr->op == OP_RETURN_CONST ? node_constant(&flow->forest, instr->value)
                                             : value_of(flow, flow->stacks->before[index]);
  for (const Region *region = region_at(flow, index); region; region = region->outer) {
    if (region->kind == REGION_WITH)
      flow_spell_out(flow, exit_of_handler(flow, region->handler)->producer);
    if (region->kind == REGION_EXCEPT)
      flow_obstacle(flow, "a handler that is left midway");
  }
  bool is_unseen = flow->code->header.flags & CO_ASYNC_GENERATOR; // its result goes to no one
  if (is_unseen && node_is(value, NODE_TEMPORARY))
    value->temporary->uses--;
  if (is_unseen && !node_is_constant(value, OBJECT_NONE))
    value = node_constant(&flow->forest, object_singleton(OBJECT_NONE));
  if (is_implied_return(flow, value, index))
    stretch->next[0] = counted(flow->end);
  else
    add_return(flow, stretch, value, value->instr);
}

static Node *raise_of(FlowGraph *flow, uint32_t index) {
  if (code_op(flow->code, index) != OP_RERAISE)
    return operands_of(flow, index, NODE_RAISE);
  return node_of(&flow->forest, NODE_RAISE, operation_of(flow, index), NULL);
}

// True if the stretch ends with this instruction.
static bool end_at(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  const Slot *stack = flow->stacks->before[index];
  if (!flow->is_literal &&
      (end_in_case(walk, stretch, index) || end_in_async_for(walk, stretch, index)))
    return true;
  uint32_t plain_way = after_builtin_shortcut(flow, index);
  switch (plain_way == NONE ? code_info(flow->code, index)->flow : FLOW_JUMP) {
  case FLOW_JUMP:
    stretch->next[0] = edge(walk, stretch, stack,
                            plain_way == NONE ? code_at(flow->code, index)->target : plain_way);
    return true;
  case FLOW_BRANCH:
    end_in_branch(walk, stretch, index);
    return true;
  case FLOW_RETURN:
    end_in_return(flow, stretch, index);
    return true;
  case FLOW_RAISE:
    suite_append(&stretch->statements, raise_of(flow, index));
    return true;
  default:
    return false;
  }
}

// ---- A stretch ----

// 3.14 gives the first test of `(a or 0) or b` no handler. No statement can leave a running handler
// and come back, so where nothing else has worked, the test stays in its blocks.
static bool is_test_left_out(const FlowGraph *flow, uint32_t index) {
  if (code_op(flow->code, index) != OP_TO_BOOL || !flow->sites || !flow->is_plain ||
      stacks_handler_target(flow->stacks, index) != NONE)
    return false;
  const Slot *slot = flow->stacks->before[index];
  while (slot->depth && slot->kind != SLOT_SAVED_EXCEPTION)
    slot = slot->below;
  return slot->depth > 0;
}

// It cannot raise, so it belongs to any region. The compiler leaves some such out of their ranges.
static bool is_idle(FlowGraph *flow, uint32_t index) {
  bool is_async;
  if (code_op(flow->code, index) == OP_SETUP_FINALLY &&
      (after_throwaway(flow, index) != NONE || after_own_locals(flow, index) != NONE ||
       load_with_stand_in(flow, index, &(OptionalLoad){0})))
    return false;
  if (flow->is_literal ? code_info(flow->code, index)->flow == FLOW_JUMP
                       : only_steers(flow->arena, flow->code, index))
    return true;
  if (is_test_left_out(flow, index))
    return true;
  if (flow->sites && !flow->is_literal && copy_starts_pattern(flow, index))
    return false;
  return is_noise(flow, index) && !suspension_of(&flow->suspensions, index) &&
         (code_op(flow->code, index) != OP_COPY ||
          after_with_entry(flow, index, &is_async) == NONE);
}

// What follows a raw handler stays in its except clause for as long as nothing could tell.
static bool stays_in_clause(FlowGraph *flow, const Stretch *stretch, uint32_t index) {
  const Region *region = stretch->region;
  if (!region || !region->is_raw || region->handler != stretch->first)
    return false;
  if (code_op(flow->code, index) == OP_RERAISE || code_op(flow->code, index) == OP_END_ASYNC_FOR)
    return region_protects(flow, region, index);
  return is_harmless(flow, index) && code_op(flow->code, index) != OP_POP_EXCEPT;
}

// False if the instruction must start another stretch.
static bool enter_region(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  unsigned written = written_at(flow, index);
  if ((is_idle(flow, index) && !written) || stays_in_clause(flow, stretch, index))
    return true;
  Region *region = region_at(flow, index);
  if (written)
    region = written == WRITTEN_ENDLESS ? region_of_loop(flow, index) : region_of_jump(flow, index);
  if (stretch->statements.first)
    return region == stretch->region;
  stretch->region = region;
  stretch->stack = flow->stacks->before[index];
  return true;
}

// An instruction that can raise lacks the handler of the blocks that its stack says it is in.
static void leave_unprotected(FlowGraph *flow, const Region *region) {
  while (region && region->kind != REGION_WITH)
    region = region->outer;
  if (region)
    flow_spell_out(flow, exit_of_handler(flow, region->handler)->producer);
  else if (!flow->wants_retry)
    flow_obstacle(flow, "a handler that no try statement has");
}

static bool drops_iterator(const FlowGraph *flow, uint32_t index) {
  Op op = code_op(flow->code, index);
  return op == OP_POP_ITER ||
         (op == OP_POP_TOP && flow->stacks->before[index]->kind == SLOT_ITERATOR);
}

// Where the stack has other values each time that a handler is reached, it is told of them first.
static void pass_to_handlers(FlowGraph *flow, Stretch *stretch, uint32_t index,
                             const Slot **passed) {
  const Slot *kept = flow->stacks->before[index];
  bool is_innermost = true;
  for (const Region *region = stretch->region; region; region = region->outer) {
    if (region->kind == REGION_EXCEPT || region->handler == NONE)
      continue;
    const Slot *wanted = kept_stack(flow->stacks, region->handler);
    while (kept->depth > wanted->depth)
      kept = kept->below;
    if (is_innermost && kept == *passed)
      return;
    if (is_innermost)
      *passed = kept;
    is_innermost = false;
    values_pass(flow, kept, wanted, &stretch->statements);
  }
}

static const Node *note_written(FlowGraph *flow, Stretch *stretch, unsigned written) {
  Node *placeholder = placeholder_new(flow);
  if (placeholder->kind == NODE_LABEL)
    landmark_of(placeholder->label)->written = (uint8_t)written;
  placeholder->instr = flow->forest.instr;
  suite_append(&stretch->statements, placeholder);
  return stretch->statements.last;
}

// Where a split parts an await from its operand, the part that has the await makes it awaitable.
static bool operand_step(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  Op op = code_op(flow->code, index);
  if ((op != OP_GET_ANEXT && op != OP_GET_AWAITABLE) || after_await(flow, index) != NONE ||
      suspension_of(&flow->suspensions, index))
    return false;
  Node *value = value_of(flow, flow->stacks->before[index]);
  if (op == OP_GET_ANEXT)
    value = build_builtin_call(&flow->forest, "anext", value, NULL);
  assign_results(flow, index, false, value, &stretch->statements);
  return true;
}

// Gives the next instruction, or NONE if the stretch has ended.
static uint32_t take_step(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  uint32_t next = index + 1;
  if (!flow->is_literal &&
      (with_step(walk, stretch, index, &next) || star_step(walk, stretch, index, &next) ||
       cut_star_step(walk, stretch, index) || exception_step(walk, stretch, index, &next) ||
       variable_step(walk, stretch, index, &next) || operand_step(flow, stretch, index)))
    return next;
  return end_at(walk, stretch, index) ? NONE : translate(flow, index, &stretch->statements);
}

static bool needs_edge(const FlowGraph *flow, uint32_t index) {
  return flow->is_joined[index] || flow->stand_ins[index] != NONE ||
         (flow->sites && flow->sites[index].finishes);
}

static void fill(Walk *walk, Stretch *stretch) {
  FlowGraph *flow = walk->flow;
  const Slot *passed = NULL;
  for (uint32_t index = stretch->first, next; flow_ok(flow); index = next) {
    flow->forest.instr = index;
    flow->region = stretch->region;
    if (stretch->region && !is_idle(flow, index))
      pass_to_handlers(flow, stretch, index, &passed);
    const Node *last = stretch->statements.last;
    uint32_t written = written_at(flow, index);
    if (written)
      last = note_written(flow, stretch, written);
    if (written == WRITTEN_RETURN) {
      end_in_return_from_block(flow, stretch, index);
      return;
    }
    if (is_test_left_out(flow, index) && !region_protects(flow, stretch->region, index))
      flow_inexact(flow, "a test that the compiler has left out of its handler");
    next = take_step(walk, stretch, index);
    if (stretch->statements.last != last && !region_protects(flow, stretch->region, index) &&
        !is_idle(flow, index) && !is_harmless(flow, index))
      leave_unprotected(flow, stretch->region);
    bool leaves_loop = drops_iterator(flow, index) || written & WRITTEN_BREAK;
    if (next != NONE && !needs_edge(flow, next) && !leaves_loop &&
        enter_region(flow, stretch, next))
      continue;
    if (next != NONE)
      stretch->next[0] = edge(walk, stretch, stack_reaching(flow, next), next);
    if (stretch->next[0] && (leaves_loop || jumps_over_else(flow, index)))
      stretch->next[0]->left_loop = true;
    return;
  }
}

static void mark_joins(FlowGraph *flow) {
  const Code *code = flow->code;
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (op_jumps(code_info(code, i)))
      flow->is_joined[code_at(code, i)->target] = true;
  for (uint32_t i = 0; i < code->handlers.count; i++)
    flow->is_joined[code->handlers.items[i].target] = true;
}

// Where a try holds only what passes values on along an edge, its handler was never walked.
static void leave_idle_tries(FlowGraph *flow) {
  for (uint32_t i = 0; flow->sites && i < flow->stretches.count; i++) {
    Stretch *stretch = flow->stretches.items[i];
    while (stretch->statements.first && stretch->region && stretch->region->kind == REGION_TRY &&
           !stretch->region->catcher)
      stretch->region = stretch->region->outer;
  }
}

// Now that all uses are counted.
static void fold_stretches(FlowGraph *flow) {
  for (uint32_t i = 0; i < flow->stretches.count && flow_ok(flow); i++) {
    Suite *statements = &flow->stretches.items[i]->statements;
    Node *statement = statements->first;
    *statements = (Suite){0};
    for (Node *next; statement; statement = next) {
      next = statement->next;
      fold_append(flow, statements, statement);
    }
  }
}

void blocks_make(FlowGraph *flow) {
  Walk walk = {flow};
  mark_joins(flow);
  written_prepare(flow);
  regions_prepare(flow);
  if (!flow->is_literal) {
    stars_find(flow);
    clauses_find(flow);
    if (!flow->is_plain) {
      tails_find(flow);
      finally_find(flow);
    }
    cut_stars_find(flow);
  }
  for (uint32_t i = 0; i < flow->code->instrs.count; i++)
    if (flow->stand_ins[i] != NONE)
      flow->is_joined[flow->stand_ins[i]] = true;
  flow->entry = counted(stretch_new(flow, 0, NULL));
  flow->end = counted(stretch_new(flow, flow->code->instrs.count - 1, NULL));
  if (!flow_ok(flow))
    return;
  flow->entry->next[0] = stretch_from(&walk, 0, NULL);
  while (walk.pending.count && flow_ok(flow)) {
    Stretch *stretch = walk.pending.items[--walk.pending.count];
    enter_region(flow, stretch, stretch->first);
    fill(&walk, stretch);
    if (stretch->statements.first)
      need_catchers(&walk, stretch->region);
  }
  if (flow->wants_retry || !flow_ok(flow))
    return;
  leave_idle_tries(flow);
  variables_start(flow);
  fold_stretches(flow);
  keep_anchors(flow);
}
