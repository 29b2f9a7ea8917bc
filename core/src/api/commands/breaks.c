// `breaks`: the graph breaks in a torch.compile log.
#include "api/log_report.h"

#include "base/utf8.h"

static void put_field(Job *job, const char *before, const char *text, const char *after) {
  text = text ? printable(job->arena, text) : NULL;
  if (text)
    put_format(&job->result->report, "%s%s%s", before, text, after);
}

static void print_break(Job *job, const Overview *overview, const GraphBreak *one) {
  const OverviewFrame *frame = overview_frame_of(overview, one);
  const char *outcome = overview_outcome(overview, one);
  put_field(job, "", one->file, "");
  put_format(&job->result->report, ":%d: ", one->line);
  put_field(job, "", one->reason ? one->reason : "the log gives no reason", "\n");
  put_field(job, "  ", one->explanation, "\n");
  for (uint32_t i = 0; i < one->hints.count; i++)
    put_field(job, "  hint: ", one->hints.items[i], "\n");
  if (frame) {
    put_field(job, "  frame ", frame->id, "");
    put_field(job, ", ", frame->name, "");
    put_field(job, ": ", outcome, "");
    put_field(job, " (", frame->compilation->skipped, ")");
    put_text(&job->result->report, "\n");
  }
}

void command_breaks(Job *job) {
  Overview overview;
  job->needs_no_bytecode = true;
  if (!APPEND(job->arena, job->options[OPTION_LOG], "") || !job_load(job) ||
      !overview_make(job, &overview))
    return;
  if (job_option(job, OPTION_JSON)) {
    Json report = json_object(json_start(job->arena), NULL);
    overview_report(job, &overview, report);
    json_print(report, &job->result->report);
    return;
  }
  for (uint32_t i = 0; i < job->log.events.breaks.count; i++)
    print_break(job, &overview, &job->log.events.breaks.items[i]);
  const char *advice = overview_advice(&job->log);
  put_field(job, "",
            advice || job->log.events.breaks.count ? advice : "This log tells of no graph break.",
            "\n");
}
