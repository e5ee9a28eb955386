/* What listings share: names, sorting and the number of samples.  */
#ifndef ARCPROF_TOOL_OUTPUT_H
#define ARCPROF_TOOL_OUTPUT_H

#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"

/* JSON must be UTF-8, and a file's name need not be: each stray byte becomes a question mark.  */
void replace_stray_bytes(char *text);
/* As UTF-8 on one line, from the heap.  */
char *printable(const char *text);

/* The name as the source spells it, from the heap.  */
char *demangled_name(const struct record *record);
/* Ends a line with the function's name and place.  */
void print_function(const struct record *record);

#define MORE_SAMPLES_ADVICE "sample for longer, or more often with --frequency; samples add up"

uint64_t count_samples(const struct profile *profile);
/* Whether all of its counts are estimates, and from too little.  */
bool has_too_few_samples(const struct profile *profile);

/* Something to list, by descending key.  */
struct ranked {
    double key;
    size_t index;
};

void sort_ranked(struct ranked *items, size_t count);

#endif
