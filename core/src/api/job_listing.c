// The listing of a code object, as the job's input and options make it.
#include "api/job.h"

bool job_listing(const Job *job, Arena *arena, const Object *object, Listing *listing) {
  if (!listing_make(arena, job->module.version, object->code, listing))
    return false;
  listing->is_printed = job->log.root != NULL;
  listing->shows_bytes = job_option(job, OPTION_BYTES) && !listing->is_printed;
  return true;
}

void job_report_original(Job *job, const Object *object, Json report) {
  Listing listing;
  if (!job_listing(job, job->arena, object, &listing))
    return;
  Json original = json_object(report, "original");
  json_number(original, "id", map_get(&job->functions.numbers, object));
  listing_report(&listing, original);
}
