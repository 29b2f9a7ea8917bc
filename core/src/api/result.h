#pragma once

#include "base/buffer.h"

#include <opsplit.h>

struct opsplit_result {
  Error error;
  Buffer output, report;
};

// NULL if memory has run out, which result_close also takes.
opsplit_result *result_open(void);
// Drops what must not come with an error.
opsplit_result *result_close(opsplit_result *result);
