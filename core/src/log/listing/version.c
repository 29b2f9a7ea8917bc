// A log does not name its Python, so each is tried on its listings until one is clearly best.
#include "log/listing/listing.h"

#include "analysis/verify.h"

// A version that has this many more listings that do not fit than the best is tried no further.
enum { MAX_LAG = 8, MAX_VERIFIED = 16 };

// In the order of their weight.
typedef struct {
  uint32_t misfits, faults;
  bool is_unusual; // it prints offsets only on request
  uint32_t fits;
  const LogRow *first_misfit;
} Evidence;

bool log_has_fault(Arena *arena, const LogSection *section, const Version *version) {
  Layout layout;
  if (!log_lay_out(arena, section, version, &layout) || log_has_gap(&layout))
    return false;
  Printed printed;
  Faults faults = {0};
  size_t budget = BASE_BUDGET + 4 * (size_t)section->rows.count;
  const Object *code = log_code(arena, section, version, &budget, &printed);
  if (code)
    verify_object(arena, version, code->code, &faults);
  error_catch(arena->error, ERROR_LIMIT, &(Error){0});
  return faults.count > 0;
}

static void weigh_fit(Arena *arena, const LogSection *section, const Version *version,
                      Evidence *evidence) {
  const LogRow *misfit = log_misfit(arena, section, version);
  evidence->misfits += misfit != NULL;
  evidence->fits += misfit == NULL;
  if (!evidence->first_misfit)
    evidence->first_misfit = misfit;
}

static uint32_t least_misfits(const Evidence *all) {
  uint32_t least = NONE;
  for (size_t i = 0; i < VERSION_COUNT; i++)
    least = all[i].misfits < least ? all[i].misfits : least;
  return least;
}

static void weigh_fits(Arena *trial, const LogSections *sections, const Version *wanted,
                       Evidence *all) {
  bool is_settled = false;
  for (uint32_t nth = 0; nth < sections->count && !is_settled && arena_ok(trial); nth++) {
    const LogSection *section = &sections->items[nth];
    uint32_t most = least_misfits(all) + MAX_LAG, contenders = 0;
    bool is_any_unproven = false;
    for (size_t i = 0; i < VERSION_COUNT && section->rows.count; i++) {
      bool is_unproven = version_at(i) == wanted && !all[i].fits;
      if (all[i].misfits > most && !is_unproven)
        continue;
      weigh_fit(trial, section, version_at(i), &all[i]);
      contenders++;
      is_any_unproven |= !all[i].fits;
    }
    is_settled = contenders == 1 && !is_any_unproven;
    arena_reset(trial);
  }
}

// Verifying is dear, so it only decides between versions that fit equally.
static void weigh_faults(Arena *trial, const LogSections *sections, const Version *version,
                         Evidence *evidence) {
  for (uint32_t i = 0, tried = 0; i < sections->count && tried < MAX_VERIFIED; i++) {
    const LogSection *section = &sections->items[i];
    if (!section->rows.count || !arena_ok(trial))
      continue;
    tried++;
    if (!log_misfit(trial, section, version)) {
      const LogRow *first = section->rows.items, *last = first + section->rows.count - 1;
      evidence->faults += !section->may_lack_lasti && log_has_fault(trial, section, version);
      evidence->is_unusual |=
          version->dis_prints_labels && first->number_count + last->number_count > 2;
    }
    arena_reset(trial);
  }
}

static void weigh(Arena *arena, const LogSections *sections, const Version *wanted, Evidence *all) {
  Arena trial = arena_new(arena->error); // what is made on trial is not kept
  weigh_fits(&trial, sections, wanted, all);
  uint32_t least = least_misfits(all), tied = 0;
  for (size_t i = 0; i < VERSION_COUNT; i++)
    tied += all[i].misfits == least;
  for (size_t i = 0; i < VERSION_COUNT && tied > 1; i++)
    if (all[i].misfits == least && all[i].fits)
      weigh_faults(&trial, sections, version_at(i), &all[i]);
  arena_free(&trial);
}

static int compare_evidence(const Evidence *a, const Evidence *b) {
  if (a->misfits != b->misfits)
    return a->misfits < b->misfits ? -1 : 1;
  return (a->faults > b->faults) - (a->faults < b->faults);
}

// Of those that fit equally, the newest that PyTorch runs on.
static size_t best_of(const Evidence *all) {
  size_t best = 0;
  for (size_t i = 0; i < VERSION_COUNT; i++) {
    int order = compare_evidence(&all[i], &all[best]);
    if (order < 0 ||
        (!order && version_at(i)->dynamo_supported && all[i].is_unusual <= all[best].is_unusual))
      best = i;
  }
  return best;
}

static bool is_too_old(const Evidence *all) {
  return all[0].first_misfit && log_is_old_jump(all[0].first_misfit);
}

static void refuse(Arena *arena, const Evidence *all, const LogRow *row, const Version *wanted) {
  if (is_too_old(all)) {
    fail(arena->error, ERROR_INPUT, all[0].first_misfit->text_line,
         "%s counts bytes here, so this is from before Python 3.10, the oldest that opsplit reads",
         op_name(all[0].first_misfit->op));
    return;
  }
  for (size_t i = 0; i < VERSION_COUNT && !wanted; i++)
    if (all[i].first_misfit && all[i].first_misfit->text_line > row->text_line)
      row = all[i].first_misfit;
  const char *words = log_misfit_words(arena, row, wanted);
  if (words)
    fail(arena->error, ERROR_INPUT, row->text_line, "%s", words);
}

const Version *log_choose_version(Arena *arena, const LogSections *sections, const Version *wanted,
                                  uint32_t *fitting) {
  Evidence all[VERSION_COUNT] = {0};
  weigh(arena, sections, wanted, all);
  size_t best = best_of(all);
  size_t chosen = wanted ? (size_t)(wanted - version_at(0)) : best;
  for (size_t i = 0; i < VERSION_COUNT && all[best].fits; i++)
    *fitting |= (uint32_t)!compare_evidence(&all[i], &all[best]) << i;
  if (arena_ok(arena) && all[chosen].first_misfit &&
      (!all[chosen].fits || (chosen == 0 && is_too_old(all))))
    refuse(arena, all, all[chosen].first_misfit, wanted);
  return arena_ok(arena) ? version_at(chosen) : NULL;
}
