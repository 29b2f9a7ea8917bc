#pragma once

#include "split/writer.h"

// Gives the code object, not yet verified. `kept` receives the code, which lives in `arena`.
const Object *part_write(Arena *arena, Output *output, const Part *part, bool is_inner,
                         const Code **kept);
