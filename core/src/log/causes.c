#include "log/causes.h"

#include "log/names.h"

#include <stdlib.h>

enum { MAX_OTHER_REASONS = 8 };

static int order_of(uint32_t a, uint32_t b) {
  return (a > b) - (a < b);
}

static int compare_numbers(const void *a, const void *b) {
  return order_of(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void sort(void *items, uint32_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
  if (count)
    qsort(items, count, size, compare);
}

static void sort_without_repeats(Indices *numbers) {
  uint32_t kept = 0;
  sort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
  for (uint32_t i = 0; i < numbers->count; i++)
    if (!kept || numbers->items[kept - 1] != numbers->items[i])
      numbers->items[kept++] = numbers->items[i];
  numbers->count = kept;
}

// ---- Sites ----

const char *site_text(const Site *site) {
  const Account *calls = site->calls;
  const StackEntry *last = calls->stack.count ? &calls->stack.items[calls->stack.count - 1] : NULL;
  return last && last->place.line == site->place.line ? last->text : NULL;
}

const StackEntry *site_user_line(const Site *site) {
  for (uint32_t i = site->calls->stack.count; file_is_library(site->place.file) && i-- > 0;)
    if (!file_is_library(site->calls->stack.items[i].place.file))
      return &site->calls->stack.items[i];
  return NULL;
}

static int worth_of(const Account *account) {
  if (!account->reason)
    return 0;
  if (account->is_reason_vague)
    return 1;
  return account->is_warning ? 2 : 3;
}

static void note_reason(Arena *arena, Site *site, const Account *account) {
  if (worth_of(account) > worth_of(site->account))
    site->account = account;
  if (worth_of(account) < worth_of(site->account) || !account->reason ||
      strings_equal(account->reason, site->account->reason))
    return;
  for (uint32_t i = 0; i < site->other_reasons.count; i++)
    if (strings_equal(account->reason, site->other_reasons.items[i]))
      return;
  if (site->other_reasons.count < MAX_OTHER_REASONS)
    (void)APPEND(arena, site->other_reasons, account->reason);
}

static void add_to_site(Arena *arena, Site *site, const GraphBreak *one) {
  note_reason(arena, site, one->account);
  if (!site->calls->stack.count)
    site->calls = one->account;
  if (!site->place.name)
    site->place.name = name_in_source(arena, one->place.name);
  site->effect = one->effect > site->effect ? one->effect : site->effect;
  site->count++;
  if (one->frame != NONE)
    (void)APPEND(arena, site->frames, one->frame);
  if (one->rank >= 0)
    (void)APPEND(arena, site->ranks, (uint32_t)one->rank);
}

// A break whose effect is unknown costs at least as much as one that was resumed.
static uint32_t cost_of(const Site *site) {
  return site->effect == EFFECT_UNKNOWN ? EFFECT_RESUMED : site->effect;
}

static int compare_sites(const void *left, const void *right) {
  const Site *a = left, *b = right;
  if (cost_of(a) != cost_of(b))
    return order_of(cost_of(b), cost_of(a));
  if (a->count != b->count)
    return order_of(b->count, a->count);
  return order_of(a->first_break, b->first_break);
}

static void find_sites(Arena *arena, Causes *causes) {
  const Run *run = causes->run;
  Index by_place = {0};
  uint32_t *first_at = arena_nones(arena, run->breaks.count); // the first break at each's place
  for (uint32_t i = 0; i < run->breaks.count && arena_ok(arena); i++) {
    const GraphBreak *one = &run->breaks.items[i];
    if (!one->place.file || one->place.line < 0)
      continue;
    uint32_t *number = index_entry(arena, &by_place, "%d %s", one->place.line, one->place.file);
    Site fresh = {
        {one->place.file, NULL, one->place.line}, one->account, one->account, .first_break = i};
    if (number && *number == NONE && APPEND(arena, causes->sites, fresh))
      *number = causes->sites.count - 1;
    if (!arena_ok(arena) || !number)
      return;
    add_to_site(arena, &causes->sites.items[*number], one);
    first_at[i] = causes->sites.items[*number].first_break;
  }
  sort(causes->sites.items, causes->sites.count, sizeof(Site), compare_sites);
  for (uint32_t i = 0; i < causes->sites.count; i++) {
    Site *site = &causes->sites.items[i];
    causes->site_of[site->first_break] = i;
    sort_without_repeats(&site->frames);
    sort_without_repeats(&site->ranks);
  }
  for (uint32_t i = 0; i < run->breaks.count && arena_ok(arena); i++)
    if (first_at[i] != NONE)
      causes->site_of[i] = causes->site_of[first_at[i]];
}

// ---- What was not compiled ----

static int compare_uncompiled(const void *left, const void *right) {
  const Uncompiled *a = left, *b = right;
  if (a->first->fate != b->first->fate)
    return order_of(b->first->fate, a->first->fate);
  return order_of(a->frames.items[0], b->frames.items[0]);
}

static void add_uncompiled(Arena *arena, Causes *causes, Index *groups, uint32_t number) {
  const Frame *frame = &causes->run->frames.items[number];
  bool is_by_break = frame->last_break != NONE && frame->fate != FATE_FAILED;
  uint32_t site = is_by_break ? causes->site_of[frame->last_break] : NONE;
  // Ranks give a function the same id, so that can stand for a name which the log lacks.
  uint32_t *group =
      index_entry(arena, groups, "%d %u %d %s %s %s", frame->fate, site,
                  frame->source_name ? -1 : frame->id.function, or_empty(frame->source_name),
                  or_empty(frame->function.file), or_empty(frame->cause));
  if (group && *group == NONE && APPEND(arena, causes->uncompiled, (Uncompiled){frame, site}))
    *group = causes->uncompiled.count - 1;
  if (group && *group != NONE)
    (void)APPEND(arena, causes->uncompiled.items[*group].frames, number);
}

// ---- Recompiles ----

// The first guard that failed, without the compilation that it is of and the comment after it.
static bool find_failed_guard(const TextLines *lines, Reader *guard) {
  for (uint32_t i = 0; i < lines->count; i++) {
    Reader line = text_trimmed(lines->items[i]);
    if (!reader_left(&line) || scan_text(&line, "Recompiling function") ||
        scan_text(&line, "triggered by") ||
        (text_mentions(line, " failures:") && scan_text(&line, "guard")))
      continue;
    scan_text(&line, "- ");
    Reader ahead = line;
    Reader id = scan_word(&ahead, "/!");
    if (text_mentions(id, "/") && scan_text(&ahead, ": "))
      line = ahead;
    ahead = line;
    if (scan_past(&ahead, "  # "))
      line.size = ahead.at - strlen("  # ");
    *guard = text_trimmed(line);
    return true;
  }
  return false;
}

// "size mismatch at index 0. expected 2, actual 3", "n == 4" and "___check_obj_id(f, 1234)" each
// end in what differs from one compilation to the next.
static const char *without_values(Arena *arena, Reader guard) {
  static const struct {
    const char *sign, *mark, *ending;
  } FORMS[] = {
      {"mismatch", ". expected ", ""}, {"___check_", ", ", ", …)"}, {" == ", " == ", " == …"}};
  for (size_t i = 0; i < LENGTH(FORMS); i++) {
    Reader rest = guard;
    const char *kept =
        text_mentions(guard, FORMS[i].sign) ? text_copy_before(arena, &rest, FORMS[i].mark) : NULL;
    if (kept)
      return arena_printf(arena, "%s%s", kept, FORMS[i].ending);
  }
  return text_copy(arena, guard);
}

static void add_recompile(Arena *arena, Causes *causes, Index *groups, uint32_t number) {
  const Frame *frame = &causes->run->frames.items[number];
  Reader failed;
  if (!find_failed_guard(&frame->recompile, &failed))
    return;
  const char *guard = without_values(arena, failed);
  uint32_t *entry = index_entry(arena, groups, "%s %s %s", or_empty(frame->source_name),
                                or_empty(frame->function.file), or_empty(guard));
  if (entry && *entry == NONE && APPEND(arena, causes->recompiles, (RecompileGroup){frame, guard}))
    *entry = causes->recompiles.count - 1;
  if (!entry || *entry == NONE)
    return;
  RecompileGroup *group = &causes->recompiles.items[*entry];
  group->example = text_copy(arena, failed);
  (void)APPEND(arena, group->frames, number);
}

static int compare_recompiles(const void *left, const void *right) {
  const RecompileGroup *a = left, *b = right;
  if (a->frames.count != b->frames.count)
    return order_of(b->frames.count, a->frames.count);
  return order_of(a->frames.items[0], b->frames.items[0]);
}

// ---- All ----

static void add_rank(Arena *arena, Indices *ranks, int32_t rank) {
  if (rank >= 0 && (!ranks->count || ranks->items[ranks->count - 1] != (uint32_t)rank))
    (void)APPEND(arena, *ranks, (uint32_t)rank);
}

bool causes_find(Arena *arena, const Run *run, Causes *causes) {
  Index uncompiled = {0}, recompiles = {0};
  *causes = (Causes){run, .site_of = arena_nones(arena, run->breaks.count)};
  find_sites(arena, causes);
  for (uint32_t i = 0; i < run->frames.count && arena_ok(arena); i++) {
    const Frame *frame = &run->frames.items[i];
    if (frame->fate == FATE_COMPILED)
      causes->graph_count += frame->graph.count || frame_calls_graph(frame);
    else if (frame->cause || frame->fate > FATE_SKIPPED)
      add_uncompiled(arena, causes, &uncompiled, i);
    else
      causes->quiet_count += frame->fate == FATE_SKIPPED;
    add_recompile(arena, causes, &recompiles, i);
    add_rank(arena, &causes->ranks, frame->rank);
  }
  for (uint32_t i = 0; i < run->breaks.count; i++)
    add_rank(arena, &causes->ranks, run->breaks.items[i].rank);
  if (!arena_ok(arena))
    return false;
  sort_without_repeats(&causes->ranks);
  sort(causes->uncompiled.items, causes->uncompiled.count, sizeof(Uncompiled), compare_uncompiled);
  sort(causes->recompiles.items, causes->recompiles.count, sizeof(RecompileGroup),
       compare_recompiles);
  return true;
}
