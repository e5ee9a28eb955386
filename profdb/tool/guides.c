#include "profdb/tool/guides.h"

#include "profdb/base/names.h"
#include "profdb/profile/record.h"
#include "profdb/store/guide.h"
#include "profdb/tool/cli.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

static struct guide load_guide(const char *path)
{
    struct guide guide;
    char *error;
    if (!guide_read(&guide, path, &error))
        die("%s", error);
    return guide;
}

static void complain_of_line(const struct guide *guide, const struct guide_line *line,
                             char *problem)
{
    fprintf(stderr, "arcprof: %s:%u: %s\n", guide->path, line->number, problem);
    free(problem);
}

struct names {
    const struct profile *profile;
    struct spellings *spellings; /* For each record.  */
};

/* A function that early inlining removed is known only by the hash of its name.  */
static bool has_function(const struct names *names, const char *name)
{
    uint64_t hash = name_hash(name);
    for (size_t i = 0; i < names->profile->n_records; i++) {
        const struct record *record = &names->profile->records[i];
        if (spellings_match(&names->spellings[i], name))
            return true;
        for (uint32_t k = 0; k < record->n_inlinees; k++)
            if (record->inlinees[k].name == hash)
                return true;
    }
    return false;
}

/* From the heap; null if LINE may apply.  */
static char *find_problem(const struct names *names, const struct guide_line *line)
{
    const char *absent = line->caller && !has_function(names, line->caller) ? line->caller : NULL;
    for (size_t i = 0; i < line->n_bindings; i++)
        if (!line->bindings[i].is_number && !has_function(names, line->bindings[i].text))
            absent = line->bindings[i].text;
    absent = has_function(names, line->function) ? absent : line->function;
    if (absent)
        return xasprintf("the profile has no function named '%s'", absent);

    uint32_t needed = line->action == GUIDE_SPECIALIZE ? TRAIT_CLONABLE
                      : line->action == GUIDE_INLINE   ? TRAIT_INLINABLE
                                                       : 0;
    bool has_record = false, is_in_file = false;
    for (size_t i = 0; i < names->profile->n_records; i++) {
        const struct record *record = &names->profile->records[i];
        has_record |= spellings_match(&names->spellings[i], line->function);
        if (!guide_line_names(line, &names->spellings[i], record->file))
            continue;
        if ((record->traits & needed) == needed)
            return NULL;
        is_in_file = true;
    }
    if (is_in_file)
        return xasprintf("'%s' cannot be %s", line->function,
                         needed == TRAIT_CLONABLE ? "cloned" : "inlined");
    return has_record ? xasprintf("'%s' is not in %s", line->function, line->file) : NULL;
}

size_t report_lines_outside(const char *path, const struct profile *profile)
{
    struct guide guide = load_guide(path);
    struct names names = {profile, XNEWVEC(struct spellings, profile->n_records)};
    for (size_t i = 0; i < profile->n_records; i++)
        spellings_init(&names.spellings[i], profile->records[i].name);
    size_t count = 0;
    for (size_t i = 0; i < guide.n_lines; i++) {
        char *problem = find_problem(&names, &guide.lines[i]);
        count += problem != NULL;
        if (problem)
            complain_of_line(&guide, &guide.lines[i], problem);
    }
    for (size_t i = 0; i < profile->n_records; i++)
        spellings_free(&names.spellings[i]);
    free(names.spellings);
    guide_free(&guide);
    return count;
}

size_t report_unapplied_lines(const char *path, const struct manifest *manifest)
{
    struct guide guide = load_guide(path);
    size_t count = 0;
    for (const struct guide_line *line = guide.lines; line < guide.lines + guide.n_lines; line++) {
        bool applied = false;
        for (size_t i = 0; i < manifest->n_entries && !applied; i++)
            applied = manifest->entries[i].kind == MANIFEST_GUIDED &&
                      manifest->entries[i].record == line->id;
        count += !applied;
        if (!applied)
            complain_of_line(&guide, line,
                             xasprintf("no unit applied this line to '%s'", line->function));
    }
    guide_free(&guide);
    return count;
}
