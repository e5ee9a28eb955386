/* The samples decide what is hot.  The prior gives the values, as far as their sites are still
   there; the ways of code that is too rare to be sampled; and which functions never run.  */
#include "profdb/profile/prior.h"

#include "profdb/graph/graph.h"
#include "profdb/profile/privacy.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the fresh profile's weight: what the prior's counts weigh in all, and at most in one function
   that the samples missed, which therefore cannot be hot now.  */
static const double prior_share = 0.02, greatest_unseen_share = 2e-5;

/* Of the heaviest body of the function, unless one is FRESH's own.  */
static struct record *find_earlier(const struct profile *prior, const struct record *fresh)
{
    size_t low = 0;
    for (size_t high = prior->n_records; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(prior->records[middle].name, fresh->name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    struct record *best = NULL;
    for (struct record *each = prior->records + low;
         each < prior->records + prior->n_records && strcmp(each->name, fresh->name) == 0; each++) {
        if (record_compare(each, fresh) == 0)
            return each;
        if (strcmp(lbasename(each->file), lbasename(fresh->file)) == 0 &&
            (!best || graph_weight(&each->graph) > graph_weight(&best->graph)))
            best = each;
    }
    return best;
}

/* Targets that were seen now are better than old ones.  An edit may have moved the parameters
 * about. */
static void take_values(struct record *fresh, const struct record *earlier)
{
    for (uint32_t i = 0; i < fresh->sites.count; i++) {
        struct value_site *site = &fresh->sites.items[i];
        const struct value_site *old = sites_find(&earlier->sites, site->key);
        if (!old || !old->total || site->n_values ||
            (site->name && (!old->name || strcmp(site->name, old->name) != 0)))
            continue;
        site->total = fresh->graph.blocks[site->block].count;
        for (uint32_t v = 0; v < old->n_values; v++) {
            struct value_count value = old->values[v];
            value.count = (uint64_t)(site_share(old, value.count) * (double)site->total);
            if (value.count)
                site_add_value(site, value);
        }
    }
}

/* Rounding must not leave a block with less than its arcs.  */
static void add_counts(struct graph *graph, const struct graph *earlier, double factor)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        graph->arcs[a].count = count_add(graph->arcs[a].count,
                                         count_of(ceil(factor * (double)earlier->arcs[a].count)));
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        uint64_t in = graph_inflow(graph, &adjacency, b), out = graph_outflow(graph, &adjacency, b);
        graph->blocks[b].count = in > out ? in : out;
    }
    adjacency_free(&adjacency);
}

double profile_take_prior(struct profile *fresh, struct profile *prior)
{
    double weight = (double)profile_summary(fresh).weight, known = 0;
    double factor = prior_share * weight / fmax((double)profile_summary(prior).weight, 1);
    for (struct record *record = fresh->records; record < fresh->records + fresh->n_records;
         record++) {
        const struct record *earlier = find_earlier(prior, record);
        if (!earlier)
            continue;
        double own = (double)graph_weight(&record->graph),
               old = (double)graph_weight(&earlier->graph);
        known += own;
        if (!(record->flags & RECORD_ESTIMATED))
            continue;
        bool is_same = record_compare(earlier, record) == 0;
        if (is_same && old > 0)
            add_counts(&record->graph, &earlier->graph,
                       fmin(factor, fmax(prior_share * own, greatest_unseen_share * weight) / old));
        if (is_same && own == 0 && record_never_ran(earlier))
            record->flags = record->samples = 0;
        take_values(record, earlier);
    }
    uint64_t whole = profile_summary(fresh).weight;
    for (size_t i = 0; i < fresh->n_records; i++)
        drop_private_values(&fresh->records[i], whole);
    profile_free(prior);
    return weight > 0 ? known / weight : 0;
}
