// A request's input, and what has been read of it. A viewer asks many questions of one input, so
// it can keep this between requests and have a large .pyc or log parsed only once.
#pragma once

#include "format/functions.h"
#include "log/log.h"

#include <opsplit.h>

typedef struct {
  const uint8_t *bytes;
  size_t size;
  Arena arena; // holds all that follows; its error is that of the request in hand
  bool is_read;
  // How it was read. A request that wants it otherwise reads it again.
  bool is_log;
  const Version *stated_version; // or NULL
  Module module;
  Functions functions;
  Log log;
  const char **names; // unique, by function; made when first asked for
} Input;

// Does nothing if it has been read in that way before.
bool input_read(Input *input, bool is_log, const Version *stated_version);
// Frees all that was read.
void input_forget(Input *input);
// The parts of input_read for each kind of input.
bool input_read_pyc(Input *input);
bool input_read_log(Input *input);

// The WebAssembly build exports these for the page. They are no part of the public header.
// `bytes` are copied. NULL if memory has run out.
Input *input_open(const uint8_t *bytes, size_t size);
opsplit_result *input_run(Input *input, const char *command, const opsplit_option *options,
                          size_t option_count);
void input_close(Input *input);
