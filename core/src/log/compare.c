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

// `unpaired` lose the sites that this round pairs. `partners` are by site of the later run.
static void pair_sites(Arena *arena, const Causes *later, unsigned round, Comparison *unpaired,
                       uint32_t *partners) {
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
      partners[added->items[i]] = gone->items[*entry];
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

static uint32_t *function_entry(Arena *arena, Index *index, const Frame *frame) {
  return index_entry(arena, index, "%s\n%s", file_base_name(or_empty(frame->function.file)),
                     or_empty(frame->source_name));
}

// It may have been skipped for this break before too, if either log says too little to tell.
static bool may_be_old(const Causes *earlier, const Uncompiled *one, const uint32_t *partners) {
  if (one->site == NONE || partners[one->site] == NONE || one->first->fate == FATE_STOPPED)
    return false;
  const Site *site = &earlier->sites.items[partners[one->site]];
  bool lacks_name = !one->first->source_name || !site->frames.count;
  for (uint32_t i = 0; i < site->frames.count; i++) {
    const Frame *frame = &earlier->run->frames.items[site->frames.items[i]];
    if (frame->fate == FATE_UNKNOWN)
      return true;
    lacks_name |= !frame->source_name;
  }
  return lacks_name && site->effect != EFFECT_RESUMED;
}

// Each entry of the earlier run excuses one of the later, as many functions are called `forward`.
static void find_lost(Arena *arena, const Causes *later, const uint32_t *partners,
                      Comparison *comparison) {
  const Causes *earlier = comparison->earlier;
  Index excuses = {0};
  for (uint32_t i = 0; i < earlier->uncompiled.count; i++) {
    uint32_t *count = function_entry(arena, &excuses, earlier->uncompiled.items[i].first);
    if (count)
      *count = *count == NONE ? 1 : *count + 1;
  }
  for (uint32_t i = 0; i < later->uncompiled.count; i++) {
    const Uncompiled *one = &later->uncompiled.items[i];
    uint32_t *count = function_entry(arena, &excuses, one->first);
    if (count && *count != NONE && *count > 0)
      --*count;
    else if (!may_be_old(earlier, one, partners))
      (void)APPEND(arena, comparison->lost, *one);
  }
}

static bool is_whole_function(const Frame *frame) {
  return frame->source_name && !name_is_resume(frame->function.name);
}

// A skip with no cause is a loss if the function had something to compile, and was never skipped.
static void find_quietly_lost(Arena *arena, const Run *later, Comparison *comparison) {
  enum { WAS_COMPILED, WAS_SKIPPED };
  const Run *earlier = comparison->earlier->run;
  Index states = {0};
  for (uint32_t i = 0; i < earlier->frames.count; i++) {
    const Frame *frame = &earlier->frames.items[i];
    bool had_work = frame->graph.count || frame_calls_graph(frame) || frame->last_break == NONE;
    uint32_t *state = is_whole_function(frame) ? function_entry(arena, &states, frame) : NULL;
    if (state && frame->fate != FATE_COMPILED)
      *state = WAS_SKIPPED;
    else if (state && *state == NONE && had_work)
      *state = WAS_COMPILED;
  }
  for (uint32_t i = 0; i < later->frames.count; i++) {
    const Frame *frame = &later->frames.items[i];
    bool is_quiet = frame->fate == FATE_SKIPPED && !frame->cause && is_whole_function(frame);
    uint32_t *state = is_quiet ? function_entry(arena, &states, frame) : NULL;
    Uncompiled one = {frame, NONE};
    if (state && *state == WAS_COMPILED && APPEND(arena, one.frames, i)) {
      *state = WAS_SKIPPED;
      (void)APPEND(arena, comparison->lost, one);
    }
  }
}

bool compare_runs(Arena *arena, const Causes *earlier, const Causes *later,
                  Comparison *comparison) {
  *comparison = (Comparison){earlier};
  uint32_t *partners = arena_nones(arena, later->sites.count);
  for (uint32_t i = 0; i < earlier->sites.count; i++)
    (void)APPEND(arena, comparison->gone, i);
  for (uint32_t i = 0; i < later->sites.count; i++)
    (void)APPEND(arena, comparison->added, i);
  for (size_t i = 0; i < LENGTH(ROUNDS) && arena_ok(arena); i++) {
    pair_sites(arena, later, ROUNDS[i], comparison, partners);
    drop_paired(&comparison->gone);
    drop_paired(&comparison->added);
  }
  if (!arena_ok(arena))
    return false;
  find_lost(arena, later, partners, comparison);
  find_quietly_lost(arena, later->run, comparison);
  return arena_ok(arena);
}
