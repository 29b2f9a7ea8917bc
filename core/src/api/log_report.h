// The overview of a log, which `breaks` and `explore` both give.
#pragma once

#include "api/job.h"

// A frame that has bytecode, a compilation that the log tells of, or both.
typedef struct {
  const LogFrame *frame;
  const Compilation *compilation;
  const char *function, *name, *id;
} OverviewFrame;

typedef struct {
  LIST(OverviewFrame) frames; // those with bytecode first, in the order of Log.frames
  uint32_t *of_compilation;
} Overview;

bool overview_make(Job *job, Overview *overview);
// The frame that a break is in, or NULL.
const OverviewFrame *overview_frame_of(const Overview *overview, const GraphBreak *graph_break);
// "resumed", "skipped", or NULL where the log does not say.
const char *overview_outcome(const Overview *overview, const GraphBreak *graph_break);
// Which TORCH_LOGS would show what the log lacks, or NULL.
const char *overview_advice(const Log *log);
// Adds `breaks`, `frames` and `advice`.
void overview_report(Job *job, const Overview *overview, Json object);
// NULL if there are none.
const char *lines_joined(Arena *arena, const TextLines *lines);

// Says what depends on the choice, if several versions fit and none was stated. Otherwise NULL.
const char *reading_doubt(Job *job);
// Adds `pythons`, `doubt` and `problems`.
void reading_report(Job *job, Json object);
// The same as comments, for a report in text.
void reading_print(Job *job);
