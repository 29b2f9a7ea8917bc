// Reads a .pyc, or marshalled code whose header is missing or wrong. Only the verifier can tell
// which version such code is for.
#include "api/input.h"

#include "analysis/verify.h"

// Quick, and false for nearly all of another version's code: its opcodes and caches lie elsewhere.
static bool has_own_opcodes(const Version *version, const Object *bytecode) {
  for (uint32_t at = 0; at < bytecode->size;) {
    Op op = version->op_of_opcode[bytecode->bytes[at]];
    if (op == OP_INVALID)
      return false;
    uint32_t end = at + 2 + 2U * version->encodings[op].caches;
    for (at += 2; at < end; at += 2)
      if (at >= bytecode->size || bytecode->bytes[at])
        return false;
  }
  return true;
}

static bool looks_like_its_version(const Input *input) {
  for (uint32_t i = 0; i < input->functions.list.count; i++)
    if (!has_own_opcodes(input->module.version, function_code(&input->functions, i)->bytecode))
      return false;
  return true;
}

static bool verifies_as(const Input *input, const Version *version) {
  Error *error = input->arena.error;
  Arena arena = arena_new(error);
  Arena scratch = arena_scratch(&arena);
  Module module;
  Functions functions = {0};
  bool is_sound = pyc_read_as(&arena, input->bytes, input->size, version, &module) &&
                  functions_list(&arena, &module, &functions);
  for (uint32_t i = 0; is_sound && i < functions.list.count; i++) {
    Faults faults = {0};
    is_sound =
        verify_object(&scratch, version, function_code(&functions, i), &faults) && !faults.count;
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  arena_free(&arena);
  error_catch(error, ERROR_INPUT, &(Error){0});
  error_catch(error, ERROR_LIMIT, &(Error){0});
  return is_sound;
}

// Such as "3.14 and 3.15", or NULL for none.
static const char *versions_that_verify(Input *input) {
  const char *names = NULL;
  for (size_t i = 0; i < VERSION_COUNT && arena_ok(&input->arena); i++) {
    const char *name = version_at(i)->name;
    if (verifies_as(input, version_at(i)))
      names = names ? arena_printf(&input->arena, "%s and %s", names, name) : name;
  }
  return names;
}

static bool read_by_header(Input *input) {
  return pyc_read(&input->arena, input->bytes, input->size, &input->module) &&
         functions_list(&input->arena, &input->module, &input->functions);
}

static bool read_unstated(Input *input) {
  Error *error = input->arena.error;
  bool is_read = read_by_header(input);
  if (is_read && looks_like_its_version(input))
    return true;
  Error original;
  if (!is_read && !error_catch(error, ERROR_INPUT, &original))
    return false;
  const char *fault = pyc_header_fault(&input->arena, input->bytes, input->size);
  const char *names = fault ? versions_that_verify(input) : NULL;
  // The header may be true: code of 3.9, or of a pre-release, can pass for that of a version near
  // it.
  if (names && pyc_has_magic(input->bytes, input->size) && !pyc_version(input->bytes, input->size))
    return fail(error, ERROR_INPUT, 0,
                "%.160s. If its header is wrong, choose the version with --python: its code "
                "verifies under Python %s",
                original.message, names);
  if (names)
    return fail(error, ERROR_INPUT, 0,
                "%s. Its code verifies under Python %s: choose the version with --python", fault,
                names);
  if (is_read)
    return arena_ok(&input->arena);
  if (fault && !pyc_has_magic(input->bytes, input->size))
    return fail(error, ERROR_INPUT, 0,
                "%s, and its code verifies under no version from %s to %s. To see it all the "
                "same, choose one with --python",
                fault, version_at(0)->name, version_at(VERSION_COUNT - 1)->name);
  return fail(error, original.kind, original.position, "%s", original.message);
}

bool input_read_pyc(Input *input) {
  const Version *stated = input->stated_version;
  if (!stated)
    return read_unstated(input);
  // A header that is right stands, whatever is stated.
  const Version *own = pyc_version(input->bytes, input->size);
  if (own && (own == stated || verifies_as(input, own) || !verifies_as(input, stated)))
    return read_by_header(input);
  return pyc_read_as(&input->arena, input->bytes, input->size, stated, &input->module) &&
         functions_list(&input->arena, &input->module, &input->functions);
}
