// A pasted listing has rough edges: something before each line, and a first and a last row that
// may be cut through.
#pragma once

#include "log/listing/rows.h"

// What the row on `line` and the next few of `rest` share before their margins, such as "# " or a
// time. False if there is no row, or only one.
bool edge_find_prefix(Arena *arena, Reader line, bool may_be_cut, Reader rest, Reader *prefix);
// Takes from the row on the text's first line what a cut may have changed. False if that is all.
bool edge_mend_first(LogRow *first, const LogRow *second, bool starts_with_blank);
// For the row on a last line that has no end: whether nothing can be missing from it.
bool edge_is_whole(Reader line, const LogRow *row);
