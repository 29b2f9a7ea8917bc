// The programs that scripts/compile-corpus.mjs compiled, and what cmocka needs before its header.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <opsplit.h>

#undef fail // the core has a function of this name

typedef struct {
  uint8_t bytes[1 << 16];
  size_t size;
} Sample;

// `version` counts from 0 for the oldest; `ending` is "pyc" or "log".
void sample_read(Sample *sample, const char *name, size_t version, const char *ending);
// The assembly text of that .pyc.
void sample_read_as_text(Sample *sample, const char *name, size_t version);
