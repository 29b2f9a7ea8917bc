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
    {"thin-lines", "Line-table entries that repeat the position before are merged.", true},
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

PassSet passes_before_split(const Version *version) {
  return (version_has(version, OP_CALL_METHOD) ? 1U << PASS_PLAIN_CALLS : 0) |
         1U << PASS_EXPLICIT_SUPER | 1U << PASS_NONE_JUMPS | 1U << PASS_SLICES | 1U << PASS_UNFUSE;
}

static bool runs(const Walk *walk, Pass pass) {
  return walk->chosen >> pass & 1;
}

static void copy_up_to(Walk *walk, uint32_t end) {
  for (; walk->copied < end; walk->copied++)
    builder_copy(&walk->builder, walk->copied);
}

// Drops the instruction, and gives the builder to add its replacement to.
static Builder *replace(Walk *walk, uint32_t index, const Purpose *purpose) {
  if (!walk->started)
    builder_start_from(&walk->builder, walk->arena, walk->code);
  walk->started = true;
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
  load.flags |= spells_out ? FLAG_SUPER_ARGUMENTS : 0;
  if (runs(walk, PASS_PLAIN_CALLS) && load.flags & FLAG_CALLABLE) {
    emit_bound_method(REPLACE(walk, index, PLAIN_CALL), &load);
  } else if (spells_out) {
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

// ---- The driver ----

// The pass that may rewrite each instruction, plus one.
static const uint8_t PASS_OF[OP_COUNT] = {
#define BY(pass, op) [OP_##op] = (PASS_##pass + 1)
    BY(PLAIN_CALLS, LOAD_METHOD),
    BY(PLAIN_CALLS, LOAD_ATTR),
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
  if (instr->op == OP_CALL_METHOD)
    emit_call(REPLACE(walk, index, PLAIN_CALL), instr->arg);
  else if (pass == PASS_PLAIN_CALLS && (instr->op == OP_LOAD_METHOD || instr->flags))
    emit_bound_method(REPLACE(walk, index, PLAIN_CALL), instr);
  else if (pass == PASS_EXPLICIT_SUPER && object_is_text(instr->value, "super"))
    spell_out_super_call(walk, index + 1);
  else if (pass == PASS_NONE_JUMPS)
    rewrite_none_jump(walk, index, !strstr(op_name(instr->op), "NOT"));
  else if (pass == PASS_SLICES)
    rewrite_slice(walk, index);
  else if (pass == PASS_UNFUSE)
    unfuse(walk, index);
  else if (pass == PASS_MARK_RETURNS && !is_return_marker(code, index ? index - 1 : 0))
    mark_return(walk, index);
  else if ((pass == PASS_POINTLESS_JUMPS && is_pointless(walk, index)) ||
           (pass == PASS_UNMARK_RETURNS && is_return_marker(code, index) &&
            !runs(walk, PASS_MARK_RETURNS)))
    replace(walk, index, NULL);
}

// The prefix keeps its lack of a line, as it runs before the frame can be traced.
static void rewrite_lines(const Walk *walk, Code *code) {
  int32_t line = code->header.first_line;
  for (uint32_t i = 0, prefix = code_prefix_length(code); i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    instr->splits_lines &= !runs(walk, PASS_THIN_LINES);
    if (instr->position.line >= 0) {
      line = instr->position.line;
    } else if (runs(walk, PASS_PROPAGATE_LINES) && i >= prefix) {
      instr->position = (Position){line, line, -1, -1};
      instr->purpose =
          instr->purpose ? instr->purpose : purpose_new(walk->arena, ROLE_INHERIT_LINE, NULL);
    }
  }
}

static bool changes_lines(const Walk *walk, const Instr *instr) {
  return (instr->splits_lines && runs(walk, PASS_THIN_LINES)) ||
         (instr->position.line < 0 && runs(walk, PASS_PROPAGATE_LINES));
}

Code *passes_run(Arena *arena, Code *code, PassSet passes, Scope *scope) {
  if (!code || !passes)
    return code;
  Walk walk = {.arena = arena, .code = code, .chosen = passes, .scope = scope};
  walk.depths = runs(&walk, PASS_DEAD_CODE) ? code_stack_depths(arena, code) : NULL;
  bool lines_change = false;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    unsigned pass = PASS_OF[instr->op];
    lines_change |= changes_lines(&walk, instr);
    if (i < walk.copied)
      continue;
    if (is_dead(&walk, i))
      replace(&walk, i, NULL);
    else if (instr->op == OP_LOAD_SUPER_ATTR)
      rewrite_super_attribute(&walk, i);
    else if (pass && runs(&walk, pass - 1))
      apply(&walk, pass - 1, i);
  }
  if (!walk.started && !lines_change)
    return arena_ok(arena) ? code : NULL;
  if (!walk.started)
    builder_start_from(&walk.builder, arena, code);
  copy_up_to(&walk, code->instrs.count);
  Code *rewritten = builder_finish(&walk.builder);
  if (rewritten && lines_change)
    rewrite_lines(&walk, rewritten);
  return arena_ok(arena) ? rewritten : NULL;
}
