// A torch.compile run as `breaks` and `explore` report it: run_json.c as JSON, run_text.c as text,
// and run_words.c has the sentences that both use.
#pragma once

#include "log/compare.h"
#include "log/log.h"
#include "report/json.h"

typedef struct {
  const Log *log;
  Causes causes;
  const char **functions; // by frame: a name that it alone has
} RunReport;

// `code_names` are those of `functions`, the code objects of the log.
bool run_report_make(Arena *arena, const Log *log, const Functions *functions,
                     const char *const *code_names, RunReport *report);
// Such as "17 breaks at 7 places, 9 graphs; 1 function not compiled".
const char *run_headline(Arena *arena, const Causes *causes);
// Which TORCH_LOGS would show what the log lacks, or NULL.
const char *run_advice(const Log *log);
// Such as "1 place added, 2 gone".
const char *comparison_headline(Arena *arena, const Comparison *comparison);
// Says what depends on the choice, if several versions fit and none was stated. Otherwise NULL.
const char *reading_doubt(Arena *arena, const Log *log);

// Each adds its keys to the object. `comparison` may be NULL.
void run_report_json(const RunReport *report, const Comparison *comparison, Json object);
void reading_report_json(const Log *log, Json object);
// The frames that have bytecode, as `explore` lists functions.
void run_functions_json(const RunReport *report, Json list);
// What the page needs beside the run, for the chosen frame, which may be NULL.
void run_details_json(const RunReport *report, const Frame *chosen, Json object);

void run_report_text(Arena *arena, const RunReport *report, const Comparison *comparison,
                     Buffer *text);
// As comments.
void reading_report_text(Arena *arena, const Log *log, Buffer *text);

static inline const char *plural(uint32_t count) {
  return count == 1 ? "" : "s";
}
