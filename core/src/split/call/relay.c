// `yield from` closes its delegate by close(), which drops what the delegate returns and ends the
// outer generator even if the delegate goes on. Where a handler of the next part could stop a
// GeneratorExit, a relay stands between the two. That is closed in its place, and the part before
// then throws the exception in through a new relay:
//
//     ___rest = resume(...);  ___thrown = []
//     while True:
//         try:
//             return (yield from __relay(___rest, ___thrown))
//         except BaseException as e:
//             if ___thrown or ___rest.gi_frame is None:  del ___thrown[:];  raise
//             ___thrown += [e]
//
//     def __relay(rest, thrown):
//         value = None
//         while True:
//             try:
//                 value = rest.throw(thrown[0]) if thrown else rest.send(value)
//             except StopIteration as e:
//                 return e.value
//             del thrown[:]
//             try:
//                 value = yield value
//             except GeneratorExit:  raise
//             except BaseException as e:  thrown += [e]
//
// A signal that arrives in the relay takes the same way as the GeneratorExit.
#include "split/call/call.h"

#include "analysis/verify.h"

// ---- Where it is needed ----

// Marks each block from which a marked one can be reached.
static void spread_back(const Graph *graph, bool *marks) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = graph->order.count; i-- > 0;) {
      uint32_t number = graph->order.items[i];
      const BasicBlock *block = &graph->blocks.items[number];
      const uint32_t edges[] = {block->next, block->jump, block->handler};
      for (size_t edge = 0; edge < LENGTH(edges) && !marks[number]; edge++)
        if (edges[edge] != NONE && marks[edges[edge]])
          marks[number] = changed = true;
    }
  }
}

// The handler of an `async for` takes only a StopAsyncIteration.
static uint32_t handler_of_close(const Stacks *stacks, const Suspension *suspension) {
  uint32_t handler = suspension_handler(stacks, suspension);
  if (code_op(stacks->code, handler) == OP_END_ASYNC_FOR)
    return stacks_handler_target(stacks, handler);
  return handler;
}

bool relay_plan(Plan *plan) {
  const Prepared *prepared = plan->prepared;
  const Graph *graph = prepared->facts.graph;
  const Code *code = prepared->code;
  if (!(code->header.flags & CO_SUSPENDS))
    return true;
  bool *goes_on = NEW(prepared->arena, bool, graph->blocks.count);
  plan->may_refuse_close = NEW(prepared->arena, bool, graph->blocks.count);
  if (!arena_ok(prepared->arena))
    return false;
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (code_info(code, i)->suspends || code_info(code, i)->flow == FLOW_RETURN)
      goes_on[graph->block_of[i]] = true;
  spread_back(graph, goes_on);
  for (uint32_t i = 0; i < prepared->suspensions.list.count; i++) {
    const Suspension *suspension = &prepared->suspensions.list.items[i];
    uint32_t handler = handler_of_close(prepared->stacks, suspension);
    if (handler != NONE && goes_on[graph->block_of[handler]])
      plan->may_refuse_close[graph->block_of[suspension->yield]] = true;
  }
  spread_back(graph, plan->may_refuse_close);
  return true;
}

// ---- An exception that was caught as a value ----

static void load_exception(Builder *builder, uint32_t caught) {
  builder_add(builder, OP_LOAD_FAST, caught);
  emit_exception_of_value(builder);
}

static void raise_again(Builder *builder, uint32_t caught) {
  emit_take(builder, caught);
  emit_reraise_value(builder);
}

// By the names of its class, since the program could have replaced the builtin.
static void jump_unless_builtin(Builder *builder, uint32_t caught, const char *name, Label other) {
  const char *const wanted[][2] = {{"__name__", name}, {"__module__", "builtins"}};
  for (size_t i = 0; i < LENGTH(wanted); i++) {
    load_exception(builder, caught);
    emit_named(builder, OP_LOAD_ATTR, "__class__");
    emit_named(builder, OP_LOAD_ATTR, wanted[i][0]);
    emit_constant(builder, object_string(builder->arena, wanted[i][1]));
    emit_operator(builder, "==");
    emit_to_bool(builder);
    emit_jump_if(builder, false, other);
  }
}

// Its traceback loses the entry that catching it has made.
static void add_to_thrown(Builder *builder, uint32_t caught, uint32_t thrown) {
  builder_add(builder, OP_LOAD_FAST, thrown);
  load_exception(builder, caught);
  emit_method(builder, "with_traceback");
  load_exception(builder, caught);
  emit_named(builder, OP_LOAD_ATTR, "__traceback__");
  emit_named(builder, OP_LOAD_ATTR, "tb_next");
  emit_call_method(builder, 1);
  builder_add(builder, OP_BUILD_LIST, 1);
  emit_operator(builder, "+=");
  builder_add(builder, OP_STORE_FAST, thrown);
  builder_add(builder, OP_DELETE_FAST, caught);
}

static void jump_if_empty(Builder *builder, uint32_t list, bool empty, Label target) {
  builder_add(builder, OP_LOAD_FAST, list);
  emit_to_bool(builder);
  emit_jump_if(builder, !empty, target);
}

// ---- The relay ----

enum { REST, THROWN, VALUE, CAUGHT, PARAMETER_COUNT = VALUE };

static void step_rest(Builder *builder) {
  Label sends = builder_label(builder);
  Label stepped = builder_label(builder);
  Label failed = builder_label(builder);
  Label yielded = builder_label(builder);
  Catch attempt = emit_try(builder, 0);
  jump_if_empty(builder, THROWN, true, sends);
  builder_add(builder, OP_LOAD_FAST, REST);
  emit_method(builder, "throw");
  builder_add(builder, OP_LOAD_FAST, THROWN);
  emit_int(builder, 0);
  emit_subscript(builder);
  emit_call_method(builder, 1);
  emit_jump_ahead(builder, stepped);
  builder_bind(builder, sends);
  builder_add(builder, OP_LOAD_FAST, REST);
  emit_method(builder, "send");
  builder_add(builder, OP_LOAD_FAST, VALUE);
  emit_call_method(builder, 1);
  builder_bind(builder, stepped);
  builder_add(builder, OP_STORE_FAST, VALUE);
  emit_try_end(builder, &attempt);
  emit_jump_ahead(builder, yielded);

  emit_catch_as_value(builder, &attempt);
  builder_add(builder, OP_STORE_FAST, CAUGHT);
  jump_unless_builtin(builder, CAUGHT, "StopIteration", failed);
  builder_add(builder, OP_LOAD_FAST, THROWN);
  emit_clear_list(builder);
  emit_take(builder, CAUGHT);
  emit_exception_of_value(builder);
  emit_named(builder, OP_LOAD_ATTR, "value");
  builder_add(builder, OP_RETURN_VALUE, 0);
  builder_bind(builder, failed);
  raise_again(builder, CAUGHT);

  builder_bind(builder, yielded);
  builder_add(builder, OP_LOAD_FAST, THROWN);
  emit_clear_list(builder);
}

static void yield_value(Builder *builder, Label again) {
  Label passes_on = builder_label(builder);
  Catch attempt = emit_try(builder, 0);
  builder_add(builder, OP_LOAD_FAST, VALUE);
  emit_yield(builder);
  builder_add(builder, OP_STORE_FAST, VALUE);
  emit_try_end(builder, &attempt);
  emit_jump_back(builder, again);

  emit_catch_as_value(builder, &attempt);
  builder_add(builder, OP_STORE_FAST, CAUGHT);
  jump_unless_builtin(builder, CAUGHT, "GeneratorExit", passes_on);
  raise_again(builder, CAUGHT);
  builder_bind(builder, passes_on);
  add_to_thrown(builder, CAUGHT, THROWN);
  emit_jump_back(builder, again);
}

static const Object *write_relay(const Writer *outer) {
  static const char *const NAMES[] = {"rest", "thrown", "value", "caught"};
  Arena *arena = outer->builder->arena;
  const Code *model = &outer->builder->code;
  CodeHeader header = header_like(&model->header, PARAMETER_COUNT);
  header_rename(arena, &header, RELAY_NAME);
  header.first_line = outer->builder->position.line;
  header.flags |= CO_GENERATOR | (model->header.flags & CO_COROUTINE ? CO_ITERABLE_COROUTINE : 0);
  Builder builder;
  builder_start(&builder, arena, model->version, &header);
  const Object *no_docstring = object_singleton(OBJECT_NONE);
  builder.code.constants = object_tuple(arena, &no_docstring, 1);
  for (size_t slot = 0; slot < LENGTH(NAMES); slot++) {
    const Object *name = object_string(arena, NAMES[slot]);
    if (slot < PARAMETER_COUNT)
      builder_parameter(&builder, name, VARIABLE_LOCAL);
    else
      builder_variable(&builder, name, VARIABLE_LOCAL);
  }
  Writer writer = {&builder, outer->prepared, .converter = NONE, .last_handler = NONE};
  Label again = builder_label(&builder);
  writer_open_converter(&writer);
  builder.handler = writer.last_handler;
  builder.position = outer->builder->position;
  emit_generator_prefix(&builder);
  emit_singleton(&builder, OBJECT_NONE);
  builder_add(&builder, OP_STORE_FAST, VALUE);
  builder_bind(&builder, again);
  step_rest(&builder);
  yield_value(&builder, again);
  writer_close_converter(&writer);
  return assemble_verified(arena, builder_finish(&builder));
}

// ---- In the part before ----

static void catch_from_relay(Writer *writer, Delegation how, const Catch *attempt, Label again) {
  Builder *builder = writer->builder;
  uint32_t thrown = writer_helper(writer, HELPER_THROWN);
  uint32_t caught = writer_helper(writer, HELPER_CAUGHT);
  Label gives_up = builder_label(builder);
  emit_catch_as_value(builder, attempt);
  builder_add(builder, OP_STORE_FAST, caught);
  jump_if_empty(builder, thrown, false, gives_up);
  builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_REST));
  emit_named(builder, OP_LOAD_ATTR, how == DELEGATE_AWAIT ? "cr_frame" : "gi_frame");
  emit_singleton(builder, OBJECT_NONE);
  emit_operator(builder, "is");
  emit_jump_if(builder, true, gives_up);
  add_to_thrown(builder, caught, thrown);
  emit_jump_back(builder, again);
  builder_bind(builder, gives_up);
  builder_add(builder, OP_LOAD_FAST, thrown);
  emit_clear_list(builder);
  raise_again(builder, caught);
}

void relay_to(Writer *writer, Delegation how) {
  Builder *builder = writer->builder;
  const Purpose *of_call = builder->purpose;
  Label again = builder_label(builder);
  Label done = builder_label(builder);
  builder_explain(builder, ROLE_RELAY, NULL);
  builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_REST));
  builder_add(builder, OP_BUILD_LIST, 0);
  builder_add(builder, OP_STORE_FAST, writer_helper(writer, HELPER_THROWN));
  builder_bind(builder, again);
  Catch attempt = emit_try(builder, 0);
  emit_before_callable(builder);
  emit_function(builder, write_relay(writer), NULL, 0);
  emit_after_callable(builder);
  builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_REST));
  builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_THROWN));
  emit_call(builder, PARAMETER_COUNT);
  builder->purpose = of_call;
  emit_get_delegate(builder, how);
  emit_delegate(builder, how, 0);
  builder_explain(builder, ROLE_RELAY, NULL);
  emit_try_end(builder, &attempt);
  emit_jump_ahead(builder, done);
  catch_from_relay(writer, how, &attempt, again);
  builder_bind(builder, done);
}
