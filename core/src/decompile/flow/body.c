// Runs the stages that flow.h lists.
#include "decompile/flow/flow.h"

#include "code/decode.h"
#include "decompile/tree/body.h"
#include "format/literal.h"
#include "rewrite/passes.h"

#include <string.h>

static bool has_handlers(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count && !code->version->has_exception_table; i++)
    if (code_info(code, i)->flow == FLOW_SETUP)
      return true;
  return code->handlers.count > 0;
}

static bool start(FlowGraph *flow, Arena *arena, const Stacks *stacks, const Body *body) {
  enum { BASE_BUDGET = 1 << 16, BUDGET_PER_INSTRUCTION = 400 };
  const Code *code = stacks->code;
  uint32_t count = code->instrs.count;
  *flow = (FlowGraph){.forest = {arena},
                      .arena = arena,
                      .code = code,
                      .stacks = stacks,
                      .is_function = body->kind == BODY_FUNCTION,
                      .is_comprehension = code->variables.count &&
                                          object_is_text(code->variables.items[0].name, ".0"),
                      .regions = has_handlers(code) ? NEW(arena, Region *, count) : NULL,
                      .stand_ins = arena_nones(arena, count + 1),
                      .results = NEW(arena, Temporaries, count),
                      .stretch_at = NEW(arena, Stretch *, count),
                      .is_joined = NEW(arena, bool, count + 1),
                      .budget = BASE_BUDGET + (uint64_t)BUDGET_PER_INSTRUCTION * count};
  if (!suspensions_find(arena, stacks, &flow->suspensions) &&
      error_catch(arena->error, ERROR_REFUSED, &(Error){0})) {
    flow->suspensions = (Suspensions){0};
    flow_obstacle(flow, "a suspension that the compiler does not write");
  }
  return arena_ok(arena);
}

static bool has_regions(const FlowGraph *flow) {
  for (uint32_t i = 0; i < flow->ordered.count; i++)
    if (flow->ordered.items[i]->region)
      return true;
  return false;
}

static void run_stages(FlowGraph *flow, Body *body) {
  blocks_make(flow);
  reduce(flow);
  if (flow_ok(flow))
    dominators_find(flow);
  if (!flow_ok(flow))
    return;
  bool is_flat = flow->is_literal && has_regions(flow);
  body->statements = is_flat ? lay_flat(flow) : nest(flow);
  if (flow_ok(flow))
    gotos_resolve(flow, &body->statements, is_flat);
  if (!flow_ok(flow))
    return;
  body->inexact = flow->inexact;
  body->starts_early = flow->starts_early;
  body_survey(flow->arena, body);
  flow_obstacle(flow, body->obstacle);
}

static BodyKind kind_of(const CodeHeader *header) {
  if (header->flags & CO_OPTIMIZED)
    return BODY_FUNCTION;
  return object_text(header->name)[0] == '<' ? BODY_MODULE : BODY_CLASS;
}

// A log gives no signature. The parameters are taken to end with the last local that is read
// before any instruction assigns it.
static void guess_header(Arena *arena, Code *code) {
  bool *is_assigned = NEW(arena, bool, code->variables.count);
  bool uses_names = false;
  code->header.argument_count = 0;
  for (uint32_t i = 0; is_assigned && i < code->instrs.count; i++) {
    const OpInfo *info = code_info(code, i);
    uint32_t slot = code_at(code, i)->arg;
    uses_names |= code_op(code, i) == OP_STORE_NAME || code_op(code, i) == OP_LOAD_NAME;
    if (info->operand != OPERAND_LOCAL || !(code->variables.items[slot].kind & VARIABLE_LOCAL))
      continue;
    is_assigned[slot] |= info->access == ACCESS_STORE || info->access == ACCESS_TAKE;
    if (!is_assigned[slot] && slot >= code->header.argument_count)
      code->header.argument_count = slot + 1;
  }
  code->header.flags =
      uses_names ? code->header.flags & ~(uint32_t)CO_OPTIMIZED : code->header.flags | CO_OPTIMIZED;
}

// A log has each constant as its text. Those that are literals become values.
static void read_constants(Arena *arena, Code *code) {
  for (uint32_t i = 0; i < code->instrs.count && arena_ok(arena); i++) {
    Instr *instr = &code->instrs.items[i];
    if (code_info(code, i)->operand != OPERAND_CONSTANT || instr->value->kind != OBJECT_PRINTED)
      continue;
    Reader text = {.bytes = instr->value->bytes, .size = instr->value->size};
    const Object *value = literal_read(arena, code->version, &text, NULL);
    if (!error_catch(arena->error, ERROR_INPUT, &(Error){0}) &&
        !error_catch(arena->error, ERROR_LIMIT, &(Error){0}) && value && !reader_left(&text))
      instr->value = value;
  }
}

Body *body_make(Arena *arena, const Object *object, const DecompileOptions *options) {
  const Version *version = options->version;
  Code *code = passes_run(arena, decode(arena, version, object->code, NULL), 1U << PASS_UNFUSE,
                          &(Scope){version});
  if (code && options->is_printed) {
    guess_header(arena, code);
    read_constants(arena, code);
  }
  const Stacks *stacks = code ? stacks_analyse(arena, code, NULL) : NULL;
  Body *body = stacks ? NEW(arena, Body, 1) : NULL;
  FlowGraph flow;
  if (!body)
    return NULL;
  const Body blank = {code, kind_of(&code->header), .reached = stacks->before};
  *body = blank;
  if (start(&flow, arena, stacks, body))
    run_stages(&flow, body);
  const char *obstacle = flow.obstacle;
  if (obstacle && start(&flow, arena, stacks, body)) {
    *body = blank;
    flow.is_literal = true;
    run_stages(&flow, body);
    body->inexact = obstacle;
  }
  return arena_ok(arena) ? body : NULL;
}
