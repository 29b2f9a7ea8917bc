// An `except*` that a split has cut is a plain handler, which takes the group apart by itself. Each
// match becomes the exception being handled. Python does that only for an except clause, so a
// variable keeps track of it, and each body stands in a clause that has caught it:
//
//   ___match, ___rest = ___split_group(___rest, KeyError)
//   ___handled = ___handled if ___match is None else ___match
//   if ___match is not None:
//       try:
//           try:
//               raise ___handled
//           except:
//               ...
//       except BaseException as ___error:
//           ___raised.append(___error)
#include "decompile/flow/walk.h"

#include "decompile/tree/build.h"

static bool is_cut_match(const FlowGraph *flow, uint32_t index) {
  return code_op(flow->code, index) == OP_CHECK_EG_MATCH && flow->stacks->before[index] &&
         !flow->sites[index].star_of;
}

void cut_stars_find(FlowGraph *flow) {
  for (uint32_t i = 0; flow->sites && i < flow->code->instrs.count; i++) {
    Region *handling = is_cut_match(flow, i) ? running_handler(region_at(flow, i)) : NULL;
    if (handling && !handling->handled)
      handling->handled = temporary_named(flow, "___handled");
  }
}

Node *exception_handled_in(FlowGraph *flow, Region *handling) {
  return handling->handled ? node_use(&flow->forest, handling->handled) : error_of(flow, handling);
}

// The handler of a body only gathers, and has what the match left on top of its stack.
static bool is_body_of_clause(const FlowGraph *flow, const Region *region) {
  const Region *handling = running_handler(region->outer);
  if (!region->handling->is_raw || !handling || !handling->handled)
    return false;
  const Slot *rest = kept_stack(flow->stacks, region->handler);
  return rest->depth && (rest->merge || is_cut_match(flow, rest->producer));
}

void cut_star_catch(FlowGraph *flow, Region *region) {
  Forest *forest = &flow->forest;
  const Region *current = flow->region;
  Region *handling = region->handling;
  uint32_t instr = forest->instr;
  forest->instr = NONE;
  flow->region = handling;
  if (handling->handled)
    suite_append(
        &region->catcher->statements,
        build_assignment(forest, node_define(forest, handling->handled), error_of(flow, handling)));
  flow->region = current;
  if (is_body_of_clause(flow, region))
    rethrow(flow, exception_handled_in(flow, running_handler(region->outer)), NODE_EXCEPT,
            &region->opening);
  forest->instr = instr;
}

static Node *named(Node *value, const char *stem) {
  if (node_is(value, NODE_TEMPORARY))
    value->temporary->stem = stem;
  return value;
}

bool cut_star_step(Walk *walk, Stretch *stretch, uint32_t index) {
  FlowGraph *flow = walk->flow;
  Forest *forest = &flow->forest;
  if (!flow->sites || !is_cut_match(flow, index))
    return false;
  const Region *handling = running_handler(stretch->region);
  if (!handling || !handling->handled)
    return flow_obstacle(flow, "an exception that is handled outside its handler");
  const Slot *match = stack_after(flow->arena, flow->stacks, index, false);
  if (!match)
    return true;
  Node *results = node_of(forest, NODE_TUPLE, named(target_of(flow, match), "___match"),
                          named(target_of(flow, match->below), "___rest"));
  suite_append(&stretch->statements, build_assignment(forest, results, operation_of(flow, index)));
  Node *is_none =
      build_comparison(forest, value_of(flow, match), "is", build_singleton(forest, OBJECT_NONE));
  Node *choice = node_of(forest, NODE_CHOICE, is_none, node_use(forest, handling->handled));
  suite_append(&stretch->statements,
               build_assignment(forest, node_define(forest, handling->handled),
                                node_add(forest, choice, value_of(flow, match))));
  return true;
}
