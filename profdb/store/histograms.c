#include "profdb/store/histograms.h"

#include "profdb/graph/graph.h"

/* A value with less than one part in this many of its site's samples is noise.  */
static const uint64_t rare_parts = 50;

void histograms_read(struct histograms *histograms, uint64_t n_sites, uint64_t number,
                     struct value_site *site)
{
    site->total = histograms->sites[number].total.now;
    const struct histogram_entry *next =
        histograms_entry(histograms, n_sites, histograms->sites[number].first);
    /* Threads that race can pass the limit by a few, and a damaged list may be a ring.  */
    for (unsigned length = 0; next && length < 2 * SITE_VALUE_LIMIT; length++) {
        site_add_value(site,
                       (struct value_count){next->value, next->weight.now, next->is_constant != 0});
        next = histograms_entry(histograms, n_sites, next->next);
    }
}

/* The samples give the shares, and the block's count the scale.  */
static void scale_site(struct value_site *site, uint64_t executions)
{
    /* A run that goes on, or a reset, may leave the total short.  */
    uint64_t sum = 0;
    for (uint32_t i = 0; i < site->n_values; i++)
        sum = count_add(sum, site->values[i].count);
    uint64_t total = sum > site->total ? sum : site->total;
    uint32_t n_kept = 0;
    for (uint32_t i = 0; i < site->n_values; i++) {
        struct value_count scaled = site->values[i];
        scaled.count = count_of((double)scaled.count / (double)total * (double)executions);
        if (scaled.count && site->values[i].count >= total / rare_parts)
            site->values[n_kept++] = scaled;
    }
    site->n_values = n_kept;
    site->total = total ? executions : 0;
}

void histograms_scale(struct record *record)
{
    for (uint32_t i = 0; i < record->sites.count; i++) {
        struct value_site *site = &record->sites.items[i];
        scale_site(site, record->graph.blocks[site->block].count);
    }
}
