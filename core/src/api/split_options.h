// The options that say how to split. Loading a job reads them.
#pragma once

#include "api/job.h"

bool job_split_options(Job *job, SplitOptions *options);
