/* SPDX-License-Identifier: MIT-0

   Sampling values.  At a site, a thread only counts down; at zero it comes here.  Every execution
   is a sample at first, and they grow rarer as the site's total grows.  The gaps are irregular, so
   no period in the values can hide one.

   A site's table is the Space-Saving summary of Metwally, Agrawal and El Abbadi: a new value
   displaces the entry of least rank and inherits that rank.  So in whatever order values arrive,
   one with over a fifth of the weight is in the table.

   Threads write to it with no lock.  A race can lose or misplace a sample, and nothing more.  */
#include "runtime/general-registers.h"

#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

enum {
    /* The gap is this part of the executions so far, which knows a share to about 3%.  */
    GAP_DIVISOR = 128,
    /* Executions.  A sample then adds a tenth of an instruction to each.  */
    LONGEST_MEAN_GAP = 1024
};

static const struct arena *_Atomic destination;

void arcprof_sample_into(const struct arena *arena)
{
    destination = arena;
}

static uint64_t shortcuts(uint64_t dividend, uint64_t divisor)
{
    return ((divisor & (divisor - 1)) == 0 ? ARCPROF_MASK : 0) |
           (dividend / 2 < divisor ? ARCPROF_SUBTRACT : 0);
}

static void add_sample(volatile struct value_table *table, uint64_t value, uint64_t weight)
{
    unsigned chosen = 0;
    for (unsigned i = 0; i < TABLE_ENTRIES; i++) {
        if (table->entries[i].value == value) {
            chosen = i;
            break;
        }
        chosen = table->entries[i].rank < table->entries[chosen].rank ? i : chosen;
    }
    /* In this order, a kill part-way leaves no value with another's weight.  */
    if (table->entries[chosen].value != value) {
        table->entries[chosen].weight = 0;
        table->entries[chosen].value = value;
    }
    table->entries[chosen].weight += weight;
    table->entries[chosen].rank += weight;
}

uint64_t __arcprof_sample(const char *site, uint64_t value, uint64_t divisor)
{
    const struct arena *arena = destination;
    if (!arena)
        return 0;
    volatile struct value_table *table = &arena->tables[ARCPROF_SITE_NUMBER(site)];
    uint64_t total = table->total, gap = 1 + total / GAP_DIVISOR;
    gap = gap < LONGEST_MEAN_GAP ? gap : LONGEST_MEAN_GAP;
    if (arena->state->paused)
        return LONGEST_MEAN_GAP;
    table->total = total + gap;

    bool known = true;
    if (*site == ARCPROF_SAMPLE_REMAINDER)
        value = shortcuts(value, divisor);
    else if (*site == ARCPROF_SAMPLE_FUNCTION && value)
        known = (value = arcprof_identity_of((uintptr_t)value)) != 0;
    if (known)
        add_sample(table, value, gap);

    /* From the total alone, so that the same run gives the same profile.  */
    uint32_t random = (uint32_t)arcprof_mix(arcprof_mix(0, total), gap);
    return random * (2 * gap - 1) >> 32;
}
