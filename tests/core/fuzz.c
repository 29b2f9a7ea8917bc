// libFuzzer targets. Besides not crashing, every failure must have a message, every report must
// be JSON, and whatever is made of sound code must verify.
#include "fuzz.h"

#include "format/pyc.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

typedef opsplit_option Options[8];

static void require(bool holds, const char *what, const opsplit_result *result) {
  if (!holds) {
    (void)fprintf(stderr, "%s: %s\n", what, opsplit_result_message(result));
    abort();
  }
}

static Reader output_of(const opsplit_result *result) {
  return (Reader){opsplit_result_output(result), opsplit_result_output_size(result)};
}

static opsplit_result *run(const char *command, Reader input, const opsplit_option *options) {
  size_t count = 0;
  bool is_json = false;
  for (; options && options[count].name; count++)
    is_json |= strcmp(options[count].name, "json") == 0;
  opsplit_result *result =
      opsplit_run(command, input.bytes + input.at, reader_left(&input), options, count);
  require(opsplit_result_status(result) == OPSPLIT_OK || *opsplit_result_message(result),
          "no message", result);
  cJSON *report =
      cJSON_Parse(is_json && *opsplit_result_report(result) ? opsplit_result_report(result) : "0");
  require(report != NULL, "not JSON", result);
  cJSON_Delete(report);
  return result;
}

static bool succeeds(const char *command, Reader input, const opsplit_option *options) {
  opsplit_result *result = run(command, input, options);
  bool done = opsplit_result_status(result) == OPSPLIT_OK;
  opsplit_result_free(result);
  return done;
}

void require_sound(const opsplit_result *result) {
  opsplit_result *check = run("verify", output_of(result), NULL);
  opsplit_status status = opsplit_result_status(check);
  require(!opsplit_result_output_size(result) || status == OPSPLIT_OK || status == OPSPLIT_LIMIT,
          "the output does not verify", check);
  opsplit_result_free(check);
}

static void change(const char *command, Reader input, bool is_sound,
                   const opsplit_option *options) {
  opsplit_result *result = run(command, input, options);
  if (is_sound)
    require_sound(result);
  opsplit_result_free(result);
}

// The input's length picks one piece of work, which keeps each run short.
void fuzz_pyc(Reader input) {
  char seed[24];
  (void)snprintf(seed, sizeof seed, "%zu", input.size);
  bool is_sound = succeeds("verify", input, (Options){{"json"}});
  switch (input.size % 9) {
  case 6:
    change("split", input, is_sound, (Options){{"random", seed}, {"hand-over", "driver"}});
    break;
  case 7:
    change("split", input, is_sound, (Options){{"random", seed}, {"like", "torch-2.14"}});
    break;
  case 8:
    change("probe", input, is_sound, (Options){{"json"}, {"function", "@1"}});
    change("standalone", input, is_sound, NULL);
    break;
  case 0:
    change("rewrite", input, is_sound, NULL);
    change("rewrite", input, true, (Options){{"passes", "none"}});
    succeeds("dis", input, NULL);
    break;
  case 1:
    change("explore", input, is_sound, (Options){{"json"}, {"bytes"}, {"nested"}});
    break;
  case 2:
    change("split", input, is_sound, (Options){{"random", seed}, {"graph-call"}});
    break;
  case 3:
    change("split", input, is_sound,
           (Options){{"random", seed}, {"with", "reenter"}, {"guard", "g"}});
    break;
  case 4:
    change("split", input, is_sound, (Options){{"random", seed}, {"nested"}, {"passes", "all"}});
    succeeds("state", input, (Options){{"json"}, {"function", "@1"}, {"at", "8"}});
    break;
  default: {
    opsplit_result *text = run("text", input, NULL);
    change("asm", output_of(text), true, NULL);
    opsplit_result_free(text);
  }
  }
}

// Code that verifies always has a text, unless that is past a limit.
void fuzz_decompile(Reader input) {
  opsplit_result *result = run("decompile", input, (Options){{"json"}});
  opsplit_status status = opsplit_result_status(result);
  require(status == OPSPLIT_OK || status == OPSPLIT_LIMIT || !succeeds("verify", input, NULL),
          "no text for sound code", result);
  opsplit_result_free(result);
}

static opsplit_status diff(Reader old, Reader new, const opsplit_option *options, size_t count) {
  opsplit_result *result = opsplit_diff(old.bytes, old.size, new.bytes, new.size, options, count);
  opsplit_status status = opsplit_result_status(result);
  require(status == OPSPLIT_OK || *opsplit_result_message(result), "no message", result);
  opsplit_result_free(result);
  return status;
}

// Its two halves are two files. Which of them is the older makes no difference to the verdict.
void fuzz_diff(Reader input) {
  Reader old = {input.bytes, input.size / 2};
  Reader new = {input.bytes + old.size, input.size - old.size};
  opsplit_status forwards = diff(old, new, NULL, 0);
  opsplit_status backwards = diff(new, old, (Options){{"json"}}, 1);
  if (forwards <= OPSPLIT_REFUSED && backwards <= OPSPLIT_REFUSED && forwards != backwards)
    abort();
  diff(old, new, (Options){{"json"}, {"function", "@1"}, {"old-function", "@1"}}, 3);
}

// The first byte picks the version, and the rest is the table of a small function.
static void fuzz_table(Reader input, bool is_line_table) {
  const Version *version = version_at(read_byte(&input) % VERSION_COUNT);
  Error error = {0};
  Arena arena = arena_new(&error);
  const char *text = arena_printf(&arena,
                                  "opsplit-assembly 1\npython %s\ncode @0 f\nstack 9\nLOAD_CONST 1 "
                                  "at 1\nLOAD_GLOBAL a\nPOP_TOP\nNOP\n"
                                  "RETURN_VALUE\nPOP_TOP\nPOP_TOP\nLOAD_GLOBAL b\nRETURN_VALUE",
                                  version->name);
  opsplit_result *model = run("asm", (Reader){(const uint8_t *)text, strlen(text)}, NULL);
  Module module;
  require(pyc_read(&arena, output_of(model).bytes, output_of(model).size, &module), "no model",
          model);
  CodeObject code = *module.root->code;
  *(is_line_table ? &code.line_table : &code.exception_table) =
      object_bytes(&arena, input.bytes + input.at, reader_left(&input));
  module.root = object_code(&arena, &code);
  Buffer pyc = {.error = &error};
  pyc_write(&arena, &module, &pyc);
  fuzz_pyc((Reader){pyc.bytes, pyc.size});
  buffer_free(&pyc);
  opsplit_result_free(model);
  arena_free(&arena);
}

void fuzz_line_table(Reader input) {
  fuzz_table(input, true);
}

void fuzz_exception_table(Reader input) {
  fuzz_table(input, false);
}

void fuzz_assembly(Reader input) {
  opsplit_result *result = run("asm", input, NULL);
  require_sound(result);
  if (opsplit_result_output_size(result))
    fuzz_pyc(output_of(result));
  opsplit_result_free(result);
}

void fuzz_log(Reader input) {
  succeeds(input.size % 2 ? "breaks" : "decompile", input, (Options){{"log"}, {"json"}});
  const char *python = version_at(input.size / 3 % VERSION_COUNT)->name;
  if (input.size % 3 == 0)
    succeeds("explore", input, (Options){{"log"}, {"json"}});
  else if (input.size % 3 == 1)
    succeeds("dis", input, (Options){{"log"}, {"python", python}});
  else
    succeeds("state", input, (Options){{"log"}, {"json"}, {"function", "@1"}, {"at", "4"}});
}

// Its first half is the earlier run: a log, a trace or a report.
void fuzz_runs(Reader input) {
  size_t half = input.size / 2;
  char *earlier = memcpy(calloc(half + 1, 1), input.bytes, half);
  input.at = half;
  succeeds("breaks", input, (Options){{"against", earlier}, {input.size % 2 ? "json" : NULL}});
  succeeds("breaks", input, NULL);
  free(earlier);
}

// "command|name=value|name", a NUL, and the command's input.
void fuzz_request(Reader input) {
  const uint8_t *end = memchr(input.bytes, 0, input.size);
  if (!end)
    return;
  input.at = (size_t)(end - input.bytes) + 1;
  char *command = memcpy(malloc(input.at), input.bytes, input.at);
  opsplit_option options[16] = {{0}};
  char *bar = command;
  for (size_t i = 0; i + 1 < LENGTH(options) && (bar = strchr(bar, '|')); i++) {
    *bar++ = 0;
    options[i].name = bar;
    bar += strcspn(bar, "=|");
    if (*bar == '=') {
      *bar++ = 0;
      options[i].value = bar;
    }
  }
  change(command, input, strcmp(command, "split") == 0 && succeeds("verify", input, NULL), options);
  free(command);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  TARGET((Reader){bytes, size});
  return 0;
}
