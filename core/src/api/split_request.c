#include "api/split_request.h"

#include "report/split_json.h"

// "OFFSET", or "FUNCTION:OFFSET".
static void choose_offset(Job *job, uint32_t function, const char *text, Locations *breaks) {
  const char *colon = strrchr(text, ':');
  uint32_t offset = (uint32_t)job_number(job, OPTION_AT, colon ? colon + 1 : text, INT32_MAX);
  const char *name = colon ? arena_printf(job->arena, "%.*s", (int)(colon - text), text) : NULL;
  if (name)
    function = functions_find(job->arena, &job->functions, name);
  if (function == NONE)
    fail(job->arena->error, ERROR_USAGE, NONE,
         "--at needs --function, or the form FUNCTION:OFFSET");
  else
    (void)APPEND(job->arena, *breaks, (Location){function, offset});
}

bool job_choose(Job *job, uint32_t function, Choice *choice) {
  const char *seed = job_option(job, OPTION_RANDOM);
  for (uint32_t i = 0; i < job->options[OPTION_AT].count && arena_ok(job->arena); i++)
    choose_offset(job, function, job->options[OPTION_AT].items[i], &choice->breaks);
  for (uint32_t i = 0; i < job->options[OPTION_LINE].count && arena_ok(job->arena); i++) {
    int32_t line =
        (int32_t)job_number(job, OPTION_LINE, job->options[OPTION_LINE].items[i], INT32_MAX);
    if (!choose_line(job->arena, &job->subject, function, line, &choice->breaks))
      (void)APPEND(job->arena, choice->empty_lines, (uint32_t)line);
  }
  if (seed)
    choose_at_random(job->arena, &job->subject, function,
                     (uint64_t)job_number(job, OPTION_RANDOM, seed, INT64_MAX), &choice->breaks);
  return arena_ok(job->arena);
}

bool job_choose_markers(Job *job, uint32_t function, Choice *choice) {
  Indices skipped = {0};
  for (uint32_t i = 0; i < job->options[OPTION_SKIP_MARKER].count; i++)
    (void)APPEND(job->arena, skipped,
                 (uint32_t)job_number(job, OPTION_SKIP_MARKER,
                                      job->options[OPTION_SKIP_MARKER].items[i], INT32_MAX));
  return choose_markers(job->arena, &job->subject, function, &skipped, &choice->breaks);
}

const char *const *job_names(Job *job) {
  job_name(job, 0);
  return job->names;
}

void job_report_pieces(Job *job, const Split *split, const Functions *ids, Json list) {
  const char *const *names = job_names(job);
  for (uint32_t i = 0; i < split->pieces.count && arena_ok(job->arena); i++) {
    const Piece *piece = &split->pieces.items[i];
    Listing listing;
    if (!job_listing(job, job->arena, piece->object, &listing))
      return;
    listing.written = piece->code;
    piece_listing_report(piece, &listing, names, ids, json_object(list, NULL));
  }
}
