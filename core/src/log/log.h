// Reads what `dis` or torch.compile printed, in stages: lines.h, records.h, events.h, run.h, and on
// request causes.h. Listings are read apart from the messages, in listing/.
#pragma once

#include "base/map.h"
#include "format/printed.h"
#include "format/pyc.h"
#include "log/run.h"

typedef struct {
  const char *file, *text;
} LogSource;

typedef struct {
  const Version *version;
  uint32_t fitting; // a bit for each version, by age, that fits as well as any
  Run run;
  const Object *root;               // stands for a module: its constants are the frames' code
  uint32_t lines, lines_understood; // of those that are not blank
  bool is_from_torch, is_trace, is_capture, has_bytecode, is_version_stated;
  bool lacks_offsets; // so they are worked out, and depend on the version
  LogProblems problems;
  LIST(Printed) printed;
  Map printed_numbers;     // by code object
  LIST(LogSource) sources; // of a capture
} Log;

// With no `version`, the one that the text fits best. The bytes may also be a capture.
bool log_read(Arena *arena, const uint8_t *text, size_t size, const Version *version, Log *log);
// NULL for code that is not from a log's text: then its header and tables are the true ones.
const Printed *log_printed(const Log *log, const Object *code);
