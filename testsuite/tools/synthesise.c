/* synthesise N SEED OUT [DB]: a merged file of N random functions, which call each other and have
   all run; and of the functions in DB.  SEED changes only the counts.  */
#include "profdb/store/database.h"
#include "testsuite/unit/support/random-record.h"

#include <err.h>
#include <libiberty.h>
#include <stdlib.h>

enum {
    CALLS = 3
};

static char *name_of(uint32_t number)
{
    return xasprintf("_ZN9synthetic16function%08xEi", number);
}

/* As in real programs, most calls stay near, and a few functions are called from everywhere.  */
static uint32_t choose_callee(struct rng *rng, uint32_t caller, uint32_t n_functions)
{
    uint32_t distance = rng_below(rng, 1 + (n_functions >> rng_below(rng, 20)));
    return (rng_one_in(rng, 4) ? distance : caller + distance) % n_functions;
}

static struct record make_function(uint32_t number, uint32_t n_functions, struct rng *counts)
{
    char *name = name_of(number);
    struct record record = random_record(number, name, 0);
    struct rng code = {number};
    free(name);
    random_walks(&record.graph, counts, 2, 0);
    record_scale(&record, 1ULL << rng_below(&code, 16));
    record.n_calls = CALLS;
    record.calls = XNEWVEC(struct call, CALLS);
    for (unsigned i = 0; i < CALLS; i++) {
        name = name_of(choose_callee(&code, number, n_functions));
        record.calls[i] = (struct call){GRAPH_FIRST_BLOCK, function_identity(name, 0)};
        free(name);
    }
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < record.graph.n_blocks; b++)
        record.graph.blocks[b].size = 1 + rng_below(&code, 10);
    return record;
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        errx(2, "usage: synthesise N SEED OUT [DB]");
    uint32_t n_functions = (uint32_t)strtoul(argv[1], NULL, 10);
    struct rng counts = {strtoull(argv[2], NULL, 10)};
    struct profile profile = {.training.runs = 1};
    char *error;
    if (argc == 5 && !database_load(argv[4], &profile, &error))
        errx(1, "%s", error);
    for (uint32_t number = 0; number < n_functions; number++) {
        struct record record = make_function(number, n_functions, &counts);
        profile_add(&profile, &record);
    }
    struct writer bytes = finish_profile(&profile);
    if (!file_replace(argv[3], bytes.data, bytes.size, &error))
        errx(1, "%s", error);
    free(bytes.data);
    return 0;
}
