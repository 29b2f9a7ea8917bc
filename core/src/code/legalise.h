#pragma once

#include "code/code.h"

// Changes `code` into an equivalent that its version can encode.
bool legalise(Arena *arena, Code *code);
