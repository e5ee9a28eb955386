/* SPDX-License-Identifier: MIT-0

   The database folder: its name and other settings, and the small files beside the arenas.  */
#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* Fit for a file name.  */
static void host_name(char *name, size_t size)
{
    struct utsname system;
    snprintf(name, size, "%s", uname(&system) == 0 ? system.nodename : "");
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';
}

static char first_directory[PATH_MAX];

const char *arcprof_first_directory(void)
{
    return *first_directory ? first_directory : NULL;
}

/* A library may be loaded after chdir, and must find the folder that the other modules did.  Until
   then a relative path stays so, as the folders above may be closed to us.  */
static size_t start_relative_name(char *folder, size_t size)
{
    const char *first = (const char *)arcprof_broadcast(REQUEST_FIRST_DIRECTORY, 0);
    if (!getcwd(first_directory, sizeof first_directory))
        *first_directory = '\0';
    if (!first || strcmp(first, first_directory) == 0)
        return 0;
    memcpy(first_directory, first, strlen(first) + 1);
    return (size_t)snprintf(folder, size, "%s/", first);
}

int arcprof_folder_name(char *folder, size_t size)
{
    /* A set-uid program must not write where its caller says.  */
    const char *pattern = secure_getenv("ARCPROF_DB");
    if (!pattern || !*pattern)
        return (size_t)snprintf(folder, size, "%s", arcprof_units[0].database) < size
                   ? 0
                   : ENAMETOOLONG;

    size_t length = *pattern == '/' ? 0 : start_relative_name(folder, size);
    for (const char *p = pattern; *p && length < size; p++) {
        char piece[HOST_NAME_MAX + 1] = {*p};
        bool is_escape = p[0] == '%' && p[1] && strchr("hp%", p[1]);
        if (is_escape && *++p == 'h')
            host_name(piece, sizeof piece);
        else if (is_escape && *p == 'p')
            snprintf(piece, sizeof piece, "%d", (int)getpid());
        length += (size_t)snprintf(folder + length, size - length, "%s", piece);
    }
    return length < size ? 0 : ENAMETOOLONG;
}

int arcprof_folder_make(char *folder)
{
    if (mkdir(folder, 0777) == 0 || errno == EEXIST)
        return 0;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(folder, 0777) == 0 ? 0 : errno;
        *slash = '/';
        if (cause && cause != EEXIST)
            return cause;
    }
    return mkdir(folder, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

static bool find_note(char path[PATH_MAX], const char *folder, const char *name)
{
    return (size_t)snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

/* Best effort: the counts do not depend on these files.  */
static void write_note(const char *folder, const char *name, const char *text)
{
    char path[PATH_MAX];
    if (!find_note(path, folder, name))
        return;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (fd < 0)
        return;
    ssize_t written = write(fd, text, strlen(text));
    (void)written;
    close(fd);
}

void arcprof_folder_note_run(const char *folder)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    /* Of fixed width, because overwriting is far cheaper than truncating.  */
    char text[64];
    snprintf(text, sizeof text, "%012lld.%09ld\n", (long long)now.tv_sec, now.tv_nsec);
    write_note(folder, LAST_RUN_FILE, text);
}

void arcprof_folder_note_shortfall(const char *folder)
{
    char path[PATH_MAX];
    write_note(folder, SHORTFALL_FILE, "");
    if (find_note(path, folder, SHORTFALL_FILE NOT_YET_SUFFIX))
        unlink(path);
}

void arcprof_folder_prepare_shortfall(const char *folder)
{
    char path[PATH_MAX];
    if (!find_note(path, folder, SHORTFALL_FILE) || access(path, F_OK) == 0)
        return;
    write_note(folder, SHORTFALL_FILE NOT_YET_SUFFIX, "");
    write_note(folder, SHORTFALL_FILE, "");
}

/* Not strtoull, which newer versions of glibc give another name.  */
uint64_t arcprof_setting(const char *name)
{
    const char *text = secure_getenv(name);
    uint64_t number = 0;
    for (const char *digit = text; digit && *digit; digit++) {
        if (*digit < '0' || *digit > '9' || number > UINT32_MAX)
            return UINT64_MAX;
        number = 10 * number + (uint64_t)(*digit - '0');
    }
    return text && *text && !number ? UINT64_MAX : number;
}
