// What the files of the scopes stage share: for each scope of the text, how it uses each name.
#pragma once

#include "decompile/scopes/scopes.h"
#include "decompile/tree/build.h"
#include "decompile/tree/identifiers.h"

typedef enum {
  USE_VARIABLE = 1 << 0,
  USE_VARIABLE_ASSIGNED = 1 << 1,
  USE_FREE = 1 << 2, // the scope closes over it
  USE_GLOBAL = 1 << 3,
  USE_GLOBAL_ASSIGNED = 1 << 4,
  USE_GLOBAL_INSIDE = 1 << 5, // by a scope within, which cannot declare it
  USE_NAME = 1 << 6,          // in the namespace of a class or module
  USE_NAME_ASSIGNED = 1 << 7,
  USE_TEMPORARY = 1 << 8,
} Use;

typedef struct Entry Entry;
typedef struct TextScope TextScope;

// A name, wherever it is used in the text.
typedef struct Word {
  const char *text;
  const char *spelling; // where that is not its text
  uint32_t uses;        // of all scopes together
  Entry *innermost;     // of the scopes around the walk
  uint32_t variables;   // how many functions around the walk have it as a variable
  uint32_t last_number; // given to a whole-text name with this stem
  bool is_identifier;
  bool is_declared;  // global, by a function or class
  bool is_imported;  // a call shows that the compiler knew it for a module
  bool is_hidden;    // a comprehension or a type parameter binds it
  struct Word *next; // with the same hash
} Word;

struct Entry {
  Word *word;
  TextScope *scope;
  Entry *hidden, *next;
  uint32_t uses;
  uint32_t last_number; // given to a temporary with this stem
};

typedef enum {
  SCOPE_MODULE,
  SCOPE_CLASS,
  SCOPE_DEF,
  SCOPE_LAMBDA,
  SCOPE_BINDER, // a comprehension, type parameters or annotations: it has only what it binds
} ScopeKind;

typedef struct {
  Temporary *temporary;
  Suite *suite; // that holds its def or class, if it names one
  Node *definition;
} Passing;

struct TextScope {
  ScopeKind kind;
  uint32_t depth;
  TextScope *outer, *first_inner, *next;
  Entry *first, *last;
  Suite *body;
  const char *class_name; // of the innermost class that it is or lies in
  LIST(Passing) temporaries;
  LIST(Node *) listings; // calls that may list its names, as locals() does
  bool is_part;          // of a split
};

// A name that may not be spelt as it is.
typedef struct {
  Node *node;
  Word *word;
  const char *class_name;
  bool must_be_name;
} Mention;

typedef struct {
  Program *program;
  Arena *arena;
  Word **buckets;
  uint32_t bucket_count;
  LIST(Word *) words;
  LIST(Mention) mentions;
  TextScope *scope; // of the walk
  bool is_in_pattern;
  bool has_private; // some name would be mangled if a class stood around the text
} Table;

// ---- words.c ----

// NULL on failure.
Word *word_of(Table *table, const char *text);
// NULL where the text has no such name.
Word *word_find(const Table *table, const char *text);
// The entry of a scope that is open. NULL on failure.
Entry *entry_of(Table *table, TextScope *scope, Word *word);

// ---- survey.c ----

// Gives the module's scope, which the others are in.
TextScope *survey_program(Table *table);
// For what is added to the scope of the walk.
void survey_node(Table *table, Node *node);

// ---- listings.c ----

void note_listing(Table *table, TextScope *scope, Node *call);
// Keeps the text's own names out of the scope's listings. Gives the tuple to fill in, or NULL.
Node *filter_listings(Table *table, TextScope *scope);
// Once the temporaries have their names.
void list_own_names(Table *table, const TextScope *scope, Node *tuple);

// ---- names.c ----

// While the scope is still open.
void name_temporaries_of(Table *table, TextScope *scope);
void spell_mentions(Table *table);
const char *word_spelling(const Word *word, const char *class_name);

// ---- declarations.c ----

void declare_names(Table *table, TextScope *module);

// ---- surroundings.c ----

void surroundings_make(Table *table, Surroundings *surroundings);
