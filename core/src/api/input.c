#include "api/input.h"

#include <stdlib.h>

Input *input_open(const uint8_t *bytes, size_t size) {
  Input *input = malloc(sizeof(Input) + size);
  if (input)
    *input = (Input){.bytes = memcpy(input + 1, bytes, size), .size = size};
  return input;
}

void input_close(Input *input) {
  if (input)
    input_forget(input);
  free(input);
}

void input_forget(Input *input) {
  arena_free(&input->arena);
  *input = (Input){.bytes = input->bytes, .size = input->size, .arena = input->arena};
}

bool input_read(Input *input, bool is_log, const Version *stated_version) {
  if (input->is_read && input->is_log == is_log && input->stated_version == stated_version)
    return true;
  input_forget(input);
  input->is_log = is_log;
  input->stated_version = stated_version;
  if (is_log)
    input->is_read =
        input_read_log(input) && functions_list(&input->arena, &input->module, &input->functions);
  else
    input->is_read = input_read_pyc(input);
  return input->is_read;
}
