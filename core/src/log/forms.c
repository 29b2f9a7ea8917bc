#include "log/forms.h"

static const struct {
  const char *words;
  uint8_t size, form;
  bool opens;
} ROWS[] = {
#define OPENING(form, words) {words, sizeof(words) - 1, FORM_##form, true},
#define INSIDE(form, words) {words, sizeof(words) - 1, FORM_##form, false},
#include "log/forms.def"
};
_Static_assert(LENGTH(ROWS) <= 64, "each row needs a bit");

void forms_prepare(FormFinder *finder) {
  *finder = (FormFinder){0};
  for (size_t i = 0; i < LENGTH(ROWS); i++) {
    uint8_t first = (uint8_t)ROWS[i].words[0];
    finder->any[first] |= UINT64_C(1) << i;
    finder->opening[first] |= (uint64_t)ROWS[i].opens << i;
  }
}

static bool match_at(uint64_t candidates, Reader text, size_t at, FormMatch *match) {
  for (; candidates; candidates &= candidates - 1) {
    int row = __builtin_ctzll(candidates);
    size_t size = ROWS[row].size;
    if (size > text.size - at || text.bytes[at + 1] != (uint8_t)ROWS[row].words[1] ||
        memcmp(text.bytes + at, ROWS[row].words, size) != 0)
      continue;
    *match = (FormMatch){ROWS[row].form,
                         {text.bytes, at, 0},
                         {text.bytes, text.size, at},
                         {text.bytes, text.size, at + size}};
    return true;
  }
  return false;
}

FormMatch form_at_start(const FormFinder *finder, Reader text) {
  FormMatch match = {FORM_NONE, .from = text, .after = text};
  if (!scan_blanks(&text))
    match_at(finder->any[peek_byte(&text)], text, text.at, &match);
  return match;
}

FormMatch form_anywhere(const FormFinder *finder, Reader text, bool only_openings) {
  FormMatch match = {FORM_NONE, .from = text, .after = text};
  const uint64_t *rows = only_openings ? finder->opening : finder->any;
  for (size_t at = text.at; at < text.size && at < MAX_PREFIX; at++) {
    uint64_t candidates = rows[text.bytes[at]];
    bool starts_word = candidates && (!at || !is_word_byte(text.bytes[at - 1]));
    if (starts_word && match_at(candidates, text, at, &match))
      break;
  }
  return match;
}
