// Python takes a name's scope from the text, so the text must say enough to give each name the
// scope that the bytecode has for it. This stage adds those declarations, and settles how each name
// is spelt: temporaries get names, and private ones lose their mangling.
#pragma once

#include "decompile/tree/program.h"

void scopes_settle(Program *program, Surroundings *surroundings);
