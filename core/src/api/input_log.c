// Reads an input that is a log, and lets it stand for a module whose functions are its frames.
#include "api/input.h"

bool input_read_log(Input *input) {
  Log *log = &input->log;
  if (!log_read(&input->arena, input->bytes, input->size, input->stated_version, log)) {
    error_name_line(input->arena.error);
    return false;
  }
  input->module = (Module){.version = log->version, .root = log->root, .size = input->size};
  return true;
}
