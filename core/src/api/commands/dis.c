// `dis`: lists instructions and tables.
#include "api/job.h"

#include "report/run_report.h"

// Gives how much it added.
static size_t show_listing(Job *job, const Listing *listing, uint32_t function, Json list) {
  Buffer *text = &job->result->report;
  if (job_option(job, OPTION_JSON)) {
    Json object = json_object(json_start(listing->arena), NULL);
    json_string(object, "function", job_name(job, function));
    listing_report(listing, object);
    return json_adopt(list, object);
  }
  size_t before = text->size;
  put_text(text, before ? "\n" : "");
  listing_print(listing, job_name(job, function), text);
  return text->size - before;
}

void command_dis(Job *job) {
  uint32_t chosen = job_load(job) ? job_function(job) : NONE;
  if (!arena_ok(job->arena))
    return;
  Json report = job_report_start(job);
  Json list = json_array(report, "functions");
  if (job->log.root && job_option(job, OPTION_JSON))
    reading_report_json(&job->log, json_object(report, "log"));
  else if (job->log.root)
    reading_report_text(job->arena, &job->log, &job->result->report);
  Arena scratch = arena_scratch(job->arena);
  Error undecoded = {0};
  size_t size = 0;
  for (uint32_t i = 0;
       i < job->functions.list.count && output_within_limit(job->arena, &job->module, size); i++) {
    Listing listing;
    if (job_covers(job, chosen, i) &&
        job_listing(job, &scratch, job->functions.list.items[i].object, &listing)) {
      size += show_listing(job, &listing, i, list);
      if (!listing.stacks && !listing.printed)
        faults_none(&(Arena){.error = &undecoded}, &listing.faults, &listing.object->header);
    }
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  if (job_option(job, OPTION_JSON))
    json_print(report, &job->result->report);
  if (failed(&undecoded))
    fail(job->arena->error, undecoded.kind, undecoded.position, "%s", undecoded.message);
}
