// Gathers the rows of each listing. Those of several streams may be interleaved.
#pragma once

#include "log/events.h"
#include "log/forms.h"
#include "log/listing/listing.h"

typedef struct {
  Arena *arena;
  Events *events;
  LogProblems *problems;
  LogSections sections;
  Indices open;           // by stream: the section that its rows go to
  Reader prefix;          // of bare rows
  bool starts_with_blank; // the text does, so no cut has gone through a number
} SectionReader;

// Each is true if the record is part of a listing. `rest` is the text after the record's line.
bool sections_take_row(SectionReader *reader, const Record *record, Reader rest);
bool sections_take_heading(SectionReader *reader, const Record *record, const FormMatch *line);
