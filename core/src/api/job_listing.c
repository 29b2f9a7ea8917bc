// The listing of a code object, as the job's input and options make it.
#include "api/job.h"

#include "log/roles.h"

bool job_listing(const Job *job, Arena *arena, const Object *object, Listing *listing) {
  if (!listing_make(arena, job->module.version, object->code, listing))
    return false;
  listing->printed = log_printed(&job->log, object);
  listing->shows_bytes = job_option(job, OPTION_BYTES) && !listing->printed;
  // What is missing could explain any fault, and changes every depth.
  if (printed_is_partial(listing->printed)) {
    listing->faults.count = 0;
    listing->stacks = NULL;
  }
  return true;
}

void job_report_original(Job *job, const Object *object, Json report) {
  Listing listing;
  if (!job_listing(job, job->arena, object, &listing))
    return;
  if (job->log.root && listing.stacks)
    listing.written = roles_of_original(job->arena, listing.code);
  Json original = json_object(report, "original");
  json_number(original, "id", map_get(&job->functions.numbers, object));
  listing_report(&listing, original);
}
