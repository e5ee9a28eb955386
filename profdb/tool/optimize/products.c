#include "profdb/tool/optimize/products.h"

#include "profdb/base/bytes.h"
#include "profdb/base/file.h"
#include "profdb/base/hash.h"
#include "profdb/counters/placement.h"
#include "profdb/elf/elf-file.h"
#include "profdb/profile/record.h"
#include "profdb/store/raw.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "runtime/include/arcprof-raw.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum product_kind {
    NOT_A_PRODUCT,
    EXECUTABLE,
    LIBRARY
};

static enum product_kind kind_of(const char *path)
{
    struct elf_file file;
    char *ignored = NULL;
    Elf *elf = elf_file_open(&file, path, &ignored) ? file.elf : NULL;
    GElf_Ehdr header;
    enum product_kind kind = !gelf_getehdr(elf, &header) || !elf_nextscn(elf, NULL) ? NOT_A_PRODUCT
                             : header.e_type == ET_EXEC                             ? EXECUTABLE
                             : header.e_type == ET_DYN                              ? LIBRARY
                                                                                    : NOT_A_PRODUCT;
    /* A position-independent executable has the type of a library.  */
    GElf_Phdr segment;
    for (int i = 0; kind == LIBRARY && gelf_getphdr(elf, i, &segment); i++)
        kind = segment.p_type == PT_INTERP ? EXECUTABLE : kind;
    elf_file_close(&file);
    free(ignored);
    return kind;
}

static void add_if_new(struct paths *products, const char *path, struct timespec start)
{
    struct stat status;
    char *real = lrealpath(path);
    if (stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
        (status.st_ctim.tv_sec != start.tv_sec ? status.st_ctim.tv_sec > start.tv_sec
                                               : status.st_ctim.tv_nsec >= start.tv_nsec) &&
        kind_of(real) != NOT_A_PRODUCT)
        paths_add(products, real);
    else
        free(real);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

struct paths find_products(const struct workspace *workspace, const struct paths *linked)
{
    struct stat start, own;
    if (stat(workspace->stamp, &start) != 0 || stat(workspace->folder, &own) != 0)
        die("%s: the build has removed arcprof's temporary folder", workspace->folder);
    struct paths all = {0}, distinct = {0};
    for (size_t i = 0; i < linked->count; i++)
        add_if_new(&all, linked->items[i], start.st_ctim);
    /* A build may move or copy what it has linked.  */
    FTS *walk = fts_open((char *[]){".", NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_D && entry->fts_statp->st_ino == own.st_ino)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F &&
                 entry->fts_statp->st_ctim.tv_sec >= start.st_ctim.tv_sec)
            add_if_new(&all, entry->fts_path, start.st_ctim);
    if (walk)
        fts_close(walk);

    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_text);
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || strcmp(all.items[i], all.items[i - 1]) != 0)
            paths_add(&distinct, xstrdup(all.items[i]));
    paths_free(&all);
    return distinct;
}

void keep_our_products(struct paths *products)
{
    size_t kept = 0;
    for (size_t i = 0; i < products->count; i++) {
        struct binaries binary = {0};
        if (binaries_read(&binary, products->items[i]) && binary.code_bytes)
            products->items[kept++] = products->items[i];
        else
            free(products->items[i]);
        binaries_free(&binary);
    }
    products->count = kept;
}

static void add_id(void *sum, const struct record *record, const struct plan *plan,
                   uint64_t first_counter)
{
    (void)plan;
    (void)first_counter;
    *(uint64_t *)sum += record_id(record);
}

/* A module is known by the sum of its records' numbers.  Its functions alone would not do, as an
   executable may have them all from a static library.  */
static struct writer list_loaded_libraries(const char *counts)
{
    struct writer sums = {0};
    struct folder folder;
    char *error = NULL;
    bool scanned = folder_scan(&folder, counts, &error);
    for (size_t i = 0; scanned && i < folder.raw_files.count; i++) {
        struct raw raw;
        uint64_t sum = 0;
        if (!raw_open(&raw, folder.raw_files.items[i], false, &error) ||
            !raw_visit(&raw, add_id, &sum, &error))
            die("%s", error);
        if (((const struct arcprof_raw_header *)raw.mapping.data)->flags & ARCPROF_RAW_LIBRARY)
            put_bytes(&sums, &sum, sizeof sum);
        raw_close(&raw);
    }
    if (scanned)
        folder_free(&folder);
    free(error);
    return sums;
}

static uint64_t manifest_sum(const struct manifest *manifest)
{
    uint64_t sum = 0;
    for (size_t e = 0; e < manifest->n_entries; e++)
        if (manifest->entries[e].kind != MANIFEST_DEFINED)
            sum += manifest->entries[e].record;
    return sum;
}

void name_unloaded_libraries(const struct paths *products, const char *counts)
{
    struct writer loaded = list_loaded_libraries(counts);
    for (size_t i = 0; i < products->count; i++) {
        if (kind_of(products->items[i]) != LIBRARY || !strstr(lbasename(products->items[i]), ".so"))
            continue;
        struct binaries library = {0};
        binaries_read(&library, products->items[i]);
        uint64_t sum = manifest_sum(&library.manifest);
        if (sum && (!loaded.size || !memmem(loaded.data, loaded.size, &sum, sizeof sum)))
            fprintf(stderr, "arcprof: warning: %s was built, but training never loaded it\n",
                    from_here(products->items[i]));
        binaries_free(&library);
    }
    free(loaded.data);
}

char *kept_copy(const struct workspace *workspace, const char *build, const char *product)
{
    return xasprintf("%s/%s-%016" PRIx64, workspace->folder, build, hash_string(0, product));
}

/* The copy has the mode and the times of the file called MODEL.  */
static void copy_file(const char *from, const char *to, const char *model)
{
    struct mapping bytes;
    struct stat status;
    char *error;
    if (!file_map(&bytes, from, false, &error))
        die("%s", error);
    replace_file(to, bytes.data, bytes.size);
    file_unmap(&bytes);
    if (stat(model, &status) != 0 || chmod(to, status.st_mode) != 0 ||
        utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0) != 0)
        die("%s: cannot write: %s", to, strerror(errno));
}

void keep_copies(const struct workspace *workspace, const char *build, const struct paths *products)
{
    for (size_t i = 0; i < products->count; i++) {
        char *copy = kept_copy(workspace, build, products->items[i]);
        copy_file(products->items[i], copy, products->items[i]);
        free(copy);
    }
}

struct paths those_kept(const struct workspace *workspace, const char *build,
                        const struct paths *products)
{
    struct paths kept = {0};
    for (size_t i = 0; i < products->count; i++) {
        char *copy = kept_copy(workspace, build, products->items[i]);
        if (access(copy, F_OK) == 0)
            paths_add(&kept, xstrdup(products->items[i]));
        free(copy);
    }
    return kept;
}

static struct binaries read_kept(const struct workspace *workspace, const char *build,
                                 const char *product)
{
    struct binaries binary = {0};
    char *copy = kept_copy(workspace, build, product);
    binaries_read(&binary, copy);
    free(copy);
    return binary;
}

/* Stripping and relinking leave the manifests as they were.  */
double kept_code_bytes(const struct workspace *workspace, const char *build,
                       const struct paths *products)
{
    struct writer seen = {0};
    double bytes = 0;
    for (size_t i = 0; i < products->count; i++) {
        struct binaries optimised = read_kept(workspace, OPTIMISED_BUILD, products->items[i]);
        struct binaries binary = read_kept(workspace, build, products->items[i]);
        uint64_t sum = manifest_sum(&optimised.manifest);
        if (!seen.size || !memmem(seen.data, seen.size, &sum, sizeof sum))
            bytes += (double)binary.code_bytes;
        put_bytes(&seen, &sum, sizeof sum);
        binaries_free(&optimised);
        binaries_free(&binary);
    }
    free(seen.data);
    return bytes;
}

void restore_copies(const struct workspace *workspace, const char *build,
                    const struct paths *products)
{
    for (size_t i = 0; i < products->count; i++) {
        char *copy = kept_copy(workspace, build, products->items[i]);
        /* If the plain one looked older than the objects, make would link it again.  */
        char *latest = kept_copy(workspace, OPTIMISED_BUILD, products->items[i]);
        copy_file(copy, products->items[i], latest);
        free(latest);
        free(copy);
    }
}
