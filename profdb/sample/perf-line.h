/* One line of "perf script".  Nothing marks which fields it was asked for, so they are told by
   their shapes.  */
#ifndef ARCPROF_SAMPLE_PERF_LINE_H
#define ARCPROF_SAMPLE_PERF_LINE_H

#include "profdb/sample/recording.h"

/* Its strings point into the line.  Whatever the line lacks is null, 0 or ANY_PROCESS.  */
struct perf_fields {
    int process;
    uint64_t period;
    const char *event;
    bool has_address;
    uint64_t address;
    const char *symbol; /* Only if an offset from it is given.  */
    uint64_t offset;
    const char *file;
};

/* Puts the branch stack that ends LINE, if any, into SAMPLE, and cuts it off.  */
void perf_take_branches(char *line, struct sample *sample);

/* Whether the fields srcline or srccode added it to a sample or a frame.  */
bool perf_is_source_line(const char *line);

/* A line without its stack, which is cut up.  If IS_HEADING, a call chain follows it and has the
   address.  */
struct perf_fields perf_take_fields(char *line, bool is_heading);

#endif
