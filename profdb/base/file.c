#include "profdb/base/file.h"

#include "profdb/base/error.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_descriptor(struct mapping *mapping, int fd, const char *path, int protection,
                           char **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return FAIL_SYSTEM(error, path, "cannot read");
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s: not a regular file", path);
    if (status.st_size == 0)
        return FAIL(error, "%s: the file is empty", path);
    void *data = mmap(NULL, (size_t)status.st_size, protection, MAP_SHARED, fd, 0);
    if (data == MAP_FAILED)
        return FAIL_SYSTEM(error, path, "cannot map");
    *mapping = (struct mapping){data, (size_t)status.st_size};
    return true;
}

bool file_map(struct mapping *mapping, const char *path, bool writable, char **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer.  */
    int fd = open(path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return FAIL_SYSTEM(error, path, "cannot open");
    bool mapped = map_descriptor(mapping, fd, path, PROT_READ | (writable ? PROT_WRITE : 0), error);
    close(fd);
    return mapped;
}

void file_unmap(struct mapping *mapping)
{
    munmap(mapping->data, mapping->size);
    *mapping = (struct mapping){0};
}

static bool write_durably(int fd, mode_t mode, const void *data, size_t size)
{
    FILE *file = fdopen(fd, "wb");
    bool written = file && fchmod(fd, mode) == 0 && fwrite(data, 1, size, file) == size &&
                   fflush(file) == 0 && fsync(fd) == 0;
    int cause = errno;
    if (file && fclose(file) != 0 && written)
        return false;
    errno = cause;
    return written;
}

bool file_replace(const char *path, const void *data, size_t size, char **error)
{
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(error, "%s: cannot write: not a regular file", path);

    /* A symbolic link stays one: its target is what gets replaced.  */
    char *target = lrealpath(path), *temporary = concat(target, ".XXXXXX", NULL);
    int fd = mkostemp(temporary, O_CLOEXEC);
    bool replaced = fd >= 0 &&
                    write_durably(fd, exists ? old.st_mode & 0777 : 0666 & ~mask, data, size) &&
                    rename(temporary, target) == 0;
    if (!replaced) {
        (void)FAIL_SYSTEM(error, path, "cannot write");
        if (fd >= 0)
            unlink(temporary);
    }
    free(temporary);
    free(target);
    return replaced;
}
