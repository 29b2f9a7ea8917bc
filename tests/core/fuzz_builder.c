// Each byte is a call of the public builder, with the next two for its arguments.
#include "fuzz.h"

#include "opcodes/opcodes.h"

static void call(opsplit_builder *builder, uint8_t which, uint8_t a, uint8_t b) {
  static const char *const WORDS[] = {"x", "y",      "a.b",  "1", "('x',)",
                                      "+", "is not", "\xff", "",  NULL};
  const char *word = WORDS[b % LENGTH(WORDS)];
  void (*const with_count[])(opsplit_builder *, uint32_t) = {
      opsplit_emit_copy,        opsplit_emit_swap, opsplit_emit_rotate, opsplit_emit_unpack,
      opsplit_emit_call_method, opsplit_emit_jump, opsplit_label_bind};
  void (*const with_word[])(opsplit_builder *, const char *) = {
      opsplit_add_parameter, opsplit_emit_constant, opsplit_emit_import, opsplit_emit_operator,
      opsplit_emit_method};
  void (*const with_place[])(opsplit_builder *, opsplit_place, const char *) = {
      opsplit_emit_load, opsplit_emit_store, opsplit_emit_delete};
  void (*const bare[])(opsplit_builder *) = {opsplit_emit_print, opsplit_emit_return,
                                             opsplit_emit_pop, opsplit_emit_callable};
  const opsplit_source parts[] = {a % 8U, b % 8U, a % 8U, b / 8U};
  switch (which % 16) {
  case 0:
    with_count[b % LENGTH(with_count)](builder, a);
    break;
  case 1:
    with_word[a % LENGTH(with_word)](builder, word);
    break;
  case 2:
    with_place[a % LENGTH(with_place)](builder, (opsplit_place)(a / 3 % 6), word);
    break;
  case 3:
    bare[a % LENGTH(bare)](builder);
    break;
  case 4:
    opsplit_emit_container(builder, (opsplit_container)(a % 6), b);
    break;
  case 5:
    opsplit_emit_call(builder, a, word);
    break;
  case 6:
    opsplit_emit_call_star(builder, a % 2);
    break;
  case 7:
    opsplit_label_new(builder);
    break;
  case 8:
    opsplit_emit_jump_if(builder, b % 2, a);
    break;
  case 9:
    opsplit_source_constant(builder, word);
    break;
  case 10:
    opsplit_source_variable(builder, (opsplit_place)(a % 4), word);
    break;
  case 11:
    opsplit_source_attribute(builder, a, word);
    break;
  case 12:
    opsplit_source_item(builder, a, b);
    break;
  case 13:
    opsplit_source_container(builder, (opsplit_container)(which / 16 % 5), parts, a / 8 % 5);
    break;
  case 14:
    opsplit_emit_sources(builder, parts, which / 16 % 5);
    break;
  default:
    opsplit_set_line(builder, (a - 1) * b * b);
  }
}

void fuzz_builder(Reader input) {
  opsplit_builder *nest[4] = {
      opsplit_builder_new(version_at(read_byte(&input) % VERSION_COUNT)->name, "f")};
  size_t depth = 0;
  while (reader_left(&input)) {
    uint8_t which = read_byte(&input);
    uint8_t a = read_byte(&input);
    if (which == 0xfe && depth + 1 < LENGTH(nest)) {
      nest[depth + 1] = opsplit_builder_inner(nest[depth], "g");
      depth++;
    } else if (which == 0xff && depth) {
      opsplit_emit_return(nest[depth]);
      opsplit_emit_closure(nest[depth - 1], nest[depth]);
      depth--;
    } else {
      call(nest[depth], which, a, read_byte(&input));
    }
  }
  opsplit_emit_return(nest[0]);
  opsplit_result *result = opsplit_builder_finish(nest[0]);
  require_sound(result);
  opsplit_result_free(result);
}
