// A pasted listing has rough edges: something before each line, and a first and a last row that
// may be cut through.
#pragma once

#include "log/listing/rows.h"

// What the row on `line` and the next few of `rest` share before their margins, such as "# " or a
// time. False if there is no row, or only one.
bool edge_find_prefix(Arena *arena, Reader line, bool may_be_cut, Reader rest, Reader *prefix);
// For the text's first line, which starts with a mark. Takes from the row what a cut may have
// changed, and is false if that is all of it.
bool edge_mend_first(LogRow *first, const LogRow *second);
// For the row on a last line that has no end: whether nothing can be missing from it.
bool edge_is_whole(Reader line, const LogRow *row);
