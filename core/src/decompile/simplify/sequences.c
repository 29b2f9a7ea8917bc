#include "decompile/simplify/sequences.h"

// Each change copies a list's items, and a list within lists is built by recursion.
enum { MAX_ITEMS = 1000, MAX_CHANGES = 2000, MAX_NESTED = 200 };

Sequence *sequence_named(Lists *lists, const Node *node) {
  uint32_t name = name_number(lists->simplifier, node);
  return name < lists->by_name.count ? lists->by_name.items[name] : NULL;
}

bool sequence_bind(Lists *lists, const Node *name, Sequence *sequence) {
  uint32_t number = name_number(lists->simplifier, name);
  while (lists->by_name.count <= number)
    if (number == NONE || !APPEND(lists->simplifier->arena, lists->by_name, NULL))
      return false;
  lists->by_name.items[number] = sequence;
  if (!sequence->stem && node_is(name, NODE_TEMPORARY))
    sequence->stem = name->temporary->stem;
  return true;
}

bool sequence_remember(Lists *lists, Sequence *sequence) {
  return APPEND(lists->simplifier->arena, lists->changes, (Change){sequence, *sequence});
}

void sequences_undo(Lists *lists, uint32_t count) {
  while (lists->changes.count > count) {
    const Change *change = &lists->changes.items[--lists->changes.count];
    *change->sequence = change->before;
  }
}

// ---- Keys ----

typedef struct {
  uint32_t start, end;
  bool is_slice;
} Range;

static bool read_bound(const Object *bound, uint32_t count, uint32_t *position) {
  if (!bound || bound->kind != OBJECT_INT)
    return bound && bound->kind == OBJECT_NONE;
  int64_t at = bound->integer < 0 ? (int64_t)bound->integer + count : bound->integer;
  *position = at < 0 ? 0 : (uint32_t)at;
  *position = *position > count ? count : *position;
  return true;
}

static const Object *part_of_slice(const Node *key, uint32_t nth) {
  if (node_is_constant(key, OBJECT_SLICE))
    return key->object->items[nth];
  if (!node_is(key, NODE_SLICE))
    return NULL;
  if (!kid(key, nth))
    return object_singleton(OBJECT_NONE);
  return node_is(kid(key, nth), NODE_CONSTANT) ? kid(key, nth)->object : NULL;
}

static bool read_key(const Node *key, uint32_t count, Range *range) {
  if (node_is_constant(key, OBJECT_INT)) {
    int64_t at = key->object->integer + (key->object->integer < 0 ? (int64_t)count : 0);
    *range = (Range){(uint32_t)at, (uint32_t)at + 1, false};
    return at >= 0 && at < count;
  }
  *range = (Range){0, count, true};
  const Object *step = part_of_slice(key, 2);
  bool is_plain = step && step->kind == OBJECT_NONE &&
                  read_bound(part_of_slice(key, 0), count, &range->start) &&
                  read_bound(part_of_slice(key, 1), count, &range->end);
  range->end = range->end < range->start ? range->start : range->end;
  return is_plain;
}

bool is_constant_key(const Node *key) {
  return read_key(key, MAX_ITEMS, &(Range){0});
}

// ---- Reading ----

static bool is_unbuilt(Item item) {
  return item.sequence && !item.sequence->built;
}

bool item_named(Lists *lists, const Node *node, Item *item) {
  Range range;
  if (!node_is(node, NODE_SUBSCRIPT)) {
    *item = (Item){.sequence = sequence_named(lists, node)};
    return item->sequence;
  }
  if (!item_named(lists, kid(node, 0), item) || !is_unbuilt(*item) ||
      !read_key(kid(node, 1), item->sequence->count, &range) || range.is_slice)
    return false;
  *item = item->sequence->items[range.start];
  return true;
}

// Whether it holds `avoided`, or too much to tell.
static bool may_hold(const Item *items, uint32_t count, const Sequence *avoided, uint32_t *budget) {
  for (uint32_t i = 0; i < count; i++) {
    const Sequence *inner = is_unbuilt(items[i]) ? items[i].sequence : NULL;
    if (inner &&
        (inner == avoided || !(*budget)-- || may_hold(inner->items, inner->count, avoided, budget)))
      return true;
  }
  return false;
}

static bool make_sequence(Lists *lists, Sequence model, Item *item) {
  if (!model.items || model.count > MAX_ITEMS ||
      may_hold(model.items, model.count, NULL, &(uint32_t){MAX_NESTED}))
    return false;
  *item = (Item){.sequence = arena_copy(lists->simplifier->arena, &model, 1, sizeof model)};
  return item->sequence;
}

static bool item_of_display(Lists *lists, const Node *display, Item *item) {
  Item *items = TAKE(lists->simplifier->arena, Item, display->kids.count);
  for (uint32_t i = 0; items && i < display->kids.count; i++)
    if (!item_of(lists, kid(display, i), &items[i]))
      return false;
  return make_sequence(lists, (Sequence){display->kind, items, display->kids.count}, item);
}

bool item_of(Lists *lists, const Node *node, Item *item) {
  Range range;
  if (node->kind == NODE_LIST || node->kind == NODE_TUPLE)
    return item_of_display(lists, node, item);
  if (item_named(lists, node, item))
    return true;
  if (node->kind != NODE_SUBSCRIPT) {
    uint32_t name = name_number(lists->simplifier, node);
    *item = (Item){node};
    return node->kind == NODE_CONSTANT || (name != NONE && name >= lists->first_fresh);
  }
  if (!item_of(lists, kid(node, 0), item) || !is_unbuilt(*item) ||
      !read_key(kid(node, 1), item->sequence->count, &range))
    return false;
  const Sequence *whole = item->sequence;
  *item = range.is_slice ? *item : whole->items[range.start];
  return !range.is_slice ||
         make_sequence(lists,
                       (Sequence){whole->kind, whole->items + range.start, range.end - range.start},
                       item);
}

// ---- Changing ----

static bool splice(Lists *lists, Sequence *list, Range range, const Item *added, uint32_t count) {
  uint32_t tail = list->count - range.end;
  uint32_t total = range.start + count + tail;
  if (list->kind != NODE_LIST || total > MAX_ITEMS || lists->changes.count > MAX_CHANGES ||
      may_hold(added, count, list, &(uint32_t){MAX_NESTED}))
    return false;
  Item *items = TAKE(lists->simplifier->arena, Item, total);
  if (!items || !sequence_remember(lists, list))
    return false;
  memcpy(items, list->items, range.start * sizeof(Item));
  memcpy(items + range.start, added, count * sizeof(Item));
  memcpy(items + range.start + count, list->items + range.end, tail * sizeof(Item));
  list->items = items;
  list->count = total;
  return true;
}

static bool splice_item(Lists *lists, Sequence *list, Range range, Item item) {
  if (!range.is_slice)
    return splice(lists, list, range, &item, 1);
  return is_unbuilt(item) && splice(lists, list, range, item.sequence->items, item.sequence->count);
}

bool sequence_store(Lists *lists, const Node *subscript, const Item *item) {
  Item list;
  Range range;
  if (!node_is(subscript, NODE_SUBSCRIPT) || !item_named(lists, kid(subscript, 0), &list) ||
      !is_unbuilt(list) || !read_key(kid(subscript, 1), list.sequence->count, &range))
    return false;
  return item ? splice_item(lists, list.sequence, range, *item)
              : splice(lists, list.sequence, range, &list, 0);
}

bool sequence_add(Lists *lists, const Node *list, Item item, bool extends) {
  Sequence *sequence = sequence_named(lists, list);
  return sequence && !sequence->built &&
         splice_item(lists, sequence, (Range){sequence->count, sequence->count, extends}, item);
}
