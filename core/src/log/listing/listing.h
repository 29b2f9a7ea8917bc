// What `dis` prints, alone or in a log, turned back into code objects. rows.c reads a line,
// sections.c gathers the lines of each listing, fit.c says whether a Python can have printed one,
// version.c chooses the Python, and code.c makes the code.
#pragma once

#include "format/printed.h"
#include "log/listing/rows.h"

typedef struct {
  enum { SECTION_PLAIN, SECTION_OF_FRAME, SECTION_INLINED } kind;
  Place place;
  bool ends_in_gap;
  bool may_lack_lasti; // the text ends just where its last range could have that word
  LIST(LogRow) rows;
  LIST(LogRange) ranges;
} LogSection;
typedef LIST(LogSection) LogSections;

// Where a section's rows lie, if that version printed them.
typedef struct {
  Arena *arena;
  const LogSection *section;
  const Version *version;
  bool has_offsets;
  uint32_t *offsets; // by row, and one more for the end of the last
  uint32_t *labels;  // offsets, by label
  uint32_t size;     // of the code, which reaches as far as its jumps do
} Layout;

// How many labels can be missing from a listing that is cut.
enum { MAX_LABEL_GAP = 64 };
// How many table entries, or eight times as many bytes, may be made up for what any text skips.
enum { BASE_BUDGET = 1 << 18 };

bool log_lay_out(Arena *arena, const LogSection *section, const Version *version, Layout *layout);
// NONE for a label that no row has.
uint32_t log_offset_of(const Layout *layout, LogPlace place);
uint32_t log_row_end(const Layout *layout, uint32_t index);
// Finds "print" in "NULL + print", by what this version puts around a name.
bool log_find_name(const Layout *layout, const LogRow *row, Reader *name);
// Whether the text leaves out some of the code.
bool log_has_gap(const Layout *layout);
// The first row that cannot be of that version, or NULL.
const LogRow *log_misfit(Arena *arena, const LogSection *section, const Version *version);
// Says why, where `wanted` is the version that was asked for, or NULL.
const char *log_misfit_words(Arena *arena, const LogRow *row, const Version *wanted);
// Whether the row is a jump as Python 3.9 and earlier print them.
bool log_is_old_jump(const LogRow *row);
// `budget` is how many table entries and bytes may yet be made up for what the text skips.
const Object *log_code(Arena *arena, const LogSection *section, const Version *version,
                       size_t *budget, Printed *printed);

// Whether its code is whole, and would not verify.
bool log_has_fault(Arena *arena, const LogSection *section, const Version *version);

// `wanted`, or else the one that the listings fit best. `fitting` gets a bit for each version, by
// age, that fits as well as any. NULL on failure.
const Version *log_choose_version(Arena *arena, const LogSections *sections, const Version *wanted,
                                  uint32_t *fitting);
