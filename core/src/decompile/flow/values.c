// Names the values on the stack. The stack analysis says which instruction made each, or where
// paths that made different ones meet, and each of those gets a temporary.
#include "decompile/flow/flow.h"

#include "analysis/transfer.h"
#include "decompile/statements/cells.h"
#include "decompile/statements/variables.h"
#include "opcodes/operands.h"
#include "rewrite/emit_blocks.h"

bool slot_same_value(const Slot *a, const Slot *b) {
  return a->merge == b->merge &&
         (a->merge || (a->producer == b->producer && a->output == b->output));
}

static Temporary *temporary_in(FlowGraph *flow, Temporaries *list, uint32_t index) {
  while (list->count <= index)
    if (!APPEND(flow->arena, *list, temporary_new(&flow->forest)))
      return &flow->forest.spare_temporary;
  return list->items[index];
}

static const Suspension *suspension_giving(const FlowGraph *flow, const Slot *slot) {
  Op op = code_op(flow->code, slot->producer);
  bool is_result = (op == OP_SEND || op == OP_CLEANUP_THROW) && slot->output <= OUTPUT_LAST;
  return is_result ? suspension_of(&flow->suspensions, slot->producer) : NULL;
}

typedef bool SourceTest(const FlowGraph *flow, const Slot *source, const void *wanted);

// Whether all that flows into the merge passes the test. The answer is kept in `known`.
static bool comes_only_from(FlowGraph *flow, Map *known, const Merge *merge, SourceTest *passes,
                            const void *wanted) {
  uint32_t *answer = map_entry(flow->arena, known, merge);
  if (!answer || *answer != NONE)
    return answer && *answer;
  LIST(const Merge *) pending = {0};
  Map seen = {0};
  *answer = false;
  (void)APPEND(flow->arena, pending, merge);
  while (pending.count) {
    merge = pending.items[--pending.count];
    uint32_t *mark = map_entry(flow->arena, &seen, merge);
    if (!mark || !flow_spend(flow, merge->inputs.count))
      return false;
    for (uint32_t i = 0; *mark == NONE && i < merge->inputs.count; i++) {
      const Slot *input = merge->inputs.items[i];
      if (input->merge)
        (void)APPEND(flow->arena, pending, input->merge);
      else if (!passes(flow, input, wanted))
        return false;
    }
    *mark = true;
  }
  *answer = true;
  return true;
}

static bool is_result_of(const FlowGraph *flow, const Slot *source, const void *suspension) {
  return suspension_giving(flow, source) == suspension;
}

// An await's result comes from SEND or from CLEANUP_THROW, but is one value. This gives its
// suspension, also for a merge that nothing else flows into.
static const Suspension *awaited_by(FlowGraph *flow, const Slot *slot) {
  const Suspension *suspension = suspension_giving(flow, slot);
  if (!suspension || !slot->merge)
    return suspension;
  return comes_only_from(flow, &flow->awaited_merges, slot->merge, is_result_of, suspension)
             ? suspension
             : NULL;
}

bool stacks_hold_same(FlowGraph *flow, const Slot *a, const Slot *b) {
  const Suspension *awaited = a->depth && a->depth == b->depth ? awaited_by(flow, a) : NULL;
  if (awaited && awaited == awaited_by(flow, b))
    return same_stack(a->below, b->below);
  return same_stack(a, b);
}

// A suspension is translated as a whole, and leaves what lies under its operand as it was.
static const Slot *from_before_suspensions(const FlowGraph *flow, const Slot *slot) {
  for (uint32_t at = NONE; slot->merge && slot->merge->at < at;) {
    at = slot->merge->at;
    const Suspension *suspension = suspension_of(&flow->suspensions, at);
    const Slot *operand =
        suspension && at != suspension->first ? flow->stacks->before[suspension->first] : NULL;
    if (operand && slot->merge->depth < operand->depth)
      slot = slot_below(operand, operand->depth - slot->merge->depth);
  }
  return slot;
}

static Temporary *temporary_of(FlowGraph *flow, const Slot *slot) {
  const void *shared = awaited_by(flow, slot);
  shared = shared ? shared : slot->merge;
  if (!shared &&
      slot->output > OUTPUT_LAST) // apart from the results of the handler's first instruction
    shared = (const char *)code_at(flow->code, slot->producer) + (slot->output - OUTPUT_LAST);
  if (shared) {
    uint32_t *index = map_entry(flow->arena, &flow->merges, shared);
    if (index && *index == NONE)
      *index = flow->merged.count;
    return index ? temporary_in(flow, &flow->merged, *index) : &flow->forest.spare_temporary;
  }
  uint32_t output = slot->output;
  uint32_t base = flow->stacks->before[slot->producer]->depth;
  if (output == OUTPUT_LAST && slot->depth > base + OUTPUT_LAST) // the rest of a long unpacking
    output = slot->depth - base;
  return temporary_in(flow, &flow->results[slot->producer], output);
}

static bool is_part_of_callable(const FlowGraph *flow, const Slot *source, const void *unused) {
  (void)flow;
  (void)unused;
  return source->holds & HOLDS_NULL && source->kind != SLOT_SAVED_VARIABLE;
}

// A with's exit can come as a method on one way, and with a NULL on another.
static bool is_variable_content(FlowGraph *flow, const Slot *slot) {
  if (slot->kind == SLOT_MAYBE_NULL && slot->merge)
    return !comes_only_from(flow, &flow->callable_merges, slot->merge, is_part_of_callable, NULL);
  return slot->kind == SLOT_SAVED_VARIABLE || slot->kind == SLOT_MAYBE_NULL;
}

// The NULL of a method or an exit stands for its `self` too, which the text leaves bound to it.
static bool is_null(FlowGraph *flow, const Slot *slot) {
  if (is_variable_content(flow, slot))
    return !flow->is_literal && slot_holds(flow, slot) == HOLDS_NULL;
  return slot->holds & HOLDS_NULL;
}

static bool is_pushed_for(const FlowGraph *flow, const Slot *source, const void *handler) {
  const OpInfo *info = code_info(flow->code, source->producer);
  return info->flow == FLOW_SETUP &&
         source->output + 2 * EXCEPTION_TRIPLE >= info->otherwise_count &&
         code_at(flow->code, handler_of_saved(flow, source)) == handler;
}

bool slot_is_merged(FlowGraph *flow, const Slot *slot) {
  if (!slot->merge)
    return false;
  const Instr *handler = code_at(flow->code, handler_of_saved(flow, slot));
  return !is_pushed_for(flow, slot, handler) ||
         !comes_only_from(flow, &flow->handler_merges, slot->merge, is_pushed_for, handler);
}

bool slot_is_caught(FlowGraph *flow, const Slot *slot) {
  const OpInfo *info = code_info(flow->code, slot->producer);
  return !slot_is_merged(flow, slot) && slot->kind == SLOT_VALUE &&
         (slot->output == OUTPUT_CAUGHT ||
          (info->flow == FLOW_SETUP && slot->output >= info->push_count));
}

Temporary *temporary_named(FlowGraph *flow, const char *stem) {
  Temporary *temporary = temporary_new(&flow->forest);
  temporary->stem = stem;
  return temporary;
}

Node *error_of(FlowGraph *flow, Region *handling) {
  if (!handling->error) {
    handling->error = temporary_named(flow, "___error");
    handling->error->definitions = 1;
  }
  handling->error_escapes |= !region_within(flow->region, handling);
  return node_use(&flow->forest, handling->error);
}

// 3.10 pushes the traceback, the exception and its class.
static Node *caught_value(FlowGraph *flow, const Slot *slot) {
  Forest *forest = &flow->forest;
  Region *region = flow->sites ? region_of_handler(flow, handler_of_saved(flow, slot)) : NULL;
  if (!region || !region->handling) {
    flow_obstacle(flow, "a handler that no try statement has");
    return node_new(forest, NODE_NULL);
  }
  Node *error = error_of(flow, region->handling);
  if (slot->output == OUTPUT_CAUGHT)
    return error;
  uint32_t from_top = code_info(flow->code, slot->producer)->otherwise_count - 1U - slot->output;
  if (from_top == 0)
    return node_of(forest, NODE_CALL, node_builtin(forest, "type"), error);
  return from_top == 1 ? error : node_text(forest, NODE_ATTRIBUTE, "__traceback__", error, NULL);
}

// An instruction that pushes an inert value has no statement: its node stands where it is used.
static Node *inert_value(FlowGraph *flow, const Slot *slot) {
  Forest *forest = &flow->forest;
  const Instr *instr = code_at(flow->code, slot->producer);
  if (slot->merge || slot->output > OUTPUT_LAST)
    return NULL;
  if (instr_loads_constant(instr)) {
    const Object *value = instr_constant(flow->arena, instr);
    return value ? node_constant(forest, value)
                 : node_text(forest, NODE_BUILTIN, common_builtin_name(instr->arg), NULL, NULL);
  }
  if (instr->op == OP_LOAD_ASSERTION_ERROR || instr->op == OP_LOAD_BUILD_CLASS)
    return node_text(forest, NODE_BUILTIN,
                     instr->op == OP_LOAD_BUILD_CLASS ? "__build_class__" : "AssertionError", NULL,
                     NULL);
  bool saves_cell = instr->op == OP_LOAD_FAST_AND_CLEAR && !flow->is_literal &&
                    is_born_with_cell(flow, instr->arg) &&
                    holding_at(flow, slot->producer) == HOLDING_USUAL;
  return saves_cell || loads_cell(flow, slot->producer) ? own_cell(flow, instr->arg) : NULL;
}

// A whole with statement or comprehension has no name for what it keeps on the stack.
static void need_as_value(FlowGraph *flow, const Slot *slot) {
  bool is_exit = slot->kind == SLOT_WITH_EXIT && region_of_exit(flow, slot->producer);
  bool is_hidden = slot->kind == SLOT_SAVED_VARIABLE && !flow->is_spelt[slot->producer];
  if ((is_exit || is_hidden) && !slot->merge)
    flow_spell_out(flow, slot->producer);
  else if (slot->kind == SLOT_SAVED_EXCEPTION || slot->kind == SLOT_LASTI)
    flow_obstacle(flow, "a handler that is left midway");
}

Node *value_or_missing(FlowGraph *flow, const Slot *slot) {
  slot = from_before_suspensions(flow, slot);
  if (!flow->is_literal && slot->kind >= SLOT_WITH_EXIT)
    need_as_value(flow, slot);
  if (flow->sites && flow->sites[slot->producer].star_of)
    flow_spell_out(flow, flow->sites[slot->producer].star_of);
  if (is_null(flow, slot))
    return node_new(&flow->forest, NODE_NULL);
  if (!flow->is_literal && slot_is_caught(flow, slot))
    return caught_value(flow, slot);
  Node *value = inert_value(flow, slot);
  if (!value)
    return node_use(&flow->forest, temporary_of(flow, slot));
  value->instr = slot->producer;
  return value;
}

Node *value_of(FlowGraph *flow, const Slot *slot) {
  if (is_variable_content(flow, slot) && slot_holds(flow, slot) == (HOLDS_OBJECT | HOLDS_NULL))
    flow_inexact(flow, "a slot that is NULL on some paths");
  return value_or_missing(flow, slot);
}

Node *missing_value(FlowGraph *flow) {
  if (!flow->missing)
    flow->missing = temporary_named(flow, "___unbound");
  return node_use(&flow->forest, flow->missing);
}

Node *target_of(FlowGraph *flow, const Slot *slot) {
  return node_define(&flow->forest, temporary_of(flow, slot));
}

// All are read before any is written, as one value can take the place of another.
void values_pass(FlowGraph *flow, const Slot *stack, const Slot *wanted, Suite *statements) {
  Forest *forest = &flow->forest;
  Suite copies = {0};
  bool overlaps = false;
  while (stack->depth > wanted->depth)
    stack = stack->below;
  for (; wanted->depth && wanted != stack && wanted->depth == stack->depth;
       wanted = wanted->below, stack = stack->below) {
    if (!wanted->merge || slot_same_value(wanted, stack) ||
        (!flow->is_literal && !slot_is_merged(flow, wanted)) || awaited_by(flow, wanted) ||
        from_before_suspensions(flow, wanted) != wanted ||
        (wanted->kind == SLOT_LASTI && !flow->is_literal))
      continue;
    Node *value = value_or_missing(flow, stack);
    if (is_null(flow, wanted))
      continue;
    if (node_is(value, NODE_NULL) && is_variable_content(flow, wanted) && !flow->is_literal)
      value = missing_value(flow);
    overlaps |= stack->merge && stack->merge->at == wanted->merge->at;
    Node *copy = node_of(forest, NODE_ASSIGN, value, target_of(flow, wanted));
    if (arena_ok(flow->arena))
      suite_insert(&copies, NULL, &(Suite){copy, copy});
  }
  if (!overlaps || !arena_ok(flow->arena)) {
    suite_insert(statements, statements->last, &copies);
    return;
  }
  Node *values = node_new(forest, NODE_TUPLE), *targets = node_new(forest, NODE_TUPLE);
  for (const Node *copy = copies.first; copy; copy = copy->next) {
    node_add(forest, values, kid(copy, 0));
    node_add(forest, targets, kid(copy, 1));
  }
  suite_append(statements, node_of(forest, NODE_ASSIGN, values, targets));
}

const Slot *stack_reaching(FlowGraph *flow, uint32_t next) {
  if (!flow->is_joined[next])
    return flow->stacks->before[next];
  const Suspension *suspension = suspension_of(&flow->suspensions, next - 1);
  bool leaves_by_jump = suspension && code_info(flow->code, next - 1)->flow == FLOW_JUMP;
  const Slot *stack = stack_after(flow->arena, flow->stacks,
                                  leaves_by_jump ? suspension->send : next - 1, leaves_by_jump);
  return stack ? stack : flow->stacks->before[next];
}
