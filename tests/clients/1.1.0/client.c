// A program written against release 1.1.0, whose header is that of 1.0.0. It runs the commands and
// options that were new then. What it printed then is in client.c.txt.
#include <opsplit.h>

#include <stdio.h>

static uint8_t text[1 << 20];

static void try(const char *command, const uint8_t *input, size_t size, const char *name,
                const char *value) {
  opsplit_result *result = opsplit_run(command, input, size, &(opsplit_option){name, value}, 1);
  printf("%s --%s: status %d, %s report, %s output\n", command, name, opsplit_result_status(result),
         *opsplit_result_report(result) ? "a" : "no",
         opsplit_result_output_size(result) ? "some" : "no");
  opsplit_result_free(result);
}

static size_t read_text(const char *path) {
  FILE *file = fopen(path, "rb");
  size_t size = file ? fread(text, 1, sizeof text, file) : 0;
  if (file)
    (void)fclose(file);
  return size;
}

int main(int count, char **words) {
  if (count != 3)
    return 2;
  opsplit_result *made = opsplit_run("asm", text, read_text(words[1]), NULL, 0);
  const uint8_t *pyc = opsplit_result_output(made);
  size_t size = opsplit_result_output_size(made);
  try("decompile", pyc, size, "function", "inner");
  try("split", pyc, size, "hand-over", "driver");
  try("split", pyc, size, "like", "torch-2.10");
  try("split", pyc, size, "like", "torch-1.0");
  try("breaks", text, read_text(words[2]), "json", NULL);
  opsplit_result_free(made);
  return 0;
}
