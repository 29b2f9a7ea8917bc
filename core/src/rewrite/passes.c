// All chosen passes run in one walk, as no two of them rewrite the same instruction.
#include "rewrite/passes.h"

#include "code/stack_size.h"
#include "rewrite/emit.h"

static const PassInfo PASSES[PASS_COUNT] = {
    {"plain-calls", "Method loads and calls become a plain attribute load and a plain call.", true},
    {"explicit-super", "super() gets its two arguments spelt out, so it needs no frame.", true},
    {"none-jumps", "A jump on None becomes an `is` comparison and a jump on its result.", true},
    {"slices", "BINARY_SLICE and STORE_SLICE become BUILD_SLICE and a subscript.", true},
    {"unfuse", "Fused loads and stores of two locals come apart.", true},
    {"dead-code", "Instructions that no path reaches are removed.", true},
    {"pointless-jumps", "A jump to the very next instruction is removed.", true},
    {"propagate-lines", "An instruction with no line takes the line of the one before.", false},
    {"thin-lines",
     "Line-table entries that repeat the position before are merged. Of the compilers, only 3.11's "
     "writes such entries.",
     true},
    {"mark-returns", "A NOP goes before each return, as TorchDynamo's leaf-return aid.", false},
    {"unmark-returns", "The NOPs that mark-returns added are removed.", true},
};

// NOP ignores its argument, so this one tells a marker from the compiler's own NOPs.
enum { RETURN_MARK = 0xfe };

typedef struct {
  Arena *arena;
  const Code *code;
  PassSet chosen;
  Scope *scope;
  const uint32_t *depths; // NULL unless dead code is to go
  Builder builder;
  bool started;
  uint32_t copied;          // the source instructions before this one are dealt with
  bool *is_target;          // made when first needed
  int first_argument_holds; // 0 until known, then 1 or -1
  Pass pass;                // the one at work
} Walk;

const PassInfo *pass_info(Pass pass) {
  return &PASSES[pass];
}

static PassSet passes_named(const char *name, size_t size) {
  PassSet passes = 0;
  for (unsigned pass = 0; pass < PASS_COUNT; pass++)
    if ((size == strlen(PASSES[pass].name) && strncmp(name, PASSES[pass].name, size) == 0) ||
        (size == 3 && strncmp(name, "all", size) == 0 && PASSES[pass].keeps_behaviour))
      passes |= 1U << pass;
  return passes;
}

bool passes_parse(Arena *arena, const char *text, PassSet *passes) {
  *passes = 0;
  for (const char *name = strcmp(text, "none") == 0 ? NULL : text; name;) {
    size_t size = strcspn(name, ",");
    if (!passes_named(name, size)) {
      Buffer known = {.error = arena->error};
      for (unsigned pass = 0; pass < PASS_COUNT; pass++)
        put_format(&known, ", %s", PASSES[pass].name);
      const char *list = buffer_finish(&known, arena);
      return list && fail(arena->error, ERROR_USAGE, NONE,
                          "no pass is named '%.*s'; choose from none, all%s",
                          size < 60 ? (int)size : 60, name, list);
    }
    *passes |= passes_named(name, size);
    name = name[size] ? name + size + 1 : NULL;
  }
  return true;
}

// Whoever asks for all expects some of them to find nothing to do.
const char *passes_idle_note(Arena *arena, PassSet chosen, PassSet used) {
  PassSet idle = chosen & ~used;
  if (chosen == passes_named("all", strlen("all")))
    return idle == chosen ? "no pass changed anything" : NULL;
  const char *names = NULL;
  for (unsigned pass = 0; pass < PASS_COUNT; pass++)
    if (idle >> pass & 1)
      names = names ? arena_printf(arena, "%s, %s", names, PASSES[pass].name) : PASSES[pass].name;
  bool several = idle & (idle - 1);
  return names ? arena_printf(arena, "the pass%s %s changed nothing", several ? "es" : "", names)
               : NULL;
}

PassSet passes_before_split(const Version *version) {
  return (version_has(version, OP_CALL_METHOD) ? 1U << PASS_PLAIN_CALLS : 0) |
         1U << PASS_EXPLICIT_SUPER | 1U << PASS_NONE_JUMPS | 1U << PASS_SLICES | 1U << PASS_UNFUSE;
}

static bool runs(const Walk *walk, Pass pass) {
  return walk->chosen >> pass & 1;
}

static void copy_up_to(Walk *walk, uint32_t end) {
  builder_copy_run(&walk->builder, walk->copied, end);
  walk->copied = end;
}

// Drops the instruction, and gives the builder to add its replacement to.
static Builder *replace(Walk *walk, uint32_t index, const Purpose *purpose) {
  if (!walk->started)
    builder_start_from(&walk->builder, walk->arena, walk->code);
  walk->started = true;
  walk->scope->passes_used |= 1U << walk->pass;
  copy_up_to(walk, index);
  walk->copied = index + 1;
  builder_replace(&walk->builder, index);
  walk->builder.purpose = purpose;
  return &walk->builder;
}

#define REPLACE(walk, index, role)                                                                 \
  replace(walk, index, purpose_new((walk)->arena, ROLE_##role, NULL))

// ---- Calls ----

void emit_bound_method(Builder *builder, const Instr *load) {
  Instr *instr =
      builder_add(builder, load->op == OP_LOAD_METHOD ? OP_LOAD_ATTR : load->op, load->arg);
  instr->value = load->value;
  instr->flags = load->flags & (uint8_t)~FLAG_CALLABLE;
  emit_make_callable(builder);
}

static bool is_jump_target(Walk *walk, uint32_t index) {
  const Code *code = walk->code;
  if (!walk->is_target) {
    walk->is_target = NEW(walk->arena, bool, code->instrs.count);
    for (uint32_t i = 0; walk->is_target && i < code->instrs.count; i++)
      if (op_jumps(code_info(code, i)))
        walk->is_target[code_at(code, i)->target] = true;
  }
  return !walk->is_target || walk->is_target[index];
}

// The variable that super() takes for `self`: the cell, where the first argument is one.
static uint32_t first_argument(const Code *code) {
  uint32_t cell = code_find_variable(code, code_variable_name(code, 0), VARIABLE_CELL);
  return cell == NONE ? 0 : cell;
}

// Otherwise super() raises RuntimeError, which a load would not.
static bool first_argument_stays_bound(Walk *walk) {
  const Code *code = walk->code;
  uint32_t slot = first_argument(code);
  for (uint32_t i = 0; !walk->first_argument_holds && i < code->instrs.count; i++) {
    Access access = code_info(code, i)->access;
    if ((access == ACCESS_DELETE || access == ACCESS_TAKE) && code_at(code, i)->arg == slot)
      walk->first_argument_holds = -1;
  }
  if (!walk->first_argument_holds)
    walk->first_argument_holds =
        code->variables.items[slot].kind & VARIABLE_CELL &&
                scope_known(walk->arena, walk->scope)->deletes_free_variable
            ? -1
            : 1;
  return walk->first_argument_holds > 0;
}

static void spell_out_super_call(Walk *walk, uint32_t call) {
  const Code *code = walk->code;
  Op op = code_op(code, call);
  if ((op != OP_PRECALL && op != OP_CALL && op != OP_CALL_FUNCTION) || code_at(code, call)->arg ||
      !code->header.argument_count)
    return;
  uint32_t class_slot = code_find_variable(code, "__class__", VARIABLE_FREE);
  if (class_slot == NONE || is_jump_target(walk, call) || !first_argument_stays_bound(walk) ||
      scope_known(walk->arena, walk->scope)->rebinds_super)
    return;
  uint32_t self = first_argument(code);
  Builder *builder = REPLACE(walk, call, EXPLICIT_SUPER);
  builder_add(builder, OP_LOAD_DEREF, class_slot);
  builder_add(builder,
              code->variables.items[self].kind & VARIABLE_CELL ? OP_LOAD_DEREF : OP_LOAD_FAST,
              self);
  builder_add(builder, op, 2);
  if (op == OP_PRECALL && code_op(code, call + 1) == OP_CALL)
    builder_add(REPLACE(walk, call + 1, EXPLICIT_SUPER), OP_CALL, 2);
}

// The class and self are on the stack already; the flag says to use them.
static void rewrite_super_attribute(Walk *walk, uint32_t index) {
  Instr load = *code_at(walk->code, index);
  bool spells_out = runs(walk, PASS_EXPLICIT_SUPER) && !(load.flags & FLAG_SUPER_ARGUMENTS) &&
                    !scope_known(walk->arena, walk->scope)->rebinds_super;
  if (spells_out) {
    load.flags |= FLAG_SUPER_ARGUMENTS;
    walk->scope->passes_used |= 1U << PASS_EXPLICIT_SUPER;
  }
  if (runs(walk, PASS_PLAIN_CALLS) && load.flags & FLAG_CALLABLE) {
    walk->pass = PASS_PLAIN_CALLS;
    emit_bound_method(REPLACE(walk, index, PLAIN_CALL), &load);
  } else if (spells_out) {
    walk->pass = PASS_EXPLICIT_SUPER;
    Builder *builder = REPLACE(walk, index, EXPLICIT_SUPER);
    builder_append(builder, &load)->purpose = builder->purpose;
  }
}

// ---- Instructions that come apart ----

static void rewrite_none_jump(Walk *walk, uint32_t index, bool when_none) {
  Builder *builder = REPLACE(walk, index, NONE_TEST);
  emit_singleton(builder, OBJECT_NONE);
  builder_add(builder, OP_IS_OP, !when_none);
  emit_jump_if(builder, true, code_at(walk->code, index)->target);
}

static void rewrite_slice(Walk *walk, uint32_t index) {
  Builder *builder = REPLACE(walk, index, BUILD_SLICE);
  builder_add(builder, OP_BUILD_SLICE, 2);
  if (code_op(walk->code, index) == OP_STORE_SLICE)
    builder_add(builder, OP_STORE_SUBSCR, 0);
  else
    emit_subscript(builder);
}

static void unfuse(Walk *walk, uint32_t index) {
  Builder *builder = REPLACE(walk, index, UNFUSE);
  const Instr *pair = code_at(walk->code, index);
  builder_add(builder, code_info(walk->code, index)->halves[0], pair->arg);
  builder_add(builder, code_info(walk->code, index)->halves[1], pair->second_slot);
}

// ---- Jumps and returns ----

static bool is_dead(const Walk *walk, uint32_t index) {
  return walk->depths && walk->depths[index] == NONE;
}

static bool is_pointless(const Walk *walk, uint32_t jump) {
  uint32_t target = code_at(walk->code, jump)->target;
  uint32_t next = jump + 1;
  while (next < target && is_dead(walk, next))
    next++;
  return next == target;
}

static bool is_return_marker(const Code *code, uint32_t index) {
  return index + 1 < code->instrs.count && code_op(code, index) == OP_NOP &&
         code_at(code, index)->arg == RETURN_MARK &&
         code_info(code, index + 1)->flow == FLOW_RETURN &&
         position_same(code_at(code, index)->position, code_at(code, index + 1)->position);
}

static void mark_return(Walk *walk, uint32_t index) {
  Builder *builder = REPLACE(walk, index, RETURN_MARKER);
  builder_add(builder, OP_NOP, RETURN_MARK);
  builder_append(builder, code_at(walk->code, index));
}

// ---- Lines ----

// Whether the instruction starts a line-table entry with the position of the one before.
static bool starts_needless_entry(const Code *code, uint32_t index) {
  const Instr *instr = code_at(code, index);
  if (code->version->line_style != LINES_EACH_INSTRUCTION)
    return instr->splits_lines;
  return index > 0 && !instr->joins_lines && position_same(instr->position, instr[-1].position);
}

static uint32_t first_needless_entry(const Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++)
    if (starts_needless_entry(code, i))
      return i;
  return NONE;
}

static void thin_lines(Code *code) {
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    if (!starts_needless_entry(code, i))
      continue;
    instr->joins_lines = code->version->line_style == LINES_EACH_INSTRUCTION;
    instr->splits_lines = false;
  }
}

// The prefix keeps its lack of a line, as it runs before the frame can be traced.
static uint32_t first_without_line(const Code *code) {
  for (uint32_t i = code_prefix_length(code); i < code->instrs.count; i++)
    if (code_at(code, i)->position.line < 0)
      return i;
  return NONE;
}

static void propagate_lines(Arena *arena, Code *code) {
  int32_t line = code->header.first_line;
  for (uint32_t i = 0, prefix = code_prefix_length(code); i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    if (instr->position.line >= 0) {
      line = instr->position.line;
    } else if (i >= prefix) {
      instr->position = (Position){line, line, -1, -1};
      if (!instr->purpose)
        instr->purpose = purpose_new(arena, ROLE_INHERIT_LINE, NULL);
    }
  }
}

// ---- The driver ----

// The passes that may rewrite each instruction.
static const uint16_t PASSES_OF[OP_COUNT] = {
#define BY(pass, op) [OP_##op] = 1U << PASS_##pass
    [OP_LOAD_ATTR] = 1U << PASS_PLAIN_CALLS | 1U << PASS_PLAIN_ATTRIBUTES,
    [OP_LOAD_SUPER_ATTR] = 1U << PASS_PLAIN_CALLS | 1U << PASS_EXPLICIT_SUPER,
    BY(PLAIN_CALLS, LOAD_METHOD),
    BY(PLAIN_CALLS, CALL_METHOD),
    BY(EXPLICIT_SUPER, LOAD_GLOBAL),
    BY(NONE_JUMPS, POP_JUMP_IF_NONE),
    BY(NONE_JUMPS, POP_JUMP_IF_NOT_NONE),
    BY(NONE_JUMPS, POP_JUMP_FORWARD_IF_NONE),
    BY(NONE_JUMPS, POP_JUMP_FORWARD_IF_NOT_NONE),
    BY(NONE_JUMPS, POP_JUMP_BACKWARD_IF_NONE),
    BY(NONE_JUMPS, POP_JUMP_BACKWARD_IF_NOT_NONE),
    BY(SLICES, BINARY_SLICE),
    BY(SLICES, STORE_SLICE),
    BY(UNFUSE, LOAD_FAST_LOAD_FAST),
    BY(UNFUSE, LOAD_FAST_BORROW_LOAD_FAST_BORROW),
    BY(UNFUSE, STORE_FAST_LOAD_FAST),
    BY(UNFUSE, STORE_FAST_STORE_FAST),
    BY(POINTLESS_JUMPS, JUMP_FORWARD),
    BY(POINTLESS_JUMPS, JUMP_ABSOLUTE),
    BY(MARK_RETURNS, RETURN_VALUE),
    BY(MARK_RETURNS, RETURN_CONST),
    BY(UNMARK_RETURNS, NOP),
#undef BY
};

static void apply(Walk *walk, Pass pass, uint32_t index) {
  const Code *code = walk->code;
  const Instr *instr = code_at(code, index);
  walk->pass = pass;
  switch (pass) {
  case PASS_PLAIN_CALLS:
  case PASS_PLAIN_ATTRIBUTES:
    if (instr->op == OP_CALL_METHOD)
      emit_call(REPLACE(walk, index, PLAIN_CALL), instr->arg);
    else if (instr->op == OP_LOAD_METHOD || instr->flags & FLAG_CALLABLE)
      emit_bound_method(REPLACE(walk, index, PLAIN_CALL), instr);
    break;
  case PASS_EXPLICIT_SUPER:
    if (instr->value->size == strlen("super") && object_is_text(instr->value, "super"))
      spell_out_super_call(walk, index + 1);
    break;
  case PASS_NONE_JUMPS:
    rewrite_none_jump(walk, index, code_info(code, index)->condition == CONDITION_NONE);
    break;
  case PASS_SLICES:
    rewrite_slice(walk, index);
    break;
  case PASS_UNFUSE:
    unfuse(walk, index);
    break;
  case PASS_DEAD_CODE:
    replace(walk, index, NULL);
    break;
  case PASS_POINTLESS_JUMPS:
    if (is_pointless(walk, index))
      replace(walk, index, NULL);
    break;
  case PASS_MARK_RETURNS:
    if (runs(walk, PASS_UNMARK_RETURNS)) // it would take the mark away again
      walk->scope->passes_used |= 1U << PASS_MARK_RETURNS | 1U << PASS_UNMARK_RETURNS;
    else if (index == 0 || !is_return_marker(code, index - 1))
      mark_return(walk, index);
    break;
  case PASS_UNMARK_RETURNS:
    if (is_return_marker(code, index))
      replace(walk, index, NULL);
    break;
  default:
    break;
  }
}

// A quick proof for nearly all compiled code: one sweep that follows only what leads forward.
static bool all_is_reached_forwards(Arena *arena, const Code *code) {
  bool *is_reached = NEW(arena, bool, code->instrs.count);
  bool falls_in = true;
  for (uint32_t i = 0; is_reached && i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    const OpInfo *info = code_info(code, i);
    if (!falls_in && !is_reached[i])
      return false;
    if (instr->handler != NONE)
      is_reached[code->handlers.items[instr->handler].target] = true;
    if (op_jumps(info))
      is_reached[instr->target] = true;
    falls_in = op_falls_through(info);
  }
  return true;
}

static void rewrite_instructions(Walk *walk) {
  const Code *code = walk->code;
  if (runs(walk, PASS_DEAD_CODE) && !all_is_reached_forwards(walk->arena, code))
    walk->depths = code_stack_depths(walk->arena, code);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Op op = code_at(code, i)->op;
    PassSet passes = is_dead(walk, i) ? 1U << PASS_DEAD_CODE : PASSES_OF[op] & walk->chosen;
    if (!passes || i < walk->copied)
      continue;
    if (op == OP_LOAD_SUPER_ATTR && !is_dead(walk, i))
      rewrite_super_attribute(walk, i);
    else
      apply(walk, (Pass)__builtin_ctz(passes), i);
  }
}

// Gives code that may be changed in place.
static Code *finish_copy(Walk *walk) {
  if (!walk->started)
    builder_start_from(&walk->builder, walk->arena, walk->code);
  copy_up_to(walk, walk->code->instrs.count);
  return builder_finish(&walk->builder);
}

Code *passes_run(Arena *arena, Code *code, PassSet passes, Scope *scope) {
  if (!code || !passes)
    return code;
  Walk walk = {.arena = arena, .code = code, .chosen = passes, .scope = scope};
  rewrite_instructions(&walk);
  Code *result = walk.started ? finish_copy(&walk) : code;
  if (result && runs(&walk, PASS_PROPAGATE_LINES) && first_without_line(result) != NONE) {
    scope->passes_used |= 1U << PASS_PROPAGATE_LINES;
    result = result == code ? finish_copy(&walk) : result;
    if (result)
      propagate_lines(arena, result);
  }
  if (result && runs(&walk, PASS_THIN_LINES) && first_needless_entry(result) != NONE) {
    scope->passes_used |= 1U << PASS_THIN_LINES;
    result = result == code ? finish_copy(&walk) : result;
    if (result)
      thin_lines(result);
  }
  return arena_ok(arena) ? result : NULL;
}
