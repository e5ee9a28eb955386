/* A recorded path is relative to wherever the compiler ran, which is not recorded.  So it is tried
   from the root, from "/" and from the home folder, and then every file of its name under the root
   is.  */
#include "profdb/tool/view/sources.h"

#include "profdb/base/bytes.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/source-path.h"
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/draft.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/margins.h"

#include <fts.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Files and folders.  The root may be someone's whole home.  */
static const size_t search_limit = 500000;

static void delete_file(splay_tree_value value)
{
    struct source_file *file = (struct source_file *)value;
    margins_free(file->margins, file->text.n_lines + 1);
    source_text_free(&file->text);
    free(file);
}

static void delete_list(splay_tree_value list)
{
    free(((struct writer *)list)->data);
    free((void *)list);
}

static void delete_paths(splay_tree_value paths)
{
    paths_free((struct paths *)paths);
    free((void *)paths);
}

static splay_tree by_strings(splay_tree_delete_value_fn delete_value)
{
    return splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers, delete_value);
}

/* The value at KEY, which is made as SIZE zeros if it is new.  */
static splay_tree_node entry_at(splay_tree tree, const char *key, size_t size, bool *is_new)
{
    splay_tree_node node = splay_tree_lookup(tree, (splay_tree_key)key);
    *is_new = !node;
    return node ? node
                : splay_tree_insert(tree, (splay_tree_key)xstrdup(key),
                                    (splay_tree_value)xcalloc(1, size));
}

struct sources sources_under(const char *root, const char *output)
{
    struct stat status;
    if (root && (stat(root, &status) != 0 || !S_ISDIR(status.st_mode)))
        die("%s: --source must name a folder", root);
    return (struct sources){root ? root : ".", output, by_strings(delete_file),
                            by_strings(delete_list), NULL};
}

void sources_free(struct sources *sources)
{
    splay_tree_delete(sources->files);
    splay_tree_delete(sources->named);
    if (sources->below)
        splay_tree_delete(sources->below);
}

static void add_candidate(struct sources *sources, struct writer *list, const char *path)
{
    char *real = realpath(path, NULL), *unreadable = NULL;
    if (!real)
        return;
    bool is_new;
    splay_tree_node node = entry_at(sources->files, real, sizeof(struct source_file), &is_new);
    struct source_file *file = (struct source_file *)node->value;
    file->path = (char *)node->key;
    refuse_to_overwrite(sources->output, real);
    if (is_new)
        source_text_read(&file->text, real, &unreadable);
    put_bytes(list, &file, sizeof(struct source_file *));
    free(unreadable);
    free(real);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void list_files(struct sources *sources)
{
    sources->below = by_strings(delete_paths);
    FTS *walk = fts_open((char *[]){(char *)sources->root, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, by_name);
    FTSENT *entry;
    bool is_new;
    for (size_t n = 0; walk && n < search_limit && (entry = fts_read(walk)); n++)
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            paths_add((struct paths *)entry_at(sources->below, entry->fts_name,
                                               sizeof(struct paths), &is_new)
                          ->value,
                      xstrdup(entry->fts_path));
    if (walk)
        fts_close(walk);
}

bool is_file_of(const struct line_span *span, const struct source_text *text)
{
    return span->file_digest == source_text_digest(text, 1, text->n_lines);
}

/* Two files of one name may have a function alike, so a wholly unchanged one comes first.  */
static struct place try_candidates(const struct writer *list, const struct line_span *span)
{
    struct source_file *const *files = (struct source_file *const *)list->data;
    struct place best = {.problem = !span->digest ? "could not be read by the compiler"
                                    : list->size  ? "has changed since training"
                                                  : "is missing"};
    for (size_t i = 0; i < list->size / sizeof(struct source_file *); i++) {
        uint32_t line = source_text_find(&files[i]->text, span->first, span->n_lines, span->digest);
        if (line && is_file_of(span, &files[i]->text))
            return (struct place){files[i], line, NULL};
        if (line && !best.file)
            best = (struct place){files[i], line, NULL};
    }
    return best;
}

struct place sources_locate(struct sources *sources, const struct line_span *span)
{
    bool is_new;
    struct writer *list =
        (struct writer *)entry_at(sources->named, span->file, sizeof *list, &is_new)->value;
    for (int i = 0; is_new && i < 2; i++) {
        char *path = concat(i ? "" : sources->root, "/", span->file, NULL);
        add_candidate(sources, list, path);
        free(path);
    }
    if (is_new && strncmp(span->file, HOME_PREFIX, strlen(HOME_PREFIX)) == 0 && getenv("HOME")) {
        char *path = concat(getenv("HOME"), span->file + 1, NULL);
        add_candidate(sources, list, path);
        free(path);
    }
    struct place place = try_candidates(list, span);
    if (place.file && is_file_of(span, &place.file->text))
        return place;

    if (!sources->below)
        list_files(sources);
    splay_tree_node node = splay_tree_lookup(sources->below, (splay_tree_key)lbasename(span->file));
    const struct paths *namesakes = node ? (const struct paths *)node->value : NULL;
    /* Unless they are in the list already.  */
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        struct writer one = {0};
        add_candidate(sources, &one, namesakes->items[i]);
        if (one.size && (!list->size || !memmem(list->data, list->size, one.data, one.size)))
            put_bytes(list, one.data, one.size);
        free(one.data);
    }
    return try_candidates(list, span);
}

struct place sources_locate_own(struct sources *sources, const struct line_spans *spans)
{
    return spans->count ? sources_locate(sources, spans->items)
                        : (struct place){.problem = "is not in the profile"};
}

uint32_t line_now(struct place place, const struct line_spans *spans, uint32_t line)
{
    if (!place.file || line - spans->items->first >= spans->items->n_lines)
        return 0;
    return line - spans->items->first + place.first;
}

void note_if_lost(struct lost_sources *lost, const struct record *record, struct place place)
{
    if (!place.file &&
        (!lost->count++ || graph_weight(&record->graph) > graph_weight(&lost->heaviest->graph)))
        *lost = (struct lost_sources){lost->count, record, place.problem};
}

void warn_of_lost_sources(const struct lost_sources *lost)
{
    if (!lost->count)
        return;
    char *name = demangled_name(lost->heaviest);
    fprintf(
        stderr,
        "arcprof: no lines are given for %zu of the functions, such as '%s': its source, %s, %s\n",
        lost->count, name, lost->heaviest->file, lost->problem);
    free(name);
}
