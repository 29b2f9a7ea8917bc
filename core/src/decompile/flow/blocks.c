// Walks the code from its start, and makes a stretch of statements for each run of instructions
// that is entered only at its top and lies in one region.
#include "decompile/flow/flow.h"

#include "analysis/transfer.h"

#include <string.h>

enum { MAX_STAND_INS = 64 };

typedef struct {
  FlowGraph *flow;
  Stretches pending; // still to be translated
} Walk;

Stretch *stretch_new(FlowGraph *flow, uint32_t first, Region *region) {
  Stretch *stretch = NEW(flow->arena, Stretch, 1);
  if (!stretch || !APPEND(flow->arena, flow->stretches, stretch))
    return NULL;
  *stretch = (Stretch){.first = first, .region = region, .stack = flow->stacks->before[first]};
  stretch->label.offset = code_at(flow->code, first)->origin;
  return stretch;
}

static Stretch *counted(Stretch *stretch) {
  if (stretch)
    stretch->entries++;
  return stretch;
}

// `region` holds until one of its instructions says otherwise.
static Stretch *stretch_from(Walk *walk, uint32_t index, Region *region) {
  FlowGraph *flow = walk->flow;
  if (!flow->stretch_at[index]) {
    flow->stretch_at[index] = stretch_new(flow, index, region);
    (void)APPEND(flow->arena, walk->pending, flow->stretch_at[index]);
  }
  return counted(flow->stretch_at[index]);
}

// Where to go for instruction `to`. `passing` holds what must be done on the way.
static Stretch *edge_with(Walk *walk, Suite passing, Region *region, const Slot *stack,
                          uint32_t to) {
  FlowGraph *flow = walk->flow;
  uint32_t first = to;
  if (!stack)
    return NULL;
  values_pass(flow, stack, flow->stacks->before[to], &passing);
  for (unsigned hops = 0; flow->stand_ins[to] != NONE; to = flow->stand_ins[to]) {
    if (++hops > MAX_STAND_INS && !flow_obstacle(flow, "blocks that are nested too deeply"))
      break;
    values_pass(flow, flow->stacks->before[to], flow->stacks->before[flow->stand_ins[to]],
                &passing);
  }
  Stretch *target = stretch_from(walk, to, region);
  Stretch *way = passing.first ? counted(stretch_new(flow, first, region)) : NULL;
  if (!way)
    return target;
  way->statements = passing;
  way->stack = stack;
  way->next[0] = target;
  return way;
}

static Stretch *edge(Walk *walk, const Stretch *from, const Slot *stack, uint32_t to) {
  return edge_with(walk, (Suite){0}, from->region, stack, to);
}

// ---- Handlers ----

static Suite catch_literally(FlowGraph *flow, uint32_t handler) {
  Forest *forest = &flow->forest;
  Suite statements = {0};
  Node *targets = node_new(forest, NODE_TUPLE);
  uint32_t kept = kept_stack(flow, handler)->depth;
  for (const Slot *slot = flow->stacks->before[handler]; slot->depth > kept; slot = slot->below)
    node_add(forest, targets, target_of(flow, slot));
  Node *caught = node_text(forest, NODE_OPERATION, "CAUGHT", NULL, NULL);
  suite_append(&statements, node_of(forest, NODE_ASSIGN, caught,
                                    targets->kids.count > 1 ? targets : kid(targets, 0)));
  return statements;
}

static void need_catchers(Walk *walk, Region *region) {
  FlowGraph *flow = walk->flow;
  for (; region; region = region->outer) {
    if (region->kind != REGION_TRY || region->catcher)
      continue;
    uint32_t handler = region->handler;
    for (const Slot *slot = kept_stack(flow, handler); slot->depth && flow->budget;
         slot = slot->below, flow->budget--)
      if (slot->merge && slot->merge->at == handler)
        flow_obstacle(flow, "a handler that no try statement has");
    region->catcher = counted(stretch_new(flow, handler, region->handling));
    if (!region->catcher)
      return;
    if (flow->is_literal)
      region->catcher->statements = catch_literally(flow, handler);
    region->catcher->next[0] = stretch_from(walk, handler, region->handling);
  }
}

// ---- How a stretch ends ----

// What holds if the instruction does not jump. NULL for a branch that is no plain test.
static Node *condition_of(FlowGraph *flow, uint32_t index) {
  Forest *forest = &flow->forest;
  const char *name = op_name(code_op(flow->code, index));
  const char *test = strstr(name, "IF_");
  if (!test || (flow->is_literal && code_op(flow->code, index) == OP_JUMP_IF_NOT_EXC_MATCH))
    return NULL;
  Node *value = value_of(flow, flow->stacks->before[index]);
  if (code_op(flow->code, index) == OP_JUMP_IF_NOT_EXC_MATCH)
    return node_of(forest, NODE_MATCHES, value, NULL);
  if (!strstr(test, "NONE"))
    return strstr(test, "TRUE") ? node_negated(forest, value) : value;
  Node *none = node_constant(forest, object_singleton(OBJECT_NONE));
  return node_of(forest, NODE_COMPARE, value,
                 node_text(forest, NODE_LINK, strstr(test, "NOT") ? "is" : "is not", none, NULL));
}

static Suite incoming(FlowGraph *flow, const Slot *slot) {
  Forest *forest = &flow->forest;
  Suite statements = {0};
  if (slot)
    suite_append(&statements, node_of(forest, NODE_ASSIGN, node_new(forest, NODE_INCOMING),
                                      target_of(flow, slot)));
  return statements;
}

static void end_in(Stretch *stretch, Node *statement, bool is_async) {
  statement->flag = is_async;
  suite_append(&stretch->statements, statement);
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
  stretch->next[1] = edge(walk, stretch, stack_reaching(flow, end + 1), end + 1);
  return true;
}

static bool end_in_with(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  bool is_async;
  uint32_t body = flow->regions ? after_with_entry(flow, index, &is_async) : NONE;
  if (body == NONE)
    return false;
  Region *region = region_at(flow, body);
  if (!region || region->kind != REGION_WITH || region->outer != stretch->region)
    return !flow_obstacle(flow, "a with block that is carried");
  const Slot *stack = stack_reaching(flow, body);
  uint32_t after = after_with_handler(flow, region->handler);
  end_in(stretch,
         node_of(&flow->forest, NODE_WITH, value_of(flow, flow->stacks->before[index]), NULL),
         is_async);
  stretch->next[0] = edge_with(walk, incoming(flow, stack), region, stack, body);
  stretch->next[1] = edge(walk, stretch, stack_reaching(flow, after), after);
  return true;
}

// The compiler gives the `return None` that it adds the line of what comes before.
static bool is_implied_return(const FlowGraph *flow, const Node *value, uint32_t index) {
  uint32_t first = value->instr == NONE ? index : value->instr;
  if (!flow->is_function)
    return node_is_constant(value, OBJECT_NONE) || node_is(value, NODE_CELL);
  return node_is_constant(value, OBJECT_NONE) && first &&
         code_at(flow->code, index)->position.line <= code_at(flow->code, first - 1)->position.line;
}

static void end_in_return(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  Node *value = instr->op == OP_RETURN_CONST ? node_constant(&flow->forest, instr->value)
                                             : value_of(flow, flow->stacks->before[index]);
  for (const Region *region = stretch->region; region; region = region->outer)
    if (region->kind != REGION_TRY)
      flow_obstacle(flow, "a block that is left midway");
  if (is_implied_return(flow, value, index))
    stretch->next[0] = counted(flow->end);
  else
    suite_append(&stretch->statements, node_of(&flow->forest, NODE_RETURN, value, NULL));
}

static Node *raise_of(FlowGraph *flow, const Stretch *stretch, uint32_t index) {
  if (code_op(flow->code, index) != OP_RERAISE)
    return operands_of(flow, index, NODE_RAISE);
  if (flow->is_literal)
    return node_of(&flow->forest, NODE_RAISE, operation_of(flow, index), NULL);
  if (!stretch->region || stretch->region->kind != REGION_EXCEPT ||
      !node_is(value_of(flow, flow->stacks->before[index]), NODE_CAUGHT))
    flow_obstacle(flow, "a handler that no try statement has");
  return node_new(&flow->forest, NODE_RERAISE);
}

// True if the stretch ends with this instruction.
static bool end_at(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  const Slot *stack = flow->stacks->before[index];
  if (!flow->is_literal &&
      (end_in_with(walk, stretch, index) || end_in_async_for(walk, stretch, index)))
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
    suite_append(&stretch->statements, raise_of(flow, stretch, index));
    return true;
  default:
    return false;
  }
}

// ---- A stretch ----

// It cannot raise, so it belongs to any region. The compiler leaves some such out of their ranges.
static bool is_idle(const FlowGraph *flow, uint32_t index) {
  bool is_async;
  const OpInfo *info = code_info(flow->code, index);
  bool tests_bool = info->negated && version_has(flow->code->version, OP_TO_BOOL);
  if (info->flow == FLOW_JUMP || (tests_bool && !flow->is_literal))
    return true;
  return is_noise(flow, index) && !suspension_of(&flow->suspensions, index) &&
         (code_op(flow->code, index) != OP_COPY ||
          after_with_entry(flow, index, &is_async) == NONE);
}

// False if the instruction must start another stretch.
static bool enter_region(FlowGraph *flow, Stretch *stretch, uint32_t index) {
  if (is_idle(flow, index))
    return true;
  Region *region = region_at(flow, index);
  if (stretch->statements.first)
    return region == stretch->region;
  stretch->region = region;
  stretch->stack = flow->stacks->before[index];
  return true;
}

static bool drops_iterator(const FlowGraph *flow, uint32_t index) {
  Op op = code_op(flow->code, index);
  return op == OP_POP_ITER ||
         (op == OP_POP_TOP && flow->stacks->before[index]->kind == SLOT_ITERATOR);
}

static void fill(Walk *walk, Stretch *stretch) {
  FlowGraph *flow = walk->flow;
  const Slot *passed = NULL; // what the handler was last told that it would keep
  for (uint32_t index = stretch->first, next; flow_ok(flow); index = next) {
    const Node *last = stretch->statements.last;
    flow->forest.instr = index;
    if (flow->is_literal && stretch->region && !is_idle(flow, index)) {
      const Slot *wanted = kept_stack(flow, stretch->region->handler),
                 *stack = flow->stacks->before[index];
      const Slot *kept = slot_below(
          stack, stack->depth - (stack->depth < wanted->depth ? stack->depth : wanted->depth));
      if (kept != passed)
        values_pass(flow, kept, wanted, &stretch->statements);
      passed = kept;
    }
    bool has_ended = end_at(walk, stretch, index);
    next = has_ended ? NONE : translate(flow, index, &stretch->statements);
    if (stretch->statements.last != last && !region_fits_stack(flow, stretch->region, index))
      flow_obstacle(flow, "a with block that is carried");
    if (has_ended)
      return;
    if (flow->is_joined[next] || flow->stand_ins[next] != NONE || drops_iterator(flow, index) ||
        !enter_region(flow, stretch, next)) {
      stretch->next[0] = edge(walk, stretch, stack_reaching(flow, next), next);
      if (stretch->next[0] && drops_iterator(flow, index))
        stretch->next[0]->left_loop = true;
      return;
    }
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
  copies_find(flow);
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
  fold_stretches(flow);
}
