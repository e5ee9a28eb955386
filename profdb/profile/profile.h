/* A whole profile in memory.  */
#ifndef ARCPROF_PROFILE_PROFILE_H
#define ARCPROF_PROFILE_PROFILE_H

#include "profdb/profile/record.h"

/* How the counts came about.  Each of these adds up in a merge.  */
struct training {
    uint64_t runs;          /* Starts of instrumented executables.  */
    uint64_t library_loads; /* Starts of instrumented shared libraries.  */
    uint64_t unfinished;    /* Starts and forks that had not reached the end of exit.  */
    uint64_t shortfalls;    /* Times that a slot or the disk was lacking: counts may be short.  */
    uint64_t refining_runs; /* Starts of modules that count late records; not in the first two.  */
};

/* What a compile needs to know of the records that it does not read.  */
struct summary {
    uint64_t weight;      /* The sum of all block counts.  */
    uint64_t hot_weight;  /* The weight of the lightest hot function.  */
    uint64_t max_count;   /* The greatest block count.  */
    uint64_t late_weight; /* That of the late records, which are in none of the above.  */
};

/* Starts zeroed.  */
struct profile {
    struct training training;
    size_t n_records, capacity;
    struct record *records;
    struct htab *positions; /* While adding: where each record is.  */
    /* The late records, if there are any.  They are kept apart because they count the same
       executions again, and because nothing that shapes their graphs may depend on them.  */
    struct profile *late;
};

/* Takes RECORD over, and sums it with its equal if there is one.  */
void profile_add(struct profile *profile, struct record *record);

/* Adds all of ADDEND, its counts multiplied by WEIGHT, and frees it.  */
void profile_absorb(struct profile *profile, struct profile *addend, uint64_t weight);

/* Puts the records into the canonical order.  */
void profile_sort(struct profile *profile);

/* Among functions with these WEIGHTS, which it sorts.  */
uint64_t lightest_hot_weight(uint64_t *weights, size_t count);

struct summary profile_summary(const struct profile *profile);

/* The weight against which a change must pay for its text: the profile's, or less if it is flat. */
uint64_t summary_effective_weight(const struct summary *summary);

void profile_free(struct profile *profile);

void training_add(struct training *sum, const struct training *addend);

/* Its records, early and late.  */
static inline size_t profile_size(const struct profile *profile)
{
    return profile->n_records + (profile->late ? profile->late->n_records : 0);
}

static inline bool summary_is_hot(const struct summary *summary, uint64_t weight)
{
    return weight > 0 && weight >= summary->hot_weight;
}

/* WEIGHT as a share of the profile, from 0 to 1.  */
static inline double summary_share(const struct summary *summary, uint64_t weight)
{
    return summary->weight ? (double)weight / (double)summary->weight : 0;
}

#endif
