#pragma once

#include "split/writer.h"

// Describes a finished split for a report. `driver` and `inner_head` may have no object.
bool split_summarise(const Output *output, const Piece *driver, const Piece *inner_head,
                     Split *split);
