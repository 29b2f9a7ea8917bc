// Runs the stages that flow.h lists.
#include "decompile/flow/flow.h"

#include "code/decode.h"
#include "decompile/definitions/printed.h"
#include "decompile/tree/body.h"
#include "rewrite/passes.h"

enum { MAX_ATTEMPTS = 6 };

// What each attempt starts from.
typedef struct {
  const Stacks *stacks;
  const uint32_t *turns;
  bool *is_spelt;
  bool is_plain;
  Body blank;
} Subject;

static bool start(FlowGraph *flow, Arena *arena, const Subject *subject) {
  enum { BASE_BUDGET = 1 << 16, BUDGET_PER_INSTRUCTION = 400 };
  const Code *code = subject->stacks->code;
  uint32_t count = code->instrs.count;
  *flow = (FlowGraph){.forest = {arena},
                      .arena = arena,
                      .code = code,
                      .stacks = subject->stacks,
                      .is_plain = subject->is_plain,
                      .is_function = subject->blank.kind == BODY_FUNCTION,
                      .is_comprehension = code->variables.count &&
                                          object_is_text(code->variables.items[0].name, ".0"),
                      .sites = has_handlers(code) ? NEW(arena, Site, count) : NULL,
                      .is_spelt = subject->is_spelt,
                      .turns = subject->turns,
                      .stand_ins = arena_nones(arena, count + 1),
                      .results = NEW(arena, Temporaries, count),
                      .stretch_at = NEW(arena, Stretch *, count),
                      .jumped = NEW(arena, uint8_t, count + 1),
                      .is_joined = NEW(arena, bool, count + 1),
                      .budget = BASE_BUDGET + (uint64_t)BUDGET_PER_INSTRUCTION * count};
  if (!suspensions_find(arena, subject->stacks, &flow->suspensions) &&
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

// These nodes have a meaning only as part of a comprehension or of a clause's heading.
static void spell_leftovers(FlowGraph *flow, const Node *node) {
  if (node->kind == NODE_HIDE || node->kind == NODE_BIND || node->kind == NODE_MATCHES)
    flow_spell_out(flow, node->is_star ? flow->sites[node->instr].star_of : node->instr);
  for (uint32_t i = 0; i < node->kids.count; i++)
    spell_leftovers(flow, kid(node, i));
  if (!node->suites)
    return;
  const Suite *suites[] = {&node->suites->body, &node->suites->handlers, &node->suites->otherwise};
  for (size_t i = 0; i < LENGTH(suites); i++)
    for (const Node *statement = suites[i]->first; statement; statement = statement->next)
      spell_leftovers(flow, statement);
}

static bool goes_on(const FlowGraph *flow) {
  return flow_ok(flow) && !flow->wants_retry;
}

static void run_stages(FlowGraph *flow, Body *body) {
  blocks_make(flow);
  if (!goes_on(flow))
    return;
  reduce(flow);
  entries_unite(flow);
  heads_separate(flow);
  if (flow_ok(flow))
    dominators_find(flow);
  if (!flow_ok(flow))
    return;
  bool is_flat = flow->is_literal && has_regions(flow);
  body->statements = is_flat ? lay_flat(flow) : nest(flow);
  if (flow_ok(flow))
    gotos_resolve(flow, &body->statements, is_flat);
  if (!goes_on(flow))
    return;
  body->inexact = flow->inexact;
  body->starts_early = flow->starts_early;
  body_survey(flow->arena, body);
  for (const Node *statement = body->statements.first; statement && body->obstacle;
       statement = statement->next)
    spell_leftovers(flow, statement);
  if (!flow->wants_retry)
    flow_obstacle(flow, body->obstacle);
}

static void attempt_structure(FlowGraph *flow, Arena *arena, const Subject *subject, Body *body) {
  for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && start(flow, arena, subject); attempt++) {
    *body = subject->blank;
    run_stages(flow, body);
    if (!flow->wants_retry)
      return;
  }
  flow->obstacle = "blocks that are nested too deeply";
}

// Gives the obstacle, or NULL.
static const char *make_structured(Arena *arena, Subject subject, Body *body) {
  FlowGraph flow;
  attempt_structure(&flow, arena, &subject, body);
  if (flow.obstacle || flow.gotos_left) {
    subject.is_plain = true;
    attempt_structure(&flow, arena, &subject, body);
  }
  return flow.obstacle;
}

static void make_literal(Arena *arena, const Subject *subject, Body *body) {
  FlowGraph flow;
  *body = subject->blank;
  if (!start(&flow, arena, subject))
    return;
  flow.is_literal = true;
  run_stages(&flow, body);
}

static BodyKind kind_of(const CodeHeader *header) {
  if (header->flags & CO_OPTIMIZED)
    return BODY_FUNCTION;
  return object_text(header->name)[0] == '<' ? BODY_MODULE : BODY_CLASS;
}

static Subject subject_of(Arena *arena, Normalised normalised) {
  const Code *code = normalised.stacks->code;
  return (Subject){normalised.stacks, normalised.turns, NEW(arena, bool, code->instrs.count),
                   .blank = {code, kind_of(&code->header), .reached = normalised.reached}};
}

Body *body_make(Arena *arena, const Object *object, const DecompileOptions *options) {
  const Version *version = options->version;
  Code *code = passes_run(arena, decode(arena, version, object->code, NULL), 1U << PASS_UNFUSE,
                          &(Scope){version});
  if (code && options->is_printed)
    printed_complete(arena, code);
  const Stacks *stacks = code ? stacks_analyse(arena, code, NULL) : NULL;
  Body *body = stacks ? NEW(arena, Body, 1) : NULL;
  if (!body)
    return NULL;
  const Subject subject = subject_of(arena, normalise(arena, stacks));
  const char *obstacle = make_structured(arena, subject, body);
  if (obstacle) {
    const Subject plain = subject_of(arena, (Normalised){stacks, stacks->before});
    make_literal(arena, &plain, body);
    body->inexact = obstacle;
  }
  return arena_ok(arena) ? body : NULL;
}
