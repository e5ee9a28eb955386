#include "profdb/store/database.h"

#include "profdb/base/error.h"
#include "profdb/store/raw.h"
#include "profdb/store/text-form.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SNAPSHOT_FILE "snapshot"

static bool classify(const char *path, bool *is_folder, char **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT
                   ? FAIL(error, "%s: no such file or folder: %s", path,
                          "running the instrumented program creates the database, as does sampling")
                   : FAIL_SYSTEM(error, path, "cannot open");
    *is_folder = S_ISDIR(status.st_mode);
    return true;
}

static bool load_file(const char *path, struct profile *profile, char **error)
{
    struct mapping mapping;
    if (!file_map(&mapping, path, false, error))
        return false;
    struct merged merged;
    bool loaded = raw_has_magic(&mapping) ? raw_load(&path, 1, profile, error)
                  : text_has_magic(&mapping)
                      ? text_read(path, profile, error)
                      : merged_open(&merged, path, mapping.data, mapping.size, error) &&
                            merged_load(&merged, profile, error);
    file_unmap(&mapping);
    return loaded;
}

static bool advise_on_snapshot(char **error)
{
    *error = reconcat(*error, *error, "; delete it, and it will be made again", NULL);
    return false;
}

static bool verify_snapshot(const char *folder, char **error)
{
    char *path = concat(folder, "/" SNAPSHOT_FILE, NULL);
    struct profile copy = {0};
    bool sound =
        access(path, F_OK) != 0 || load_file(path, &copy, error) || advise_on_snapshot(error);
    profile_free(&copy);
    free(path);
    return sound;
}

bool database_load(const char *path, struct profile *profile, char **error)
{
    bool is_folder;
    if (!classify(path, &is_folder, error))
        return false;
    if (!is_folder)
        return load_file(path, profile, error);
    struct folder folder;
    bool loaded = folder_scan(&folder, path, error) && verify_snapshot(path, error) &&
                  folder_load(&folder, profile, error);
    folder_free(&folder);
    return loaded;
}

static bool view_profile(struct database *database, struct profile *profile, uint64_t origin,
                         char **error)
{
    merged_encode(&database->memory, profile, origin);
    return merged_open(&database->merged, database->file, database->memory.data,
                       database->memory.size, error);
}

static bool view_file(struct database *database, char **error)
{
    if (!file_map(&database->mapping, database->file, false, error))
        return false;
    if (!raw_has_magic(&database->mapping) && !text_has_magic(&database->mapping))
        return merged_open(&database->merged, database->file, database->mapping.data,
                           database->mapping.size, error);
    struct profile profile = {0};
    bool viewed =
        load_file(database->file, &profile, error) && view_profile(database, &profile, 0, error);
    profile_free(&profile);
    return viewed;
}

static bool renew_snapshot(struct database *database, const struct folder *folder, char **error)
{
    struct profile profile = {0};
    bool viewed = folder_load(folder, &profile, error) &&
                  view_profile(database, &profile, folder->stamp, error);
    profile_free(&profile);
    if (!viewed)
        return false;

    /* Leaving an equal file alone spares a rebuild.  In a read-only folder each compile works
       from memory instead, which is only slower.  */
    const struct writer *bytes = &database->memory;
    char *unwritten = NULL;
    if (database->mapping.size != bytes->size ||
        memcmp(database->mapping.data, bytes->data, bytes->size) != 0)
        file_replace(database->file, bytes->data, bytes->size, &unwritten);
    free(unwritten);
    return true;
}

static bool view_folder(struct database *database, const char *path, enum freshness freshness,
                        char **error)
{
    struct folder folder;
    if (!folder_scan(&folder, path, error))
        return false;
    bool viewed = access(database->file, F_OK) != 0 || view_file(database, error) ||
                  advise_on_snapshot(error);
    if (viewed && (database->merged.origin != folder.stamp ||
                   (folder.live && freshness == RENEW_LIVE_SNAPSHOT)))
        viewed = renew_snapshot(database, &folder, error);
    database->live = folder.live;
    database->inputs = folder.run_notes;
    folder.run_notes = (struct paths){0};
    folder_free(&folder);
    return viewed;
}

bool database_open(struct database *database, const char *path, enum freshness freshness,
                   char **error)
{
    *database = (struct database){0};
    bool is_folder, viewed;
    if (!classify(path, &is_folder, error))
        return false;
    database->file = is_folder ? concat(path, "/" SNAPSHOT_FILE, NULL) : xstrdup(path);
    if (is_folder) {
        /* Of the compiles that make -j starts together, one writes and the others wait.  */
        int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock < 0)
            return FAIL_SYSTEM(error, path, "cannot open");
        flock(lock, LOCK_EX);
        viewed = view_folder(database, path, freshness, error);
        close(lock);
    } else {
        viewed = view_file(database, error);
    }
    if (!viewed)
        return false;
    /* A compile would conclude that all of the program is cold.  */
    if (database->merged.summary.weight == 0)
        return FAIL(
            error, "%s: the profile is empty: %s", path,
            database->merged.summary.late_weight
                ? "it has only the counts of a refining round; merge it with the first profile"
            : database->merged.n_records
                ? "no instrumented function has run, or none since a reset"
                : "it has no function; see that include= and exclude= leave some");
    if (access(database->file, F_OK) == 0)
        paths_add(&database->inputs, xstrdup(database->file));
    return true;
}

void database_close(struct database *database)
{
    if (database->mapping.data)
        file_unmap(&database->mapping);
    paths_free(&database->inputs);
    free(database->memory.data);
    free(database->file);
    *database = (struct database){0};
}
