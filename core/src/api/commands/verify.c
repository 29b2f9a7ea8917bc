// `verify`: reports what would crash the interpreter.
#include "api/job.h"

#include "analysis/verify.h"
#include "base/utf8.h"

static void show_fault(Job *job, uint32_t function, Fault fault, Json list) {
  const char *name = printable(job->arena, job_name(job, function));
  fault.message = printable(job->arena, arena_printf(job->arena, "%s", fault.message));
  if (!arena_ok(job->arena))
    return;
  if (job_option(job, OPTION_JSON)) {
    Json row = json_object(list, NULL);
    json_string(row, "function", name);
    fault_report(&fault, row);
  } else if (fault.offset == NONE) {
    put_format(&job->result->report, "%.200s: %s\n", name, fault.message);
  } else {
    put_format(&job->result->report, "%.200s, offset %u: %s\n", name, fault.offset, fault.message);
  }
}

void command_verify(Job *job) {
  uint32_t chosen = job_load(job) ? job_function(job) : NONE;
  Json list = json_array(json_start(job->arena), NULL);
  Arena scratch = arena_scratch(job->arena);
  uint32_t count = 0;
  for (uint32_t i = 0; i < job->functions.list.count && arena_ok(job->arena); i++) {
    Faults faults = {0};
    if (job_covers(job, chosen, i) &&
        !printed_is_partial(log_printed(&job->log, job->functions.list.items[i].object)))
      verify_object(&scratch, job->module.version, function_code(&job->functions, i), &faults);
    for (uint32_t nth = 0; nth < faults.count; nth++, count++)
      show_fault(job, i, faults.items[nth], list);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  if (job_option(job, OPTION_JSON))
    json_print(list, &job->result->report);
  if (count)
    fail(job->arena->error, ERROR_BYTECODE, NONE, "%u fault%s found", count, count > 1 ? "s" : "");
}
