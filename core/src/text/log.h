// What `dis` prints, alone or in a TORCH_LOGS=bytecode log, turned back into code objects.
#pragma once

#include "base/reader.h"
#include "format/pyc.h"

typedef struct {
  const Object *original, *modified; // either may be NULL
  const char *id;                    // such as "0/0", or NULL
  int32_t rank;                      // -1 for none
  uint32_t caller;                   // the frame that hands over to this resume frame, or NONE
} LogFrame;

typedef struct {
  const Version *version;
  uint32_t fitting; // a bit for each version, by age, whose instructions these can be
  LIST(LogFrame) frames;
  const Object *root;               // stands for a module: its constants are the frames' code
  uint32_t lines, lines_understood; // of those that are not blank
  bool is_from_torch;
} Log;

// With no `version`, the newest that fits, preferring one that PyTorch runs on.
bool log_read(Arena *arena, const uint8_t *text, size_t size, const Version *version, Log *log);

// ---- Between log_lines.c, log_code.c and log.c ----

// A place in the code: an offset, or the number of a label.
typedef struct {
  uint32_t number;
  bool is_label;
} LogPlace;

typedef struct {
  uint8_t op, number_count;
  bool has_argument, has_no_line;
  uint32_t numbers[2]; // before the name: a line, an offset or both
  uint32_t label, argument, text_line;
  uint32_t meaning_size;
  const uint8_t *meaning; // what stands in brackets
} LogRow;

typedef struct {
  LogPlace start, end, target;
  uint32_t depth;
  bool lasti;
} LogRange;

typedef struct {
  enum { SECTION_PLAIN, SECTION_ORIGINAL, SECTION_MODIFIED } kind;
  const Object *name, *file;
  const char *id;
  int32_t line, rank;
  LIST(LogRow) rows;
  LIST(LogRange) ranges;
} LogSection;
typedef LIST(LogSection) LogSections;

bool log_find_sections(Arena *arena, Reader text, LogSections *sections, Log *log);
// An offset or "L3".
bool log_scan_place(Reader *reader, LogPlace *place);
// The first row that cannot be of that version, or NULL.
const LogRow *log_misfit(Arena *arena, const LogSection *section, const Version *version);
// `budget` is how many table entries may yet be made up for indices that the text skips.
const Object *log_code(Arena *arena, const LogSection *section, const Version *version,
                       size_t *budget);

// False for code that is not from a log's text: then its header and tables are the true ones.
static inline bool log_is_printed(const Log *log, const Object *code) {
  return log->root && code;
}
// Whether the text lacks some of the code's instructions.
static inline bool log_is_partial(const Log *log, const Object *code) {
  return log_is_printed(log, code) && !code->code->bytecode->size;
}
// Fails for a log that has no bytecode.
static inline bool log_has_listings(Arena *arena, const Log *log) {
  return !log->root || log->frames.count || fail(arena->error, ERROR_INPUT, NONE, "no listing");
}
