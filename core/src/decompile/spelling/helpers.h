// Functions that the text defines, for what would be too long to spell in each place. Each def has
// those that it calls, so that it closes over nothing new.
#pragma once

#include "decompile/tree/program.h"

typedef enum {
  HELPER_CONTENTS,
  HELPER_IMPORT_FROM,
  HELPER_ADD_ATTRIBUTES,
  HELPER_TEMPLATE,
  HELPER_TYPE_ALIAS,
  HELPER_SPLIT_GROUP,
  HELPER_LEFT_TO_RAISE,
  HELPER_WITHOUT_TEMPORARIES,
  HELPER_COUNT
} Helper;

// Of one def.
typedef struct Helpers {
  Suite *body;
  Node *definitions[HELPER_COUNT];
} Helpers;

// A NODE_HELPER. `value` is for a helper whose source has a place for one.
Node *helper_definition(Program *program, Helper helper, Node *value);
// At the top of the def, but under its docstring.
void put_helper(Suite *body, Node *definition);
// A call of it with the node's kids, for the def that the spelling stage is in.
Node *call_helper(Program *program, Helper helper, const Node *arguments);
