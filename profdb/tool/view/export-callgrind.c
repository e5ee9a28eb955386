/* The format of Valgrind's Callgrind.  The cost is the number of blocks executed.  */
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/files.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/call-sites.h"
#include "profdb/tool/view/export.h"
#include "profdb/tool/view/inclusive.h"
#include "profdb/tool/view/sources.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

struct function {
    char *file, *name;
    uint32_t line;
    uint32_t *lines; /* For each block.  */
};

static struct function describe(const struct record *record, struct sources *sources,
                                struct lost_sources *lost)
{
    struct line_spans spans = line_spans_of(record);
    struct place place = sources_locate_own(sources, &spans);
    note_if_lost(lost, record, place);
    char *name = demangled_name(record);
    struct function function = {
        on_one_line(xstrdup(place.file ? from_here(place.file->path) : record->file)),
        printable(name), line_now(place, &spans, record->line),
        XNEWVEC(uint32_t, record->graph.n_blocks)};
    for (uint32_t b = 0; b < record->graph.n_blocks; b++) {
        uint32_t line = line_now(place, &spans, record->graph.blocks[b].line);
        function.lines[b] = line ? line : function.line;
    }
    free(name);
    line_spans_free(&spans);
    return function;
}

/* A name always comes with a number, since it could itself start with one in brackets.  */
static void print_names(const char *prefix, const struct function *functions, size_t r)
{
    printf("%sfl=(%zu) %s\n%sfn=(%zu) %s\n", prefix, r + 1, functions[r].file, prefix, r + 1,
           functions[r].name);
}

void export_callgrind(const struct profile *profile, struct sources *sources)
{
    struct function *functions = XCNEWVEC(struct function, profile->n_records);
    struct lost_sources lost = {0};
    for (size_t r = 0; r < profile->n_records; r++)
        if (graph_weight(&profile->records[r].graph))
            functions[r] = describe(&profile->records[r], sources, &lost);
    warn_of_lost_sources(&lost);

    struct call_sites sites = call_sites_of(profile);
    struct inclusive inclusive = inclusive_of(profile, &sites);
    printf("# callgrind format\nversion: 1\ncreator: arcprof " ARCPROF_VERSION
           "\npositions: line\nevents: Blocks\nsummary: %" PRIu64 "\n",
           profile_summary(profile).weight);
    for (size_t r = 0; r < profile->n_records; r++) {
        const struct graph *graph = &profile->records[r].graph;
        if (!functions[r].name)
            continue;
        putchar('\n');
        print_names("", functions, r);
        for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
            if (graph->blocks[b].count)
                printf("%" PRIu32 " %" PRIu64 "\n", functions[r].lines[b], graph->blocks[b].count);
        for (size_t s = sites.first[r]; s < sites.first[r + 1]; s++) {
            const struct call_site *site = &sites.items[s];
            if (!functions[site->callee].name)
                continue;
            print_names("c", functions, site->callee);
            printf("calls=%" PRIu64 " %" PRIu32 "\n%" PRIu32 " %.0f\n", site->count,
                   functions[site->callee].line, functions[r].lines[site->block],
                   weight_of_site(&inclusive, &sites, s));
        }
    }

    for (size_t r = 0; r < profile->n_records; r++) {
        free(functions[r].file);
        free(functions[r].name);
        free(functions[r].lines);
    }
    free(functions);
    inclusive_free(&inclusive);
    call_sites_free(&sites);
}
