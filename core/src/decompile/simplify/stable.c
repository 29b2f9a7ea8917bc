// Which expressions may be evaluated at another moment, or not at all.
#include "code/generated_names.h"
#include "decompile/simplify/names.h"

// TorchDynamo puts these into the module before the code runs, and never changes them.
static const char *const INSTALLED_GLOBALS[] = {GRAPH_PREFIX,        RESUME_GLOBAL_PREFIX,
                                                "__import_",         "___module_",
                                                "__builtins_dict__", "___unnamed_scope"};

static bool is_installed(const char *name) {
  for (size_t i = 0; i < LENGTH(INSTALLED_GLOBALS); i++)
    if (starts_with(name, INSTALLED_GLOBALS[i]))
      return true;
  return false;
}

static bool is_global(const Node *node, const char *name) {
  return node_is(node, NODE_GLOBAL) && strcmp(node->text, name) == 0;
}

// Such as `__import_builtins.object.__setattr__`, which Dynamo's code counts on as it does on
// those.
static bool is_dynamo_helper(const Node *attribute) {
  const Node *owner = kid(attribute, 0);
  if (is_global(owner, "__import_torch_dot__dynamo_dot_utils"))
    return true;
  return is_global(owner->kind == NODE_ATTRIBUTE ? kid(owner, 0) : owner, "__import_builtins");
}

static const Bindings *bindings_of(Simplifier *simplifier) {
  Arena *arena = simplifier->arena;
  if (simplifier->bindings)
    return simplifier->bindings;
  const Stacks *stacks = stacks_analyse(arena, simplifier->body->code, &(Faults){0});
  const Graph *graph = stacks ? graph_build(arena, stacks, NULL) : NULL;
  simplifier->bindings = graph ? bindings_of_slots(arena, graph, RAISERS_INSTRUCTIONS) : NULL;
  return simplifier->bindings;
}

// The node stands for the load that it was made from, or for the store just before it.
static bool is_bound(Simplifier *simplifier, const Node *variable) {
  const Code *code = simplifier->body->code;
  const Name *name = &simplifier->names.items[variable->slot];
  if (name->is_scoped || (name->is_parameter && !name->writes))
    return true;
  if (variable->instr >= code->instrs.count)
    return false;
  const OpInfo *info = code_info(code, variable->instr);
  if (info->operand != OPERAND_LOCAL || code_at(code, variable->instr)->arg != variable->slot)
    return false;
  if (info->access != ACCESS_LOAD)
    return info->access == ACCESS_TRUST || info->access == ACCESS_STORE;
  const Bindings *bindings = bindings_of(simplifier);
  return bindings && bindings->found[variable->instr] == BINDING_BOUND;
}

// The sequence that a graph returns belongs to this frame alone.
static bool is_graph_output(Simplifier *simplifier, const Node *node) {
  const Node *outputs = kid(node, 0);
  return node->kind == NODE_SUBSCRIPT && node_is(outputs, NODE_VARIABLE) &&
         starts_with(outputs->text, "graph_out") && name_if_generated(simplifier, outputs) &&
         node_is_constant(kid(node, 1), OBJECT_INT) && is_bound(simplifier, outputs);
}

bool is_stable(Simplifier *simplifier, const Node *node) {
  switch (node->kind) {
  case NODE_TEMPORARY:
  case NODE_CONSTANT:
  case NODE_BUILTIN:
  case NODE_CELL:
    return true;
  case NODE_GLOBAL:
    return is_installed(node->text);
  case NODE_ATTRIBUTE:
    return is_dynamo_helper(node);
  case NODE_VARIABLE:
    return name_number(simplifier, node) != NONE && is_bound(simplifier, node);
  default:
    return is_graph_output(simplifier, node);
  }
}

bool is_effectless(Simplifier *simplifier, const Node *node) {
  if (node->kind == NODE_PAIR)
    return node_is_constant(kid(node, 0), OBJECT_STRING) && is_effectless(simplifier, kid(node, 1));
  if (node->kind != NODE_LIST && node->kind != NODE_TUPLE && node->kind != NODE_DICT)
    return is_stable(simplifier, node);
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (!is_effectless(simplifier, kid(node, i)))
      return false;
  return true;
}

uint32_t stable_source(Simplifier *simplifier, const Node *node) {
  return name_number(simplifier, node->kids.count ? kid(node, 0) : node);
}

Node *stable_copy(Simplifier *simplifier, const Node *node) {
  Node *copy = node_new(&simplifier->forest, node->kind);
  if (!arena_ok(simplifier->arena))
    return copy;
  *copy = *node;
  forget_kids(copy);
  for (uint32_t i = 0; i < node->kids.count; i++)
    node_add(&simplifier->forest, copy, stable_copy(simplifier, kid(node, i)));
  return copy;
}
