// `breaks`: what became of a torch.compile run, alone or against an earlier one.
#include "api/job_log.h"

#include "log/earlier.h"

static bool compare_with(Job *job, const char *text, const Causes *later, Comparison *comparison) {
  Arena *arena = job->arena;
  Run *run = NEW(arena, Run, 1);
  Causes *earlier = NEW(arena, Causes, 1);
  Error error;
  if (run && earlier && earlier_read(arena, text_reader((const uint8_t *)text, strlen(text)), run))
    return causes_find(arena, run, earlier) && compare_runs(arena, earlier, later, comparison);
  if (error_catch(arena->error, ERROR_INPUT, &error)) {
    error_name_line(&error);
    fail(arena->error, ERROR_INPUT, NONE, "in the run for --against, %.280s", error.message);
  }
  return false;
}

// With TORCH_LOGS=graph_breaks, a run that has none prints nothing.
static bool is_blank(const Job *job) {
  for (size_t i = 0; i < job->size; i++)
    if (job->input[i] > ' ')
      return false;
  return true;
}

static bool load_run(Job *job, RunReport *report) {
  job->needs_no_bytecode = true;
  if (job_option(job, OPTION_AGAINST) && is_blank(job))
    return run_report_make(job->arena, &job->log, NULL, NULL, report);
  return APPEND(job->arena, job->options[OPTION_LOG], "") && job_load(job) &&
         job_run_report(job, report);
}

void command_breaks(Job *job) {
  const char *against = job_option(job, OPTION_AGAINST);
  RunReport report;
  Comparison changes = {0};
  if (!load_run(job, &report) || (against && !compare_with(job, against, &report.causes, &changes)))
    return;
  const Comparison *comparison = against ? &changes : NULL;
  if (job_option(job, OPTION_JSON)) {
    Json object = json_object(json_start(job->arena), NULL);
    run_report_json(&report, comparison, object);
    json_print(object, &job->result->report);
  } else {
    run_report_text(job->arena, &report, comparison, &job->result->report);
  }
  if (changes.added.count || changes.lost.count)
    fail(job->arena->error, ERROR_REFUSED, NONE, "%s",
         or_empty(comparison_headline(job->arena, &changes)));
}
