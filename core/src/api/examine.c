// The commands that only look.
#include "api/job.h"

#include "analysis/verify.h"
#include "base/utf8.h"
#include "report/split_json.h"

// A log's root stands for no code.
static bool is_chosen(const Job *job, uint32_t chosen, uint32_t function) {
  return chosen == NONE ? function || !job->log.root : chosen == function;
}

static uint32_t required_function(Job *job) {
  if (!job_option(job, OPTION_FUNCTION))
    fail(job->arena->error, ERROR_USAGE, NONE, "say which function with --function");
  return arena_ok(job->arena) && job_load(job) ? job_function(job) : NONE;
}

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
  Arena scratch = arena_scratch(job->arena);
  Error undecoded = {0};
  size_t size = 0;
  for (uint32_t i = 0;
       i < job->functions.list.count && output_within_limit(job->arena, &job->module, size); i++) {
    Listing listing;
    if (is_chosen(job, chosen, i) &&
        job_listing(job, &scratch, job->functions.list.items[i].object, &listing)) {
      size += show_listing(job, &listing, i, list);
      if (!listing.stacks)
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
    if (is_chosen(job, chosen, i))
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

void command_points(Job *job) {
  uint32_t function = required_function(job);
  Points points = {0};
  if (function == NONE || !points_find(job->arena, &job->subject, function, &points))
    return;
  if (job_option(job, OPTION_JSON)) {
    Json list = json_array(json_start(job->arena), NULL);
    points_report(&points, list);
    json_print(list, &job->result->report);
    return;
  }
  for (uint32_t i = 0; i < points.count; i++) {
    const Point *point = &points.items[i];
    const char *verdict = printable(job->arena, point->refusal ? point->refusal : "splittable");
    put_format(&job->result->report, point->line < 0 ? "offset %u, no line" : "offset %u, line %d",
               point->offset, point->line);
    put_format(&job->result->report, ": %s\n", verdict ? verdict : "");
  }
}

void command_state(Job *job) {
  const char *at = job_option(job, OPTION_AT);
  uint32_t function = required_function(job);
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

void command_about(Job *job) {
  Json report = json_object(json_start(job->arena), NULL);
  json_string(report, "version", opsplit_version());
  about_report(report);
  json_print(report, &job->result->report);
}
