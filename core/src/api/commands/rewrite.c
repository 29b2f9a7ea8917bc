// `rewrite`: runs passes over every code object.
#include "api/job.h"

#include "analysis/verify.h"
#include "code/decode.h"

#include <stdio.h>

// Each stage's memory goes as soon as the next has what it needs, which counts in a huge function.
typedef struct {
  Job *job;
  Arena decoded, rewritten;
} Rewriter;

static const Object *rewrite_function(void *context, uint32_t number, const Object *object) {
  Rewriter *rewriter = context;
  Job *job = rewriter->job;
  (void)number;
  Code *decoded = decode(&rewriter->decoded, job->module.version, object->code, NULL);
  PassSet passes = job->subject.options.passes;
  Code *code = passes_run(&rewriter->rewritten, decoded, passes, &job->scope);
  // With no pass at all, the round trip itself is what was asked for.
  bool keeps_bytes = passes && code && code == decoded;
  if (code != decoded)
    arena_reset(&rewriter->decoded);
  if (!keeps_bytes)
    object = verify_and_assemble(&rewriter->rewritten, code);
  arena_reset(&rewriter->decoded);
  arena_reset(&rewriter->rewritten);
  return object;
}

void command_rewrite(Job *job) {
  if ((!job_option(job, OPTION_PASSES) &&
       !APPEND(job->arena, job->options[OPTION_PASSES], "all")) ||
      !job_load(job))
    return;
  Rewriter rewriter = {job, arena_scratch(job->arena), arena_scratch(job->arena)};
  job->module.root = functions_replace(job->arena, &job->functions, rewrite_function, &rewriter);
  arena_free(&rewriter.decoded);
  arena_free(&rewriter.rewritten);
  const char *note =
      passes_idle_note(job->arena, job->subject.options.passes, job->scope.passes_used);
  Error *error = job->arena->error;
  if (pyc_write(job->arena, &job->module, &job->result->output) && note)
    (void)snprintf(error->message, sizeof error->message, "%s", note);
}
