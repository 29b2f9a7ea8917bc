// The source of each helper. `$word` is first its own name, and after that a builtin.
#include "decompile/spelling/spelling.h"

#include "base/scan.h"

static const char CONTENTS[] = "def $___contents(cell, name):\n"
                               "    \"\"\"The value of the variable that this cell holds.\"\"\"\n"
                               "    try:\n"
                               "        return cell.cell_contents\n"
                               "    except $ValueError:\n"
                               "        pass\n"
                               "    raise $UnboundLocalError(f'cannot access local variable "
                               "{name!r} where it is not associated with a value')";

static const char IMPORT_FROM[] =
    "def $___import_from(module, name):\n"
    "    \"\"\"What `from module import name` gives, once the module has been found.\"\"\"\n"
    "    names = {'__builtins__': {'__import__': lambda *_: module}}\n"
    "    $exec(f'from module import {name} as value', names)\n"
    "    return names['value']";

static const char ADD_ATTRIBUTES[] =
    "def $___add_attributes(found, subject, names):\n"
    "    \"\"\"The keywords of a class pattern add these to what it has found. None if one is "
    "missing.\"\"\"\n"
    "    try:\n"
    "        return found + $tuple([$getattr(subject, name) for name in names])\n"
    "    except $AttributeError:\n"
    "        return None";

static const char SPLIT_GROUP[] =
    "def $___split_group(error, kind):\n"
    "    \"\"\"What `except* kind` takes of the error, and what it leaves. Either can be "
    "None.\"\"\"\n"
    "    is_group = $isinstance(error, $BaseExceptionGroup)\n"
    "    if $isinstance(error, kind):\n"
    "        return error if is_group else $BaseExceptionGroup('', (error,)), None\n"
    "    return error.split(kind) if is_group else (None, error)";

#define LEFT_TO_RAISE(STANDS_ALONE)                                                                \
  "def $___left_to_raise(caught, raised):\n"                                                       \
  "    \"\"\"What `except*` raises in the end: new errors, and the rest of the group. Or "         \
  "None.\"\"\"\n"                                                                                  \
  "    if not $isinstance(caught, $BaseExceptionGroup):\n"                                         \
  "        return raised[0]\n"                                                                     \
  "    errors, unhandled = [], $set()\n"                                                           \
  "    for error in raised:\n"                                                                     \
  "        if error is None:\n"                                                                    \
  "            continue\n"                                                                         \
  "        if (error.__traceback__ is caught.__traceback__ and error.__cause__ is "                \
  "caught.__cause__\n"                                                                             \
  "                and error.__context__ is caught.__context__):\n"                                \
  "            error.subgroup(lambda one: unhandled.add($id(one)))\n"                              \
  "        else:\n"                                                                                \
  "            errors.append(error)\n"                                                             \
  "    rest = caught.subgroup(lambda one: $id(one) in unhandled and not $isinstance(one, "         \
  "$BaseExceptionGroup))\n"                                                                        \
  "    if not errors:\n"                                                                           \
  "        return rest\n"                                                                          \
  "    if rest is None and $len(errors) == 1" STANDS_ALONE ":\n"                                   \
  "        return errors[0]\n"                                                                     \
  "    return $BaseExceptionGroup('', errors if rest is None else [*errors, rest])"

static const char *source_of(const Version *version, Helper helper) {
  static const char *const SOURCES[HELPER_COUNT] = {[HELPER_CONTENTS] = CONTENTS,
                                                    [HELPER_IMPORT_FROM] = IMPORT_FROM,
                                                    [HELPER_ADD_ATTRIBUTES] = ADD_ATTRIBUTES,
                                                    [HELPER_SPLIT_GROUP] = SPLIT_GROUP,
                                                    [HELPER_LEFT_TO_RAISE] = LEFT_TO_RAISE("")};
  // Early releases of 3.11 put even a single new error in a group.
  if (helper == HELPER_LEFT_TO_RAISE && version_has(version, OP_PREP_RERAISE_STAR))
    return LEFT_TO_RAISE(" and $__import__('sys').version_info >= (3, 11, 4)");
  return SOURCES[helper];
}

static Temporary *define_helper(Program *program, Helper helper) {
  Forest *forest = &program->forest;
  Temporary *name = temporary_new(forest);
  Node *definition =
      node_text(forest, NODE_HELPER, source_of(program->options->version, helper), NULL, NULL);
  for (const char *at = strchr(definition->text, '$'); at; at = strchr(at, '$')) {
    const char *start = ++at;
    while (is_word_byte((uint8_t)*at))
      at++;
    const char *word = arena_printf(program->arena, "%.*s", (int)(at - start), start);
    if (!word)
      break;
    Node *part = name->stem ? node_builtin(forest, word) : node_define(forest, name);
    part->instr = NONE;
    node_add(forest, definition, part);
    name->stem = name->stem ? name->stem : word;
  }
  suite_append(&program->helpers->definitions, definition);
  return name;
}

Node *call_helper(Program *program, Helper helper, const Node *arguments) {
  Forest *forest = &program->forest;
  Temporary **name = &program->helpers->names[helper];
  if (!*name)
    *name = define_helper(program, helper);
  Node *call = node_of(forest, NODE_CALL, node_use(forest, *name), NULL);
  for (uint32_t i = 0; i < arguments->kids.count; i++)
    node_add(forest, call, kid(arguments, i));
  return call;
}
