// One call of opsplit_run: its options, its input once read, and where its results go.
#pragma once

#include "api/result.h"
#include "report/listing.h"
#include "split/choose.h"
#include "text/log.h"

typedef enum {
  OPTION_FUNCTION,
  OPTION_JSON,
  OPTION_BYTES,
  OPTION_LOG,
  OPTION_PYTHON,
  OPTION_PASSES,
  OPTION_AT,
  OPTION_LINE,
  OPTION_RANDOM,
  OPTION_SKIP_MARKER,
  OPTION_WITH,
  OPTION_NESTED,
  OPTION_GRAPH_CALL,
  OPTION_GUARD,
  OPTION_AROUND,
  OPTION_ASSEMBLY,
  OPTION_COUNT
} Option;

typedef struct {
  Arena *arena;
  const uint8_t *input;
  size_t size;
  LIST(const char *) options[OPTION_COUNT]; // every value given; "" for a switch
  opsplit_result *result;
  // After job_load:
  Module module;
  Functions functions;
  Scope scope;
  SplitSubject subject;
  Log log;
  const char **names; // unique, by function; made when first asked for
} Job;

// The last value given, or NULL.
static inline const char *job_option(const Job *job, Option option) {
  return job->options[option].count ? job->options[option].items[job->options[option].count - 1]
                                    : NULL;
}
// Anything but a whole number up to `most` is an error.
int64_t job_number(Job *job, Option option, const char *text, int64_t most);

// Reads the input, and the options that say how to split.
bool job_load(Job *job);
// The one that --function names; NONE if there is no such option, or with an error.
uint32_t job_function(Job *job);
const char *job_name(Job *job, uint32_t function);
// Of the input's own code.
bool job_listing(const Job *job, Arena *arena, const Object *object, Listing *listing);
Json job_report_start(Job *job);

typedef struct {
  Breaks breaks;
  Indices empty_lines; // asked for, but without a point
} Choice;
// What --at, --line and --random ask for, within `function` unless that is NONE.
bool job_choose(Job *job, uint32_t function, Choice *choice);
bool job_choose_markers(Job *job, uint32_t function, Choice *choice);
// With the pieces' listings. `ids` numbers the code of the module that holds them, or is NULL.
void job_report_pieces(Job *job, const Split *split, const Functions *ids, Json list);
void job_report_refusals(Job *job, const SplitResult *split, Json list);

// The commands, in examine.c, change.c and explore.c.
void command_dis(Job *job);
void command_verify(Job *job);
void command_points(Job *job);
void command_state(Job *job);
void command_about(Job *job);
void command_rewrite(Job *job);
void command_split(Job *job);
void command_text(Job *job);
void command_asm(Job *job);
void command_explore(Job *job);
