#include "profdb/tool/draft.h"

#include "profdb/base/file.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void refuse_to_overwrite(const char *output, const char *input)
{
    struct stat own, other;
    if (output && stat(output, &own) == 0 && stat(input, &other) == 0 &&
        own.st_dev == other.st_dev && own.st_ino == other.st_ino)
        die("%s: that is one of the inputs; name another output", output);
}

struct draft start_draft(const char *path, char *const *inputs)
{
    for (; *inputs; inputs++)
        refuse_to_overwrite(path, *inputs);
    struct stat own;
    bool exists = path && stat(path, &own) == 0;
    /* A device or a pipe cannot be replaced.  */
    bool is_direct = exists && !S_ISREG(own.st_mode);
    if (path &&
        dup2(is_direct ? open(path, O_WRONLY) : memfd_create("draft", 0), STDOUT_FILENO) < 0)
        die("%s: cannot write: %s", path,
            strerror(exists && S_ISDIR(own.st_mode) ? EISDIR : errno));
    return (struct draft){is_direct ? NULL : path};
}

void finish_draft(const struct draft *draft)
{
    struct mapping bytes;
    char *error;
    if (!draft->path || fflush(stdout) != 0)
        return;
    if (!file_map(&bytes, "/proc/self/fd/1", false, &error))
        die("%s", error);
    replace_file(draft->path, bytes.data, bytes.size);
    file_unmap(&bytes);
}
