/* File names as the plugin records them.  Results come from the heap.  */
#ifndef ARCPROF_PATHS_H
#define ARCPROF_PATHS_H

/* FILE for display: relative, and the same wherever the tree that holds it is built.  FOLDER is
   the absolute one in which the compiler runs.  */
char *display_path(const char *file, const char *folder);

#endif
