#include "report/run_report.h"

#include "base/utf8.h"
#include "log/names.h"

typedef struct {
  Arena *arena;
  Buffer *text;
  const Causes *causes;
} Printer;

// Puts nothing if there is no `field`.
static void put_field(const Printer *printer, const char *before, const char *field,
                      const char *after) {
  field = printable(printer->arena, field);
  if (field)
    put_format(printer->text, "%s%s%s", before, field, after);
}

static void put_place(const Printer *printer, const char *before, Place place, const char *after) {
  if (!place.file)
    return;
  put_field(printer, before, place.file, "");
  if (place.line >= 0)
    put_format(printer->text, ":%d", place.line);
  put_text(printer->text, after);
}

// Where the whole path has a line of its own.
static Place brief(Place place) {
  return (Place){place.file ? file_base_name(place.file) : NULL, place.name, place.line};
}

static void put_function(const Printer *printer, const Frame *frame) {
  if (frame->source_name)
    put_field(printer, "", frame->source_name, "");
  else if (id_is_known(frame->id))
    put_field(printer, "frame ", id_text(printer->arena, frame->id), "");
  else
    put_text(printer->text, "a frame that the log does not name");
  put_place(printer, name_is_resume(frame->function.name) ? " (from " : " (",
            brief(frame->function), ")");
}

// ---- By cause ----

static void put_uncompiled(const Printer *printer, const Uncompiled *one) {
  const Frame *frame = one->first;
  put_text(printer->text, "  ");
  put_function(printer, frame);
  put_format(printer->text, ": %s", frame->fate ? fate_word(frame->fate) : "skipped or stopped");
  if (one->site != NONE)
    put_place(printer, " at ", brief(printer->causes->sites.items[one->site].place), "");
  if (one->frames.count > 1)
    put_format(printer->text, ", %u times", one->frames.count);
  put_field(printer, ": ", frame->cause, "");
  put_text(printer->text, "\n");
}

static void put_ranks(const Printer *printer, const Indices *ranks) {
  enum { MOST_NAMED = 8 };
  if (ranks->count > MOST_NAMED) {
    put_format(printer->text, ", on %u ranks", ranks->count);
    return;
  }
  for (uint32_t i = 0; i < ranks->count; i++) {
    if (i)
      put_format(printer->text, ", %u", ranks->items[i]);
    else
      put_format(printer->text, ", on rank%s %u", plural(ranks->count), ranks->items[i]);
  }
}

static void put_site(const Printer *printer, const Site *site, bool is_in_full) {
  static const char *const EFFECTS[] = {[EFFECT_UNKNOWN] = "",
                                        [EFFECT_RESUMED] = "; compiling resumes after it",
                                        [EFFECT_REST_SKIPPED] =
                                            "; the rest of a frame runs as plain Python",
                                        [EFFECT_SKIPPED] = "; a whole frame runs as plain Python",
                                        [EFFECT_STOPPED] = "; it was raised as an error"};
  const Account *account = site->account;
  const StackEntry *user_line = site_user_line(site);
  put_place(printer, "", site->place, ": ");
  put_field(printer, "", account->reason ? account->reason : "the log gives no reason", "\n");
  put_field(printer, "    ", site_text(site), "\n");
  if (!is_in_full)
    return;
  put_format(printer->text, "  %u break%s", site->count, plural(site->count));
  put_field(printer, " in ", site->place.name, "");
  put_ranks(printer, &site->ranks);
  put_format(printer->text, "%s\n", EFFECTS[site->effect]);
  if (user_line) {
    put_place(printer, "  reached from ", user_line->place, "");
    put_field(printer, ": ", user_line->text, "");
    put_text(printer->text, "\n");
  }
  put_field(printer, "  ", account->explanation, "\n");
  for (uint32_t i = 0; i < account->hints.count; i++)
    put_field(printer, "  hint: ", account->hints.items[i], "\n");
  for (uint32_t i = 0; i < site->other_reasons.count; i++)
    put_field(printer, "  also: ", site->other_reasons.items[i], "\n");
}

static void put_recompiles(const Printer *printer, const RecompileGroup *group) {
  put_text(printer->text, "  ");
  put_function(printer, group->first);
  put_format(printer->text, ", %u time%s: ", group->frames.count, plural(group->frames.count));
  put_field(printer, "", group->frames.count > 1 ? group->guard : group->example, "\n");
}

static void put_heading(const Printer *printer, uint32_t count, const char *heading) {
  if (count)
    put_format(printer->text, "\n%s\n", heading);
}

static void put_summary(const Printer *printer) {
  const Causes *causes = printer->causes;
  put_heading(printer, causes->uncompiled.count, "Not compiled");
  for (uint32_t i = 0; i < causes->uncompiled.count; i++)
    put_uncompiled(printer, &causes->uncompiled.items[i]);
  put_heading(printer, causes->sites.count, "Places, the most costly first");
  for (uint32_t i = 0; i < causes->sites.count; i++) {
    put_text(printer->text, i ? "\n" : "");
    put_site(printer, &causes->sites.items[i], true);
  }
  put_heading(printer, causes->recompiles.count, "Compiled again, by the guard that failed");
  for (uint32_t i = 0; i < causes->recompiles.count; i++)
    put_recompiles(printer, &causes->recompiles.items[i]);
}

// ---- By frame ----

static void put_frame(const Printer *printer, const Frame *frame) {
  const Run *run = printer->causes->run;
  put_text(printer->text, "  frame");
  put_field(printer, " ", id_text(printer->arena, frame->id), "");
  if (frame->rank >= 0)
    put_format(printer->text, " of rank %d", frame->rank);
  if (run->run_count > 1)
    put_format(printer->text, " in run %u", frame->run + 1);
  put_field(printer, id_is_known(frame->id) ? ", " : " ", frame->function.name, "");
  put_format(printer->text, ": %s", fate_word(frame->fate));
  put_field(printer, " (", frame->cause, ")");
  if (frame->last_break != NONE)
    put_place(printer, "; it broke at ", brief(run->breaks.items[frame->last_break].place), "");
  put_text(printer->text, "\n");
}

static void put_frames(const Printer *printer) {
  const Causes *causes = printer->causes;
  put_heading(printer, causes->run->frames.count, "Frames");
  for (uint32_t i = 0; i < causes->run->frames.count; i++)
    put_frame(printer, &causes->run->frames.items[i]);
  if (causes->quiet_count)
    put_text(
        printer->text,
        "Dynamo gives no cause when it skips a frame in which it finds nothing to compile.\n"
        "A log looks the same if the program catches a frame's error, as under fullgraph=True.\n");
}

// ---- Before and after ----

static void put_comparison(const Printer *printer, const Comparison *comparison) {
  const Causes *causes = printer->causes;
  put_field(printer, "", comparison_headline(printer->arena, comparison), "\n");
  put_field(printer, "  before: ", run_headline(printer->arena, comparison->earlier), "\n");
  put_field(printer, "  now:    ", run_headline(printer->arena, causes), "\n");
  put_heading(printer, comparison->lost.count, "No longer compiled");
  for (uint32_t i = 0; i < comparison->lost.count; i++)
    put_uncompiled(printer, &comparison->lost.items[i]);
  put_heading(printer, comparison->added.count, "Added");
  for (uint32_t i = 0; i < comparison->added.count; i++)
    put_site(printer, &causes->sites.items[comparison->added.items[i]], true);
  put_heading(printer, comparison->gone.count, "Gone");
  for (uint32_t i = 0; i < comparison->gone.count; i++)
    put_site(printer, &comparison->earlier->sites.items[comparison->gone.items[i]], false);
}

void run_report_text(Arena *arena, const RunReport *report, const Comparison *comparison,
                     Buffer *text) {
  const Printer printer = {arena, text, &report->causes};
  if (comparison) {
    put_comparison(&printer, comparison);
    return;
  }
  put_field(&printer, "", run_headline(arena, &report->causes), "\n");
  put_summary(&printer);
  if (report->log->is_from_torch)
    put_frames(&printer);
  put_field(&printer, "\n", run_advice(report->log), "\n");
}

void reading_report_text(Arena *arena, const Log *log, Buffer *text) {
  const char *doubt = reading_doubt(arena, log);
  if (doubt)
    put_format(text, "# %s\n", doubt);
  for (uint32_t i = 0; i < log->problems.count; i++)
    put_format(text, "# Line %u was left out: %s.\n", log->problems.items[i].line,
               log->problems.items[i].cause);
}
