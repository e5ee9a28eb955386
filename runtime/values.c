/* SPDX-License-Identifier: MIT-0

   Value profiling.  At a site, a thread only counts down; at zero it comes here.  Each thread has a
   summary of each site.

   Summaries are in the process's own memory.  A value is *published* to the arena only once it has
   proved common, and only if it is of a kind that a profile may hold.  What a thread publishes
   depends on its own executions alone.  */
#include "runtime/general-registers.h"

#include "runtime/include/arcprof-module.h"
#include "runtime/include/arcprof-summary.h"
#include "runtime/runtime.h"

#include <sys/mman.h>

/* An entry's mark is its value's number in the arena, or one of these.  */
static const uint32_t not_published = 0, withheld = UINT32_MAX;

struct summary {
    uint64_t epoch;
    struct value_summary values;
};

/* Those of the thread that holds one slot.  Each starts afresh for a new holder, or a reset.  */
struct summaries {
    uint64_t holder;
    struct summary sites[];
};

extern const uint64_t constants[] ARCPROF_BOUND("__start_" ARCPROF_CONSTANTS_SECTION);
extern const uint64_t constants_end[] ARCPROF_BOUND("__stop_" ARCPROF_CONSTANTS_SECTION);

static const struct arena *_Atomic destination;
static struct summaries **by_slot;
/* Those of the slots that were mapped at start-up.  */
static char *first_summaries;

size_t arcprof_values_size(void)
{
    return ARCPROF_N_SITES ? sizeof(struct summaries) + ARCPROF_N_SITES * sizeof(struct summary)
                           : 0;
}

static size_t first_size(const struct arena *arena)
{
    return (size_t)arena->n_mapped * arcprof_values_size() +
           (size_t)arena->header->n_slots * sizeof(void *);
}

void arcprof_values_open(void)
{
    const struct arena *arena = &arcprof_arena;
    by_slot = ARCPROF_N_SITES ? arcprof_map_zeros(first_size(arena)) : NULL;
    if (!by_slot)
        return;
    first_summaries = (char *)(by_slot + arena->header->n_slots);
    destination = arena;
}

void arcprof_values_attach(uint64_t slot)
{
    if (!destination)
        return;
    if (!by_slot[slot])
        by_slot[slot] = slot < destination->n_mapped
                            ? (void *)(first_summaries + slot * arcprof_values_size())
                            : arcprof_map_zeros(arcprof_values_size());
    if (!by_slot[slot] || by_slot[slot]->holder == destination->locks[slot].owner)
        return;
    by_slot[slot]->holder = destination->locks[slot].owner;

    /* The last holder's countdowns would shift this one's captures.  */
    volatile uint64_t *counters = arcprof_view(slot);
    for (const struct arcprof_unit *unit = arcprof_units; unit < arcprof_units + ARCPROF_N_UNITS;
         unit++) {
        size_t first = ARCPROF_DISTANCE(arcprof_counters, unit->counters) + unit->n_counters;
        for (size_t i = first; i < first + unit->n_countdowns; i++)
            if (counters[i])
                counters[i] = 0;
    }
}

void arcprof_values_close(void)
{
    const struct arena *arena = atomic_exchange(&destination, NULL);
    if (!arena)
        return;
    for (uint64_t slot = arena->n_mapped; slot < arena->header->n_slots; slot++)
        if (by_slot[slot])
            munmap(by_slot[slot], arcprof_values_size());
    munmap(by_slot, first_size(arena));
}

/* This thread's, or null if it has none.  */
static volatile struct value_summary *find_summary(const struct arena *arena, size_t site)
{
    uint64_t slot;
    if (!arcprof_own_slot(&slot) || !by_slot[slot])
        return NULL;
    volatile struct summary *summary = &by_slot[slot]->sites[site];
    uint64_t epoch = by_slot[slot]->holder + (arena->histograms->resets << 32);
    if (summary->epoch != epoch) {
        summary->epoch = epoch;
        summary_clear(&summary->values);
    }
    return &summary->values;
}

static bool is_source_constant(uint64_t value)
{
    for (size_t i = 0; i < ARCPROF_DISTANCE(constants, constants_end); i++)
        if (constants[i] == value)
            return true;
    return false;
}

static struct histogram_entry *numbered(const struct arena *arena, uint64_t number)
{
    return histograms_entry(arena->histograms, ARCPROF_N_SITES, number);
}

/* Threads that race may each add the value, and the reader sums them.  */
static uint32_t find_or_add(const struct arena *arena, size_t site_number, uint64_t value,
                            bool is_constant)
{
    struct histogram *site = &arena->histograms->sites[site_number];
    unsigned length = 0;
    for (uint64_t number = site->first; numbered(arena, number) && length < SITE_VALUE_LIMIT;
         number = numbered(arena, number)->next, length++)
        if (numbered(arena, number)->value == value)
            return (uint32_t)number;

    uint64_t unassured =
        histograms_room(ARCPROF_N_SITES) - ASSURED_VALUES * (uint64_t)ARCPROF_N_SITES;
    if (length >= (arena->histograms->n_values < unassured ? SITE_VALUE_LIMIT : ASSURED_VALUES))
        return withheld;
    uint64_t number = ++arena->histograms->n_values, first = site->first;
    struct histogram_entry *added = numbered(arena, number);
    if (!added)
        return withheld;
    added->value = value;
    added->is_constant = is_constant;
    do
        added->next = (uint32_t)first;
    while (!atomic_compare_exchange_weak(&site->first, &first, number));
    return (uint32_t)number;
}

static void add_weight(const struct arena *arena, uint32_t number, uint64_t weight)
{
    struct histogram_entry *published = numbered(arena, number);
    if (published)
        published->weight.now += weight;
}

static void publish(const struct arena *arena, const char *site,
                    volatile struct summary_entry *entry)
{
    uint64_t value = entry->value;
    bool is_harmless = summary_is_harmless(*site, value);
    entry->mark = is_harmless || is_source_constant(value)
                      ? find_or_add(arena, ARCPROF_SITE_NUMBER(site), value, !is_harmless)
                      : withheld;
    add_weight(arena, entry->mark, entry->weight);
}

uint64_t __arcprof_capture_value(const char *site, uint64_t value)
{
    const struct arena *arena = destination;
    if (!arena)
        return 0;
    volatile struct value_summary *summary = find_summary(arena, ARCPROF_SITE_NUMBER(site));
    if (!summary || arena->state->paused)
        return LONGEST_MEAN_GAP;
    uint64_t total = summary->total, gap = summary_gap(total);
    summary->total = total + gap;
    arena->histograms->sites[ARCPROF_SITE_NUMBER(site)].total.now += gap;

    if (*site != ARCPROF_SITE_FUNCTION || !value || (value = arcprof_identity_of((uintptr_t)value)))
        add_weight(arena, summary_add(summary, summary_value(*site, value), gap)->mark, gap);
    for (volatile struct summary_entry *entry = summary->entries;
         entry < summary->entries + ARCPROF_SITE_VALUES; entry++)
        if (entry->mark == not_published && summary_is_common(summary, entry))
            publish(arena, site, entry);
    return summary_skip(total);
}
