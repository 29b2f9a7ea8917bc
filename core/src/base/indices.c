#include "base/indices.h"

#include <stdlib.h>

static int compare_indices(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left;
  uint32_t b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

void indices_sort_unique(Indices *indices, uint32_t from) {
  if (indices->count - from < 2)
    return;
  qsort(indices->items + from, indices->count - from, sizeof *indices->items, compare_indices);
  uint32_t kept = from + 1;
  for (uint32_t i = from + 1; i < indices->count; i++)
    if (indices->items[i] != indices->items[kept - 1])
      indices->items[kept++] = indices->items[i];
  indices->count = kept;
}
