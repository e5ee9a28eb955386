/* The decisions that the passes would take, worked out from a profile alone.  */
#ifndef ARCPROF_ADVICE_H
#define ARCPROF_ADVICE_H

#include "profdb/tool/sites.h"

/* A line of a guide, and the reason for it.  */
struct decision {
    char *line, *evidence;
};

struct advice {
    size_t count;
    struct decision *decisions;
};

/* WEIGHT is the profile's.  */
struct advice advise(const struct profile *profile, const struct roster *roster, uint64_t weight);
void advice_free(struct advice *advice);

#endif
