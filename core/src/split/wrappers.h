// What `--guard` and `--around` put around the breaking instruction.
#pragma once

#include "rewrite/template.h"
#include "split/writer.h"

// False for a jump or a stack move, which cannot raise or must not have a handler of its own.
bool can_be_guarded(const Code *code, uint32_t index);
Catch guard_open(Writer *writer, uint32_t index);
// Adds the template up to its BREAK.
bool around_open(Writer *writer, const Break *at, Splice *splice);
void around_close(Writer *writer, Splice *splice);
