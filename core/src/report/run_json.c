// The keys are those of wasm/reports/log.ts.
#include "report/run_report.h"

static const char *function_of(const RunReport *report, uint32_t frame) {
  return frame == NONE ? NULL : report->functions[frame];
}

// With no `report`, the frames are another run's, and are left out.
static void add_frames(const RunReport *report, const Indices *frames, Json object) {
  Json list = json_array(object, "frames");
  for (uint32_t i = 0; report && i < frames->count; i++)
    json_string(list, NULL, report->functions[frames->items[i]]);
}

static void add_numbers(const Indices *numbers, Json list) {
  for (uint32_t i = 0; i < numbers->count; i++)
    json_number(list, NULL, numbers->items[i]);
}

static void add_entry(const StackEntry *entry, Json object) {
  json_string(object, "file", entry->place.file);
  json_number(object, "line", entry->place.line);
  json_string(object, "name", entry->place.name);
  json_string(object, "text", entry->text);
}

static void add_account(Place place, const Account *account, const Account *calls, Json object) {
  json_string(object, "file", place.file);
  json_index(object, "line", (uint32_t)place.line);
  json_string(object, "reason", account->reason);
  json_string(object, "explanation", account->explanation);
  Json hints = json_array(object, "hints");
  for (uint32_t i = 0; i < account->hints.count; i++)
    json_string(hints, NULL, account->hints.items[i]);
  json_string(object, "link", account->link);
  Json stack = json_array(object, "stack");
  for (uint32_t i = 0; i < calls->stack.count; i++)
    add_entry(&calls->stack.items[i], json_object(stack, NULL));
}

// ---- Breaks and frames ----

static const char *outcome_of(Effect effect) {
  if (effect == EFFECT_RESUMED)
    return "resumed";
  return effect == EFFECT_SKIPPED || effect == EFFECT_REST_SKIPPED ? "skipped" : NULL;
}

static void add_break(const RunReport *report, uint32_t number, Json row) {
  const Run *run = &report->log->run;
  const GraphBreak *one = &run->breaks.items[number];
  add_account(one->place, one->account, one->account, row);
  json_string(row, "context", one->account->context);
  json_string(row, "frame",
              one->frame == NONE ? NULL : id_text(row.arena, run->frames.items[one->frame].id));
  json_string(row, "function", function_of(report, one->frame));
  json_string(row, "outcome", outcome_of(one->effect));
  json_string(row, "effect", effect_word(one->effect));
  json_index(row, "rank", (uint32_t)one->rank);
  json_index(row, "site", report->causes.site_of[number]);
}

static void add_identity(const RunReport *report, const Frame *frame, Json object) {
  json_string(object, "id", id_text(object.arena, frame->id));
  json_index(object, "rank", (uint32_t)frame->rank);
  json_string(object, "caller", function_of(report, frame->caller));
}

static const char *name_of(const Frame *frame) {
  return frame_code(frame) ? object_text(frame_code(frame)->code->header.name)
                           : frame->function.name;
}

static void add_resume(const RunReport *report, const ResumeLink *link, Json row) {
  json_string(row, "global", link->global);
  if (link->branch == BRANCH_NONE)
    json_string(row, "branch", NULL);
  else
    json_bool(row, "branch", link->branch == BRANCH_TRUE);
  add_frames(report, &link->frames, row);
}

static void add_frame(const RunReport *report, uint32_t number, Json row) {
  const Frame *frame = &report->log->run.frames.items[number];
  const Object *code = frame_code(frame);
  json_string(row, "function", report->functions[number]);
  json_string(row, "name", name_of(frame));
  json_string(row, "sourceName", frame->source_name);
  add_identity(report, frame, row);
  json_number(row, "run", frame->run);
  json_string(row, "file", code ? object_text(code->code->header.filename) : frame->function.file);
  json_index(row, "firstLine", (uint32_t)frame->function.line);
  json_bool(row, "hasBytecode", code != NULL);
  json_bool(row, "hasGraph", frame->graph.count);
  json_bool(row, "hasGuards", frame->guards.count);
  json_lines(row, "recompile", lines_joined(row.arena, &frame->recompile));
  json_string(row, "skipped", frame->fate == FATE_SKIPPED ? frame->cause : NULL);
  json_string(row, "fate", fate_word(frame->fate));
  json_string(row, "cause", frame->cause);
  Json resumes = json_array(row, "resumes");
  for (uint32_t i = 0; i < frame->resumes.count; i++)
    add_resume(report, &frame->resumes.items[i], json_object(resumes, NULL));
}

// ---- By cause ----

static void add_site(const RunReport *report, const Site *site, Json row) {
  add_account(site->place, site->account, site->calls, row);
  json_number(row, "count", site->count);
  json_string(row, "name", site->place.name);
  json_string(row, "text", site_text(site));
  json_string(row, "effect", effect_word(site->effect));
  Json others = json_array(row, "otherReasons");
  for (uint32_t i = 0; i < site->other_reasons.count; i++)
    json_string(others, NULL, site->other_reasons.items[i]);
  if (site_user_line(site))
    add_entry(site_user_line(site), json_object(row, "userLine"));
  else
    json_string(row, "userLine", NULL);
  add_frames(report, &site->frames, row);
  add_numbers(&site->ranks, json_array(row, "ranks"));
}

static void add_function(const Frame *frame, Json row) {
  json_string(row, "name", frame->source_name);
  json_string(row, "file", frame->function.file);
  json_index(row, "line", (uint32_t)frame->function.line);
}

static void add_uncompiled(const RunReport *report, const Uncompiled *one, Json row) {
  add_function(one->first, row);
  json_string(row, "fate", fate_word(one->first->fate));
  json_string(row, "cause", one->first->cause);
  json_index(row, "site", one->site);
  add_frames(report, &one->frames, row);
}

static void add_recompiles(const RunReport *report, const RecompileGroup *group, Json row) {
  add_function(group->first, row);
  json_string(row, "guard", group->guard);
  json_string(row, "example", group->example);
  json_number(row, "count", group->frames.count);
  add_frames(report, &group->frames, row);
}

static void add_comparison(const RunReport *report, const Comparison *comparison, Json object) {
  const Causes *causes = &report->causes;
  Json added = json_array(object, "added"), gone = json_array(object, "gone");
  Json lost = json_array(object, "noLongerCompiled");
  for (uint32_t i = 0; i < comparison->added.count; i++)
    add_site(report, &causes->sites.items[comparison->added.items[i]], json_object(added, NULL));
  for (uint32_t i = 0; i < comparison->gone.count; i++)
    add_site(NULL, &comparison->earlier->sites.items[comparison->gone.items[i]],
             json_object(gone, NULL));
  for (uint32_t i = 0; i < comparison->lost.count; i++)
    add_uncompiled(report, &comparison->lost.items[i], json_object(lost, NULL));
}

void run_report_json(const RunReport *report, const Comparison *comparison, Json object) {
  const Causes *causes = &report->causes;
  const Run *run = causes->run;
  json_string(object, "headline", run_headline(object.arena, causes));
  if (comparison)
    add_comparison(report, comparison, object);
  Json uncompiled = json_array(object, "notCompiled"), sites = json_array(object, "sites");
  Json recompiles = json_array(object, "recompiles");
  Json breaks = json_array(object, "breaks"), frames = json_array(object, "frames");
  for (uint32_t i = 0; i < causes->uncompiled.count; i++)
    add_uncompiled(report, &causes->uncompiled.items[i], json_object(uncompiled, NULL));
  for (uint32_t i = 0; i < causes->sites.count; i++)
    add_site(report, &causes->sites.items[i], json_object(sites, NULL));
  for (uint32_t i = 0; i < causes->recompiles.count; i++)
    add_recompiles(report, &causes->recompiles.items[i], json_object(recompiles, NULL));
  for (uint32_t i = 0; i < run->breaks.count; i++)
    add_break(report, i, json_object(breaks, NULL));
  for (uint32_t i = 0; i < run->frames.count; i++)
    add_frame(report, i, json_object(frames, NULL));
  add_numbers(&causes->ranks, json_array(object, "ranks"));
  json_number(object, "runs", run->run_count ? run->run_count : 1);
  json_string(object, "advice", run_advice(report->log));
}

// ---- For a viewer ----

void reading_report_json(const Log *log, Json object) {
  Json fitting = json_array(object, "pythons"), problems = json_array(object, "problems");
  for (size_t i = 0; i < VERSION_COUNT; i++)
    if (log->fitting >> i & 1)
      json_string(fitting, NULL, version_at(i)->name);
  json_string(object, "doubt", reading_doubt(object.arena, log));
  for (uint32_t i = 0; i < log->problems.count; i++) {
    Json row = json_object(problems, NULL);
    json_number(row, "line", log->problems.items[i].line);
    json_string(row, "cause", log->problems.items[i].cause);
  }
}

void run_functions_json(const RunReport *report, Json list) {
  for (uint32_t i = 0; i < report->log->run.frames.count; i++) {
    const Frame *frame = &report->log->run.frames.items[i];
    if (!frame_code(frame))
      continue;
    Json row = json_object(list, NULL);
    json_string(row, "function", report->functions[i]);
    json_string(row, "name", name_of(frame));
    json_number(row, "firstLine", frame_code(frame)->code->header.first_line);
    add_identity(report, frame, json_object(row, "frame"));
  }
}

void run_details_json(const RunReport *report, const Frame *chosen, Json object) {
  const Log *log = report->log;
  const Frame *frame = chosen ? chosen : &(Frame){0};
  const char *chosen_source = NULL;
  json_bool(object, "fromTorch", log->is_from_torch);
  json_number(object, "lines", log->lines);
  json_number(object, "linesUnderstood", log->lines_understood);
  Json sources = json_array(object, "sources");
  for (uint32_t i = 0; i < log->sources.count; i++) {
    const LogSource *source = &log->sources.items[i];
    Json row = json_object(sources, NULL);
    json_string(row, "file", source->file);
    json_lines(row, "text", source->text);
    if (strings_equal(source->file, frame->function.file))
      chosen_source = source->text;
  }
  Json details = json_object(object, "chosen");
  json_lines(details, "graph", lines_joined(object.arena, &frame->graph));
  json_lines(details, "guards", lines_joined(object.arena, &frame->guards));
  json_lines(details, "source", chosen_source);
}
