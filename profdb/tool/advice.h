/* The decisions that the passes would take, worked out from a profile alone.  */
#ifndef ARCPROF_TOOL_ADVICE_H
#define ARCPROF_TOOL_ADVICE_H

#include "profdb/profile/profile.h"
#include "profdb/tool/function-index.h"

/* A line of a guide, and the reason for it.  */
struct decision {
    char *line, *evidence;
};

struct advice {
    size_t count;
    struct decision *decisions;
};

struct advice advise(const struct profile *profile, const struct function_index *index,
                     const struct summary *summary);
void advice_free(struct advice *advice);

#endif
