#include "profdb/tool/estimates.h"

#include "profdb/base/file.h"
#include "profdb/profile/profile.h"
#include "profdb/sample/binary.h"
#include "profdb/sample/module.h"
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "profdb/tool/output.h"
#include "runtime/arena-format.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* With fewer samples than this, a new database would be worse than none.  */
static const uint64_t least_samples = 30;

void add_binary(struct recording *recording, const char *path, unsigned parts)
{
    struct binary binary;
    char *error;
    if (!binary_open(&binary, path, BINARY_TABLE | parts, &error) ||
        !binary_require_table(&binary, &error))
        die("%s", error);
    if (!recording_find_build(recording, binary.build_id))
        recording_add_module(recording, &binary);
    binary_close(&binary);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* In a folder each host has its own, so that folders can be copied into one another.  */
static char *file_of(const char *path)
{
    return is_folder(path) ? xasprintf("%s/%08" PRIx32 ESTIMATES_SUFFIX, path, host_digest())
                           : xstrdup(path);
}

void check_output(const char *path)
{
    if (!path)
        usage_error("-o must name the database");
    if (*path && path[strlen(path) - 1] == '/' && !is_folder(path) && mkdir(path, 0777) != 0)
        die("%s: cannot make the folder: %s", path, strerror(errno));
    char *file = file_of(path);
    check_replaceable_profile(file);
    free(file);
}

static void report(const struct recording *recording, const char *source, uint64_t used)
{
    fprintf(stderr, "arcprof: %" PRIu64 " samples from %s: %" PRIu64 " used", recording->samples,
            source, used);
    if (recording->in_kernel)
        fprintf(stderr, ", %" PRIu64 " in the kernel", recording->in_kernel);
    if (recording->foreign)
        fprintf(stderr, ", %" PRIu64 " in code with no block table", recording->foreign);
    const char *busiest = recording_busiest_foreign(recording);
    if (busiest)
        fprintf(stderr, " (most in %s)", busiest);
    if (recording->bursts)
        fprintf(stderr, "; %" PRIu64 " bursts", recording->bursts);
    else if (recording->is_memory_closed)
        fputs("; no bursts, as the system does not let its memory be read", stderr);
    if (recording->lost)
        fprintf(stderr, "; %" PRIu64 " more were lost", recording->lost);
    fputc('\n', stderr);
}

static void add_to_database(struct profile *addend, const char *path, uint64_t n_samples)
{
    char *file = file_of(path);
    int lock = open_parent(file);
    flock(lock, LOCK_EX);
    struct profile sum = access(file, F_OK) == 0 ? load_profile(file) : (struct profile){0};
    bool in_folder = strcmp(file, path) != 0;
    if (n_samples < least_samples && !sum.n_records && !in_folder)
        die("too few samples to trust (%" PRIu64 "), so %s was not written: %s", n_samples, path,
            MORE_SAMPLES_ADVICE);
    profile_absorb(&sum, addend, 1);
    save_profile(&sum, file);
    if (has_too_few_samples(&sum))
        fprintf(stderr, "arcprof: warning: %s has too few samples to trust (%" PRIu64 "): %s\n",
                path, count_samples(&sum), MORE_SAMPLES_ADVICE);

    /* Build tools depend on this file.  */
    char *note = concat(path, "/" LAST_RUN_FILE, NULL), *error = NULL;
    char *text = xasprintf("sampled %" PRIu64 "\n", count_samples(&sum));
    if (in_folder && !file_replace(note, text, strlen(text), &error))
        die("%s", error);
    free(text);
    free(note);
    profile_free(&sum);
    close(lock);
    free(file);
}

void save_estimates(struct recording *recording, const char *path, const char *source,
                    const char *advice)
{
    uint64_t used = 0;
    for (const struct module *module = recording->modules; module; module = module->next) {
        const char *misfit = module_misfit(module);
        const char *fault = module_stack_fault(module);
        if (fault && misfit)
            die("%s: either the samples are of another build than %s, or %s", source,
                module->binary.path, fault);
        if (fault)
            die("%s: %s", source, fault);
        if (misfit)
            die("%s: the samples are of another build than %s: %s; name the binary that was "
                "running",
                source, module->binary.path, misfit);
        used += module->samples;
    }
    report(recording, source, used);
    if (!used)
        die("no sample fell in code with a block table, so %s was not written: %s", path, advice);

    struct profile profile = {.training.runs = 1};
    for (struct module *module = recording->modules; module; module = module->next)
        if (module->samples)
            module_estimate(module, &profile);
        else
            fprintf(stderr,
                    "arcprof: %s: no sample fell in it: it did little, or another build ran\n",
                    module->binary.path);
    add_to_database(&profile, path, used);
}
