// The third stage: what the records tell, one event for each message. messages.c makes events of a
// log's messages, and trace.c of a trace's.
#pragma once

#include "log/records.h"

typedef enum {
  FATE_UNKNOWN,
  FATE_COMPILED,
  FATE_SKIPPED,
  FATE_LIMIT,
  FATE_FAILED,
  FATE_STOPPED
} Fate;

typedef struct {
  Place place;
  const char *text;
} StackEntry;

// What is told of a graph break or an error.
typedef struct {
  Place place;
  const char *reason, *explanation, *context, *link;
  const char *later_reason; // of a second break, which came of handling this one
  LIST(const char *) hints;
  LIST(StackEntry) stack; // outermost first
  bool skips_frame, skips_rest;
  bool is_warning;      // the one that Tensor.item() gets by default
  bool is_reason_vague; // it says only that the frame is skipped
} Account;

// Up to EVENT_END, in the order in which they come for a frame.
typedef enum {
  EVENT_MENTION, // any other record with its id
  EVENT_RECOMPILE,
  EVENT_START,
  EVENT_BREAK,
  EVENT_GRAPH,
  EVENT_NEW_CODE,
  EVENT_GUARDS,
  EVENT_END,
  EVENT_VERDICT, // Dynamo says that it gives up
  EVENT_ERROR,
  EVENT_LISTING, // of plain `dis`
} EventKind;

typedef enum {
  ERROR_WAS_RAISED,     // into the user's program
  ERROR_WAS_SUPPRESSED, // and the frame runs as plain Python
  ERROR_LEFT_FRAME,     // a trace does not say where it went
} ErrorCourse;

typedef struct {
  EventKind kind;
  uint32_t stream;
  CompileId id;
  uint32_t attempt;
  Place function;
  uint32_t section; // its listing, or NONE
  TextLines lines;
  Account *account; // of a break, a verdict or an error
  // Of an end, a verdict or an error. An error that is a break has FATE_STOPPED.
  Fate fate;
  ErrorCourse course;
  bool tells_every_skip; // of an end: this release does, so a break that it does not is an error
} Event;

typedef LIST(Event) Events;

// With the record's stream and id. Good until the next is added; NULL on failure.
Event *event_add(Arena *arena, Events *events, EventKind kind, const Record *record);
// What an exception of Dynamo's means for its frame; FATE_UNKNOWN for one that it handles itself.
Fate fate_of_exception(const char *type, Reader message);
