#pragma once

#include "split/cutter.h"

// Describes a finished split for a report. `inner_head` may have no object.
bool split_summarise(const Cutter *cutter, const Piece *inner_head, Split *split);
