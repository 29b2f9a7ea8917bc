// `probe`: a copy of the module with probes in each --function, or else in all its code, and a
// report of what each takes.
#include "api/job.h"

#include "probe/probe.h"

typedef struct {
  Job *job;
  bool *is_wanted; // by function
  bool probes_all;
  Probing probing;
} Request;

static const Object *probe_if_wanted(void *context, uint32_t number, const Object *object) {
  Request *request = context;
  if (!request->probes_all && !request->is_wanted[number])
    return object;
  return probe_function(request->job->arena, request->job->module.version, object, number,
                        &request->probing);
}

void command_probe(Job *job) {
  if (!job_load(job))
    return;
  const char *kind = job_option(job, OPTION_PROBES);
  Json report = job_report_start(job);
  Request request = {.job = job, .is_wanted = NEW(job->arena, bool, job->functions.list.count)};
  request.probing.takes_values = !kind || strcmp(kind, "steps") == 0;
  request.probing.list = json_array(report, "sites");
  request.probing.uncounted = json_array(report, "uncounted");
  request.probes_all = job->options[OPTION_FUNCTION].count == 0;
  for (uint32_t i = 0; i < job->options[OPTION_FUNCTION].count && arena_ok(job->arena); i++) {
    uint32_t function =
        functions_find(job->arena, &job->functions, job->options[OPTION_FUNCTION].items[i]);
    if (function != NONE)
      request.is_wanted[function] = true;
  }
  if (arena_ok(job->arena))
    job->module.root = functions_replace(job->arena, &job->functions, probe_if_wanted, &request);
  if (arena_ok(job->arena) && pyc_write(job->arena, &job->module, &job->result->output))
    json_print(report, &job->result->report);
}
