// Makes events of a TORCH_TRACE file. A record of one is JSON, and may be followed by lines that
// start with a tab, which hold the same messages as a log has.
//
//   V1226 ... convert_frame.py:263] {"artifact": {"name": "..."}, "frame_id": 1, ...}
//   <tab>Graph break in user code at a.py:3
#pragma once

#include "log/messages.h"

typedef struct {
  MessageReader *messages;
  Streams *streams;
  LogProblems *problems;
  Index file_numbers; // a trace names each file once, and then by a number
  LIST(const char *) files;
  bool is_in_payload, is_trace;
  Record header; // of the payload; its topic is TOPIC_OTHER if that is of no interest
} TraceReader;

// Each is true if the line is a trace's.
bool trace_take_payload(TraceReader *reader, Reader line);
bool trace_take_record(TraceReader *reader, const Record *record);
