// `state`: gives the stack and the locals at one instruction.
#include "api/job.h"

void command_state(Job *job) {
  const char *at = job_option(job, OPTION_AT);
  uint32_t function = job_required_function(job);
  uint32_t offset = (uint32_t)job_number(job, OPTION_AT, at ? at : "", INT32_MAX);
  Listing listing;
  if (!arena_ok(job->arena) ||
      !job_listing(job, job->arena, job->functions.list.items[function].object, &listing))
    return;
  uint32_t index = instruction_at(listing.code, offset);
  if (index == NONE) {
    fail(job->arena->error, ERROR_USAGE, offset, "no instruction starts at offset %u", offset);
    return;
  }
  Json report = json_object(json_start(job->arena), NULL);
  state_report(&listing, index, report);
  json_print(report, &job->result->report);
}
