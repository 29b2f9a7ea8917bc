// `standalone`: makes a module run by itself. In the page, Run supplies a graph_break() that does
// nothing. A module that relies on that gets this statement before its first:
//
//   builtins.__dict__.setdefault("graph_break", None.__class__)
//
// Calling None's class gives None, and needs no code object of its own.
#include "api/job.h"

#include "analysis/verify.h"
#include "code/decode.h"
#include "rewrite/emit.h"

static const char MARKER[] = "graph_break";

static bool uses_marker(const Code *code, Op as_global, Op as_name) {
  for (uint32_t i = 0; code && i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if ((instr->op == as_global || instr->op == as_name) && object_is_text(instr->value, MARKER))
      return true;
  }
  return false;
}

static bool any_function_loads_marker(Job *job) {
  Arena scratch = arena_scratch(job->arena);
  bool is_loaded = false;
  for (uint32_t i = 0; i < job->functions.list.count && !is_loaded && arena_ok(job->arena); i++) {
    const CodeObject *object = function_code(&job->functions, i);
    if (tuple_has_text(object->names, MARKER))
      is_loaded = uses_marker(decode(&scratch, job->module.version, object, NULL), OP_LOAD_GLOBAL,
                              OP_LOAD_NAME);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return is_loaded;
}

static void emit_marker_definition(Builder *builder) {
  emit_builtin(builder, "__dict__");
  emit_method(builder, "setdefault");
  emit_constant(builder, object_string(builder->arena, MARKER));
  emit_singleton(builder, OBJECT_NONE);
  emit_named(builder, OP_LOAD_ATTR, "__class__");
  emit_call_method(builder, 2);
  emit_pops(builder, 1);
}

static const Object *with_marker_defined(Arena *arena, const Code *module) {
  Builder builder;
  builder_start_from(&builder, arena, module);
  uint32_t first_statement = code_prefix_length(module);
  for (uint32_t i = 0; i < module->instrs.count; i++) {
    if (i == first_statement) {
      builder.position = code_at(module, i)->position;
      builder.handler = NONE;
      emit_marker_definition(&builder);
    }
    builder_copy(&builder, i);
  }
  return assemble_verified(arena, builder_finish(&builder));
}

void command_standalone(Job *job) {
  if (!job_load(job))
    return;
  const CodeObject *root = job->module.root->code;
  bool is_module = !(root->header.flags & CO_OPTIMIZED);
  if (is_module && any_function_loads_marker(job)) {
    const Code *module = decode(job->arena, job->module.version, root, NULL);
    if (module && !uses_marker(module, OP_STORE_GLOBAL, OP_STORE_NAME))
      job->module.root = with_marker_defined(job->arena, module);
  }
  if (arena_ok(job->arena))
    pyc_write(job->arena, &job->module, &job->result->output);
}
