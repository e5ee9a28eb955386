/* Reading raw files: the arenas of hosted programs, and the streams of freestanding ones.  */
#ifndef ARCPROF_STORE_RAW_H
#define ARCPROF_STORE_RAW_H

#include "profdb/base/file.h"
#include "profdb/counters/placement.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"

struct raw {
    const char *path;
    struct mapping mapping;
};

/* Also true of a file that was cut short inside its magic.  */
bool raw_has_magic(const struct mapping *mapping);

/* Verifies the header and the size.  */
bool raw_open(struct raw *raw, const char *path, bool writable, char **error);
void raw_close(struct raw *raw);

/* Whether some thread is counting in it now.  */
bool raw_is_live(const struct raw *raw);

/* A hash that changes with the counts, except that it stays put while one run goes on.  */
uint64_t raw_stamp(const struct raw *raw);

/* Solves every function's counts, and adds them to PROFILE.  The files are a *pool*: the arenas of
   one module on one host.  Which of them a run takes is chance, so values are judged by the sum. */
bool raw_load(const char *const *paths, size_t n_paths, struct profile *profile, char **error);

/* Shows each record, with no counts, and where in the module its counters start.  */
typedef void raw_visitor(void *context, const struct record *record, const struct plan *plan,
                         uint64_t first_counter);
bool raw_visit(const struct raw *raw, raw_visitor *visit, void *context, char **error);

/* Resets, pauses or resumes (enum arcprof_command) an arena that was opened for writing.  */
bool raw_command(const struct raw *raw, int command, char **error);

#endif
