/* From probabilities to counts.

   Probabilities alone will not do.  In a loop that is entered once and runs a billion times, one
   new exit estimated at 1% leaves a hundred trips.  Old counts alone will not do either: they
   would undo an inverted test.  So each paired block is an "anchor" that keeps its old count,
   adjusted only for what the changed branches before it now send differently.

   To know that, two flows are carried forward together.  One follows the branches as they are
   "now".  The other follows them as they "were", and takes the old count at each anchor.  They
   part at a changed branch and agree again where its arms join.  A new branch treats both alike,
   so it never moves an anchor.

   A sweep visits the blocks in order; loops without an anchor need several.  The result nearly
   balances, and flow inference then trims the estimates to fit the anchors.

   The cost is at most MAX_SWEEPS passes over the graph, and one inference.  */
#include "profdb/match/transfer.h"

#include "profdb/infer/infer.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

enum {
    /* A new loop gains a trip with each sweep, and GCC estimates at most a hundred.  */
    MAX_SWEEPS = 128,
    /* However anchors object, an arc into new code keeps one part in this many of its estimate:
       enough not to look cold, and too little to drain the code that is known to be hot.  */
    FLOOR_DIVISOR = 16
};

/* The relative change in a sweep below which a count has settled.  */
#define SETTLED 1e-4
/* The relative difference between the two flows that rounding alone may cause.  */
#define ROUNDING 1e-9
/* The least part of its count that a loop keeps while it is entered at all.  A row of doubtful
   tests, each losing a share to its estimate, must not make the hot loop after them look cold.  */
#define LEAST_LOOP_SHARE 0.125

struct flow {
    double now, was;
};

/* What a sweep sent into a loop, and what estimated arcs would have taken out of it.  */
struct loop_traffic {
    double entries, estimated_exits;
};

struct transfer {
    const struct pairing *pairing;
    const struct loop_nest *nest;
    const struct branches *branches;
    struct graph *graph;
    struct flow *block_flow, *arc_flow;
    struct loop_traffic *traffic; /* For each header.  */
    double *exit_scale;           /* For each header: the factor on its estimated exits.  */
    struct block_leaks *leaks;    /* For each block: those of its partner.  */
    double hottest;               /* The largest old count.  */
};

static const struct block *old_block(const struct transfer *transfer, uint32_t b)
{
    uint32_t partner = transfer->pairing->current.partner[b];
    return partner == GRAPH_NONE ? NULL : &transfer->pairing->old.graph->blocks[partner];
}

static struct block_leaks old_leaks(const struct pairing *pairing, uint32_t b)
{
    const struct version *old = &pairing->old;
    uint32_t partner = pairing->current.partner[b];

    if (b < GRAPH_FIRST_BLOCK || partner == GRAPH_NONE)
        return (struct block_leaks){0};
    uint64_t count = old->graph->blocks[partner].count;
    struct block_leaks leaks = {
        count_subtract(count, graph_inflow(old->graph, &old->adjacency, partner)),
        count_subtract(count, graph_outflow(old->graph, &old->adjacency, partner))};
    /* Control stopped there only for want of a way on, and now there is one.  */
    if (version_out_degree(old, partner) == 0 && version_out_degree(&pairing->current, b) > 0)
        leaks.departures = 0;
    return leaks;
}

/* The count of a block that would run BASE times but for changed branches, which send it IN.  */
static double adjust_block(double base, struct flow in)
{
    if (in.now < in.was)
        return base * (in.now / in.was);
    /* A ratio would explode where little used to arrive.  And what the block gains on one arc, it
       may have lost on another that is gone.  */
    return fmax(base, fmin(in.now, base + in.now - in.was));
}

/* The same for a header, where IN enters the loop.  It keeps its trips for each entry, short of
   outrunning everything that training saw.  */
static double adjust_loop(const struct transfer *transfer, double base, struct flow in)
{
    if (in.now == 0)
        return 0;
    double limit = fmax(base, transfer->hottest);
    double scaled = in.was > 0 ? base * fmax(in.now / in.was, LEAST_LOOP_SHARE) : limit;
    return fmax(in.now, fmin(scaled, limit));
}

static struct flow flow_of_block(const struct transfer *transfer, uint32_t b)
{
    const struct adjacency *adjacency = &transfer->pairing->current.adjacency;
    const struct block *old = old_block(transfer, b);
    struct flow in = {0}, back = {0};

    for (uint32_t i = adjacency->first_in[b]; i < adjacency->first_in[b + 1]; i++) {
        uint32_t a = adjacency->in_arcs[i];
        bool goes_back = loop_nest_goes_back(transfer->nest, &transfer->graph->arcs[a]);
        struct flow *sum = goes_back ? &back : &in;
        sum->now += transfer->arc_flow[a].now;
        sum->was += transfer->arc_flow[a].was;
    }

    /* Back arcs play no part in an adjustment, or a changed branch in a loop would compound.  */
    double base = old ? old->count : in.was + back.was;
    if (fabs(in.now - in.was) <= ROUNDING * in.was)
        return (struct flow){base, base};
    if (base == 0)
        return (struct flow){in.now > in.was ? in.now - in.was + back.now : 0, 0};
    if (transfer->nest->is_header[b])
        return (struct flow){adjust_loop(transfer, base, in), base};
    return (struct flow){adjust_block(base, in), base};
}

static bool is_estimated_exit(const struct transfer *transfer, uint32_t a)
{
    return transfer->branches->odds[a].estimated && transfer->nest->left[a] != GRAPH_NONE;
}

static double scale_of_arc(const struct transfer *transfer, uint32_t a)
{
    return is_estimated_exit(transfer, a) ? transfer->exit_scale[transfer->nest->left[a]] : 1;
}

static void send_onwards(struct transfer *transfer, uint32_t b)
{
    const uint32_t *first_out = transfer->pairing->current.adjacency.first_out;
    const struct arc_odds *odds = transfer->branches->odds;
    const struct loop_nest *nest = transfer->nest;
    struct flow out = transfer->block_flow[b];
    double total = 0;

    if (transfer->leaks[b].departures > 0) {
        double staying = 1 - transfer->leaks[b].departures / out.was;
        out = (struct flow){out.now * staying, out.was * staying};
    }
    for (uint32_t a = first_out[b]; a < first_out[b + 1]; a++)
        total += odds[a].probability * scale_of_arc(transfer, a);
    for (uint32_t a = first_out[b]; a < first_out[b + 1]; a++) {
        double p = odds[a].probability;
        double share = total > 0 ? p * scale_of_arc(transfer, a) / total : p;
        double former = odds[a].former == p ? share : odds[a].former;
        transfer->arc_flow[a] = (struct flow){out.now * share, out.was * former};
        if (is_estimated_exit(transfer, a))
            transfer->traffic[nest->left[a]].estimated_exits += out.now * p;
        if (nest->entered[a] != GRAPH_NONE)
            transfer->traffic[nest->entered[a]].entries += out.now * share;
    }
}

static bool has_moved(double before, double after)
{
    return fabs(after - before) > SETTLED * before;
}

/* A loop cannot be left more often than it is entered, whatever the estimates say.  Returns
   whether the limits changed.  */
static bool limit_estimated_exits(struct transfer *transfer)
{
    bool moved = false;

    for (uint32_t b = 0; b < transfer->graph->n_blocks; b++) {
        struct loop_traffic loop = transfer->traffic[b];
        double scale =
            loop.estimated_exits > loop.entries ? loop.entries / loop.estimated_exits : 1;
        moved |= has_moved(transfer->exit_scale[b], scale);
        transfer->exit_scale[b] = scale;
        transfer->traffic[b] = (struct loop_traffic){0};
    }
    return moved;
}

/* Returns whether another is needed.  */
static bool sweep(struct transfer *transfer)
{
    bool moved = false;

    for (uint32_t i = 0; i < transfer->graph->n_blocks; i++) {
        uint32_t b = transfer->nest->order[i];
        struct flow flow = flow_of_block(transfer, b);
        moved |= has_moved(transfer->block_flow[b].now, flow.now);
        transfer->block_flow[b] = flow;
        send_onwards(transfer, b);
    }
    return limit_estimated_exits(transfer) || moved;
}

/* Whether block B runs as often as it did.  Its counts are then copied, since a double cannot
   hold the larger ones.  */
static bool is_unmoved(const struct transfer *transfer, uint32_t b)
{
    const struct block *old = old_block(transfer, b);
    return old && transfer->block_flow[b].now == (double)old->count;
}

static void write_block(struct transfer *transfer, uint32_t b, uint8_t *trust)
{
    const struct block *old = old_block(transfer, b);
    struct flow flow = transfer->block_flow[b];
    uint64_t *departures = &transfer->leaks[b].departures;

    if (is_unmoved(transfer, b)) {
        transfer->graph->blocks[b].count = old->count;
    } else {
        transfer->graph->blocks[b].count = count_of(flow.now);
        if (flow.now < flow.was)
            *departures = count_of(*departures * (flow.now / flow.was));
    }
    /* The exit's count follows from the entry's and the leaks.  */
    *trust = b == GRAPH_EXIT ? TRUST_NONE : old ? TRUST_LIKELY : TRUST_GUESSED;
}

static void write_arc(struct transfer *transfer, uint32_t a, uint8_t *trust, uint64_t *floor)
{
    const struct version *current = &transfer->pairing->current;
    const struct arc_odds *odds = &transfer->branches->odds[a];
    struct arc *arc = &transfer->graph->arcs[a];

    if (transfer->branches->verdicts[arc->from] == BRANCH_KEPT && is_unmoved(transfer, arc->from))
        arc->count = transfer->pairing->old.graph->arcs[odds->old_arc].count;
    else
        arc->count = count_of(transfer->arc_flow[a].now);

    bool is_known = old_block(transfer, arc->from) && !odds->estimated;
    *trust = a == 0 ? TRUST_MEASURED : is_known ? TRUST_LIKELY : TRUST_GUESSED;

    /* A count of 1 gets no floor: it may be the only way out that a hot loop ever takes.  */
    bool enters_new_code = !old_block(transfer, version_skip_empty(current, arc->to));
    *floor = odds->estimated && enters_new_code && arc->count > 1
                 ? (arc->count - 1) / FLOOR_DIVISOR + 1
                 : 0;
}

static void write_consistent_counts(struct transfer *transfer)
{
    struct graph *graph = transfer->graph;
    uint8_t *block_trust = XNEWVEC(uint8_t, graph->n_blocks);
    uint8_t *arc_trust = XNEWVEC(uint8_t, graph->n_arcs);
    uint64_t *floors = XNEWVEC(uint64_t, graph->n_arcs);

    for (uint32_t b = 0; b < graph->n_blocks; b++)
        write_block(transfer, b, &block_trust[b]);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        write_arc(transfer, a, &arc_trust[a], &floors[a]);
    infer_flow_with_hints(graph, &(struct evidence){block_trust, arc_trust, false},
                          &(struct flow_hints){transfer->leaks, floors});

    free(floors);
    free(arc_trust);
    free(block_trust);
}

void transfer_counts(struct graph *current, const struct pairing *pairing,
                     const struct loop_nest *nest, const struct branches *branches)
{
    struct transfer transfer = {.pairing = pairing,
                                .nest = nest,
                                .branches = branches,
                                .graph = current,
                                .block_flow = XCNEWVEC(struct flow, current->n_blocks),
                                .arc_flow = XCNEWVEC(struct flow, current->n_arcs),
                                .traffic = XCNEWVEC(struct loop_traffic, current->n_blocks),
                                .exit_scale = XNEWVEC(double, current->n_blocks),
                                .leaks = XNEWVEC(struct block_leaks, current->n_blocks)};

    for (uint32_t b = 0; b < pairing->old.graph->n_blocks; b++)
        transfer.hottest = fmax(transfer.hottest, pairing->old.graph->blocks[b].count);
    for (uint32_t b = 0; b < current->n_blocks; b++) {
        transfer.exit_scale[b] = 1;
        transfer.leaks[b] = old_leaks(pairing, b);
    }

    for (int n_sweeps = 0; n_sweeps < MAX_SWEEPS; n_sweeps++)
        if (!sweep(&transfer))
            break;
    write_consistent_counts(&transfer);

    free(transfer.block_flow);
    free(transfer.arc_flow);
    free(transfer.traffic);
    free(transfer.exit_scale);
    free(transfer.leaks);
}
