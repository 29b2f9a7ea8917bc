// What `split`, `points` and `explore` share: the options that say where and how to split.
#pragma once

#include "api/job.h"

bool job_split_options(Job *job, SplitOptions *options);

typedef struct {
  Locations breaks;
  Indices empty_lines; // asked for, but without a point
} Choice;
// What --at, --line and --random ask for, within `function` unless that is NONE.
bool job_choose(Job *job, uint32_t function, Choice *choice);
bool job_choose_markers(Job *job, uint32_t function, Choice *choice);
// With the pieces' listings. `ids` numbers the code of the module that holds them, or is NULL.
void job_report_pieces(Job *job, const Split *split, const Functions *ids, Json list);
void job_report_refusals(Job *job, const SplitResult *split, Json list);
