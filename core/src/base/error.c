#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(Error *error, ErrorKind kind, uint32_t position, const char *text, ...) {
  if (failed(error))
    return false;
  error->kind = kind;
  error->position = position;
  va_list arguments;
  va_start(arguments, text);
  (void)vsnprintf(error->message, sizeof error->message, text, arguments);
  va_end(arguments);
  return false;
}

void error_name_line(Error *error) {
  Error cause;
  if (failed(error) && error->position != NONE && error_catch(error, error->kind, &cause))
    fail(error, cause.kind, cause.position, "line %u: %s", cause.position, cause.message);
}
