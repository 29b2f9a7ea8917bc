#pragma once

#include "base/arena.h"

// Sorts the items from position `from` on, and drops repeats among them.
void indices_sort_unique(Indices *indices, uint32_t from);
