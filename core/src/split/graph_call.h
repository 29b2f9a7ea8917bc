#pragma once

#include "split/prepared.h"

// A step of preparing, after prepared_analyse.
bool graph_calls_add(Prepared *prepared, uint32_t *graphs_made);
// Why none was added, though they were asked for; or NULL.
const char *graph_calls_idle_note(const Prepared *prepared);
