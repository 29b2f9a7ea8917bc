#pragma once

#include "split/prepared.h"

// A step of preparing, after prepared_analyse.
bool graph_calls_add(Prepared *prepared, uint32_t *graphs_made);
