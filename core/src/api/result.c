#include "api/result.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

static const opsplit_result NO_MEMORY = {.error = {ERROR_MEMORY, NONE, "out of memory"}};

const char *opsplit_version(void) {
  return OPSPLIT_VERSION;
}

opsplit_result *result_open(void) {
  opsplit_result *result = calloc(1, sizeof *result);
  if (result) {
    result->error.position = NONE;
    result->output.error = result->report.error = &result->error;
  }
  return result;
}

opsplit_result *result_close(opsplit_result *result) {
  if (!result)
    return (opsplit_result *)&NO_MEMORY;
  Error trouble = {0};
  Arena arena = arena_new(&trouble);
  result->report.error = &trouble;
  if (result->report.size)
    put_byte(&result->report, 0);
  const char *message = printable(&arena, arena_printf(&arena, "%s", result->error.message));
  if (failed(&trouble))
    result->error = trouble;
  else
    (void)snprintf(result->error.message, sizeof result->error.message, "%s", message);
  arena_free(&arena);
  if (failed(&result->error))
    buffer_free(&result->output);
  if (failed(&result->error) && result->error.kind < ERROR_BYTECODE)
    buffer_free(&result->report);
  return result;
}

opsplit_status opsplit_result_status(const opsplit_result *result) {
  static const opsplit_status STATUSES[] = {
      [ERROR_NONE] = OPSPLIT_OK,        [ERROR_MEMORY] = OPSPLIT_NO_MEMORY,
      [ERROR_LIMIT] = OPSPLIT_LIMIT,    [ERROR_INPUT] = OPSPLIT_BAD_INPUT,
      [ERROR_USAGE] = OPSPLIT_USAGE,    [ERROR_BYTECODE] = OPSPLIT_FAULT,
      [ERROR_REFUSED] = OPSPLIT_REFUSED};
  return STATUSES[result->error.kind];
}

const char *opsplit_result_message(const opsplit_result *result) {
  return result->error.message;
}

int32_t opsplit_result_position(const opsplit_result *result) {
  return failed(&result->error) && result->error.position <= INT32_MAX
             ? (int32_t)result->error.position
             : -1;
}

const uint8_t *opsplit_result_output(const opsplit_result *result) {
  return result->output.size ? result->output.bytes : (const uint8_t *)"";
}

size_t opsplit_result_output_size(const opsplit_result *result) {
  return result->output.size;
}

const char *opsplit_result_report(const opsplit_result *result) {
  return result->report.size ? (const char *)result->report.bytes : "";
}

void opsplit_result_free(opsplit_result *result) {
  if (!result || result == &NO_MEMORY)
    return;
  buffer_free(&result->output);
  buffer_free(&result->report);
  free(result);
}
