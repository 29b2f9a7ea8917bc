#pragma once

#include "report/json.h"
#include "split/split.h"

void points_report(const Points *points, Json list);
// What a piece adds to its listing. `names` are the functions' unique names.
void piece_report(const Piece *piece, const char *const *names, Json object);
// Adds "handOver", if the function was split.
void hand_over_report(const Split *split, Json object);
// The supported versions, the names that a split gives, the releases and the passes.
void about_report(Json object);
