/* How a profile names a source file: the same wherever the project is checked out, and with nothing
   of whose it is.  */
#ifndef ARCPROF_PROFILE_SOURCE_PATH_H
#define ARCPROF_PROFILE_SOURCE_PATH_H

#include "profdb/profile/record.h"

/* Stands for a folder that is somebody's home or bears their name, with all above it.  */
#define HOME_PREFIX "~/"

/* FILE as seen from FOLDER, where the compiler runs.  From the heap, and never absolute.  */
char *display_path(const char *file, const char *folder);

/* Puts HOME_PREFIX into the paths of a record that was written without it.  */
void hide_homes(struct record *record);

#endif
