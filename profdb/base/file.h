/* Whole files: mapped for reading, and replaced atomically.  */
#ifndef ARCPROF_BASE_FILE_H
#define ARCPROF_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mapping {
    uint8_t *data;
    size_t size;
};

/* Maps a regular file that is not empty, shared with whoever else has it open.  */
bool file_map(struct mapping *mapping, const char *path, bool writable, char **error);
void file_unmap(struct mapping *mapping);

/* However this ends, PATH holds either its old bytes or all of the new.  */
bool file_replace(const char *path, const void *data, size_t size, char **error);

#endif
