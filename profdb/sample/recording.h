/* Samples as they arrive: which process had what mapped where, and where each sample fell.  Nothing
   is kept of a single sample.  */
#ifndef ARCPROF_SAMPLE_RECORDING_H
#define ARCPROF_SAMPLE_RECORDING_H

#include "profdb/emulate/emulate.h"
#include "profdb/sample/binary.h"
#include "profdb/sample/module.h"

#include <splay-tree.h>

/* Rough figures for turning events into instructions.  They decide only how much an estimated
   profile weighs beside an exact one.  */
#define INSTRUCTIONS_PER_NANOSECOND 5.0
#define INSTRUCTIONS_PER_CYCLE 1.7
#define INSTRUCTIONS_PER_BRANCH 6.0

enum {
    /* For a sample or a mapping whose process is not known.  */
    ANY_PROCESS = -1,
    /* Hardware keeps at most 64.  The older part of a longer stack is not used.  */
    BRANCH_LIMIT = 256
};

struct branch {
    uint64_t from, to;
};

struct sample {
    int process;
    uint64_t address;
    double weight; /* The instructions that it stands for.  */
    uint32_t n_branches;
    struct branch branches[BRANCH_LIMIT]; /* The newest first.  */
};

struct code_region {
    uint64_t start, size, offset;
    const char *path;
    struct module *module; /* Null for code with no table.  */
};

struct recording {
    struct module *modules;
    uint64_t samples, in_kernel, foreign, lost, bursts;
    bool is_memory_closed; /* The system did not let a burst read it.  */
    /* Whether a process's own mappings may be missing, so that another's must serve.  */
    bool borrows_mappings;
    splay_tree processes;
    splay_tree foreign_files; /* How many samples each path drew.  */
};

void recording_init(struct recording *recording);
void recording_free(struct recording *recording);

/* Takes BINARY over.  It has a table.  */
struct module *recording_add_module(struct recording *recording, struct binary *binary);
struct module *recording_find_build(const struct recording *recording, const char *build_id);

/* Replaces whatever was at these addresses.  */
void recording_map(struct recording *recording, int process, struct code_region region);
/* The same for all the code of MODULE, if that lies BIAS above where it was linked.  */
void recording_map_module(struct recording *recording, int process, struct module *module,
                          uint64_t bias);
bool recording_is_mapped(struct recording *recording, int process, uint64_t address);
/* The file of code that has a table is its module.  Code that no file holds may change, so it is
 * not found.  */
bool recording_find_code(struct recording *recording, int process, uint64_t address,
                         struct guest_code *code);
void recording_fork(struct recording *recording, int parent, int child);
/* At an exec or an exit.  */
void recording_forget(struct recording *recording, int process);

void recording_add(struct recording *recording, const struct sample *sample);

/* The file with no table that drew the most samples, or null.  */
const char *recording_busiest_foreign(const struct recording *recording);

#endif
