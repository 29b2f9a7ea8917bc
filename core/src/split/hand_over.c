#include "split/hand_over.h"

const char *hand_over_reason(HandOverChoice choice, const CodeHeader *header) {
  if (choice != HAND_OVER_DRIVER && header->flags & CO_ASYNC_GENERATOR)
    return "An async generator keeps the driver: it has no `yield from`, so it cannot let another "
           "one yield in its place.";
  if (choice == HAND_OVER_DEFAULT && header->flags & CO_SUSPENDS)
    return "A generator or coroutine gets the driver, unless the call is asked for.";
  return NULL;
}

const HandOver *hand_over_for(HandOverChoice choice, const CodeHeader *header) {
  if (choice == HAND_OVER_DRIVER || hand_over_reason(choice, header))
    return &HAND_OVER_BY_DRIVER;
  return &HAND_OVER_BY_CALL;
}
