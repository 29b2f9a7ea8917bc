#include "decompile/scopes/table.h"

static uint32_t hash_of(const char *text) {
  uint32_t hash = 2166136261U;
  for (; *text; text++)
    hash = (hash ^ (uint8_t)*text) * 16777619U;
  return hash;
}

static void link_word(Table *table, Word *word) {
  Word **bucket = &table->buckets[hash_of(word->text) & (table->bucket_count - 1)];
  word->next = *bucket;
  *bucket = word;
}

static bool grow(Table *table) {
  enum { FIRST_COUNT = 32 };
  uint32_t count = table->bucket_count ? 4 * table->bucket_count : FIRST_COUNT;
  Word **buckets = NEW(table->arena, Word *, count);
  if (!buckets)
    return false;
  table->buckets = buckets;
  table->bucket_count = count;
  for (uint32_t i = 0; i < table->words.count; i++)
    link_word(table, table->words.items[i]);
  return true;
}

Word *word_find(const Table *table, const char *text) {
  Word *word = table->buckets ? table->buckets[hash_of(text) & (table->bucket_count - 1)] : NULL;
  while (word && word->text != text && strcmp(word->text, text) != 0)
    word = word->next;
  return word;
}

Word *word_of(Table *table, const char *text) {
  Word *word = text ? word_find(table, text) : NULL;
  if (word || !text || (table->words.count == table->bucket_count && !grow(table)))
    return word;
  word = NEW(table->arena, Word, 1);
  if (!word || !APPEND(table->arena, table->words, word))
    return NULL;
  word->text = text;
  word->is_identifier = is_identifier(text);
  link_word(table, word);
  return word;
}

Entry *entry_of(Table *table, TextScope *scope, Word *word) {
  if (!word)
    return NULL;
  Entry **place = &word->innermost;
  while (*place && (*place)->scope->depth > scope->depth)
    place = &(*place)->hidden;
  if (*place && (*place)->scope == scope)
    return *place;
  Entry *entry = NEW(table->arena, Entry, 1);
  if (!entry)
    return NULL;
  *entry = (Entry){word, scope, *place};
  *place = entry;
  *(scope->last ? &scope->last->next : &scope->first) = entry;
  scope->last = entry;
  return entry;
}
