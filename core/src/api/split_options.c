#include "api/split_options.h"

#include "code/decode.h"
#include "rewrite/template.h"

static const Code *load_template(Job *job, const char *name) {
  uint32_t function = functions_find(job->arena, &job->functions, name);
  if (function == NONE)
    return NULL;
  Code *code =
      decode(job->arena, job->module.version, function_code(&job->functions, function), NULL);
  for (uint32_t slot = 0; code && slot < code->variables.count; slot++)
    if (slot < header_parameter_count(&code->header) ||
        code->variables.items[slot].kind & VARIABLE_FREE)
      fail(job->arena->error, ERROR_USAGE, NONE,
           "the template %.80s must have no parameters or free variables", name);
  if (code)
    template_merge_copies(job->arena, code, TEMPLATE_PLACEHOLDER);
  return code;
}

static HandOverChoice hand_over_chosen(const Job *job) {
  const char *name = job_option(job, OPTION_HAND_OVER);
  if (!name)
    return HAND_OVER_DEFAULT;
  return strcmp(name, "driver") == 0 ? HAND_OVER_DRIVER : HAND_OVER_CALL;
}

static const char *conflict_in(const SplitOptions *options) {
  if (options->guard && !*options->guard)
    return "--guard needs the name of a global";
  if (options->like && options->reenter)
    return "--like decides by itself which with blocks to re-enter, so leave out --with reenter";
  if (options->like && options->hand_over == HAND_OVER_DRIVER)
    return "TorchDynamo hands over by a call, so --like does not go with --hand-over driver";
  if (options->nested && options->hand_over == HAND_OVER_DRIVER)
    return "--nested needs the hand-over by a call: under a driver, a callee hands over to its own "
           "driver and never stops in its caller";
  return NULL;
}

bool job_split_options(Job *job, SplitOptions *options) {
  const char *with = job_option(job, OPTION_WITH);
  const char *passes = job_option(job, OPTION_PASSES);
  const char *around = job_option(job, OPTION_AROUND);
  const char *like = job_option(job, OPTION_LIKE);
  *options = (SplitOptions){.hand_over = hand_over_chosen(job),
                            .like = like ? release_required(job->arena, like) : NULL,
                            .reenter = with && strcmp(with, "reenter") == 0,
                            .nested = job_option(job, OPTION_NESTED) != NULL,
                            .graph_call = job_option(job, OPTION_GRAPH_CALL) != NULL,
                            .guard = job_option(job, OPTION_GUARD),
                            .around = around ? load_template(job, around) : NULL};
  if (conflict_in(options))
    fail(job->arena->error, ERROR_USAGE, NONE, "%s", conflict_in(options));
  return arena_ok(job->arena) && (!passes || passes_parse(job->arena, passes, &options->passes));
}
