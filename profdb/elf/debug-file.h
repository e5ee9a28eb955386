/* Build IDs, and the files that hold a binary's debugging information, with libdw.  */
#ifndef ARCPROF_ELF_DEBUG_FILE_H
#define ARCPROF_ELF_DEBUG_FILE_H

#include <libelf.h>

/* In hex, from the heap.  Empty if it has none.  */
char *read_build_id(Elf *elf);

/* Looks where a debugger would, but asks no server, for a file with the build ID of ELF, which is
   at PATH.  Returns its path, from the heap; or null.  */
char *find_debug_file(Elf *elf, const char *path);

#endif
