/* Gains that cost something, and so are the user's to take: arcprof optimize --try.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_CHOICES_H
#define ARCPROF_TOOL_OPTIMIZE_CHOICES_H

#include "profdb/tool/optimize/steps.h"
#include "profdb/tool/optimize/timing.h"

#define CHOICE_NAMES "lto, refine, cold=size, allocator, or all"

/* Starts zeroed.  */
struct choices {
    unsigned requested; /* A bit for each kind.  */
    struct choice *items;
    size_t count;
};

/* LIST has names between commas or spaces.  */
void request_choices(struct choices *choices, const char *list);

/* After the plain build, which shows what the project has already.  */
void list_choices(struct choices *choices, const struct job *job);

/* After the first training.  A choice that fails is noted, and the others go on.  */
void build_choices(struct choices *choices, struct job *job);

/* Prints how each differs from the optimised build.  Returns false if interrupted.  */
bool compare_choices(const struct choices *choices, const struct timing *timing);

void choices_free(struct choices *choices);

#endif
