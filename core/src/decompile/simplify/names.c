#include "decompile/simplify/names.h"

uint32_t name_number(Simplifier *simplifier, const Node *node) {
  if (node_is(node, NODE_VARIABLE)) {
    const Code *code = simplifier->body->code;
    bool is_plain = node->slot < code->variables.count &&
                    !(code->variables.items[node->slot].kind & (VARIABLE_CELL | VARIABLE_FREE));
    return is_plain ? node->slot : NONE;
  }
  if (!node_is(node, NODE_TEMPORARY))
    return NONE;
  uint32_t *number = map_entry(simplifier->arena, &simplifier->temporaries, node->temporary);
  if (number && *number == NONE &&
      APPEND(simplifier->arena, simplifier->names, (Name){.is_generated = true}))
    *number = simplifier->names.count - 1;
  return number ? *number : NONE;
}

Name *name_if_generated(Simplifier *simplifier, const Node *node) {
  uint32_t number = name_number(simplifier, node);
  Name *name = number == NONE ? NULL : &simplifier->names.items[number];
  return name && name->is_generated ? name : NULL;
}

Node *assign_before(Simplifier *simplifier, Suite *suite, Node *statement, Node *target,
                    Node *value) {
  simplifier->forest.instr = value->instr == NONE ? statement->instr : value->instr;
  Node *assignment = node_of(&simplifier->forest, NODE_ASSIGN, value, target);
  suite_put_before(suite, statement, assignment);
  return assignment;
}

// ---- Mentions ----

typedef struct {
  Simplifier *simplifier;
  MentionVisitor *visitor;
  void *context;
} Visit;

// What a name is that stands there, where `outer` is what one would be in the node's own place.
static MentionKind kind_of_kid(const Node *node, uint32_t index, MentionKind outer) {
  if (outer == MENTION_OTHER)
    return outer;
  switch (node->kind) {
  case NODE_TUPLE:
  case NODE_LIST:
  case NODE_STAR:
    return outer;
  case NODE_ASSIGN:
    return index ? MENTION_WRITE : MENTION_READ;
  case NODE_NAMED:
  case NODE_FOR_CLAUSE:
  case NODE_FOR:
  case NODE_WITH:
    return index ? MENTION_INNER_WRITE : MENTION_READ;
  case NODE_FITS:
  case NODE_EXCEPT:
    return index ? MENTION_OTHER : MENTION_READ;
  case NODE_AUGMENT:
  case NODE_ADD:
  case NODE_DELETE: {
    bool is_subject = !index || node->kind == NODE_DELETE;
    return is_subject && !kid(node, index)->kids.count ? MENTION_OTHER : MENTION_READ;
  }
  case NODE_EXPRESSION:
  case NODE_RETURN:
  case NODE_RAISE:
  case NODE_ASSERT:
  case NODE_IF:
  case NODE_WHILE:
    return MENTION_READ;
  default:
    return node->kind < NODE_EXPRESSION ? MENTION_READ : MENTION_OTHER;
  }
}

static void visit_kids(const Visit *visit, Node *node, MentionKind outer) {
  for (uint32_t i = 0; i < node->kids.count; i++) {
    Mention mention = {&node->kids.items[i], node, name_number(visit->simplifier, kid(node, i)),
                       kind_of_kid(node, i, outer)};
    if (mention.name == NONE)
      visit_kids(visit, kid(node, i), mention.kind);
    else
      visit->visitor(visit->context, &mention);
  }
}

void mentions_visit(Simplifier *simplifier, Node *node, MentionVisitor *visitor, void *context) {
  visit_kids(&(Visit){simplifier, visitor, context}, node, MENTION_READ);
}

void mentions_visit_all(Simplifier *simplifier, Node *statement, MentionVisitor *visitor,
                        void *context) {
  mentions_visit(simplifier, statement, visitor, context);
  for (unsigned nth = 0; suite_of(statement, nth); nth++)
    for (Node *inner = suite_of(statement, nth)->first; inner; inner = inner->next)
      mentions_visit_all(simplifier, inner, visitor, context);
}

// ---- Counting ----

enum { MAX_DEPTH = 150 };

typedef struct {
  Simplifier *simplifier;
  Indices homes;      // by name: the suite of its first mention
  LIST(bool) is_open; // by suite: the walk is within it
  uint32_t suite;
} Count;

static void count_mention(void *context, const Mention *mention) {
  Count *count = context;
  Name *name = &count->simplifier->names.items[mention->name];
  while (count->homes.count <= mention->name)
    if (!APPEND(count->simplifier->arena, count->homes, NONE))
      return;
  uint32_t *home = &count->homes.items[mention->name];
  if (*home == NONE) {
    *home = count->suite;
    name->is_scoped = mention->kind == MENTION_WRITE && !name->is_parameter;
  } else {
    bool changes_contents = mention->parent->kind == NODE_ADD;
    name->is_scoped &=
        count->is_open.items[*home] && (mention->kind == MENTION_READ || changes_contents);
  }
  name->reads += mention->kind == MENTION_READ || mention->kind == MENTION_OTHER;
  name->writes += mention->kind != MENTION_READ;
  NodeKind parent = mention->parent->kind;
  name->is_taken_apart |=
      mention->kind != MENTION_WRITE &&
      (parent == NODE_SUBSCRIPT || parent == NODE_ATTRIBUTE || parent == NODE_STAR ||
       parent == NODE_LIST || parent == NODE_ADD || parent == NODE_ASSIGN);
}

static bool count_suite(Count *count, const Suite *suite, unsigned depth) {
  uint32_t number = count->is_open.count;
  if (depth > MAX_DEPTH || !APPEND(count->simplifier->arena, count->is_open, true))
    return false;
  for (Node *statement = suite->first; statement; statement = statement->next) {
    if (statement->kind == NODE_GOTO || statement->kind == NODE_HIDE)
      return false;
    count->suite = number;
    mentions_visit(count->simplifier, statement, count_mention, count);
    for (unsigned nth = 0; suite_of(statement, nth); nth++)
      if (!count_suite(count, suite_of(statement, nth), depth + 1))
        return false;
  }
  count->is_open.items[number] = false;
  return true;
}

bool names_count(Simplifier *simplifier) {
  for (uint32_t i = 0; i < simplifier->names.count; i++) {
    Name *name = &simplifier->names.items[i];
    *name = (Name){name->is_generated, name->is_parameter};
  }
  return count_suite(&(Count){simplifier}, &simplifier->body->statements, 0) &&
         arena_ok(simplifier->arena);
}
