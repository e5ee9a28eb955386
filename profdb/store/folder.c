#include "profdb/store/folder.h"

#include "profdb/base/error.h"
#include "profdb/base/file.h"
#include "profdb/base/hash.h"
#include "profdb/store/merged.h"
#include "profdb/store/raw.h"
#include "runtime/arena-format.h"
#include "runtime/block-trace-format.h"

#include <fnmatch.h>
#include <fts.h>
#include <splay-tree.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void paths_add(struct paths *paths, char *path)
{
    paths->items = XRESIZEVEC(char *, paths->items, paths->count + 1);
    paths->items[paths->count++] = path;
}

void paths_free(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (struct paths){0};
}

/* Stamps the folder with the merged file at PATH; or, given a PROFILE, adds the file to that.  */
static bool read_estimates(const char *path, uint64_t *stamp, struct profile *profile, char **error)
{
    struct mapping mapping;
    if (!file_map(&mapping, path, false, error))
        return false;
    struct merged merged;
    bool read = merged_open(&merged, path, mapping.data, mapping.size, error) &&
                (!profile || merged_load(&merged, profile, error));
    if (stamp)
        *stamp = hash_word(*stamp, merged.digest);
    file_unmap(&mapping);
    return read;
}

static bool note_estimates(struct folder *folder, const char *path, char **error)
{
    paths_add(&folder->estimates, xstrdup(path));
    return read_estimates(path, &folder->stamp, NULL, error);
}

static bool note_file(struct folder *folder, const char *path, const char *name, char **error)
{
    if (strcmp(name, LAST_RUN_FILE) == 0)
        paths_add(&folder->run_notes, xstrdup(path));
    if (strcmp(name, SHORTFALL_FILE) == 0) {
        char *canceller = concat(path, NOT_YET_SUFFIX, NULL);
        folder->shortfalls += access(canceller, F_OK) != 0;
        free(canceller);
    }
    /* Hidden files are a copier's: rsync's drafts, or macOS's attributes.  */
    if (fnmatch("*" ESTIMATES_SUFFIX, name, FNM_PERIOD) == 0)
        return note_estimates(folder, path, error);
    if (fnmatch("*" BLOCK_TRACE_SUFFIX, name, FNM_PERIOD) == 0)
        paths_add(&folder->block_traces, xstrdup(path));
    if (fnmatch("*" RAW_SUFFIX, name, FNM_PERIOD) != 0)
        return true;

    struct raw raw;
    if (!raw_open(&raw, path, false, error))
        return false;
    folder->stamp = hash_word(folder->stamp, raw_stamp(&raw));
    folder->live |= raw_is_live(&raw);
    raw_close(&raw);
    paths_add(&folder->raw_files, xstrdup(path));
    return true;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* As through a link to the latest run's folder.  */
static bool is_second_name(splay_tree seen, const struct stat *status)
{
    char *key = xasprintf("%jx %jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    bool was_seen = splay_tree_lookup(seen, (splay_tree_key)key);
    if (was_seen)
        free(key);
    else
        splay_tree_insert(seen, (splay_tree_key)key, 0);
    return was_seen;
}

bool folder_scan(struct folder *folder, const char *path, char **error)
{
    *folder = (struct folder){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL_SYSTEM(error, path, "cannot open");
    if (!S_ISDIR(status.st_mode))
        return FAIL(error, "%s: not a folder in which runs accumulate", path);
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return FAIL_SYSTEM(error, path, "cannot read");
    bool fine = true;
    splay_tree seen = splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers, NULL);
    for (FTSENT *entry; fine && (entry = fts_read(walk));) {
        errno = entry->fts_errno;
        if (entry->fts_info == FTS_F)
            fine = is_second_name(seen, entry->fts_statp) ||
                   note_file(folder, entry->fts_path, entry->fts_name, error);
        /* A draft can vanish between the listing and the look at it.  */
        else if (errno != ENOENT && (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
                                     entry->fts_info == FTS_NS))
            fine = FAIL_SYSTEM(error, entry->fts_path, "cannot read");
    }
    splay_tree_delete(seen);
    fts_close(walk);

    if (fine && folder->raw_files.count + folder->estimates.count == 0)
        fine = FAIL(error, "%s: the folder is empty of counts: %s", path,
                    folder->shortfalls ? "the instrumented program could not write them"
                                       : "run the instrumented program first");
    folder->stamp = hash_word(folder->stamp, folder->shortfalls) | 1;
    if (!fine)
        folder_free(folder);
    return fine;
}

/* The names of a pool's arenas differ only after the last dash.  */
static bool in_one_pool(const char *a, const char *b)
{
    const char *dash = strrchr(lbasename(a), '-');
    return dash && strncmp(a, b, (size_t)(dash + 1 - a)) == 0 && !strpbrk(b + (dash + 1 - a), "-/");
}

bool folder_load(const struct folder *folder, struct profile *profile, char **error)
{
    const char *const *paths = (const char *const *)folder->raw_files.items;
    for (size_t first = 0, end; first < folder->raw_files.count; first = end) {
        for (end = first + 1;
             end < folder->raw_files.count && in_one_pool(paths[first], paths[end]);)
            end++;
        if (!raw_load(paths + first, end - first, profile, error))
            return false;
    }
    for (size_t i = 0; i < folder->estimates.count; i++)
        if (!read_estimates(folder->estimates.items[i], NULL, profile, error))
            return false;
    training_add(&profile->training, &(struct training){.shortfalls = folder->shortfalls});
    return true;
}

void folder_free(struct folder *folder)
{
    paths_free(&folder->raw_files);
    paths_free(&folder->estimates);
    paths_free(&folder->block_traces);
    paths_free(&folder->run_notes);
}
