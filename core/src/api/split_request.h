// What `split` and `explore` share: the options that say where to split, and the pieces' listings.
#pragma once

#include "api/split_options.h"

// What --at, --line and --random ask for, within `function` unless that is NONE.
bool job_choose(Job *job, uint32_t function, Choice *choice);
bool job_choose_markers(Job *job, uint32_t function, Choice *choice);
// With the pieces' listings. `ids` numbers the code of the module that holds them, or is NULL.
void job_report_pieces(Job *job, const Split *split, const Functions *ids, Json list);
// The unique names, by function; NULL after an error.
const char *const *job_names(Job *job);
