// What `dis` prints, alone or in a TORCH_LOGS=bytecode log, turned back into code objects.
// log_lines.c finds the rows, log_fit.c says which Python can have printed them, log_code.c makes
// the code, and log.c puts it together into frames. log_events.c reads what else a log says.
#pragma once

#include "base/map.h"
#include "base/reader.h"
#include "format/line_table.h"
#include "format/printed.h"
#include "format/pyc.h"
#include "text/log_events.h"

typedef struct {
  const Object *original, *modified; // either may be NULL
  const Object *first;               // whichever of them the log shows first
  const char *id;                    // such as "0/0", or NULL
  int32_t rank;                      // -1 for none
  uint32_t caller;                   // the frame that hands over to this resume frame, or NONE
} LogFrame;

// Text that looks like part of a listing, and was left out.
typedef struct {
  uint32_t line;
  const char *cause;
} LogProblem;

typedef struct {
  const Version *version;
  uint32_t fitting; // a bit for each version, by age, that fits as well as any
  LIST(LogFrame) frames;
  const Object *root;               // stands for a module: its constants are the frames' code
  uint32_t lines, lines_understood; // of those that are not blank
  bool is_from_torch;
  bool lacks_offsets; // so they are worked out, and depend on the version
  LIST(LogProblem) problems;
  LIST(Printed) printed;
  Map printed_numbers; // by code object
  LogEvents events;
  const Object *capture; // the constants of a recording by the Python package, or NULL for text
} Log;

// With no `version`, the one that the text fits best. The bytes may also be a capture.
bool log_read(Arena *arena, const uint8_t *text, size_t size, const Version *version, Log *log);
// NULL for code that is not from a log's text: then its header and tables are the true ones.
const Printed *log_printed(const Log *log, const Object *code);
// The text of a file that a capture holds, or NULL.
const char *log_source(const Log *log, const char *file);

// ---- Between the files of the reader ----

// A place in the code: an offset, or the number of a label.
typedef struct {
  uint32_t number;
  bool is_label;
} LogPlace;

typedef struct {
  uint8_t op, number_count;
  bool has_argument, has_no_line, has_position;
  bool follows_gap;    // rows before it are missing
  uint32_t numbers[2]; // before the name: a line, an offset or both
  uint32_t label, argument, text_line;
  Position position;
  const char *specialised; // the name that was printed, if it is not `op`'s own
  uint32_t meaning_size;
  const uint8_t *meaning; // what stands in brackets
} LogRow;

typedef struct {
  LogPlace start, end, target;
  uint32_t depth;
  bool lasti;
} LogRange;

typedef struct {
  enum { SECTION_PLAIN, SECTION_ORIGINAL, SECTION_MODIFIED, SECTION_INLINED } kind;
  const Object *name, *file;
  const char *id;
  int32_t line, rank;
  bool ends_in_gap;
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

void log_problem(Arena *arena, Log *log, uint32_t line, const char *cause);
bool log_find_sections(Arena *arena, Reader text, LogSections *sections, Log *log);
// An offset or "L3".
bool log_scan_place(Reader *reader, LogPlace *place);

bool log_lay_out(Arena *arena, const LogSection *section, const Version *version, Layout *layout);
// NONE for a label that no row has.
uint32_t log_offset_of(const Layout *layout, LogPlace place);
uint32_t log_row_end(const Layout *layout, uint32_t index);
// Finds "print" in "NULL + print", by what this version puts around a name.
bool log_find_name(const Layout *layout, const LogRow *row, Reader *name);
// The first row that cannot be of that version, or NULL.
const LogRow *log_misfit(Arena *arena, const LogSection *section, const Version *version);
// Whether the row is a jump as Python 3.9 and earlier print them.
bool log_is_old_jump(const LogRow *row);
// `budget` is how many table entries and bytes may yet be made up for what the text skips.
const Object *log_code(Arena *arena, const LogSection *section, const Version *version,
                       size_t *budget, Printed *printed);

static inline Reader log_meaning_of(const LogRow *row) {
  return (Reader){.bytes = row->meaning ? row->meaning : (const uint8_t *)"",
                  .size = row->meaning_size};
}
