/* SPDX-License-Identifier: MIT-0

   Value profiling.  At a site, a thread only counts down; at zero it comes here.  Every execution
   is captured at first, and captures grow rarer as the thread's total grows.  The gaps are
   irregular, so no period in the values can hide one.

   Each thread has, for each site, the Space-Saving summary of Metwally, Agrawal and El Abbadi: a
   new value displaces the entry of least rank and inherits that rank.  So in whatever order values
   arrive, one with over a fifth of the weight is in the summary.

   Summaries are in the process's own memory.  A value is *published* to the arena only once it has
   proved common, and only if it is of a kind that a profile may hold.  What a thread publishes
   depends on its own executions alone.  */
#include "runtime/general-registers.h"

#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"
#include "runtime/size-ranges.h"
#include "runtime/value-kinds.h"

#include <sys/mman.h>

enum {
    /* The gap is this part of the executions so far, which knows a share to about 3%.  */
    GAP_DIVISOR = 128,
    /* Executions.  A capture then adds a tenth of an instruction to each.  */
    LONGEST_MEAN_GAP = 1024,
    SUMMARY_ENTRIES = 5,
    /* A common value has had this many captures, and one part in this many of the weight.  */
    FEWEST_CAPTURES = 8,
    COMMON_PARTS = 32
};

/* In place of a number in the arena.  */
static const uint32_t not_published = 0, withheld = UINT32_MAX;

struct summary_entry {
    uint64_t value;
    uint64_t weight; /* Since the value last came into the summary.  */
    uint64_t rank;   /* The same, plus the rank of the entry that it displaced.  */
    uint32_t n_captures, number;
};

struct summary {
    uint64_t epoch, total;
    struct summary_entry entries[SUMMARY_ENTRIES];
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
static volatile struct summary *find_summary(const struct arena *arena, size_t site)
{
    uint64_t slot;
    if (!arcprof_own_slot(&slot) || !by_slot[slot])
        return NULL;
    volatile struct summary *summary = &by_slot[slot]->sites[site];
    uint64_t epoch = by_slot[slot]->holder + (arena->histograms->resets << 32);
    if (summary->epoch != epoch) {
        summary->epoch = epoch;
        summary->total = 0;
        for (unsigned i = 0; i < SUMMARY_ENTRIES; i++)
            summary->entries[i].rank = summary->entries[i].n_captures = 0;
    }
    return summary;
}

static volatile struct summary_entry *find_entry(volatile struct summary *summary, uint64_t value)
{
    volatile struct summary_entry *least = summary->entries;
    for (volatile struct summary_entry *entry = least; entry < summary->entries + SUMMARY_ENTRIES;
         entry++) {
        if (entry->n_captures && entry->value == value)
            return entry;
        least = entry->rank < least->rank ? entry : least;
    }
    least->weight = least->n_captures = 0;
    least->number = not_published;
    least->value = value;
    return least;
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
    bool is_harmless = *site == ARCPROF_SITE_FUNCTION || value_is_simple(value) ||
                       (*site == ARCPROF_SITE_DIVISOR_OR_SIZE && value_fits_32_bits(value));
    entry->number = is_harmless || is_source_constant(value)
                        ? find_or_add(arena, ARCPROF_SITE_NUMBER(site), value, !is_harmless)
                        : withheld;
    add_weight(arena, entry->number, entry->weight);
}

static void publish_common_values(const struct arena *arena, const char *site,
                                  volatile struct summary *summary)
{
    for (volatile struct summary_entry *entry = summary->entries;
         entry < summary->entries + SUMMARY_ENTRIES; entry++)
        if (entry->number == not_published && entry->n_captures >= FEWEST_CAPTURES &&
            entry->weight >= summary->total / COMMON_PARTS)
            publish(arena, site, entry);
}

uint64_t __arcprof_capture_value(const char *site, uint64_t value)
{
    const struct arena *arena = destination;
    if (!arena)
        return 0;
    volatile struct summary *summary = find_summary(arena, ARCPROF_SITE_NUMBER(site));
    if (!summary || arena->state->paused)
        return LONGEST_MEAN_GAP;
    uint64_t total = summary->total, gap = 1 + total / GAP_DIVISOR;
    gap = gap < LONGEST_MEAN_GAP ? gap : LONGEST_MEAN_GAP;
    summary->total = total + gap;
    arena->histograms->sites[ARCPROF_SITE_NUMBER(site)].total.now += gap;

    bool known = true;
    if (*site == ARCPROF_SITE_REMAINDER)
        value = (value & (value - 1)) == 0 ? ARCPROF_MASK : 0;
    else if (*site == ARCPROF_SITE_RANGE)
        value = range_of_size(value);
    else if (*site == ARCPROF_SITE_FUNCTION && value)
        known = (value = arcprof_identity_of((uintptr_t)value)) != 0;
    if (known) {
        volatile struct summary_entry *entry = find_entry(summary, value);
        entry->weight += gap;
        entry->rank += gap;
        entry->n_captures += entry->n_captures < FEWEST_CAPTURES;
        add_weight(arena, entry->number, gap);
    }
    if (summary->total >= FEWEST_HOT_EXECUTIONS)
        publish_common_values(arena, site, summary);

    /* From the total alone, so that the same run gives the same profile.  */
    uint32_t random = (uint32_t)arcprof_mix(arcprof_mix(0, total), gap);
    return random * (2 * gap - 1) >> 32;
}
