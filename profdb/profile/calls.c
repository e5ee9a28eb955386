/* A direct call is made as often as its block runs.  An indirect one goes to the targets that its
   value site saw.  A function's size is that of its blocks that ran, since the others are split
   off.  */
#include "profdb/profile/calls.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/values.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* For each of the instructions that GCC estimates, and for a function's prologue and padding.  */
static const uint64_t instruction_bytes = 4, function_bytes = 16;
/* Instructions.  A leaf of this size is inlined wherever its body is in sight.  */
static const uint64_t small_leaf = 30;
/* How far up its callers an inlined function's indirect calls are traced.  */
static const unsigned greatest_inline_depth = 8;

struct body {
    uint64_t key, weight;
    const struct record *record;
};

struct builder {
    struct calls *calls;
    struct body *bodies; /* Those that ran, by key and then heaviest first.  */
    size_t n_bodies, arc_capacity;
};

static int heaviest_of_each_key(const void *left, const void *right)
{
    const struct body *a = left, *b = right;
    int order = by_first_word(a, b);
    order = order ? order : ORDER(b->weight, a->weight);
    return order ? order : record_compare(a->record, b->record);
}

static uint32_t find_node(const struct calls *calls, uint64_t key)
{
    const struct call_node *nodes = calls->graph.nodes;
    const struct call_node *found =
        bsearch(&key, nodes, calls->graph.n_nodes, sizeof *nodes, by_first_word);
    return found ? (uint32_t)(found - nodes) : GRAPH_NONE;
}

static uint32_t clamp_size(uint64_t bytes)
{
    return bytes < INT32_MAX ? (uint32_t)bytes : INT32_MAX;
}

static uint64_t bytes_that_ran(const struct record *record)
{
    uint64_t size = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < record->graph.n_blocks; b++)
        size += record->graph.blocks[b].count ? record->graph.blocks[b].size : 0;
    return size * instruction_bytes;
}

static struct builder make_nodes(struct calls *calls, const struct profile *part)
{
    struct builder builder = {calls, XNEWVEC(struct body, part->n_records), 0, 0};
    for (size_t i = 0; i < part->n_records; i++) {
        const struct record *record = &part->records[i];
        uint64_t key = function_identity(record->name, record_is_late(record) ? 0 : record->unit);
        builder.bodies[builder.n_bodies] = (struct body){key, graph_weight(&record->graph), record};
        builder.n_bodies += builder.bodies[builder.n_bodies].weight > 0;
    }
    qsort(builder.bodies, builder.n_bodies, sizeof *builder.bodies, heaviest_of_each_key);

    size_t most = builder.n_bodies;
    *calls = (struct calls){{.nodes = XNEWVEC(struct call_node, most)},
                            XNEWVEC(const struct record *, most),
                            XCNEWVEC(uint64_t, most),
                            XCNEWVEC(size_t, most + 1)};
    struct call_graph *graph = &calls->graph;
    for (const struct body *body = builder.bodies; body < builder.bodies + most; body++) {
        if (body == builder.bodies || body->key != body[-1].key) {
            const struct record *record = body->record;
            uint64_t bytes = record->bytes ? record->bytes : bytes_that_ran(record);
            calls->records[graph->n_nodes] = record;
            graph->nodes[graph->n_nodes++] =
                (struct call_node){body->key, 0, clamp_size(bytes + function_bytes)};
        }
        uint32_t node = graph->n_nodes - 1;
        graph->nodes[node].weight = count_add(graph->nodes[node].weight, body->weight);
        calls->entries[node] = count_add(calls->entries[node], record_entry_count(body->record));
    }
    return builder;
}

static void add_arc(struct builder *builder, uint32_t caller, uint32_t callee, uint64_t count)
{
    struct call_graph *graph = &builder->calls->graph;
    if (caller == GRAPH_NONE || callee == GRAPH_NONE || count == 0)
        return;
    if (graph->n_arcs == builder->arc_capacity) {
        builder->arc_capacity = 2 * builder->arc_capacity + 64;
        graph->arcs = XRESIZEVEC(struct call_arc, graph->arcs, builder->arc_capacity);
    }
    graph->arcs[graph->n_arcs++] = (struct call_arc){caller, callee, count};
}

/* Whether a call of CALLEE from CALLER will vanish.  A larger callee may vanish too, but then the
   order has put it beside its caller, where its code ends up anyway.  */
static bool will_be_inlined(const struct record *caller, const struct record *callee)
{
    const char *suffix = strrchr(lbasename(callee->file), '.');
    bool is_in_header = !suffix || suffix[1] == 'h';
    return callee->traits & TRAIT_INLINABLE && callee->n_calls == 0 &&
           graph_size(&callee->graph) <= small_leaf &&
           (is_in_header || strcmp(caller->file, callee->file) == 0);
}

/* Moves the share of CALLEE that COUNT of its entries stand for into CALLER.  */
static void inline_call(struct calls *calls, uint32_t caller, uint32_t callee, uint64_t count)
{
    struct call_node *from = &calls->graph.nodes[callee], *to = &calls->graph.nodes[caller];
    uint64_t *entries = &calls->entries[callee];
    count = count < *entries ? count : *entries;
    uint64_t weight = count == *entries ? from->weight : from->weight / *entries * count;
    from->weight -= weight;
    *entries -= count;
    to->weight = count_add(to->weight, weight);
    to->size = clamp_size((uint64_t)to->size + bytes_that_ran(calls->records[callee]));
}

static void add_direct_calls(struct builder *builder, uint32_t caller, const struct record *record)
{
    for (uint32_t i = 0; i < record->n_calls; i++) {
        const struct call *call = &record->calls[i];
        uint32_t callee = find_node(builder->calls, call->callee);
        uint64_t count = record->graph.blocks[call->block].count;
        if (callee != GRAPH_NONE && count &&
            will_be_inlined(record, builder->calls->records[callee]))
            inline_call(builder->calls, caller, callee, count);
        else
            add_arc(builder, caller, callee, count);
    }
}

/* NAMED has the identities of the sites' values.  If it is not the graph being built, the two
   agree only on names.  */
static void add_indirect_calls(struct builder *builder, uint32_t caller,
                               const struct record *record, const struct calls *named)
{
    for (uint32_t s = 0; s < record->sites.count; s++) {
        const struct value_site *site = &record->sites.items[s];
        for (uint32_t v = 0; site->kind == VALUE_TARGET && v < site->n_values; v++) {
            uint32_t callee = find_node(named, site->values[v].value);
            if (callee != GRAPH_NONE && named != builder->calls)
                callee = find_node(builder->calls, name_hash(named->records[callee]->name));
            add_arc(builder, caller, callee, site->values[v].count);
        }
    }
}

/* Brings each caller's arcs together, in the order in which they were added.  */
static void finish(struct builder *builder)
{
    struct call_graph *graph = &builder->calls->graph;
    size_t *first = builder->calls->first_arc;
    for (size_t a = 0; a < graph->n_arcs; a++)
        first[graph->arcs[a].caller]++;
    for (uint32_t n = 0; n < graph->n_nodes; n++)
        first[n + 1] += first[n];
    struct call_arc *grouped = XNEWVEC(struct call_arc, graph->n_arcs);
    for (size_t a = graph->n_arcs; a-- > 0;)
        grouped[--first[graph->arcs[a].caller]] = graph->arcs[a];
    free(graph->arcs);
    graph->arcs = grouped;
    free(builder->bodies);
}

static void add_own_calls(struct builder *builder)
{
    for (size_t i = 0; i < builder->n_bodies; i++) {
        uint32_t caller = find_node(builder->calls, builder->bodies[i].key);
        add_direct_calls(builder, caller, builder->bodies[i].record);
        add_indirect_calls(builder, caller, builder->bodies[i].record, builder->calls);
    }
}

void calls_estimate(struct calls *calls, const struct profile *profile)
{
    struct builder builder = make_nodes(calls, profile);
    add_own_calls(&builder);
    finish(&builder);
}

/* For each node: the arc by which it is called most, or null.  */
static const struct call_arc **find_commonest_calls(const struct call_graph *graph)
{
    const struct call_arc **commonest = XCNEWVEC(const struct call_arc *, graph->n_nodes);
    for (const struct call_arc *arc = graph->arcs; arc < graph->arcs + graph->n_arcs; arc++)
        if (arc->caller != arc->callee &&
            (!commonest[arc->callee] || arc->count > commonest[arc->callee]->count))
            commonest[arc->callee] = arc;
    return commonest;
}

void calls_as_emitted(struct calls *calls, const struct profile *profile, const struct calls *early)
{
    struct builder builder = make_nodes(calls, profile->late);
    add_own_calls(&builder);

    const struct call_arc **commonest = find_commonest_calls(&early->graph);
    for (uint32_t n = 0; n < early->graph.n_nodes; n++) {
        uint32_t host = n, caller = find_node(calls, name_hash(early->records[n]->name));
        for (unsigned depth = 0;
             caller == GRAPH_NONE && commonest[host] && depth < greatest_inline_depth; depth++) {
            host = commonest[host]->caller;
            caller = find_node(calls, name_hash(early->records[host]->name));
        }
        add_indirect_calls(&builder, caller, early->records[n], early);
    }
    free(commonest);
    finish(&builder);
}

void calls_free(struct calls *calls)
{
    free(calls->graph.nodes);
    free(calls->graph.arcs);
    free(calls->records);
    free(calls->entries);
    free(calls->first_arc);
}
