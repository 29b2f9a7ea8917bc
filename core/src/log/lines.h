// The first stage: a log's text as lines, and the small tools that the later stages read them with.
#pragma once

#include "base/arena.h"
#include "base/scan.h"

// How far into a line the marks of a logger, or of any other program, can reach.
enum { MAX_PREFIX = 400 };

typedef LIST(Reader) TextLines;

// Text that looks like part of a listing or a trace, and was left out.
typedef struct {
  uint32_t line;
  const char *cause;
} LogProblem;
typedef LIST(LogProblem) LogProblems;

typedef struct {
  const char *file, *name; // NULL where the log does not say
  int32_t line;            // or -1
} Place;

// The next line, without its end, its colour codes and its no-break spaces.
Reader lines_next(Arena *arena, Reader *text);
// Several files come as one text, each after a line of a form feed and its name.
bool line_starts_file(Reader line);
// Fails with a message if the text is not in an encoding that can be read.
bool lines_check_encoding(Arena *arena, Reader text);

void log_problem(Arena *arena, LogProblems *problems, uint32_t line, const char *cause);

// Moves past `prefix` if the line starts like it: its numbers and the widths of its blanks may
// differ, as those of times and line counts do.
bool line_skip_prefix(Reader *line, Reader prefix);
// As much of `prefix` as the line starts like.
Reader line_shared_prefix(Reader line, Reader prefix);

Reader text_of_string(const char *string);
Reader text_trimmed(Reader text);
bool text_mentions(Reader text, const char *words);
// What is left of the text, trimmed, as a string. A very long one is cut.
const char *text_copy(Arena *arena, Reader text);
// The same up to the mark, which it then moves past. NULL if that is not there.
const char *text_copy_before(Arena *arena, Reader *text, const char *mark);
// "FILE:LINE" or "FILE line LINE", by the separator. The file's name may hold one too.
bool text_scan_place(Arena *arena, Reader text, const char *separator, Place *place);
// Printable, and each ended by a newline. NULL if there are none.
const char *lines_joined(Arena *arena, const TextLines *lines);

// Either may be NULL, which equals nothing.
static inline bool strings_equal(const char *a, const char *b) {
  return a && b && strcmp(a, b) == 0;
}

static inline bool string_starts(const char *string, const char *start) {
  return strncmp(string, start, strlen(start)) == 0;
}

static inline const char *or_empty(const char *string) {
  return string ? string : "";
}
