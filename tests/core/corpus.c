#include "corpus.h"

#include "opcodes/opcodes.h"

#include <stdio.h>
#include <string.h>

void sample_read(Sample *sample, const char *name, size_t version, const char *ending) {
  char path[4096];
  (void)snprintf(path, sizeof path, "%s/%s-%s.%s", CORPUS, name, version_at(version)->name, ending);
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  sample->size = fread(sample->bytes, 1, sizeof sample->bytes, file);
  assert_true(feof(file));
  (void)fclose(file);
}

void sample_read_as_text(Sample *sample, const char *name, size_t version) {
  sample_read(sample, name, version, "pyc");
  opsplit_result *text = opsplit_run("text", sample->bytes, sample->size, NULL, 0);
  sample->size = opsplit_result_output_size(text);
  assert_in_range(sample->size, 1, sizeof sample->bytes);
  memcpy(sample->bytes, opsplit_result_output(text), sample->size);
  opsplit_result_free(text);
}
