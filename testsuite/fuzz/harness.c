/* The link sends exit, file_map and file_unmap here.  */
#include "testsuite/fuzz/harness.h"

#include "profdb/base/file.h"
#include "profdb/store/merged.h"

#include <libiberty.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static jmp_buf command_end;
static bool in_command;

_Noreturn void __real_exit(int status);
bool __real_file_map(struct mapping *mapping, const char *path, bool writable, char **error);
void __real_file_unmap(struct mapping *mapping);

_Noreturn void __wrap_exit(int status)
{
    if (in_command)
        longjmp(command_end, 1);
    __real_exit(status);
}

/* AddressSanitizer does not know where a mapping ends.  */
bool __wrap_file_map(struct mapping *mapping, const char *path, bool writable, char **error)
{
    struct mapping real;
    if (!__real_file_map(&real, path, writable, error))
        return false;
    *mapping = (struct mapping){xmemdup(real.data, real.size, real.size), real.size};
    __real_file_unmap(&real);
    return true;
}

void __wrap_file_unmap(struct mapping *mapping)
{
    free(mapping->data);
    *mapping = (struct mapping){0};
}

char *as_file(const uint8_t *data, size_t size)
{
    static int file;
    static char *path;
    if (!path) {
        file = memfd_create("input", 0);
        path = xasprintf("/proc/self/fd/%d", file);
    }
    if (ftruncate(file, (off_t)size) != 0 || pwrite(file, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

void try_command(const struct command *command, char **words)
{
    current_command = command;
    optind = 0;
    in_command = true;
    if (!setjmp(command_end))
        command->run(countargv(words), words);
    in_command = false;
}

void check_round_trip(struct profile *profile)
{
    struct writer bytes = {0};
    struct merged merged;
    struct profile again = {0};
    char *error;
    merged_encode(&bytes, profile, 0);
    if (!merged_open(&merged, "copy", bytes.data, bytes.size, &error) ||
        !merged_load(&merged, &again, &error) || again.n_records != profile->n_records)
        abort();
    profile_free(&again);
    profile_free(profile);
    free(bytes.data);
}
