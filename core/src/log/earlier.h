// Reads the run that another is compared with: a log, a trace, or what `breaks --json` said of one.
#pragma once

#include "log/run.h"

bool earlier_read(Arena *arena, Reader text, Run *run);
