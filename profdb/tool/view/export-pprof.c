/* The protocol buffer of pprof's profile.proto, uncompressed.  A sample is the blocks that ran on
   one line, under one stack of calls.  The profile has no stacks, so each line's weight is divided
   among its callers by their shares; a small part goes whole to the busiest.  */
#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/call-sites.h"
#include "profdb/tool/view/export.h"
#include "profdb/tool/view/inclusive.h"
#include "profdb/tool/view/listing.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

/* Of the profile's weight: a part is not divided into smaller ones.  */
static const double least_part = 2e-5;

/* The numbers of the fields.  */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    TYPE_NAME = 1,
    TYPE_UNIT,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES,
    ID = 1,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_FILE_NAMES,
    MAPPING_HAS_LINES,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    LINE_NUMBER,
    FUNCTION_NAME = 2,
    FUNCTION_SYSTEM_NAME,
    FUNCTION_FILE,
    FUNCTION_LINE
};

struct exporter {
    struct listing listing;
    struct call_sites sites;
    struct inclusive inclusive;
    /* The sites that have a share, by callee and then least first.  */
    struct caller {
        uint64_t callee;
        double share;
        size_t site;
    } * callers;
    size_t *first_caller;
    uint64_t *site_locations; /* 0 until one is needed.  */
    uint64_t n_strings, n_locations;
    double least_weight;
};

static void put_field(struct writer *message, unsigned field, uint64_t number)
{
    put_number(message, field << 3);
    put_number(message, number);
}

/* Frees PART.  */
static void put_part(struct writer *message, unsigned field, struct writer *part)
{
    put_number(message, field << 3 | 2);
    put_number(message, part->size);
    if (part->size)
        put_bytes(message, part->data, part->size);
    free(part->data);
}

static void print_part(unsigned field, struct writer *part)
{
    struct writer message = {0};
    put_part(&message, field, part);
    fwrite(message.data, 1, message.size, stdout);
    free(message.data);
}

static uint64_t print_string(struct exporter *exporter, const char *text)
{
    char *valid = printable(text);
    print_part(PROFILE_STRING, &(struct writer){(uint8_t *)valid, strlen(valid), 0});
    return exporter->n_strings++;
}

static void print_header(struct exporter *exporter)
{
    struct writer type = {0}, mapping = {0};
    print_string(exporter, "");
    put_field(&type, TYPE_NAME, print_string(exporter, "blocks"));
    put_field(&type, TYPE_UNIT, print_string(exporter, "count"));
    print_part(PROFILE_SAMPLE_TYPE, &type);
    /* So that pprof looks for no binary.  */
    put_field(&mapping, ID, 1);
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_LINES; field++)
        put_field(&mapping, field, true);
    print_part(PROFILE_MAPPING, &mapping);
}

static void print_function_message(struct exporter *exporter, size_t r)
{
    const struct listed_function *function = &exporter->listing.functions[r];
    struct writer message = {0};
    char *name = demangled_name(function->record);
    put_field(&message, ID, r + 1);
    put_field(&message, FUNCTION_NAME, print_string(exporter, name));
    put_field(&message, FUNCTION_SYSTEM_NAME, print_string(exporter, function->record->name));
    put_field(
        &message, FUNCTION_FILE,
        print_string(exporter, function->place.file ? function->place.file->path : function->file));
    put_field(&message, FUNCTION_LINE, listed_line(function));
    print_part(PROFILE_FUNCTION, &message);
    free(name);
}

/* Inlined code stands at the line that calls it.  */
static uint32_t line_of_block(const struct exporter *exporter, size_t r, uint32_t block)
{
    const struct listed_function *function = &exporter->listing.functions[r];
    uint32_t line = line_now(function->place, &exporter->listing.records[r].spans,
                             function->record->graph.blocks[block].line);
    return line || !function->place.file ? line : listed_line(function);
}

static uint64_t print_location(struct exporter *exporter, size_t r, uint32_t number)
{
    struct writer location = {0}, line = {0};
    put_field(&line, LINE_FUNCTION, r + 1);
    put_field(&line, LINE_NUMBER, number);
    put_field(&location, ID, ++exporter->n_locations);
    put_field(&location, LOCATION_MAPPING, 1);
    put_part(&location, LOCATION_LINE, &line);
    print_part(PROFILE_LOCATION, &location);
    return exporter->n_locations;
}

static uint64_t location_of_site(struct exporter *exporter, size_t s)
{
    const struct call_site *site = &exporter->sites.items[s];
    if (!exporter->site_locations[s]) {
        uint32_t line =
            site->span ? 0 : listed_line_at(&exporter->listing, site->caller, 0, site->row).line;
        exporter->site_locations[s] =
            print_location(exporter, site->caller,
                           line ? line : line_of_block(exporter, site->caller, site->block));
    }
    return exporter->site_locations[s];
}

static void print_sample(const struct writer *stack, uint64_t weight)
{
    struct writer sample = {0}, locations = {0};
    put_bytes(&locations, stack->data, stack->size);
    put_part(&sample, SAMPLE_LOCATIONS, &locations);
    put_field(&sample, SAMPLE_VALUES, weight < INT64_MAX ? weight : INT64_MAX);
    print_part(PROFILE_SAMPLE, &sample);
}

/* A part of a line's weight that has come as far up as a function.  */
struct part {
    size_t function;
    uint64_t weight, location;
    size_t stack_size; /* Of the locations below.  */
};

static void divide(struct exporter *exporter, struct part part, const struct writer *stack,
                   struct writer *pending)
{
    size_t first = exporter->first_caller[part.function],
           end = exporter->first_caller[part.function + 1];
    double root_share = exporter->inclusive.root_shares[part.function];
    bool ends_here = first == end || root_share > exporter->callers[end - 1].share;
    uint64_t left = part.weight;
    for (size_t i = first; i < end; i++) {
        const struct caller *caller = &exporter->callers[i];
        uint64_t weight = count_of(caller->share * (double)part.weight);
        if (i + 1 == end && !ends_here)
            weight = count_subtract(left, count_of(root_share * (double)part.weight));
        else if ((double)weight < exporter->least_weight || weight > left)
            continue;
        left -= weight;
        struct part above = {exporter->sites.items[caller->site].caller, weight,
                             location_of_site(exporter, caller->site), stack->size};
        if (weight)
            put_bytes(pending, &above, sizeof above);
    }
    if (left)
        print_sample(stack, left);
}

static void print_line(struct exporter *exporter, size_t r, uint32_t line, uint64_t weight)
{
    struct writer stack = {0}, pending = {0};
    struct part part = {r, weight, print_location(exporter, r, line), 0};
    put_bytes(&pending, &part, sizeof part);
    while (pending.size) {
        part = *(struct part *)(pending.data + (pending.size -= sizeof part));
        stack.size = part.stack_size;
        put_number(&stack, part.location);
        divide(exporter, part, &stack, &pending);
    }
    free(stack.data);
    free(pending.data);
}

static void print_lines(struct exporter *exporter, size_t r)
{
    const struct graph *graph = &exporter->listing.profile->records[r].graph;
    struct ranked *blocks = XNEWVEC(struct ranked, graph->n_blocks);
    size_t count = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        if (graph->blocks[b].count)
            blocks[count++] = (struct ranked){line_of_block(exporter, r, b), b};
    sort_ranked(blocks, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t weight = 0;
        for (; end < count && blocks[end].key == blocks[first].key; end++)
            weight = count_add(weight, graph->blocks[blocks[end].index].count);
        print_line(exporter, r, (uint32_t)blocks[first].key, weight);
    }
    free(blocks);
}

static int by_callee_then_share(const void *left, const void *right)
{
    const struct caller *a = left, *b = right;
    return a->callee != b->callee ? ORDER(a->callee, b->callee)
           : a->share != b->share ? ORDER(a->share, b->share)
                                  : ORDER(a->site, b->site);
}

static void list_callers(struct exporter *exporter, size_t n_records)
{
    size_t n_sites = exporter->sites.first[n_records], count = 0;
    exporter->callers = XNEWVEC(struct caller, n_sites);
    for (size_t s = 0; s < n_sites; s++)
        if (exporter->inclusive.shares[s] > 0)
            exporter->callers[count++] =
                (struct caller){exporter->sites.items[s].callee, exporter->inclusive.shares[s], s};
    qsort(exporter->callers, count, sizeof *exporter->callers, by_callee_then_share);
    exporter->first_caller = XCNEWVEC(size_t, n_records + 1);
    for (size_t r = 0, i = 0; r < n_records; exporter->first_caller[++r] = i)
        while (i < count && exporter->callers[i].callee == r)
            i++;
    exporter->site_locations = XCNEWVEC(uint64_t, n_sites);
}

void export_pprof(const struct profile *profile, struct sources *sources)
{
    struct exporter exporter = {listing_of(profile, sources), call_sites_of(profile),
                                .least_weight =
                                    1 + least_part * (double)profile_summary(profile).weight};
    warn_of_lost_sources(&exporter.listing.lost);
    exporter.inclusive = inclusive_of(profile, &exporter.sites);
    list_callers(&exporter, profile->n_records);
    print_header(&exporter);
    for (size_t r = 0; r < profile->n_records; r++)
        if (graph_weight(&profile->records[r].graph) ||
            exporter.sites.first[r] < exporter.sites.first[r + 1]) {
            print_function_message(&exporter, r);
            print_lines(&exporter, r);
        }
    free(exporter.site_locations);
    free(exporter.first_caller);
    free(exporter.callers);
    inclusive_free(&exporter.inclusive);
    call_sites_free(&exporter.sites);
    listing_free(&exporter.listing);
}
