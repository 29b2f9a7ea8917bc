#pragma once

#include "decompile/decompile.h"
#include "format/functions.h"
#include "report/json.h"

// Adds the text, whether it is exact, and the instructions of each line.
void decompiled_report(const Decompiled *decompiled, const Functions *functions, Json object);
