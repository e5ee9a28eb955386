#include "profdb/tool/files.h"

#include "profdb/base/bytes.h"
#include "profdb/base/file.h"
#include "profdb/profile/limits.h"
#include "profdb/store/database.h"
#include "profdb/store/merged.h"
#include "profdb/tool/cli.h"
#include "runtime/arena-format.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <libiberty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct profile load_profile(const char *path)
{
    if (!*path)
        usage_error("the database's name is empty");
    struct profile profile = {0};
    char *error;
    if (!database_load(path, &profile, &error))
        die("%s", error);
    profile_sort(&profile);
    return profile;
}

static void check_output_name(const char *path)
{
    struct stat status;
    if (!*path)
        usage_error("the output's name is empty");
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        die("%s: cannot write: it is a folder, and the output is a single file", path);
    /* That would replace a run's counts, and leave its folder unreadable.  */
    if (fnmatch("*" RAW_SUFFIX, path, 0) == 0)
        die("%s: cannot write: names that end in " RAW_SUFFIX " are for the counts of runs", path);
}

int open_parent(const char *file)
{
    char *copy = xstrdup(file);
    int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || faccessat(fd, ".", W_OK, 0) != 0)
        die("%s: cannot write: %s", file, strerror(errno));
    free(copy);
    return fd;
}

void check_replaceable_profile(const char *path)
{
    check_output_name(path);
    close(open_parent(path));
    if (access(path, F_OK) == 0) {
        struct profile earlier = load_profile(path);
        profile_free(&earlier);
    }
}

void replace_file(const char *path, const void *data, size_t size)
{
    /* A signal waits until the draft has been renamed or removed, so that none is left behind.  */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *error;
    if (!file_replace(path, data, size, &error))
        die("%s", error);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void save_profile(struct profile *profile, const char *path)
{
    check_output_name(path);
    if (profile_size(profile) > RECORD_LIMIT)
        die("%s: not written: its %zu records would be past the limit of %d; 'arcprof prune' drops "
            "those of old builds",
            path, profile_size(profile), RECORD_LIMIT);
    struct writer bytes = {0};
    merged_encode(&bytes, profile, 0);
    replace_file(path, bytes.data, bytes.size);
    free(bytes.data);
}

const char *from_here(const char *path)
{
    size_t length = strlen(getpwd());
    return strncmp(path, getpwd(), length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

char *from_root(const char *path)
{
    return *path == '/' ? xstrdup(path) : concat(getpwd(), "/", path, NULL);
}
