/* Superblock formation, from Hwu and others, "The superblock: an effective technique for VLIW and
   superscalar compilation" (1993).

   A side entrance is an arc into the middle of a trace.  Tail duplication removes it: the trace
   goes on through copies of its remaining blocks, where all that is known on the way still holds,
   and the side entrance keeps the originals.  A superblock is then enlarged by a copy of the one
   that it mostly goes on to.  That unrolls a loop if the two are the same, peels one if the second
   is a loop, and is otherwise called branch-target expansion.

   The paper copies every tail, for a scheduler that needs long blocks.  A processor that schedules
   for itself gains less, so here each copy must pay for its size, and a trace is cut at the side
   entrances that stay.

   The cost is linear, beyond that of selecting the traces.  */
#include "passes/superblock/superblock.h"

#include "passes/cost-model.h"
#include "profdb/graph/loops.h"

#include <libiberty.h>
#include <stdlib.h>

/* A function may grow by this share of its size, and these instructions besides.  */
static const double budget_share = 0.3, budget_floor = 60;
/* Instructions.  Even an empty block costs something, so the budget bounds the number of copies. */
static const double empty_size = 0.5;
/* Instructions saved by a jump that is no longer taken.  */
static const double jump_saving = 1;
/* Instructions saved, on average, for each value that no longer depends on the way in.  */
static const double merge_saving = 0.1;
/* Instructions.  The copy of a larger superblock would gain nothing that its start does not.  */
static const double greatest_enlargement = 48;
/* Trips round a loop for each entry.  From this many it is unrolled, as most entries get through
   both copies.  Below, trips are peeled off for as long as each pays.  */
static const double fewest_trips_to_unroll = 6;

struct planner {
    const struct graph *graph;
    const struct block_facts *facts;
    struct trace_limits limits;
    uint64_t effective_weight;
    struct adjacency adjacency;
    struct loop_nest nest;
    struct traces traces;
    double budget;
    struct superblock_plan *plan;
    uint32_t *source; /* For each block and copy: the graph's block that it stands for.  */
    bool *is_head;    /* For each block: whether it starts a superblock.  */
};

static const struct arc *onward_arc(const struct planner *planner, uint32_t block)
{
    return &planner->graph->arcs[planner->traces.onward[block]];
}

static bool has_side_entrance(const struct planner *planner, uint32_t block)
{
    return planner->adjacency.first_in[block + 1] - planner->adjacency.first_in[block] > 1;
}

static double size_of(const struct planner *planner, uint32_t block)
{
    uint32_t size = planner->graph->blocks[planner->source[block]].size;
    return size ? size : empty_size;
}

static bool pays(const struct planner *planner, struct cost_benefit estimate)
{
    return is_profitable(&estimate, planner->effective_weight);
}

static void start_path(struct planner *planner, enum enlargement kind, uint32_t after,
                       uint64_t count, double share)
{
    planner->plan->paths[planner->plan->n_paths++] =
        (struct copied_path){kind, after, 0, count, share, 0};
}

/* Adds a copy of ORIGINAL to the latest path, where it follows PREVIOUS.  Returns the copy.  */
static uint32_t extend_path(struct planner *planner, uint32_t previous, uint32_t original)
{
    struct superblock_plan *plan = planner->plan;
    uint32_t copy = planner->graph->n_blocks + plan->n_copies;
    plan->originals[plan->n_copies++] = original;
    plan->next[previous] = copy;
    plan->next[copy] = GRAPH_NONE;
    planner->source[copy] = planner->source[original];
    plan->paths[plan->n_paths - 1].length++;
    plan->paths[plan->n_paths - 1].size += planner->graph->blocks[planner->source[copy]].size;
    planner->budget -= size_of(planner, copy);
    return copy;
}

static const char *obstacle_to_entering(const struct planner *planner, const struct arc *arc)
{
    const char *obstacle = planner->facts[arc->to].obstacle;
    return obstacle                        ? obstacle
           : arc->flags & ARC_UNSPLITTABLE ? "the jump to it cannot be moved"
                                           : NULL;
}

/* What it saves to part the traffic on ARC from the rest that reaches its destination.  One of the
   two no longer jumps.  */
static double saving_by_parting(const struct planner *planner, const struct arc *arc)
{
    uint64_t all = planner->graph->blocks[arc->to].count;
    uint64_t rest = all > arc->count ? all - arc->count : 0;
    return jump_saving * (double)(rest < arc->count ? rest : arc->count) +
           merge_saving * planner->facts[arc->to].merged * (double)arc->count;
}

/* Where the longest tail of the LENGTH BLOCKS starts whose every increment pays; else LENGTH.  */
static uint32_t choose_tail(const struct planner *planner, const uint32_t *blocks, uint32_t length)
{
    uint32_t start = length;
    struct cost_benefit increment = {0};
    double size = 0;
    for (uint32_t i = length - 1; i > 0; i--) {
        size += size_of(planner, blocks[i]);
        increment.growth += size_of(planner, blocks[i]);
        if (size > planner->budget)
            break;
        if (!has_side_entrance(planner, blocks[i]))
            continue;
        increment.saving += saving_by_parting(planner, onward_arc(planner, blocks[i - 1]));
        if (pays(planner, increment)) {
            start = i;
            increment = (struct cost_benefit){0};
        }
    }
    return start;
}

/* All but the first of BLOCKS can be copied.  */
static void duplicate_tail(struct planner *planner, const uint32_t *blocks, uint32_t length)
{
    uint32_t start = choose_tail(planner, blocks, length);
    planner->is_head[blocks[0]] = true;
    for (uint32_t i = 1; i < start; i++)
        if (has_side_entrance(planner, blocks[i]))
            planner->is_head[blocks[i]] = true;
        else
            planner->plan->next[blocks[i - 1]] = blocks[i];
    if (start < length)
        start_path(planner, COPY_TAIL, blocks[start - 1],
                   onward_arc(planner, blocks[start - 1])->count, 1);
    for (uint32_t i = start, last = blocks[start - 1]; i < length; i++)
        last = extend_path(planner, last, blocks[i]);
}

static void form_superblocks(struct planner *planner, const uint32_t *blocks, uint32_t length)
{
    struct superblock_plan *plan = planner->plan;
    uint32_t start = 0;
    bool is_entered = false;
    for (uint32_t i = 1; i < length; i++) {
        is_entered |= has_side_entrance(planner, blocks[i]);
        /* A copy of a header would give its loop a second entrance.  */
        const char *obstacle = obstacle_to_entering(planner, onward_arc(planner, blocks[i - 1]));
        if (!obstacle && planner->nest.is_header[blocks[i]])
            obstacle = "it heads a loop";
        if (!obstacle)
            continue;
        if (is_entered)
            plan->kept[plan->n_kept++] = (struct kept_entrance){blocks[i], obstacle};
        duplicate_tail(planner, blocks + start, i - start);
        start = i;
        is_entered = false;
    }
    duplicate_tail(planner, blocks + start, length - start);
}

/* The arc that BLOCK leaves by as surely as a trace needs, or null.  */
static const struct arc *likely_exit(const struct planner *planner, uint32_t block)
{
    const struct graph *graph = planner->graph;
    const struct arc *best = NULL;
    for (uint32_t a = planner->adjacency.first_out[block];
         a < planner->adjacency.first_out[block + 1]; a++)
        if (!best || graph->arcs[a].count > best->count)
            best = &graph->arcs[a];
    double least = planner->limits.probability * (double)graph->blocks[block].count;
    return best && (double)best->count >= least && (double)best->count >= planner->limits.count
               ? best
               : NULL;
}

struct extent {
    uint32_t last, length;
    double size;
    double through; /* The share of its entries that reach the last block.  */
    bool is_closed; /* Every side exit leaves a loop.  */
    bool is_copyable;
};

/* Of the superblock that starts at HEAD.  If it is too large to copy, the walk may stop early.  */
static struct extent measure(const struct planner *planner, uint32_t head)
{
    const struct graph *graph = planner->graph;
    struct extent extent = {head, 0, 0, 1, true, true};
    for (uint32_t b = head; b != GRAPH_NONE && extent.is_copyable; b = planner->plan->next[b]) {
        uint32_t source = planner->source[b], next = planner->plan->next[b];
        extent.last = b;
        extent.length++;
        extent.size += size_of(planner, b);
        extent.is_copyable = extent.size <= greatest_enlargement;
        for (uint32_t a = planner->adjacency.first_out[source];
             a < planner->adjacency.first_out[source + 1]; a++) {
            const struct arc *arc = &graph->arcs[a];
            if (next != GRAPH_NONE && arc->to == planner->source[next] && arc->count)
                extent.through *= (double)arc->count / (double)graph->blocks[source].count;
            else if (arc->to != head)
                extent.is_closed &= planner->nest.left[a] != GRAPH_NONE;
        }
    }
    return extent;
}

/* The trips, for each entry, of the superblock at HEAD as a loop of its own; 0 if it is none.  */
static double trips_round(const struct planner *planner, uint32_t head, const struct extent *extent)
{
    uint32_t last = planner->source[extent->last];
    for (uint32_t a = planner->adjacency.first_out[last];
         a < planner->adjacency.first_out[last + 1]; a++) {
        const struct arc *arc = &planner->graph->arcs[a];
        if (arc->to != head || !arc->count || arc->flags & ARC_UNSPLITTABLE)
            continue;
        double again =
            extent->through * (double)arc->count / (double)planner->graph->blocks[last].count;
        return again < 1 ? 1 / (1 - again) : (double)arc->count;
    }
    return 0;
}

/* Copies TARGET, which starts at HEAD, after *LAST, and moves that to the end of the copy.  */
static bool append_if_it_pays(struct planner *planner, uint32_t *last, uint32_t head,
                              const struct extent *target, struct copied_path path, double saving)
{
    if (target->size > planner->budget ||
        !pays(planner, (struct cost_benefit){saving, target->size, 0}))
        return false;
    start_path(planner, path.kind, *last, path.count, path.share);
    for (uint32_t i = 0, b = head; i < target->length; i++, b = planner->plan->next[b])
        *last = extend_path(planner, *last, b);
    return true;
}

/* ARC leads from the superblock at HEAD, which ends at LAST, to the header of a loop.  */
static void enlarge_by_loop(struct planner *planner, uint32_t head, uint32_t last,
                            const struct arc *arc, const struct extent *loop)
{
    const struct block_facts *facts = &planner->facts[arc->to];
    double trips = trips_round(planner, arc->to, loop), count = (double)arc->count;
    if (trips >= fewest_trips_to_unroll) {
        struct copied_path path = {COPY_UNROLLED, .count = arc->count,
                                   .share = trips / (2 * trips - 1)};
        if (arc->to == head && facts->may_unroll)
            append_if_it_pays(planner, &last, head, loop, path, jump_saving * count * path.share);
        return;
    }
    /* A side exit from a peeled trip must not become a second way into the loop.  */
    if (loop_nest_goes_back(&planner->nest, arc) || !facts->may_peel || !loop->is_closed)
        return;
    for (unsigned peeled = 1; peeled < trips; peeled++) {
        struct copied_path path = {COPY_PEELED, .count = count_of(count), .share = 1};
        count *= 1 - 1 / trips;
        if (!append_if_it_pays(planner, &last, arc->to, loop, path, jump_saving * count))
            return;
    }
}

static void enlarge(struct planner *planner, uint32_t head)
{
    uint32_t last = head;
    while (planner->plan->next[last] != GRAPH_NONE)
        last = planner->plan->next[last];
    const struct arc *arc = likely_exit(planner, planner->source[last]);
    if (!arc || !planner->is_head[arc->to] || !has_side_entrance(planner, arc->to) ||
        obstacle_to_entering(planner, arc))
        return;
    struct extent target = measure(planner, arc->to);
    if (!target.is_copyable)
        return;
    if (planner->nest.is_header[arc->to])
        enlarge_by_loop(planner, head, last, arc, &target);
    else
        append_if_it_pays(planner, &last, arc->to, &target,
                          (struct copied_path){COPY_TARGET, .count = arc->count, .share = 1},
                          saving_by_parting(planner, arc));
}

void superblocks_plan(struct superblock_plan *plan, const struct graph *graph,
                      const struct block_facts *facts, struct trace_limits limits,
                      uint64_t effective_weight)
{
    struct planner planner = {
        graph,        facts,
        limits,       effective_weight,
        .plan = plan, .budget = budget_floor + budget_share * (double)graph_size(graph)};
    adjacency_init(&planner.adjacency, graph);
    loop_nest_init(&planner.nest, graph, &planner.adjacency);
    traces_select(&planner.traces, graph, limits);

    size_t n = graph->n_blocks, most = n + (size_t)(planner.budget / empty_size) + 1;
    *plan = (struct superblock_plan){.paths = XNEWVEC(struct copied_path, most - n),
                                     .originals = XNEWVEC(uint32_t, most),
                                     .next = XNEWVEC(uint32_t, most),
                                     .kept = XNEWVEC(struct kept_entrance, n)};
    planner.source = XNEWVEC(uint32_t, most);
    planner.is_head = XCNEWVEC(bool, n);
    for (uint32_t b = 0; b < n; b++) {
        planner.source[b] = b;
        plan->next[b] = GRAPH_NONE;
    }

    const struct traces *traces = &planner.traces;
    for (uint32_t t = 0; t < traces->n_traces; t++)
        form_superblocks(&planner, traces->blocks + traces->first[t],
                         traces->first[t + 1] - traces->first[t]);
    for (uint32_t i = 0; i < traces->first[traces->n_traces]; i++)
        if (planner.is_head[traces->blocks[i]])
            enlarge(&planner, traces->blocks[i]);

    free(planner.is_head);
    free(planner.source);
    traces_free(&planner.traces);
    loop_nest_free(&planner.nest);
    adjacency_free(&planner.adjacency);
}

void superblocks_free(struct superblock_plan *plan)
{
    free(plan->paths);
    free(plan->originals);
    free(plan->next);
    free(plan->kept);
}
