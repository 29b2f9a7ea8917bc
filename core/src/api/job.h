// One call of opsplit_run: its options, its input once read, and where its results go.
#pragma once

#include "api/catalogue.h"
#include "api/input.h"
#include "api/result.h"
#include "report/listing.h"
#include "split/choose.h"

struct Job {
  Arena *arena;
  const uint8_t *input;
  size_t size;
  LIST(const char *) options[OPTION_COUNT]; // every value given; "" for a switch
  opsplit_result *result;
  Input *kept;
  Input *older;           // what `diff` compares the input with
  bool needs_no_bytecode; // a log that has none will do
  // After job_load. These are copies of what is kept, so a command may replace them.
  Module module;
  Functions functions;
  Scope scope;
  SplitSubject subject;
  Log log;
  const char **names; // unique, by function; made when first asked for
};

// The last value given, or NULL.
static inline const char *job_option(const Job *job, Option option) {
  return job->options[option].count ? job->options[option].items[job->options[option].count - 1]
                                    : NULL;
}
// Anything but a whole number up to `most` is an error.
int64_t job_number(Job *job, Option option, const char *text, int64_t most);

// What --python names, or NULL.
const Version *job_stated_version(Job *job);
// Reads the input, and the options that say how to split.
bool job_load(Job *job);
// The one that --function names; NONE if there is no such option, or with an error.
uint32_t job_function(Job *job);
// The same, but a name that fits nothing is no error: a viewer may ask for what an edit removed.
uint32_t job_function_if_any(Job *job);
// Loads the input too. It is an error to name no function.
uint32_t job_required_function(Job *job);
// Whether a command that was asked for `chosen`, which is NONE for all, covers that function.
bool job_covers(const Job *job, uint32_t chosen, uint32_t function);
const char *job_name(Job *job, uint32_t function);
// Of the input's own code.
bool job_listing(const Job *job, Arena *arena, const Object *object, Listing *listing);
Json job_report_start(Job *job);

// Adds the listing of one of the input's code objects, as "original".
void job_report_original(Job *job, const Object *object, Json report);
