/* SPDX-License-Identifier: MIT-0

   The part of an arena that holds captured values (doc/format-raw.md).  Each site has a list of its
   values.  Threads only ever add to the weights, so the sums are the same in whatever order they
   ran.  */
#ifndef ARCPROF_HISTOGRAM_FORMAT_H
#define ARCPROF_HISTOGRAM_FORMAT_H

#include <stdatomic.h>
#include <stdint.h>

enum {
    /* Every site can have the first number of values, and while there is room the second.  */
    ASSURED_VALUES = 3,
    SITE_VALUE_LIMIT = 128,
    /* The room for values: for each site, and besides.  */
    ROOM_FOR_A_SITE = 6,
    SPARE_ROOM = 2048
};

/* In executions: a capture stands for all those up to the next.  */
struct histogram_weight {
    _Atomic uint64_t now;
    uint64_t kept; /* What a reset by the program goes back to.  */
};

/* Values are numbered from 1, and 0 ends a list.  */
struct histogram {
    struct histogram_weight total;
    _Atomic uint64_t first;
};

struct histogram_entry {
    struct histogram_weight weight;
    uint64_t value;
    uint32_t next;
    uint32_t is_constant; /* Of the program's source.  */
};

struct histograms {
    _Atomic uint64_t resets;
    _Atomic uint64_t n_values; /* Ever asked for, so it may pass the room.  */
    struct histogram sites[];
    /* The values follow.  */
};

static inline uint64_t histograms_room(uint64_t n_sites)
{
    return n_sites ? SPARE_ROOM + ROOM_FOR_A_SITE * n_sites : 0;
}

static inline uint64_t histograms_size(uint64_t n_sites)
{
    return sizeof(struct histograms) + n_sites * sizeof(struct histogram) +
           histograms_room(n_sites) * sizeof(struct histogram_entry);
}

/* Null if there is no value with this NUMBER.  */
static inline struct histogram_entry *histograms_entry(struct histograms *histograms,
                                                       uint64_t n_sites, uint64_t number)
{
    struct histogram_entry *values = (void *)(histograms->sites + n_sites);
    return number - 1 < histograms_room(n_sites) ? &values[number - 1] : 0;
}

enum histograms_command {
    HISTOGRAMS_KEEP,   /* Notes the weights, for a later reset.  */
    HISTOGRAMS_FORGET, /* Notes zeros instead.  */
    HISTOGRAMS_RESET
};

static inline void weight_command(struct histogram_weight *weight, enum histograms_command command)
{
    if (command == HISTOGRAMS_RESET)
        weight->now = weight->kept;
    else
        weight->kept = command == HISTOGRAMS_KEEP ? weight->now : 0;
}

static inline void histograms_command(struct histograms *histograms, uint64_t n_sites,
                                      enum histograms_command command)
{
    histograms->resets += command == HISTOGRAMS_RESET;
    for (uint64_t i = 0; i < n_sites; i++)
        weight_command(&histograms->sites[i].total, command);
    for (uint64_t number = 1; number <= histograms->n_values && number <= histograms_room(n_sites);
         number++)
        weight_command(&histograms_entry(histograms, n_sites, number)->weight, command);
}

#endif
