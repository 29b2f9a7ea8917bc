#pragma once

#include "base/reader.h"

#include <opsplit.h>

// The build chooses one of these as TARGET.
void fuzz_pyc(Reader input);
void fuzz_decompile(Reader input);
void fuzz_diff(Reader input);
void fuzz_line_table(Reader input);
void fuzz_exception_table(Reader input);
void fuzz_assembly(Reader input);
void fuzz_log(Reader input);
void fuzz_runs(Reader input);
void fuzz_request(Reader input);
void fuzz_builder(Reader input);

// Aborts unless the result has no output, or output that verifies.
void require_sound(const opsplit_result *result);
