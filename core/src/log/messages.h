// Makes events of a log's records. A message opens with one of the forms of forms.def, and takes
// the lines that follow it in its stream.
#pragma once

#include "log/account.h"

typedef struct {
  uint32_t event; // or NONE
  AccountState state;
  Topic topic;     // of a message with prefixes
  uint32_t origin; // likewise
  Reader margin;   // of a bare message: what another program put before its last known line
} OpenMessage;

// A program's own output can come in the middle of a message that has prefixes.
typedef struct {
  OpenMessage prefixed, bare;
  CompileId last_id;
  uint32_t last_attempt;
} StreamMessages;

typedef struct {
  Arena *arena;
  Events *events;
  FormFinder forms;
  LIST(StreamMessages) streams;
} MessageReader;

void messages_prepare(MessageReader *reader, Arena *arena, Events *events);
// What the record's words are, behind whatever prefix they have.
FormMatch message_form(MessageReader *reader, const Record *record);
// True if the record is part of a message. The heading of a listing is none.
bool message_take(MessageReader *reader, const Record *record, const FormMatch *line);
// Says that the record belongs to a listing, which ends any bare message.
void messages_interrupt(MessageReader *reader, const Record *record);
// Has the following records like this one go to the last event that was added.
void message_continue_last(MessageReader *reader, const Record *record);
