// `diff`: says whether each code object of the input does what the older file's does.
#include "api/job.h"

#include "base/utf8.h"
#include "diff/diff.h"
#include "report/diff_report.h"

typedef struct {
  Job *job;
  DiffSubject subject;
  const char **old_names;
  Matches matches;
} Diff;

static bool load_both(Job *job) {
  Error *error = job->arena->error;
  if (!input_read(job->older, false, job_stated_version(job))) {
    Error cause = *error;
    if (error_catch(error, ERROR_INPUT, &cause))
      fail(error, ERROR_INPUT, cause.position, "in the old file: %.290s", cause.message);
    return false;
  }
  if (!job_load(job))
    return false;
  if (job->older->module.version != job->module.version)
    return fail(error, ERROR_INPUT, NONE,
                "the old file is from Python %s and the new one from %s; diff needs one version",
                job->older->module.version->name, job->module.version->name);
  return true;
}

// The function may be in either file. Without --function, all matches stay.
static void keep_chosen(Diff *diff) {
  Job *job = diff->job;
  const char *name = job_option(job, OPTION_FUNCTION);
  if (!name)
    return;
  uint32_t new = job_function_if_any(job);
  uint32_t old = new == NONE ? functions_find(job->arena, diff->subject.old, name) : NONE;
  for (uint32_t i = 0; i < diff->matches.count && arena_ok(job->arena); i++) {
    Match match = diff->matches.items[i];
    if (new == NONE ? match.old == old : match.new == new) {
      diff->matches.items[0] = match;
      diff->matches.count = 1;
    }
  }
}

static bool find_matches(Diff *diff) {
  Job *job = diff->job;
  const char *old_name = job_option(job, OPTION_OLD_FUNCTION);
  uint32_t old = old_name ? functions_find(job->arena, diff->subject.old, old_name) : 0;
  uint32_t new = old_name &&job_option(job, OPTION_FUNCTION) ? job_function(job) : 0;
  if (arena_ok(job->arena) &&
      diff_functions(job->arena, &diff->subject, old, new, &diff->matches) && !old_name)
    keep_chosen(diff);
  return arena_ok(job->arena);
}

static const char *name_of(const Diff *diff, const Match *match) {
  return match->new == NONE ? diff->old_names[match->old] : job_name(diff->job, match->new);
}

static bool line_up(const Diff *diff, Arena *arena, const Match *match, SideBySide *sides) {
  return match->old != NONE &&
         match->new != NONE &&side_by_side_make(arena, diff->subject.version,
                                                function_code(diff->subject.old, match->old),
                                                function_code(diff->subject.new, match->new),
                                                &match->comparison, sides);
}

static size_t report_match(const Diff *diff, Arena *arena, const Match *match, Json list) {
  bool wants_rows = match == diff->matches.items && job_option(diff->job, OPTION_FUNCTION);
  bool is_different = match->comparison.verdict == VERDICT_DIFFERENT;
  Json object = json_object(json_start(arena), NULL);
  json_string(object, "function", name_of(diff, match));
  json_string(object, "verdict", verdict_key(match->comparison.verdict));
  if (is_different)
    json_string(object, "reason", match->comparison.reason);
  SideBySide sides;
  if ((wants_rows || is_different) && line_up(diff, arena, match, &sides)) {
    if (sides.parting != NONE)
      json_lines(object, "excerpt", side_by_side_excerpt(&sides));
    if (wants_rows)
      side_by_side_report(&sides, json_array(object, "rows"));
  }
  return json_adopt(list, object);
}

static size_t print_match(const Diff *diff, Arena *arena, const Match *match) {
  Buffer *text = &diff->job->result->report;
  size_t before = text->size;
  Verdict verdict = match->comparison.verdict;
  const char *name = printable(arena, name_of(diff, match));
  if (!name || (verdict == VERDICT_IDENTICAL && diff->matches.count > 1))
    return 0;
  put_format(text, "%.200s: %s", name, verdict_key(verdict));
  if (verdict == VERDICT_DIFFERENT)
    put_format(text, " (%s)", match->comparison.reason);
  put_text(text, "\n");
  SideBySide sides;
  const char *excerpt = verdict == VERDICT_DIFFERENT && line_up(diff, arena, match, &sides)
                            ? side_by_side_excerpt(&sides)
                            : NULL;
  if (excerpt)
    put_format(text, "%s\n", excerpt);
  return text->size - before;
}

static void print_counts(Buffer *text, const uint32_t *counts) {
  const char *separator = "";
  for (Verdict verdict = 0; verdict <= VERDICT_REMOVED; verdict++) {
    if (!counts[verdict])
      continue;
    put_format(text, "%s%u %s", separator, counts[verdict], verdict_key(verdict));
    separator = ", ";
  }
  put_text(text, "\n");
}

void command_diff(Job *job) {
  if (!job->older) {
    fail(job->arena->error, ERROR_USAGE, NONE, "diff takes two inputs, so it has its own function");
    return;
  }
  if (!load_both(job))
    return;
  const Functions *old = &job->older->functions;
  Diff diff = {
      job, {job->module.version, old, &job->functions}, functions_unique_names(job->arena, old)};
  if (!diff.old_names || !find_matches(&diff))
    return;
  bool is_json = job_option(job, OPTION_JSON);
  Json report = job_report_start(job);
  Json list = json_array(report, "functions");
  Module both = {.size = job->module.size + job->older->module.size};
  uint32_t counts[VERDICT_REMOVED + 1] = {0};
  Arena scratch = arena_scratch(job->arena);
  size_t size = 0;
  for (uint32_t i = 0; i < diff.matches.count && arena_ok(job->arena); i++) {
    const Match *match = &diff.matches.items[i];
    counts[match->comparison.verdict]++;
    size +=
        is_json ? report_match(&diff, &scratch, match, list) : print_match(&diff, &scratch, match);
    output_within_limit(job->arena, &both, size);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  uint32_t unlike = counts[VERDICT_DIFFERENT] + counts[VERDICT_ADDED] + counts[VERDICT_REMOVED];
  Verdict alike = counts[VERDICT_EQUIVALENT] ? VERDICT_EQUIVALENT : VERDICT_IDENTICAL;
  json_string(report, "verdict", verdict_key(unlike ? VERDICT_DIFFERENT : alike));
  if (is_json)
    json_print(report, &job->result->report);
  else if (diff.matches.count > 1)
    print_counts(&job->result->report, counts);
  if (unlike)
    fail(job->arena->error, ERROR_REFUSED, NONE, "%u code object%s", unlike,
         unlike > 1 ? "s differ" : " differs");
}
