// What `explore` reports when its input is a log.
#pragma once

#include "api/job.h"

void explore_log(Job *job, Json report);
