/* SPDX-License-Identifier: MIT-0

   The part of an arena that holds sampled values (doc/format-raw.md).  Each site has a list of its
   values.  Threads only ever add to the weights, so the sums are the same in whatever order they
   ran.  */
#ifndef ARCPROF_SAMPLES_FORMAT_H
#define ARCPROF_SAMPLES_FORMAT_H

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

/* In executions: a sample stands for all those up to the next.  */
struct sampled_weight {
    _Atomic uint64_t now;
    uint64_t kept; /* What a reset by the program goes back to.  */
};

/* Values are numbered from 1, and 0 ends a list.  */
struct sampled_site {
    struct sampled_weight total;
    _Atomic uint64_t first;
};

struct sampled_value {
    struct sampled_weight weight;
    uint64_t value;
    uint32_t next;
    uint32_t is_constant; /* Of the program's source.  */
};

struct samples {
    _Atomic uint64_t resets;
    _Atomic uint64_t n_values; /* Ever asked for, so it may pass the room.  */
    struct sampled_site sites[];
    /* The values follow.  */
};

static inline uint64_t samples_room(uint64_t n_sites)
{
    return n_sites ? SPARE_ROOM + ROOM_FOR_A_SITE * n_sites : 0;
}

static inline uint64_t samples_size(uint64_t n_sites)
{
    return sizeof(struct samples) + n_sites * sizeof(struct sampled_site) +
           samples_room(n_sites) * sizeof(struct sampled_value);
}

/* Null if there is no value with this NUMBER.  */
static inline struct sampled_value *samples_value(struct samples *samples, uint64_t n_sites,
                                                  uint64_t number)
{
    struct sampled_value *values = (void *)(samples->sites + n_sites);
    return number - 1 < samples_room(n_sites) ? &values[number - 1] : 0;
}

enum samples_command {
    SAMPLES_KEEP,   /* Notes the weights, for a later reset.  */
    SAMPLES_FORGET, /* Notes zeros instead.  */
    SAMPLES_RESET
};

static inline void weight_command(struct sampled_weight *weight, enum samples_command command)
{
    if (command == SAMPLES_RESET)
        weight->now = weight->kept;
    else
        weight->kept = command == SAMPLES_KEEP ? weight->now : 0;
}

static inline void samples_command(struct samples *samples, uint64_t n_sites,
                                   enum samples_command command)
{
    samples->resets += command == SAMPLES_RESET;
    for (uint64_t i = 0; i < n_sites; i++)
        weight_command(&samples->sites[i].total, command);
    for (uint64_t number = 1; number <= samples->n_values && number <= samples_room(n_sites);
         number++)
        weight_command(&samples_value(samples, n_sites, number)->weight, command);
}

#endif
