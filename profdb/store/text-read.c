/* The records end the text, so one pass decodes them and a second gives them counts.  */
#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/base/error.h"
#include "profdb/base/file.h"
#include "profdb/base/source-text.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/store/codec.h"
#include "profdb/store/migrate.h"
#include "profdb/store/text-form.h"

#include <inttypes.h>
#include <safe-ctype.h>
#include <stdlib.h>

struct entry {
    uint64_t id;
    bool has_counts;
    struct record record;
};

struct parser {
    const char *next; /* In the current line.  */
    const char *fault;
    struct entry *entries;
    size_t n_entries;
    struct record *record; /* That of the latest "function" line.  */
    struct training training;
    bool has_ended;
};

static void require(struct parser *parser, bool holds, const char *fault)
{
    parser->fault = parser->fault || holds ? parser->fault : fault;
}

static bool has_more(struct parser *parser)
{
    parser->next += strspn(parser->next, " \t");
    return !parser->fault && *parser->next && *parser->next != '#';
}

static bool take_word(struct parser *parser, const char *word)
{
    size_t length = strlen(word);
    bool is_there = has_more(parser) && strncmp(parser->next, word, length) == 0 &&
                    !(ISALPHA(*word) && ISALNUM(parser->next[length]));
    parser->next += is_there ? length : 0;
    return is_there;
}

static uint64_t take_number(struct parser *parser, int radix)
{
    require(parser,
            has_more(parser) && (radix == 16 ? ISXDIGIT(*parser->next) : ISDIGIT(*parser->next)),
            "a number is missing");
    errno = 0;
    char *end;
    uint64_t number = strtoull(parser->next, &end, radix);
    require(parser, !errno, "a number is too large");
    parser->next = end;
    return number;
}

static uint64_t take_count_of_pair(struct parser *parser)
{
    require(parser, take_word(parser, ":"), "a colon is missing");
    return take_number(parser, 10);
}

static void take_code(struct parser *parser)
{
    struct writer bytes = {0};
    hex_init();
    for (has_more(parser); hex_p(parser->next[0]) && hex_p(parser->next[1]); parser->next += 2)
        put_word(&bytes, hex_value(parser->next[0]) << 4 | hex_value(parser->next[1]), 1);
    struct entry *entry = &parser->entries[parser->n_entries];
    struct reader reader = reader_of(bytes.size ? bytes.data : (const uint8_t *)"", bytes.size);
    parser->fault = record_decode(&reader, &entry->record, NULL);
    if (!parser->fault) {
        entry->id = record_id(&entry->record);
        parser->n_entries++;
    }
    require(parser, !reader_left(&reader), "a record is too long");
    free(bytes.data);
}

static int by_id(const void *left, const void *right)
{
    return ORDER(((const struct entry *)left)->id, ((const struct entry *)right)->id);
}

static void take_function(struct parser *parser)
{
    struct entry key = {.id = take_number(parser, 16)};
    struct entry *entry = bsearch(&key, parser->entries, parser->n_entries, sizeof key, by_id);
    require(parser, entry, "this function has no 'code' line");
    if (!entry)
        return;
    require(parser, !entry->has_counts, "this function comes twice");
    entry->has_counts = true;
    parser->record = &entry->record;
}

static void take_block(struct parser *parser, struct graph *graph)
{
    uint64_t b = take_number(parser, 10);
    require(parser, b < graph->n_blocks, "the function has no such block");
    if (parser->fault)
        return;
    graph->blocks[b].count = take_number(parser, 10);
    for (uint32_t a = graph_first_arc(graph, (uint32_t)b);
         a < graph->n_arcs && graph->arcs[a].from == b; a++) {
        require(parser, take_number(parser, 10) == graph->arcs[a].to,
                "these are not the block's arcs");
        graph->arcs[a].count = take_count_of_pair(parser);
    }
}

static void take_site(struct parser *parser, const struct value_sites *sites)
{
    struct value_site *site = sites_find(sites, take_number(parser, 16));
    require(parser, site, "the function has no such site");
    if (!site)
        return;
    site->total = take_number(parser, 10);
    while (has_more(parser)) {
        struct value_count next = {.value = take_number(parser, 10)};
        next.count = take_count_of_pair(parser);
        next.is_constant = take_word(parser, "constant");
        site_add_value(site, next);
    }
}

static void take_counts(struct parser *parser)
{
    struct record *record = parser->record;
    if (take_word(parser, "function")) {
        take_function(parser);
    } else if (record && take_word(parser, "block")) {
        take_block(parser, &record->graph);
    } else if (record && take_word(parser, "site")) {
        take_site(parser, &record->sites);
    } else if (record && take_word(parser, "flags")) {
        uint64_t flags = take_number(parser, 10);
        require(parser, flags <= UINT32_MAX, "a number is too large");
        record->flags = (uint32_t)flags;
        record->samples = take_number(parser, 10);
    } else {
        for (size_t i = 0; i < ARRAY_SIZE(text_totals); i++)
            if (take_word(parser, text_totals[i].word))
                *(uint64_t *)((char *)&parser->training + text_totals[i].offset) =
                    take_number(parser, 10);
    }
}

static void take_line(struct parser *parser, bool is_second_pass)
{
    if (take_word(parser, "code")) {
        if (is_second_pass)
            return;
        take_code(parser);
    } else if (take_word(parser, TEXT_MAGIC)) {
        require(parser, take_number(parser, 10) <= FORMAT_VERSION, "it is from a newer arcprof");
        require(parser, is_second_pass || !parser->has_ended,
                "a second profile starts; give each a file");
    } else if (take_word(parser, "end")) {
        parser->has_ended = true;
    } else if (is_second_pass) {
        take_counts(parser);
    } else {
        return;
    }
    require(parser, !has_more(parser), "cannot understand the line");
}

bool text_has_magic(const struct mapping *mapping)
{
    char start[sizeof "BOM" TEXT_MAGIC] = "";
    memcpy(start, mapping->data, mapping->size < sizeof start ? mapping->size : sizeof start - 1);
    return strncmp(start + byte_order_mark_size(start), TEXT_MAGIC, strlen(TEXT_MAGIC)) == 0;
}

static bool parse(struct parser *parser, const struct source_text *text, const char *path,
                  char **error)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t line = 1; line <= text->n_lines; line++) {
            parser->next = text->lines[line];
            take_line(parser, pass == 1);
            if (parser->fault)
                return FAIL(error, "%s:%" PRIu32 ": %s", path, line, parser->fault);
        }
        if (!parser->has_ended)
            return FAIL(error, "%s: cut short: it has no 'end' line", path);
        if (pass == 0)
            qsort(parser->entries, parser->n_entries, sizeof *parser->entries, by_id);
    }
    return true;
}

bool text_read(const char *path, struct profile *profile, char **error)
{
    struct source_text text;
    bool sound = source_text_read(&text, path, error);
    struct parser parser = {.entries = XCNEWVEC(struct entry, text.n_lines)};
    sound = sound && parse(&parser, &text, path, error);
    for (size_t i = 0; i < parser.n_entries; i++)
        if (sound)
            profile_add(profile, &parser.entries[i].record);
        else
            record_free(&parser.entries[i].record);
    training_add(&profile->training, &parser.training);
    free(parser.entries);
    source_text_free(&text);
    return sound;
}
