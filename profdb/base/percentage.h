#ifndef ARCPROF_BASE_PERCENTAGE_H
#define ARCPROF_BASE_PERCENTAGE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether TEXT is a number from 0 to 100, with or without a percent sign.  */
static inline bool parse_percentage(const char *text, double *percentage)
{
    char *end;
    *percentage = strtod(text, &end);
    return end != text && (!*end || strcmp(end, "%") == 0) && *percentage >= 0 &&
           *percentage <= 100;
}

#endif
