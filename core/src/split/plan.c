// A depth-first walk over the sites. A part hands over at every site that it reaches, except at
// one that the walk is still inside: a loop has come round to it, so it runs as plain code. Parts
// thus never call each other in a circle, each is made once, and frames do not pile up.
#include "split/cutter.h"

#include "base/indices.h"

static void reach(Cutter *cutter, Part *part, uint32_t block) {
  if (block == NONE || cutter->labels[block].stamp == cutter->stamp)
    return;
  cutter->labels[block].stamp = cutter->stamp;
  (void)APPEND(cutter->arena, part->blocks, block);
}

static void follow_block(Cutter *cutter, Part *part, uint32_t number) {
  const Graph *graph = cutter->facts.graph;
  const BasicBlock *block = &graph->blocks.items[number];
  uint32_t site = cutter->site_at[number];
  reach(cutter, part, block->handler);
  if (code_info(cutter->code, block->end - 1)->flow == FLOW_SETUP)
    reach(cutter, part, graph->block_of[code_at(cutter->code, block->end - 1)->target]);
  if (site != NONE && cutter->sites.items[site].progress != SITE_OPEN) {
    (void)APPEND(cutter->arena, part->sites, site);
    if (!cutter->sites.items[site].callee)
      return;
  }
  reach(cutter, part, block->next);
  reach(cutter, part, block->jump);
}

// A prologue that calls the program's code does so under the handlers of the site.
static bool prologue_can_raise(Cutter *cutter, const Part *part) {
  const Site *site = &cutter->sites.items[part->site];
  State state;
  return site->callee ||
         (cutter->reenters && state_of_stack(cutter, site, part, &state) && state.has_context);
}

static bool find_blocks(Cutter *cutter, Part *part) {
  const Graph *graph = cutter->facts.graph;
  cutter->stamp++;
  reach(cutter, part, graph->block_of[part->resume]);
  if (part->site != NONE && prologue_can_raise(cutter, part))
    reach(cutter, part,
          graph->blocks.items[graph->block_of[cutter->sites.items[part->site].index]].handler);
  for (uint32_t i = 0; i < part->blocks.count; i++)
    follow_block(cutter, part, part->blocks.items[i]);
  indices_sort_unique(&part->blocks, 0);
  indices_sort_unique(&part->sites, 0);
  return arena_ok(cutter->arena);
}

static bool open_site(Cutter *cutter, uint32_t number) {
  Site *site = &cutter->sites.items[number];
  Part parts[2];
  site->progress = SITE_OPEN;
  site->first_part = cutter->parts.count;
  site->part_count = site_successors(cutter->code, site->index, parts);
  for (Part *part = parts; part < parts + site->part_count; part++) {
    part->site = number;
    if (!find_blocks(cutter, part) || !state_of_part(cutter, part) ||
        !APPEND(cutter->arena, cutter->parts, *part))
      return false;
  }
  return true;
}

typedef struct {
  uint32_t part, next; // the next of its sites to visit
} Step;

static bool walk(Cutter *cutter) {
  LIST(Step) path = {0};
  for (bool going = APPEND(cutter->arena, path, (Step){0, 0}); going && path.count;) {
    Step *step = &path.items[path.count - 1];
    const Part *part = &cutter->parts.items[step->part];
    if (step->next < part->sites.count) {
      uint32_t number = part->sites.items[step->next++];
      if (cutter->sites.items[number].progress == SITE_NEW)
        going = open_site(cutter, number) &&
                APPEND(cutter->arena, path, (Step){cutter->sites.items[number].first_part, 0});
      continue;
    }
    going = APPEND(cutter->arena, cutter->order, step->part);
    Site *site = part->site == NONE ? NULL : &cutter->sites.items[part->site];
    *step = (Step){step->part + 1, 0};
    if (site && step->part < site->first_part + site->part_count)
      continue;
    path.count--;
    if (site)
      site->progress = SITE_DONE;
  }
  return arena_ok(cutter->arena);
}

bool cutter_plan(Cutter *cutter) {
  Arena *arena = cutter->arena;
  const Graph *graph = cutter->facts.graph;
  cutter->site_at = arena_nones(arena, graph->blocks.count);
  cutter->labels = NEW(arena, Stamped, graph->blocks.count);
  cutter->handlers = NEW(arena, Stamped, cutter->code->handlers.count);
  cutter->cuts = NEW(arena, Stamped, cutter->sites.count);
  if (!arena_ok(arena))
    return false;
  for (uint32_t i = 0; i < cutter->sites.count; i++)
    cutter->site_at[graph->block_of[cutter->sites.items[i].index]] = i;
  Part head = {.site = NONE};
  return find_blocks(cutter, &head) && APPEND(arena, cutter->parts, head) && walk(cutter);
}
