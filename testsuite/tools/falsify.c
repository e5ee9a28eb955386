/* falsify KIND SEED DB OUT: the functions of DB, with counts and values that no run gave.  If DB
   has late records, only they change, so that they still fit the code.

   flowing   the counts of random walks with random biases: another workload's, perhaps
   random    each count by itself, so that flow is not conserved
   extreme   likewise, from the ends of the range  */
#include "profdb/store/database.h"
#include "testsuite/unit/support/random-graph.h"

#include <err.h>
#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

enum {
    N_WALKS = 40,
    LONGEST_WALK = 2000
};

static const uint64_t extremes[] = {
    0, 0, 1, 2, 1ULL << 32, (1ULL << 48) + 1, 1ULL << 61, INT64_MAX, 1ULL << 63, UINT64_MAX};

static uint64_t extreme_count(struct rng *rng)
{
    return extremes[rng_below(rng, ARRAY_SIZE(extremes))];
}

static uint64_t random_count(struct rng *rng)
{
    return rng_one_in(rng, 5) ? 0 : rng_next(rng) >> (32 + rng_below(rng, 32));
}

static void walk(struct graph *graph, struct rng *rng)
{
    uint64_t step = 1ULL << (16 + rng_below(rng, 5)), tastes = rng_next(rng);
    graph_clear_counts(graph);
    for (unsigned i = 0; i < N_WALKS; i++)
        for (uint32_t b = GRAPH_ENTRY, length = 0; length < LONGEST_WALK; length++) {
            graph->blocks[b].count += step;
            uint32_t first = graph_first_arc(graph, b),
                     ways = graph_first_arc(graph, b + 1) - first;
            if (ways == 0)
                break;
            struct rng taste = {tastes + b};
            uint32_t usual = rng_below(&taste, ways), odds = 2U << rng_below(&taste, 6);
            struct arc *arc =
                &graph->arcs[first + (rng_one_in(rng, odds) ? rng_below(rng, ways) : usual)];
            arc->count += step;
            b = arc->to;
        }
}

/* Its usual value becomes one that it had, a small one, an extreme one, or any function.  */
static void falsify_site(struct value_site *site, const struct profile *profile, uint64_t total,
                         struct rng *rng)
{
    const struct record *other = &profile->records[rng_below(rng, profile->n_records)];
    uint64_t value = rng_one_in(rng, 2) ? rng_below(rng, 17) : extreme_count(rng);
    if (site->type == VALUE_FUNCTION && !rng_one_in(rng, 8))
        value = function_identity(other->name, other->unit);
    if (site->n_values && rng_one_in(rng, 3))
        value = site->values[rng_below(rng, site->n_values)].value;
    site->n_values = 0;
    site->total = total;
    site_add_value(site, (struct value_count){value, total - total / 8, true});
}

static void falsify(struct profile *profile, uint64_t (*count)(struct rng *), struct rng *rng)
{
    for (size_t i = 0; i < profile->n_records; i++) {
        struct graph *graph = &profile->records[i].graph;
        struct value_sites *sites = &profile->records[i].sites;
        if (!count)
            walk(graph, rng);
        for (uint32_t b = 0; count && b < graph->n_blocks; b++)
            graph->blocks[b].count = count(rng);
        for (uint32_t a = 0; count && a < graph->n_arcs; a++)
            graph->arcs[a].count = count(rng);
        /* An empty profile would be refused.  */
        if (i == 0 && graph->n_blocks > GRAPH_FIRST_BLOCK)
            graph->blocks[GRAPH_FIRST_BLOCK].count |= 1;
        for (struct value_site *site = sites->items; site < sites->items + sites->count; site++)
            falsify_site(site, profile, count ? count(rng) : graph->blocks[site->block].count, rng);
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: falsify flowing|random|extreme SEED DB OUT");
    uint64_t (*count)(struct rng *) = strcmp(argv[1], "random") == 0    ? random_count
                                      : strcmp(argv[1], "extreme") == 0 ? extreme_count
                                                                        : NULL;
    if (!count && strcmp(argv[1], "flowing") != 0)
        errx(2, "unknown kind '%s'", argv[1]);
    struct rng rng = {strtoull(argv[2], NULL, 10)};
    struct profile profile = {0};
    struct writer bytes = {0};
    char *error;
    if (!database_load(argv[3], &profile, &error))
        errx(1, "%s", error);
    falsify(profile.late ? profile.late : &profile, count, &rng);
    merged_encode(&bytes, &profile, 0);
    if (!file_replace(argv[4], bytes.data, bytes.size, &error))
        errx(1, "%s", error);
    free(bytes.data);
    profile_free(&profile);
    return 0;
}
