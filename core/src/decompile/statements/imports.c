// Recognises the three forms of the import statement.
#include "decompile/flow/flow.h"

#include "decompile/tree/identifiers.h"

enum { IMPORT_STAR = 2, MAX_DOTS = 100 };

static bool is_store(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  return op == OP_STORE_FAST || op == OP_STORE_DEREF || op == OP_STORE_NAME ||
         op == OP_STORE_GLOBAL;
}

static const char *stored_name(const Code *code, uint32_t index) {
  const Instr *instr = code_at(code, index);
  return code_info(code, index)->operand == OPERAND_NAME ? object_text(instr->value)
                                                         : code_variable_name(code, instr->arg);
}

static bool is_component(const char *path, const char *name) {
  return strlen(name) == strcspn(path, ".") && strncmp(path, name, strlen(name)) == 0;
}

// `import a.b` stores a. `import a.b as c` walks down to b, and stores that.
static uint32_t plain_import(FlowGraph *flow, uint32_t index, Node *statement) {
  const Code *code = flow->code;
  const char *dot = strchr(statement->text, '.');
  if (is_store(code, index)) {
    statement->binds_package = is_component(statement->text, stored_name(code, index));
    node_add(&flow->forest, statement, name_of(flow, index));
    return dot && !statement->binds_package ? NONE : index + 1;
  }
  for (; dot; dot = strchr(dot + 1, '.')) {
    if (code_op(code, index) != OP_IMPORT_FROM ||
        !is_component(dot + 1, object_text(code_at(code, index)->value)))
      return NONE;
    index++;
    if (strchr(dot + 1, '.') && is_noise(flow, index) && code_op(code, index + 1) == OP_POP_TOP)
      index += 2;
  }
  if (!is_store(code, index) || code_op(code, index + 1) != OP_POP_TOP)
    return NONE;
  node_add(&flow->forest, statement, name_of(flow, index));
  return index + 2;
}

static uint32_t from_import(FlowGraph *flow, uint32_t index, const Object *names, Node *statement) {
  const Code *code = flow->code;
  if (code_op(code, index) == OP_IMPORT_STAR)
    return index + 1;
  if (code_op(code, index) == OP_CALL_INTRINSIC_1 && code_at(code, index)->arg == IMPORT_STAR)
    return code_op(code, index + 1) == OP_POP_TOP ? index + 2 : NONE;
  for (uint32_t i = 0; i < names->size; i++, index += 2) {
    if (code_op(code, index) != OP_IMPORT_FROM || names->items[i]->kind != OBJECT_STRING ||
        !is_store(code, index + 1))
      return NONE;
    const char *member = object_text(code_at(code, index)->value); // mangled, unlike `names`
    if (strcmp(object_text(names->items[i]), member) != 0 &&
        !defines_name(object_text(names->items[i]), member))
      return NONE;
    Node *name = node_text(&flow->forest, NODE_KEYWORD, member, name_of(flow, index + 1), NULL);
    node_add(&flow->forest, statement, name);
  }
  return names->size && code_op(code, index) == OP_POP_TOP ? index + 1 : NONE;
}

uint32_t translate_import(FlowGraph *flow, uint32_t index, Suite *statements) {
  enum { LAZY = 1 };
  const Instr *instr = code_at(flow->code, index);
  const Slot *top = flow->stacks->before[index];
  if (top->merge || top->below->merge ||
      !instr_loads_constant(code_at(flow->code, top->producer)) ||
      !instr_loads_constant(code_at(flow->code, top->below->producer)))
    return NONE;
  const Node *names = value_of(flow, top), *level = value_of(flow, top->below);
  if (!node_is_constant(level, OBJECT_INT) || (uint32_t)level->object->integer > MAX_DOTS)
    return NONE;
  bool is_from = node_is_constant(names, OBJECT_TUPLE);
  Node *statement = node_text(&flow->forest, is_from ? NODE_FROM : NODE_IMPORT,
                              object_text(instr->value), NULL, NULL);
  statement->dots = (uint32_t)level->object->integer;
  statement->is_lazy = instr->flags & LAZY;
  uint32_t next = NONE;
  if (is_from)
    next = from_import(flow, index + 1, names->object, statement);
  else if (node_is_constant(names, OBJECT_NONE) && !statement->dots)
    next = plain_import(flow, index + 1, statement);
  for (uint32_t i = 0; i < statement->kids.count; i++)
    if (!node_is_name(is_from ? kid(kid(statement, i), 0) : kid(statement, i)))
      return NONE;
  for (uint32_t i = index + 1; next != NONE && i < next; i++)
    if (flow->is_joined[i] || region_at(flow, i) != region_at(flow, index))
      return NONE;
  if (next != NONE)
    suite_append(statements, statement);
  return next;
}
