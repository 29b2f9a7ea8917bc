// Myers's shortest edit script. It takes the length times the number of edits, so past MOST_EDITS
// the rest is simply put side by side.
#include "diff/align.h"

enum { MOST_EDITS = 1000 };

typedef struct {
  const uint32_t *old, *new;
  int32_t old_count, new_count;
  // For each number of edits, and each diagonal (old index - new index) from minus that number on,
  // in steps of two: the furthest old index that is reached, or -1.
  LIST(int32_t *) fronts;
  uint32_t *partners; // by old index: the new index that it matches, or NONE
} Search;

static int32_t furthest(const Search *search, int32_t edits, int32_t diagonal) {
  if (diagonal < -edits || diagonal > edits)
    return -1;
  return search->fronts.items[edits][(diagonal + edits) / 2];
}

// Where the last edit leaves off on that diagonal, and which diagonal it came from.
static int32_t after_edit(const Search *search, int32_t edits, int32_t diagonal, int32_t *from) {
  if (!edits)
    return 0;
  int32_t inserted = furthest(search, edits - 1, diagonal + 1);
  int32_t deleted = furthest(search, edits - 1, diagonal - 1);
  if (inserted - diagonal > search->new_count)
    inserted = -1;
  deleted = deleted < 0 || deleted == search->old_count ? -1 : deleted + 1;
  *from = inserted >= deleted ? diagonal + 1 : diagonal - 1;
  return inserted >= deleted ? inserted : deleted;
}

static void trace_back(Search *search, int32_t edits, int32_t diagonal) {
  for (; edits >= 0; edits--) {
    int32_t from = 0;
    for (int32_t at = after_edit(search, edits, diagonal, &from);
         at < furthest(search, edits, diagonal); at++)
      search->partners[at] = (uint32_t)(at - diagonal);
    diagonal = from;
  }
}

static void find_partners(Arena *arena, Search *search) {
  int32_t best_diagonal = 0;
  for (int32_t edits = 0; edits <= MOST_EDITS; edits++) {
    int32_t *front = TAKE(arena, int32_t, edits + 1);
    if (!front || !APPEND(arena, search->fronts, front))
      return;
    int32_t best_progress = -1;
    for (int32_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
      int32_t at = after_edit(search, edits, diagonal, &(int32_t){0});
      while (at >= 0 && at < search->old_count && at - diagonal < search->new_count &&
             search->old[at] == search->new[at - diagonal])
        at++;
      front[(diagonal + edits) / 2] = at;
      if (at >= 0 && 2 * at - diagonal > best_progress) {
        best_progress = 2 * at - diagonal;
        best_diagonal = diagonal;
      }
    }
    if (best_progress == search->old_count + search->new_count)
      break;
  }
  trace_back(search, (int32_t)search->fronts.count - 1, best_diagonal);
}

bool align(Arena *arena, const Indices *old, const Indices *new, Alignment *rows) {
  Search search = {old->items, new->items, (int32_t)old->count, (int32_t) new->count,
                   .partners = arena_nones(arena, old->count + 1)};
  if (!search.partners)
    return false;
  find_partners(arena, &search);
  search.partners[old->count] = new->count;
  for (uint32_t end = 0, a = 0, b = 0; end <= old->count && arena_ok(arena); end++) {
    uint32_t partner = search.partners[end];
    if (partner == NONE)
      continue;
    while (a < end || b < partner) {
      AlignedRow row = {a < end ? a++ : NONE, b < partner ? b++ : NONE, false};
      (void)APPEND(arena, *rows, row);
    }
    if (end < old->count)
      (void)APPEND(arena, *rows, (AlignedRow){a++, b++, true});
  }
  return arena_ok(arena);
}
