// Fills in what a log does not print of a code object.
#pragma once

#include "code/code.h"

// Works out its parameters and whether it is a function, and reads its constants.
void printed_complete(Arena *arena, Code *code);
