// The source of each helper. `$word` is first its own name, and after that a builtin. A `$` by
// itself is a value that is given.
#include "decompile/spelling/helpers.h"

#include "base/scan.h"
#include "decompile/tree/build.h"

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

static const char TEMPLATE[] =
    "def $___template(strings, interpolations):\n"
    "    \"\"\"A t-string, from its fixed texts and what stands between them.\"\"\"\n"
    "    from string.templatelib import Template\n"
    "    pairs = $zip(strings, [*interpolations, ''])\n"
    "    return Template(*[part for pair in pairs for part in pair])";

static const char TYPE_ALIAS[] = "def $___type_alias(parts):\n"
                                 "    \"\"\"What a `type` statement makes of its name and the "
                                 "function that gives its value.\"\"\"\n"
                                 "    name, _, value = parts\n"
                                 "    names = {'__name__': value.__module__, '___value': value}\n"
                                 "    $exec(f'type {name} = ___value()', names)\n"
                                 "    return names[name]";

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

static const char WITHOUT_TEMPORARIES[] = "def $___without_temporaries(function, result):\n"
                                          "    \"\"\"If the function is locals, vars or dir, it "
                                          "must not list this text's own names.\"\"\"\n"
                                          "    for name in $:\n"
                                          "        if function is $dir and name in result:\n"
                                          "            result.remove(name)\n"
                                          "        elif function is $locals or function is $vars:\n"
                                          "            result.pop(name, None)\n"
                                          "    return result";

static const char *source_of(const Version *version, Helper helper) {
  static const char *const SOURCES[HELPER_COUNT] = {[HELPER_CONTENTS] = CONTENTS,
                                                    [HELPER_IMPORT_FROM] = IMPORT_FROM,
                                                    [HELPER_ADD_ATTRIBUTES] = ADD_ATTRIBUTES,
                                                    [HELPER_TEMPLATE] = TEMPLATE,
                                                    [HELPER_TYPE_ALIAS] = TYPE_ALIAS,
                                                    [HELPER_SPLIT_GROUP] = SPLIT_GROUP,
                                                    [HELPER_LEFT_TO_RAISE] = LEFT_TO_RAISE(""),
                                                    [HELPER_WITHOUT_TEMPORARIES] =
                                                        WITHOUT_TEMPORARIES};
  // Early releases of 3.11 put even a single new error in a group.
  if (helper == HELPER_LEFT_TO_RAISE && version_has(version, OP_PREP_RERAISE_STAR))
    return LEFT_TO_RAISE(" and $__import__('sys').version_info >= (3, 11, 4)");
  return SOURCES[helper];
}

Node *helper_definition(Program *program, Helper helper, Node *value) {
  Forest *forest = &program->forest;
  uint32_t instr = forest->instr;
  forest->instr = NONE;
  const char *source = source_of(program->options->version, helper);
  Node *definition = node_text(forest, NODE_HELPER, source, NULL, NULL);
  for (const char *at = strchr(source, '$'); at; at = strchr(at, '$')) {
    const char *start = ++at;
    while (is_word_byte((uint8_t)*at))
      at++;
    const char *word = arena_printf(program->arena, "%.*s", (int)(at - start), start);
    if (!word)
      break;
    if (!word[0])
      node_add(forest, definition, value);
    else if (definition->kids.count)
      node_add(forest, definition, node_builtin(forest, word));
    else
      node_add(forest, definition, build_temporary(forest, word));
  }
  forest->instr = instr;
  return definition;
}

void put_helper(Suite *body, Node *definition) {
  Node *after = NULL;
  for (Node *next = body->first; node_is(next, NODE_DOCSTRING) || node_is(next, NODE_HELPER);
       next = next->next)
    after = next;
  suite_put_after(body, after, definition);
}

Node *call_helper(Program *program, Helper helper, const Node *arguments) {
  Forest *forest = &program->forest;
  Node **definition = &program->helpers->definitions[helper];
  if (!*definition) {
    *definition = helper_definition(program, helper, NULL);
    put_helper(program->helpers->body, *definition);
  }
  Node *call = node_of(forest, NODE_CALL, build_again(forest, kid(*definition, 0)), NULL);
  for (uint32_t i = 0; i < arguments->kids.count; i++)
    node_add(forest, call, kid(arguments, i));
  return call;
}
