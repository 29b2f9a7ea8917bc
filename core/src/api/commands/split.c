// `split`: cuts functions at their breaks. One refused break fails the whole command.
#include "api/split_request.h"

#include "report/split_json.h"

#include <stdio.h>

static void report_splits(Job *job, const SplitResult *result) {
  const char *const *names = job_names(job);
  if (!names)
    return;
  Json report = job_report_start(job);
  Json splits = json_array(report, "splits");
  for (uint32_t i = 0; i < result->splits.count; i++) {
    const Split *split = &result->splits.items[i];
    job_report_pieces(job, split, NULL, split_report(split, names, json_object(splits, NULL)));
  }
  refusals_report(result, names, json_array(report, "refusals"));
  json_print(report, &job->result->report);
}

// Remarks on the first break at which TorchDynamo would not resume.
static void note_verdicts(Job *job, const Locations *breaks) {
  const char *verdict = NULL;
  const Location *at = first_unlike_dynamo(job->arena, &job->subject, breaks, &verdict);
  Error *error = job->arena->error;
  if (at && arena_ok(job->arena))
    (void)snprintf(error->message, sizeof error->message, "%.80s, offset %u is split, but %s",
                   job_name(job, at->function), at->offset, verdict);
}

void command_split(Job *job) {
  Error *error = job->arena->error;
  uint32_t function = job_load(job) ? job_function(job) : NONE;
  bool is_told =
      job_option(job, OPTION_AT) || job_option(job, OPTION_LINE) || job_option(job, OPTION_RANDOM);
  bool json = job_option(job, OPTION_JSON) != NULL;
  Choice choice = {0};
  SplitResult result;
  if (failed(error) ||
      !(is_told
            ? job_choose(job, function, &choice)
            : job_choose_markers(job, job->subject.options.nested ? NONE : function, &choice)) ||
      !split_module(job->arena, &job->subject, choice.breaks.items, choice.breaks.count,
                    json ? DESCRIBE_ALL : NONE, &result))
    return;
  if (json)
    report_splits(job, &result);
  if (choice.empty_lines.count)
    fail(error, ERROR_REFUSED, NONE, "line %u has no point at which to break",
         choice.empty_lines.items[0]);
  const Refusal *first = result.refusals.count ? result.refusals.items : NULL;
  if (first)
    fail(error, ERROR_REFUSED, first->at.offset, "%.80s, offset %u: %s",
         job_name(job, first->at.function), first->at.offset, first->reason);
  job->module.root = result.root;
  if (failed(error) || !pyc_write(job->arena, &job->module, &job->result->output))
    return;
  // Whoever asks for the driver or for random breaks has left TorchDynamo's ways.
  if (choice.breaks.count && !json && !job_option(job, OPTION_RANDOM) &&
      job->subject.options.hand_over != HAND_OVER_DRIVER)
    note_verdicts(job, &choice.breaks);
  if (!choice.breaks.count)
    (void)snprintf(error->message, sizeof error->message, "nothing was split: there is no %s",
                   is_told ? "point that can be" : "graph_break() marker, and no break was given");
}
