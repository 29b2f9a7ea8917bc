#include "log/compare.h"

#include "log/names.h"

// ---- Sites ----

enum {
  BY_PATH = 1, // and not only the file's own name, as a checkout can move
  BY_LINE = 2,
  BY_FUNCTION = 4,
  BY_TEXT = 8,
  BY_REASON = 16,
  // A log need not show a site's source, and then nothing more can be asked of that site.
  EARLIER_LACKS_TEXT = 32,
  LATER_LACKS_TEXT = 64,
};

// What two sites must share to be one, surest first. Lines move, so most rounds do without them.
static const unsigned ROUNDS[] = {
    BY_PATH | BY_LINE | BY_FUNCTION | BY_TEXT,
    BY_PATH | BY_FUNCTION | BY_TEXT,
    BY_FUNCTION | BY_TEXT,
    BY_TEXT | BY_REASON,               // the function has another name
    BY_LINE | BY_FUNCTION | BY_REASON, // the line was edited
    BY_LINE | BY_REASON | EARLIER_LACKS_TEXT,
    BY_LINE | BY_REASON | LATER_LACKS_TEXT,
    BY_REASON | EARLIER_LACKS_TEXT,
    BY_REASON | LATER_LACKS_TEXT,
};

// Reasons of older releases hold addresses, which differ from run to run.
static const char *lasting_reason(Arena *arena, const Site *site) {
  Reader reason = text_of_string(site->account->reason);
  const char *start = text_copy_before(arena, &reason, " at 0x");
  return start ? start : or_empty(site->account->reason);
}

// NULL for a site that takes no part in the round.
static uint32_t *entry_of(Arena *arena, Index *index, const Site *site, unsigned round,
                          unsigned lacks_text) {
  const char *text = site_text(site);
  if (text ? round & lacks_text : round & BY_TEXT)
    return NULL;
  return index_entry(
      arena, index, "%s\n%d\n%s\n%s\n%s",
      round & BY_PATH ? site->place.file : file_base_name(site->place.file),
      round & BY_LINE ? site->place.line : 0, round & BY_FUNCTION ? or_empty(site->place.name) : "",
      round & BY_TEXT ? or_empty(text) : "", round & BY_REASON ? lasting_reason(arena, site) : "");
}

// `unpaired` lose the sites that this round pairs.
static void pair_sites(Arena *arena, const Causes *later, unsigned round, Comparison *unpaired) {
  Index first = {0}; // of the earlier sites with each key, by their place in `gone`
  Indices *gone = &unpaired->gone, *added = &unpaired->added;
  uint32_t *next = arena_nones(arena, gone->count);
  for (uint32_t i = gone->count; next && i-- > 0;) {
    const Site *site = &unpaired->earlier->sites.items[gone->items[i]];
    uint32_t *entry = entry_of(arena, &first, site, round, EARLIER_LACKS_TEXT);
    if (entry) {
      next[i] = *entry;
      *entry = i;
    }
  }
  for (uint32_t i = 0; next && i < added->count; i++) {
    const Site *site = &later->sites.items[added->items[i]];
    uint32_t *entry = entry_of(arena, &first, site, round, LATER_LACKS_TEXT);
    if (entry && *entry != NONE) {
      added->items[i] = gone->items[*entry] = NONE;
      *entry = next[*entry];
    }
  }
}

static void drop_paired(Indices *sites) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < sites->count; i++)
    if (sites->items[i] != NONE)
      sites->items[kept++] = sites->items[i];
  sites->count = kept;
}

// ---- Functions ----

// A function that has no name is known by the file of the break that it was skipped for.
static uint32_t *function_entry(Arena *arena, Index *index, const Causes *causes,
                                const Uncompiled *one) {
  const Frame *frame = one->first;
  const char *file = frame->function.file, *name = frame->source_name;
  if (!name && one->site != NONE) {
    file = causes->sites.items[one->site].place.file;
    name = causes->sites.items[one->site].place.name;
  }
  return index_entry(arena, index, "%s\n%s", file_base_name(or_empty(file)), or_empty(name));
}

// Each entry of the earlier run excuses one of the later, as many functions are called `forward`.
static void find_lost(Arena *arena, const Causes *later, Comparison *comparison) {
  const Causes *earlier = comparison->earlier;
  Index excuses = {0};
  for (uint32_t i = 0; i < earlier->uncompiled.count; i++) {
    uint32_t *count = function_entry(arena, &excuses, earlier, &earlier->uncompiled.items[i]);
    if (count)
      *count = *count == NONE ? 1 : *count + 1;
  }
  for (uint32_t i = 0; i < later->uncompiled.count; i++) {
    uint32_t *count = function_entry(arena, &excuses, later, &later->uncompiled.items[i]);
    if (count && *count != NONE && *count > 0)
      --*count;
    else
      (void)APPEND(arena, comparison->lost, i);
  }
}

bool compare_runs(Arena *arena, const Causes *earlier, const Causes *later,
                  Comparison *comparison) {
  *comparison = (Comparison){earlier};
  for (uint32_t i = 0; i < earlier->sites.count; i++)
    (void)APPEND(arena, comparison->gone, i);
  for (uint32_t i = 0; i < later->sites.count; i++)
    (void)APPEND(arena, comparison->added, i);
  for (size_t i = 0; i < LENGTH(ROUNDS) && arena_ok(arena); i++) {
    pair_sites(arena, later, ROUNDS[i], comparison);
    drop_paired(&comparison->gone);
    drop_paired(&comparison->added);
  }
  find_lost(arena, later, comparison);
  return arena_ok(arena);
}
