/* Version 1 to 2:

   - An arena had one table of five values for each site, in place of lists.
   - Any value was kept.
   - Records gained a section and two roles, so those of version 1 are read as they are.  */
#include "profdb/store/migrate.h"

#include "profdb/store/histograms.h"
#include "runtime/histogram-format.h"

#include <string.h>

enum {
    V1_ENTRIES = 5
};

/* The sites' tables were followed by as many again, for a reset to go back to.  */
struct v1_table {
    uint64_t total;
    struct {
        uint64_t value, weight, rank;
    } entries[V1_ENTRIES];
};

static uint64_t v1_histograms_size(const struct arcprof_raw_header *header)
{
    return 2 * header->n_sites * sizeof(struct v1_table);
}

struct arena_layout stored_arena_layout(const struct arcprof_raw_header *header)
{
    return header->version == 1 ? arena_layout_with(header, v1_histograms_size(header))
                                : arena_layout(header);
}

void stored_histograms_read(const struct arena *arena, uint64_t number, struct value_site *site)
{
    if (arena->header->version != 1) {
        histograms_read(arena->histograms, arena->header->n_sites, number, site);
        return;
    }
    struct v1_table table = ((const struct v1_table *)arena->histograms)[number];
    site->total = table.total;
    for (unsigned i = 0; i < V1_ENTRIES; i++)
        site_add_value(
            site, (struct value_count){table.entries[i].value, table.entries[i].weight, false});
}

void stored_histograms_clear(const struct arena *arena)
{
    if (arena->header->version == 1) {
        memset(arena->histograms, 0, v1_histograms_size(arena->header));
        return;
    }
    histograms_command(arena->histograms, arena->header->n_sites, HISTOGRAMS_FORGET);
    histograms_command(arena->histograms, arena->header->n_sites, HISTOGRAMS_RESET);
    /* A thread that is running may be adding to a list.  */
    if (arena_users(arena))
        return;
    uint64_t n_sites = arena->header->n_sites, n_values = arena->histograms->n_values;
    for (uint64_t i = 0; i < n_sites; i++)
        arena->histograms->sites[i].first = 0;
    for (uint64_t number = 1; number <= n_values && number <= histograms_room(n_sites); number++)
        memset(histograms_entry(arena->histograms, n_sites, number), 0,
               sizeof(struct histogram_entry));
    arena->histograms->n_values = 0;
}

bool keeps_every_value(uint64_t version)
{
    return version == 1;
}
