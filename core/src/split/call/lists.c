#include "split/call/call.h"

void list_open(Writer *writer, Helper list) {
  if (writer->is_inner)
    return;
  builder_explain(writer->builder, ROLE_PASS_NESTED, helper_name(writer->prepared, list));
  builder_add(writer->builder, OP_BUILD_LIST, 0);
  builder_add(writer->builder, OP_STORE_FAST, writer_helper(writer, list));
}

void lists_load(Writer *writer, Helper which) {
  builder_add(writer->builder, writer->is_inner ? OP_LOAD_DEREF : OP_LOAD_FAST,
              writer_helper(writer, which));
}
