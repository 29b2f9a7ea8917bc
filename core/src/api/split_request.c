#include "api/split_request.h"

#include "code/decode.h"
#include "report/split_json.h"
#include "rewrite/template.h"

static const Code *load_template(Job *job, const char *name) {
  uint32_t function = functions_find(job->arena, &job->functions, name);
  if (function == NONE)
    return NULL;
  Code *code =
      decode(job->arena, job->module.version, function_code(&job->functions, function), NULL);
  for (uint32_t slot = 0; code && slot < code->variables.count; slot++)
    if (slot < header_parameter_count(&code->header) ||
        code->variables.items[slot].kind & VARIABLE_FREE)
      fail(job->arena->error, ERROR_USAGE, NONE,
           "the template %.80s must have no parameters or free variables", name);
  if (code)
    template_merge_copies(job->arena, code, TEMPLATE_PLACEHOLDER);
  return code;
}

static HandOverChoice hand_over_chosen(const Job *job) {
  const char *name = job_option(job, OPTION_HAND_OVER);
  if (!name)
    return HAND_OVER_DEFAULT;
  return strcmp(name, "driver") == 0 ? HAND_OVER_DRIVER : HAND_OVER_CALL;
}

static const char *conflict_in(const SplitOptions *options) {
  if (options->guard && !*options->guard)
    return "--guard needs the name of a global";
  if (options->like && options->reenter)
    return "--like decides by itself which with blocks to re-enter, so leave out --with reenter";
  if (options->like && options->hand_over == HAND_OVER_DRIVER)
    return "TorchDynamo hands over by a call, so --like does not go with --hand-over driver";
  if (options->nested && options->hand_over == HAND_OVER_DRIVER)
    return "--nested needs the hand-over by a call: under a driver, a callee hands over to its own "
           "driver and never stops in its caller";
  return NULL;
}

bool job_split_options(Job *job, SplitOptions *options) {
  const char *with = job_option(job, OPTION_WITH);
  const char *passes = job_option(job, OPTION_PASSES);
  const char *around = job_option(job, OPTION_AROUND);
  const char *like = job_option(job, OPTION_LIKE);
  *options = (SplitOptions){.hand_over = hand_over_chosen(job),
                            .like = like ? release_required(job->arena, like) : NULL,
                            .reenter = with && strcmp(with, "reenter") == 0,
                            .nested = job_option(job, OPTION_NESTED) != NULL,
                            .graph_call = job_option(job, OPTION_GRAPH_CALL) != NULL,
                            .guard = job_option(job, OPTION_GUARD),
                            .around = around ? load_template(job, around) : NULL};
  if (conflict_in(options))
    fail(job->arena->error, ERROR_USAGE, NONE, "%s", conflict_in(options));
  return arena_ok(job->arena) && (!passes || passes_parse(job->arena, passes, &options->passes));
}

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

void job_report_pieces(Job *job, const Split *split, const Functions *ids, Json list) {
  job_name(job, 0);
  for (uint32_t i = 0; i < split->pieces.count && arena_ok(job->arena); i++) {
    const Piece *piece = &split->pieces.items[i];
    Listing listing;
    if (!job_listing(job, job->arena, piece->object, &listing))
      return;
    listing.written = piece->code;
    Json object = json_object(list, NULL);
    if (ids)
      json_index(object, "id", map_get(&ids->numbers, piece->object));
    piece_report(piece, job->names, object);
    listing_report(&listing, object);
  }
}

void job_report_refusals(Job *job, const SplitResult *split, Json list) {
  for (uint32_t i = 0; i < split->refusals.count; i++) {
    const Refusal *refusal = &split->refusals.items[i];
    Json row = json_object(list, NULL);
    json_string(row, "function", job_name(job, refusal->at.function));
    json_number(row, "offset", refusal->at.offset);
    json_string(row, "reason", refusal->reason);
  }
}
