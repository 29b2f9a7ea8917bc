#pragma once

#include "split/prepared.h"

// Rewrites the code until the state can cross each break. It starts from the fields up to `breaks`.
// `graphs_made` counts in the whole module.
bool prepare(Prepared *prepared, uint32_t *graphs_made);
