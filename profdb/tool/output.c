#include "profdb/tool/output.h"

#include "profdb/base/compare.h"
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *demangled_name(const struct record *record)
{
    return source_name(record->name);
}

void print_function(const struct record *record)
{
    char *name = demangled_name(record);
    printf("%s  %s:%" PRIu32 "\n", name, record->file, record->line);
    free(name);
}

uint64_t count_samples(const struct profile *profile)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < profile->n_records; i++)
        samples = count_add(samples, profile->records[i].samples);
    return samples;
}

bool has_too_few_samples(const struct profile *profile)
{
    /* A function with 1% of the time then has about ten.  */
    const uint64_t enough = 1000;
    bool is_estimated = false, is_counted = false;
    for (size_t i = 0; i < profile->n_records; i++) {
        is_estimated |= profile->records[i].flags & RECORD_ESTIMATED;
        is_counted |= profile->records[i].n_counters > 0;
    }
    return is_estimated && !is_counted && count_samples(profile) < enough;
}

static int by_rank(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->key != b->key ? ORDER(b->key, a->key) : ORDER(a->index, b->index);
}

void sort_ranked(struct ranked *items, size_t count)
{
    if (count)
        qsort(items, count, sizeof *items, by_rank);
}

void replace_stray_bytes(char *text)
{
    iconv_t validator = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)validator == -1)
        return;
    for (size_t left = strlen(text); left;) {
        char scrap[256], *out = scrap;
        size_t room = sizeof scrap;
        if (iconv(validator, &text, &left, &out, &room) == (size_t)-1 && errno != E2BIG)
            *text = '?';
    }
    iconv_close(validator);
}

char *printable(const char *text)
{
    char *copy = on_one_line(xstrdup(text));
    replace_stray_bytes(copy);
    return copy;
}
