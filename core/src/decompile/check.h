// Finds what is left in a finished tree that is not Python, or is past the compiler's limits.
#pragma once

#include "decompile/tree/program.h"

void program_check(Program *program);
