/* Loading and saving profiles, and the paths that name them.  */
#ifndef ARCPROF_TOOL_FILES_H
#define ARCPROF_TOOL_FILES_H

#include "profdb/profile/profile.h"

/* An absolute PATH, or its tail if it lies under this folder.  */
const char *from_here(const char *path);
/* PATH made absolute, from the heap.  */
char *from_root(const char *path);

/* These end the program if they fail.  A loaded profile is in the canonical order.  */
struct profile load_profile(const char *path);
/* Before long work: PATH can be written, and is a profile if it is there.  */
void check_replaceable_profile(const char *path);
/* The folder that holds FILE, which must be writable.  */
int open_parent(const char *file);
void save_profile(struct profile *profile, const char *path);
void replace_file(const char *path, const void *data, size_t size);

#endif
