// An error is a kind, a position and a message. The first one recorded wins, so a caller may
// carry on after a failure and look once at the end.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// An absent index or offset.
#define NONE UINT32_MAX

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef enum {
  ERROR_NONE,
  ERROR_MEMORY,
  ERROR_LIMIT,    // a stated limit was passed
  ERROR_INPUT,    // bytes or text that cannot be read
  ERROR_USAGE,    // a request that makes no sense
  ERROR_BYTECODE, // instructions that would not run
  ERROR_REFUSED,  // a rewrite that cannot be made right
} ErrorKind;

typedef struct {
  ErrorKind kind;
  uint32_t position; // a byte offset, or a line of text; NONE where there is none
  char message[320];
} Error;

// Always returns false, so that `return fail(...)` reads well.
PRINTF_LIKE(4, 5) bool fail(Error *error, ErrorKind kind, uint32_t position, const char *text, ...);

// For an error in text: puts its position, a line, before its message.
void error_name_line(Error *error);

// If the error is of that kind, moves it to `caught` and lets work go on.
static inline bool error_catch(Error *error, ErrorKind kind, Error *caught) {
  if (error->kind != kind)
    return false;
  *caught = *error;
  error->kind = ERROR_NONE;
  error->message[0] = 0;
  return true;
}

static inline bool failed(const Error *error) {
  return error->kind != ERROR_NONE;
}
