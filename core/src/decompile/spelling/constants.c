// Constants that have no literal. Most are what the compiler folded, and can be unfolded.
#include "decompile/spelling/spelling.h"

#include <math.h>

enum { MAX_NESTED = 150 };

Node *spread_constant(Program *program, const Node *constant, NodeKind kind) {
  Forest *forest = &program->forest;
  const Object *object = constant->object;
  forest->instr = constant->instr;
  Node *spread = node_new(forest, kind);
  forest->instr = NONE;
  for (uint32_t i = 0; i < object->size && program_spend(program, 1); i++)
    node_add(forest, spread, node_constant(forest, object->items[i]));
  return spread;
}

// ---- Numbers ----

static Node *negated(Forest *forest, Node *value) {
  return node_text(forest, NODE_UNARY, "-", value, NULL);
}

// Infinity times zero, which has the sign bit set on the commonest processors.
static Node *float_of(Forest *forest, double number) {
  double shown = isnan(number) ? (double)INFINITY : number;
  const Object *object = object_numbers(forest->arena, &shown, 1);
  Node *literal = object ? node_constant(forest, object) : build_integer(forest, 0);
  if (!isnan(number))
    return literal;
  Node *product = node_text(forest, NODE_BINARY, "*", literal, build_integer(forest, 0));
  return signbit(number) ? product : negated(forest, product);
}

static bool is_negative_zero(double number) {
  return number == 0 && signbit(number);
}

// -1j has a real part of -0.0, and 0 - 1j one of 0.0. No sum has any other negative zero.
static bool is_sum(double real, double imaginary) {
  bool is_bare = real == 0 && !signbit(real) == !signbit(imaginary);
  return !isnan(real) && !isnan(imaginary) &&
         (is_bare || (!is_negative_zero(real) && !is_negative_zero(imaginary)));
}

static Node *complex_of(Forest *forest, Node *constant) {
  double real = constant->object->numbers[0], imaginary = constant->object->numbers[1];
  if (is_sum(real, imaginary))
    return constant;
  const Object *opposite = object_numbers(forest->arena, (double[]){-real, -imaginary}, 2);
  if (opposite && is_sum(-real, -imaginary))
    return negated(forest, node_constant(forest, opposite));
  return build_builtin_call(forest, "complex", float_of(forest, real), float_of(forest, imaginary));
}

// ---- The whole ----

static bool has_literal(Program *program, const Object *object) {
  if (object->kind == OBJECT_FLOAT)
    return !isnan(object->numbers[0]);
  if (object->kind == OBJECT_COMPLEX)
    return is_sum(object->numbers[0], object->numbers[1]);
  if (object->kind != OBJECT_TUPLE)
    return object->kind <= OBJECT_STRING && object->kind != OBJECT_STOP_ITERATION;
  for (uint32_t i = 0; i < object->size; i++)
    if (!program_spend(program, 1) || !has_literal(program, object->items[i]))
      return false;
  return true;
}

// "torch.float32" gives "___float32".
static const char *stem_for(Arena *arena, const char *text) {
  const char *last = strrchr(text, '.') ? strrchr(text, '.') + 1 : text;
  size_t plain = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_.");
  bool is_dotted_name = !text[plain] && last != text && last[0] >= 'a';
  return is_dotted_name ? arena_printf(arena, "___%s", last) : "___constant";
}

// It stands for the live object, which whoever runs the text must bind to that name.
static Node *name_of_constant(Program *program, const Object *object) {
  uint32_t *index = map_entry(program->arena, &program->constant_indices, object);
  if (index && *index == NONE) {
    Temporary *name = temporary_new(&program->forest);
    const char *text = object_opaque_text(object);
    name->constant = object;
    name->stem = text ? stem_for(program->arena, text) : "___constant";
    if (!text)
      program_inexact(program, "a constant that has no literal");
    if (APPEND(program->arena, program->constants, name))
      *index = program->constants.count - 1;
  }
  Forest *forest = &program->forest;
  if (!index || !arena_ok(program->arena))
    return node_new(forest, NODE_NULL);
  Node *use = node_use(forest, program->constants.items[*index]);
  use->instr = forest->instr;
  return use;
}

Node *spell_constant(Program *program, Node *constant) {
  Forest *forest = &program->forest;
  const Object *object = constant->object;
  if (object->height > MAX_NESTED)
    return name_of_constant(program, object);
  if (has_literal(program, object))
    return constant;
  switch (object->kind) {
  case OBJECT_FLOAT:
    return float_of(forest, object->numbers[0]);
  case OBJECT_COMPLEX:
    return complex_of(forest, constant);
  case OBJECT_STOP_ITERATION:
    return node_builtin(forest, "StopIteration");
  case OBJECT_TUPLE:
    return spell_expression(program, spread_constant(program, constant, NODE_TUPLE));
  case OBJECT_SLICE:
    return spell_expression(program, spread_constant(program, constant, NODE_SLICE));
  case OBJECT_FROZENSET: {
    Node *items = spell_expression(program, spread_constant(program, constant, NODE_SET));
    return build_builtin_call(forest, "frozenset", object->size ? items : NULL, NULL);
  }
  default:
    return name_of_constant(program, object);
  }
}
