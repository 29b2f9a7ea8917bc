#include "split/like/maker.h"

#include "analysis/describe.h"
#include "analysis/verify.h"
#include "rewrite/emit.h"

// The arguments of a call that has no `*` or `**`.
typedef struct {
  uint32_t count;
  const Object *keywords; // the names of the last of them, or NULL
  const Slot *last;
} Arguments;

static Arguments arguments_of(const Stacks *stacks, uint32_t call) {
  const Code *code = stacks->code;
  Arguments arguments = {code_at(code, call)->arg, NULL, stacks->before[call]};
  uint32_t names = code_group_start(code, call);
  if (code_op(code, call) == OP_CALL_KW || code_op(code, call) == OP_CALL_FUNCTION_KW) {
    names = slot_producer(arguments.last);
    arguments.last = arguments.last->below;
  }
  if (code_op(code, names) == OP_KW_NAMES || code_op(code, names) == OP_LOAD_CONST)
    arguments.keywords = code_at(code, names)->value;
  if (arguments.keywords &&
      (arguments.keywords->kind != OBJECT_TUPLE || arguments.keywords->size > arguments.count))
    arguments.keywords = NULL;
  return arguments;
}

static uint32_t value_count(const KnownManager *manager) {
  uint32_t count = 0;
  while (count < MAX_MANAGER_VALUES && manager->values[count].kind != VALUE_END)
    count++;
  return count;
}

// ---- The maker ----

static void declare_parameter(Builder *builder, const char *name) {
  builder_parameter(builder, object_string(builder->arena, name), VARIABLE_LOCAL);
}

//   def __make_autocast(value0, ..., value3, callable, argument0, argument1):
//       return callable(argument0, dtype=argument1)
static const Object *write_maker(const Builder *outer, const Stacks *stacks, uint32_t call,
                                 uint32_t values) {
  Arena *arena = outer->arena;
  Arguments arguments = arguments_of(stacks, call);
  CodeHeader header = header_like(&outer->code.header, values + 1 + arguments.count);
  header.flags = CO_OPTIMIZED | CO_NEWLOCALS;
  if (outer->position.line >= 0)
    header.first_line = outer->position.line;
  header_rename(arena, &header,
                arena_printf(arena, "__make_%s", slot_name(stacks, call_callable(stacks, call))));
  if (!arena_ok(arena))
    return NULL;
  Builder builder;
  builder_start(&builder, arena, outer->code.version, &header);
  builder.position = outer->position;
  builder.code.constants = object_tuple(arena, &(const Object *){object_singleton(OBJECT_NONE)}, 1);
  for (uint32_t i = 0; i < values; i++)
    declare_parameter(&builder, arena_printf(arena, "value%u", i));
  declare_parameter(&builder, "callable");
  for (uint32_t i = 0; i < arguments.count; i++)
    declare_parameter(&builder, arena_printf(arena, "argument%u", i));
  emit_prefix(&builder, false);
  emit_before_callable(&builder);
  builder_add(&builder, OP_LOAD_FAST, values);
  emit_after_callable(&builder);
  for (uint32_t i = 0; i < arguments.count; i++)
    builder_add(&builder, OP_LOAD_FAST, values + 1 + i);
  if (arguments.keywords)
    emit_call_keywords(&builder, arguments.count, arguments.keywords);
  else
    emit_call(&builder, arguments.count);
  builder_add(&builder, OP_RETURN_VALUE, 0);
  return assemble_verified(arena, builder_finish(&builder));
}

// The callable and the arguments become the defaults of the maker's last parameters.
void emit_maker(Builder *builder, const Stacks *stacks, uint32_t call,
                const KnownManager *manager) {
  Arguments arguments = arguments_of(stacks, call);
  emit_function(builder, write_maker(builder, stacks, call, value_count(manager)), NULL, 0);
  uint32_t depth = stacks->before[call]->depth + 1;
  emit_copy(builder, depth - call_callable(stacks, call)->depth + 1);
  // Each copy makes the stack one deeper, and the next argument lies one higher.
  for (uint32_t i = 0; i < arguments.count; i++)
    emit_copy(builder, depth + 1 - arguments.last->depth + arguments.count);
  builder_add(builder, OP_BUILD_TUPLE, 1 + arguments.count);
  emit_copy(builder, 2);
  emit_named(builder, OP_STORE_ATTR, "__defaults__");
}

// ---- Calling it ----

// The argument of the program's call that gives the value, or NULL.
static const Slot *argument_for(const Arguments *arguments, const ManagerValue *value) {
  uint32_t named = arguments->keywords ? arguments->keywords->size : 0;
  if (value->position && value->position <= arguments->count - named)
    return slot_below(arguments->last, arguments->count - value->position);
  for (uint32_t i = 0; value->keyword && i < named; i++)
    if (object_is_text(arguments->keywords->items[i], value->keyword))
      return slot_below(arguments->last, named - 1 - i);
  return NULL;
}

static void emit_live_value(Builder *builder) {
  const Purpose *purpose = builder->purpose;
  builder_explain(builder, ROLE_LIVE_VALUE, NULL);
  emit_singleton(builder, OBJECT_ELLIPSIS);
  builder->purpose = purpose;
}

static void emit_argument(Builder *builder, const Code *code, const Slot *argument) {
  uint32_t producer = slot_producer(argument);
  if (producer != NONE && instr_loads_constant(code_at(code, producer)))
    builder_add_like(builder, code_at(code, producer));
  else
    emit_live_value(builder);
}

static void emit_default(Builder *builder, const ManagerValue *value) {
  static const ObjectKind SINGLETONS[] = {
      [VALUE_NONE] = OBJECT_NONE, [VALUE_FALSE] = OBJECT_FALSE, [VALUE_TRUE] = OBJECT_TRUE};
  if (value->kind == VALUE_LIVE)
    emit_live_value(builder);
  else if (value->kind == VALUE_TEXT)
    emit_constant(builder, object_string(builder->arena, value->text));
  else
    emit_singleton(builder, SINGLETONS[value->kind]);
}

void emit_maker_call(Builder *builder, const Stacks *stacks, uint32_t call,
                     const KnownManager *manager) {
  Arguments arguments = arguments_of(stacks, call);
  uint32_t count = value_count(manager);
  emit_make_callable(builder);
  for (const ManagerValue *value = manager->values; value < manager->values + count; value++) {
    const Slot *argument = argument_for(&arguments, value);
    if (argument)
      emit_argument(builder, stacks->code, argument);
    else
      emit_default(builder, value);
  }
  emit_call(builder, count);
}
