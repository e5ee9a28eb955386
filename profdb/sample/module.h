/* A binary with a block table, and the samples that fell in it.  Its size is fixed by the table. */
#ifndef ARCPROF_SAMPLE_MODULE_H
#define ARCPROF_SAMPLE_MODULE_H

#include "profdb/profile/profile.h"
#include "profdb/sample/binary.h"

/* Of one machine block.  A sample's weight is the number of instructions that it stands for.  */
struct tally {
    uint64_t samples;
    double time; /* The weight of those samples.  */
    double
        passes; /* The weight of each branch stack or burst, for each time that it ran through.  */
};

/* Signs of whether the samples are of this very build.  */
struct fit_signs {
    uint64_t outside_code; /* Samples in its mapping, where it has no code.  */
    uint64_t branches, branches_to_starts;
    uint64_t jumps;             /* Those within a function.  */
    uint64_t runs, broken_runs; /* From one branch to the next.  */
    uint64_t samples_far_from_stacks;
    uint64_t symbols, wrong_symbols;
    uint64_t addresses_at_starts; /* Distinct sampled ones that start a range.  */
    double starts_by_chance;
    bool wrong_build_id, wrong_mapping;
};

struct module {
    struct module *next;
    struct binary binary;
    struct tally *tallies;
    uint32_t *by_address; /* Samples, for each byte that the table covers.  */
    uint64_t samples, samples_with_stacks, bursts;
    double weight;

    bool is_vouched_for; /* A mapping had its build ID, or the file was seen running.  */
    /* The recording lists that ID.  perf reads those at the end, when a file may be another.  */
    bool is_listed;
    struct fit_signs signs;
};

/* Takes BINARY over.  */
struct module *module_create(struct binary *binary);
void module_free(struct module *module);

/* These take addresses as the binary was linked.  The first returns false if the table does not
   cover ADDRESS.  */
bool module_add_sample(struct module *module, uint64_t address, double weight, bool has_stack);
/* Control ran from FIRST to the branch at LAST, and took no other.  */
void module_add_run(struct module *module, uint64_t first, uint64_t last, double weight);
void module_add_branch(struct module *module, uint64_t from, struct module *target, uint64_t to,
                       double weight);

/* The table covers ADDRESS.  */
uint32_t *module_samples_at(const struct module *module, uint64_t address);

/* The time so far of the machine block at ADDRESS, for each of its instructions; or 0.  */
double module_frequency_at(const struct module *module, uint64_t address);

/* Null, or why the samples cannot be of this build.  */
const char *module_misfit(const struct module *module);

/* Null, or why its branch stacks cannot be the branches that it took.  */
const char *module_stack_fault(const struct module *module);

#define WHOLE_STACKS_ADVICE "record with 'perf record -b', or with no stacks"

/* Whether branch stacks or bursts decide its counts, rather than the time that each machine block
 * took.  */
bool module_has_passes(const struct module *module);

/* estimate.c: moves the table's records into PROFILE, with counts.  */
void module_estimate(struct module *module, struct profile *profile);

#endif
