// Ties each resume frame to the frame that hands over to it. Dynamo makes a resume function once
// for a place in a function, so every compilation of that function can call every one of its.
#include "log/run.h"

#include "code/decode.h"
#include "log/breaking.h"
#include "log/names.h"

enum { MAX_LINKED = 64 };

typedef struct {
  Arena *arena;
  Scope *scope;
  Run *run;
  Index latest;       // frames, by what a later frame can look for
  uint32_t *function; // by frame: the first compilation of the same function
  int32_t *break_lines;
  Indices *children; // by `function`: the frames that resume it
  Indices *sides;    // by resume frame, as list_sides gives them
} Linker;

// ---- Callers ----

// Modified code ends by calling a resume function, on the line of its break.
static int32_t last_line(const Version *version, const CodeObject *code) {
  LineReader lines = line_reader(version, code->line_table, code->header.first_line);
  int32_t line = -1;
  for (LineSpan span; line_entry_read(&lines, &span, NULL);)
    line = span.position.line < 0 ? line : span.position.line;
  return line;
}

static bool can_hand_over(const Run *run, const Frame *frame) {
  if (frame->modified)
    return frame_resume_count(frame) > 0;
  return frame->last_break != NONE &&
         run->breaks.items[frame->last_break].effect <= EFFECT_RESUMED &&
         frame->fate <= FATE_COMPILED;
}

static int32_t break_line_of(const Linker *linker, const Frame *frame) {
  if (!can_hand_over(linker->run, frame))
    return -1;
  if (frame->modified)
    return last_line(linker->scope->version, frame->modified->code);
  return frame_break_line(linker->arena, frame, &linker->run->breaks.items[frame->last_break]);
}

// The last frame of the same source function that broke on the line; for -1, on any.
static uint32_t *latest_breaking(Linker *linker, const Frame *frame, int32_t line) {
  return index_entry(linker->arena, &linker->latest, "%u %d %s %s", frame->series, line,
                     frame->source_name, or_empty(frame->function.file));
}

static uint32_t *latest_compilation(Linker *linker, const Frame *frame) {
  return index_entry(linker->arena, &linker->latest, "%u/%d", frame->series, frame->id.function);
}

static uint32_t number_in(const uint32_t *entry) {
  return entry ? *entry : NONE;
}

static void put_number(uint32_t *entry, uint32_t number) {
  if (entry)
    *entry = number;
}

static uint32_t find_caller(Linker *linker, const Frame *frame, uint32_t earlier) {
  const Frame *frames = linker->run->frames.items;
  if (earlier != NONE && frames[earlier].caller != NONE) {
    uint32_t first = frames[earlier].caller;
    uint32_t latest = number_in(latest_compilation(linker, &frames[first]));
    bool breaks_there = latest != NONE && linker->break_lines[latest] == linker->break_lines[first];
    return breaks_there ? latest : first;
  }
  uint32_t on_line = number_in(latest_breaking(linker, frame, frame->function.line));
  return on_line != NONE ? on_line : number_in(latest_breaking(linker, frame, -1));
}

static void find_callers(Linker *linker) {
  for (uint32_t i = 0; i < linker->run->frames.count && arena_ok(linker->arena); i++) {
    Frame *frame = &linker->run->frames.items[i];
    uint32_t earlier = id_is_known(frame->id) ? number_in(latest_compilation(linker, frame)) : NONE;
    linker->function[i] = earlier == NONE ? i : linker->function[earlier];
    linker->break_lines[i] = break_line_of(linker, frame);
    if (name_is_resume(frame->function.name))
      frame->caller = find_caller(linker, frame, earlier);
    if (frame->caller != NONE)
      (void)APPEND(linker->arena, linker->children[linker->function[frame->caller]], i);
    if (id_is_known(frame->id))
      put_number(latest_compilation(linker, frame), i);
    bool may_be_caller = can_hand_over(linker->run, frame) || !name_is_resume(frame->function.name);
    if (frame->source_name && may_be_caller) {
      put_number(latest_breaking(linker, frame, -1), i);
      put_number(latest_breaking(linker, frame, linker->break_lines[i]), i);
    }
  }
}

// ---- Branches ----

// A resume function ends with a copy of all the original's instructions. The passes that Dynamo
// runs on those add and remove no branch, so one is known by how many follow it.
static uint32_t branches_after(const Code *code, uint32_t index) {
  uint32_t count = 0;
  for (uint32_t i = index + 1; i < code->instrs.count; i++)
    count += code_info(code, i)->flow == FLOW_BRANCH;
  return count;
}

static const Code *decoded(Arena *arena, const Version *version, const Object *object) {
  return object ? decode(arena, version, object->code, &(Faults){0}) : NULL;
}

// For each branch, from the last: 0 if the function resumes just after it, 1 if at its target, and
// otherwise NONE.
static void list_sides(Arena *arena, const Code *resume, Indices *sides) {
  uint32_t start = code_resume_point(resume);
  for (uint32_t i = resume->instrs.count; i-- > 0;) {
    if (code_info(resume, i)->flow != FLOW_BRANCH)
      continue;
    uint32_t side = start == code_at(resume, i)->target ? 1 : NONE;
    if (start == i + 1 || (start == i + 2 && code_op(resume, i + 1) == OP_NOT_TAKEN))
      side = 0;
    (void)APPEND(arena, *sides, side);
  }
}

static uint32_t side_resumed(Arena *scratch, Linker *linker, uint32_t child, uint32_t following) {
  Indices *sides = &linker->sides[child];
  if (!sides->count) {
    const Object *original = linker->run->frames.items[child].original;
    const Code *resume = decoded(scratch, linker->scope->version, original);
    if (resume)
      list_sides(linker->arena, resume, sides);
    (void)APPEND(linker->arena, *sides, NONE); // so that it is listed once
  }
  return following < sides->count ? sides->items[following] : NONE;
}

// New code calls the resume function for going straight on first, and then that for the jump.
// Gives the number of branches after the breaking one, or NONE.
static uint32_t label_branches(Arena *scratch, const Linker *linker, Frame *frame) {
  const Version *version = linker->scope->version;
  const Code *original = decoded(scratch, version, frame->original);
  const Code *modified = decoded(scratch, version, frame->modified);
  if (!original || !modified)
    return NONE;
  Breaking breaking = breaking_find(scratch, linker->scope, modified, original, 0);
  if (breaking.copy == NONE || !op_tests_truth(code_info(modified, breaking.copy)))
    return NONE;
  bool jumps_if_true = code_info(modified, breaking.copy)->condition == CONDITION_TRUE;
  ResumeLink *links = frame->resumes.items;
  uint32_t first = code_find_resume(modified, breaking.copy);
  if (first != NONE && strings_equal(code_name_at(modified, first), links[1].global)) {
    ResumeLink second = links[0];
    links[0] = links[1];
    links[1] = second;
  }
  links[0].branch = jumps_if_true ? BRANCH_FALSE : BRANCH_TRUE;
  links[1].branch = jumps_if_true ? BRANCH_TRUE : BRANCH_FALSE;
  return breaking.original == NONE ? NONE : branches_after(original, breaking.original);
}

// ---- Links ----

static void list_resumes(Arena *arena, Frame *frame) {
  const Object *names = frame->modified ? frame->modified->code->names : NULL;
  for (uint32_t i = 0; names && i < names->size; i++)
    if (string_starts(object_text(names->items[i]), RESUME_GLOBAL_PREFIX))
      (void)APPEND(arena, frame->resumes, (ResumeLink){object_text(names->items[i])});
  for (uint32_t i = frame->resumes.count, count = frame_resume_count(frame); i < count; i++)
    (void)APPEND(arena, frame->resumes, (ResumeLink){0});
}

// Where the code does not say which is which, each resume function gets a link of its own.
static ResumeLink *unnamed_link(Linker *linker, Frame *frame, uint32_t child) {
  for (uint32_t i = 0; i < frame->resumes.count; i++) {
    ResumeLink *link = &frame->resumes.items[i];
    if (link->frames.count && linker->function[link->frames.items[0]] == linker->function[child])
      return link;
  }
  if (!APPEND(linker->arena, frame->resumes, (ResumeLink){0}))
    return NULL;
  return &frame->resumes.items[frame->resumes.count - 1];
}

static void link_frame(Arena *scratch, Linker *linker, uint32_t number) {
  Frame *frames = linker->run->frames.items, *frame = &frames[number];
  const Indices *children = &linker->children[linker->function[number]];
  list_resumes(linker->arena, frame);
  uint32_t named = frame->resumes.count;
  uint32_t following = named == 2 ? label_branches(scratch, linker, frame) : NONE;
  for (uint32_t i = 0; i < children->count && i < MAX_LINKED && arena_ok(scratch); i++) {
    uint32_t child = children->items[i], side = named == 1 ? 0 : NONE;
    if (linker->break_lines[frames[child].caller] != linker->break_lines[number])
      continue;
    if (following != NONE)
      side = side_resumed(scratch, linker, child, following);
    ResumeLink *link =
        side == NONE ? unnamed_link(linker, frame, child) : &frame->resumes.items[side];
    if (link)
      (void)APPEND(linker->arena, link->frames, child);
  }
}

void run_link_resumes(Arena *arena, Scope *scope, Run *run) {
  uint32_t count = run->frames.count;
  Linker linker = {arena,
                   scope,
                   run,
                   {0},
                   NEW(arena, uint32_t, count),
                   NEW(arena, int32_t, count),
                   NEW(arena, Indices, count),
                   NEW(arena, Indices, count)};
  find_callers(&linker);
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; i < count && arena_ok(arena); i++) {
    link_frame(&scratch, &linker, i);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
}
