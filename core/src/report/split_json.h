#pragma once

#include "report/listing.h"
#include "split/split.h"

void points_report(const Points *points, Json list);
void points_print(Arena *arena, const Points *points, Buffer *text);

// In each below, `names` are the functions' unique names.

// What a piece adds to its listing.
void piece_report(const Piece *piece, const char *const *names, Json object);
// Both. `ids` numbers the code of the module that holds the piece, or is NULL.
void piece_listing_report(const Piece *piece, const Listing *listing, const char *const *names,
                          const Functions *ids, Json object);
// Gives the list for its pieces.
Json split_report(const Split *split, const char *const *names, Json object);
void refusals_report(const SplitResult *result, const char *const *names, Json list);
// Adds "handOver", if the function was split.
void hand_over_report(const Split *split, Json object);
// The supported versions, the names that a split gives, the releases and the passes.
void about_report(Json object);
