// What the writer and the reader of assembly text must agree on.
#pragma once

#include "code/code.h"
#include "code/pool.h"

// Beside letters, digits and underscores, in a name without quotes.
#define NAME_MARKS ".<>"

typedef struct {
  const char *word;
  uint8_t kind;
} KindWord;
extern const KindWord VARIABLE_KINDS[7];

// Finds a variable by its name. One name can be a local and also a cell or free variable.
typedef struct {
  Pool names;
  LIST(uint32_t) slots; // two for each name: for instructions on locals, and on cells
} VariableIndex;

void variable_index_add(VariableIndex *index, const Variable *variable, uint32_t slot);
// NONE if there is none.
uint32_t variable_index_find(VariableIndex *index, const Object *name, bool for_cell);
