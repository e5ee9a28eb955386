/* A sample takes one line; or, with a call chain, a heading, a line for each frame that starts with
   a tab, and perhaps one for the stack.

   Where a module lay is known from its mapping event.  Without those, a program that is not
   relocated lies where it was linked, and any other is placed by a sample that names a symbol.  */
#include "profdb/sample/perf-text.h"

#include "profdb/base/error.h"
#include "profdb/base/source-text.h"
#include "profdb/sample/binary.h"
#include "profdb/sample/module.h"
#include "profdb/sample/perf-line.h"
#include "profdb/sample/perf-names.h"

#include <inttypes.h>
#include <safe-ctype.h>
#include <stdlib.h>

enum {
    LINE_LIMIT = 1 << 20,
    PAGE_MASK = 4095,
    LOWEST_ADDRESS = 0x400000 /* Of code, as linkers place it.  */
};

/* Nanoseconds between samples, where the text does not say: perf's default.  */
static const double usual_period = 250000;
/* Of one sample, in instructions.  More is damage.  */
static const double greatest_weight = 1e12;

void perf_text_init(struct perf_text *text, struct recording *recording, const char *name)
{
    *text = (struct perf_text){
        recording, name,
        .files = splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers, NULL)};
    recording->borrows_mappings = true;
}

void perf_text_free(struct perf_text *text)
{
    splay_tree_delete(text->files);
    free(text->other_event);
    free(text->refusal);
}

/* Whether the file that was mapped is called NAME, or NAME is its debugging information.  */
static bool is_called(const char *mapped, const char *name)
{
    mapped = lbasename(mapped);
    name = lbasename(name);
    const char *deleted = strstr(mapped, " (deleted)");
    size_t length = deleted ? (size_t)(deleted - mapped) : strlen(mapped);
    return strncmp(mapped, name, length) == 0 &&
           (!name[length] || strcmp(name + length, ".debug") == 0);
}

static struct module *find_by_name(const struct recording *recording, const char *path)
{
    struct module *namesake = NULL;
    for (struct module *module = recording->modules; module; module = module->next) {
        char *real = lrealpath(module->binary.path);
        if (strcmp(path, real) == 0 ||
            (!namesake && (is_called(path, module->binary.path) || is_called(path, real))))
            namesake = module;
        free(real);
    }
    return namesake;
}

/* Such as a stripped copy under another name.  */
static struct module *find_by_contents(const struct recording *recording, const char *path)
{
    struct binary binary;
    char *ignored = NULL;
    struct module *module = binary_open(&binary, path, 0, &ignored)
                                ? recording_find_build(recording, binary.build_id)
                                : NULL;
    binary_close(&binary);
    free(ignored);
    return module;
}

static struct module *find_by_build_id(struct perf_text *text, const char *path, const char *id)
{
    for (struct module *module = text->recording->modules; module; module = module->next) {
        /* Older versions of perf pad a short one with zeros.  */
        size_t length = strlen(module->binary.build_id);
        if (length && strncmp(id, module->binary.build_id, length) == 0 &&
            !id[length + strspn(id + length, "0")])
            return module;
    }
    struct module *namesake = find_by_name(text->recording, path);
    if (namesake)
        namesake->signs.wrong_build_id = true;
    return NULL;
}

/* BUILD_ID may be null.  */
static struct module *module_of(struct perf_text *text, const char *path, const char *build_id)
{
    splay_tree_node known = splay_tree_lookup(text->files, (splay_tree_key)path);
    if (known && !build_id)
        return (struct module *)known->value;
    struct module *module =
        build_id ? find_by_build_id(text, path, build_id) : find_by_name(text->recording, path);
    if (!module && !build_id)
        module = find_by_contents(text->recording, path);
    if (known)
        known->value = (splay_tree_value)module;
    else
        splay_tree_insert(text->files, (splay_tree_key)xstrdup(path), (splay_tree_value)module);
    return module;
}

void perf_text_read_build_ids(struct perf_text *text, FILE *input)
{
    for (char id[128], path[4096]; fscanf(input, "%127s%*[ ]%4095[^\n]", id, path) == 2;) {
        struct module *module = module_of(text, path, id);
        if (module)
            module->is_listed = true;
    }
}

/* PID/TID: [START(SIZE) @ OFFSET ...]: PERMISSIONS PATH  */
static bool take_mapping(struct perf_text *text, const char *event)
{
    long long process;
    struct code_region region;
    char permissions[8], id[128];
    int rest = 0, path = 0;
    /* NOLINTNEXTLINE(cert-err34-c): a number that overflows only fits no sample.  */
    if (sscanf(event, "%*s %lld/%*d: [%" SCNx64 "(%" SCNx64 ") @ %" SCNx64 "%n", &process,
               &region.start, &region.size, &region.offset, &rest) != 4)
        return false;
    const char *close = strstr(event + rest, "]: ");
    if (!close || sscanf(close, "]: %7s %n", permissions, &path) != 1)
        return false;
    if (process < 0 || !strchr(permissions, 'x'))
        return true;
    region.path = close + path;
    bool has_id = sscanf(event + rest, " <%127[0-9a-f]>", id) == 1;
    region.module = module_of(text, region.path, has_id ? id : NULL);
    if (region.module && has_id)
        region.module->is_vouched_for = true;
    recording_map(text->recording, (int)process, region);
    text->has_mappings = true;
    return true;
}

/* By default a sample names its thread, so each thread is given its process's mappings.  */
static bool take_event(struct perf_text *text, const char *event)
{
    int process, thread, parent;
    /* NOLINTBEGIN(cert-err34-c): as above.  */
    if (strncmp(event, "MMAP", 4) == 0)
        return take_mapping(text, event);
    if (sscanf(event, "FORK(%d:%d):(%d", &process, &thread, &parent) == 3)
        recording_fork(text->recording, parent, thread);
    else if (sscanf(event, "EXIT(%d:%d", &process, &thread) == 2 ||
             (strncmp(event, "COMM exec:", 10) == 0 &&
              sscanf(strrchr(event, ':'), ":%d", &thread) == 1))
        recording_forget(text->recording, thread);
    /* NOLINTEND(cert-err34-c) */
    return true;
}

/* Returns 0 for an event that does not follow the instructions run.  */
static double weight_of(struct perf_text *text, const struct perf_fields *fields)
{
    if (fields->event && strcmp(fields->event, text->last_event) != 0) {
        snprintf(text->last_event, sizeof text->last_event, "%s", fields->event);
        text->last_event_instructions = instructions_per_event(fields->event);
    }
    double each = fields->event ? text->last_event_instructions : INSTRUCTIONS_PER_CYCLE;
    double weight = fields->period || each == 0 ? (double)fields->period * each
                                                : usual_period * INSTRUCTIONS_PER_NANOSECOND;
    return weight < greatest_weight ? weight : greatest_weight;
}

/* Loading moves code by whole pages, which tells static functions of one name apart, and shows if a
   function is not where it was.  */
static bool find_by_symbol(struct module *module, const struct perf_fields *fields,
                           uint64_t *linked)
{
    size_t count;
    const struct symbol *symbols = binary_symbols_named(&module->binary, fields->symbol, &count);
    for (size_t i = 0; i < count; i++) {
        *linked = symbols[i].address + fields->offset;
        if (((*linked - fields->address) & PAGE_MASK) == 0 &&
            (fields->offset < symbols[i].size || !symbols[i].size)) {
            module->signs.symbols++;
            return true;
        }
    }
    module->signs.symbols += count > 0;
    module->signs.wrong_symbols += count > 0;
    return false;
}

/* A frame's address is an offset in its file.  It is given a place of its own, below the kernel and
   above all that a process can map.  */
static uint64_t frame_bias(const struct recording *recording, const struct module *module)
{
    uint64_t bias = UINT64_C(1) << 62;
    for (const struct module *other = recording->modules; other != module; other = other->next)
        bias += UINT64_C(1) << 48;
    return bias;
}

/* perf leaves the file off a frame whose symbol has another name in the debugging information.  */
static struct module *find_by_frame(const struct recording *recording,
                                    const struct perf_fields *fields)
{
    for (struct module *module = fields->symbol ? recording->modules : NULL; module;
         module = module->next) {
        struct fit_signs signs = module->signs;
        uint64_t linked;
        bool is_there = find_by_symbol(module, fields, &linked);
        module->signs = signs;
        if (is_there)
            return module;
    }
    return NULL;
}

static void place_address(struct perf_text *text, const struct perf_fields *fields, bool is_frame,
                          struct sample *sample)
{
    struct recording *recording = text->recording;
    struct module *module = fields->file ? module_of(text, fields->file, NULL)
                            : is_frame   ? find_by_frame(recording, fields)
                                         : NULL;
    text->nameless_frames += is_frame && !fields->file && !module;
    const struct binary *binary = module ? &module->binary : NULL;
    uint64_t linked = 0;
    bool by_symbol = module && fields->symbol && find_by_symbol(module, fields, &linked);
    sample->address = fields->address;
    if (module && is_frame && (by_symbol || binary->has_offset)) {
        if (!by_symbol && fields->address >= binary->code_start && !binary->is_relocated)
            linked = fields->address;
        else if (!by_symbol)
            linked = fields->address - binary->segment_offset + binary->segment_address;
        recording_map_module(recording, ANY_PROCESS, module, frame_bias(recording, module));
        sample->address = linked + frame_bias(recording, module);
    } else if (!text->has_mappings && by_symbol) {
        recording_map_module(recording, sample->process, module, fields->address - linked);
    } else if (!text->has_mappings && fields->file && !module) {
        recording_map(recording, sample->process,
                      (struct code_region){fields->address & ~(uint64_t)PAGE_MASK, PAGE_MASK + 1, 0,
                                           fields->file, NULL});
    }
}

/* The lines of one sample.  */
struct entry {
    char *heading, *frame; /* The frame is that of the function that was running, or empty.  */
    struct sample sample;
};

/* Until a mapping says otherwise.  */
static void map_where_linked(struct perf_text *text)
{
    struct recording *recording = text->recording;
    if (recording->samples || text->has_mappings)
        return;
    for (struct module *module = recording->modules; module; module = module->next)
        if (!module->binary.is_relocated)
            recording_map_module(recording, ANY_PROCESS, module, 0);
}

static void finish_entry(struct perf_text *text, struct entry *entry)
{
    struct sample *sample = &entry->sample;
    bool has_frame = *entry->frame, is_empty = !*entry->heading && !has_frame;
    struct perf_fields fields = perf_take_fields(entry->heading, has_frame);
    sample->process = fields.process;
    sample->weight = weight_of(text, &fields);
    const char *event = fields.event;
    if (has_frame)
        fields = perf_take_fields(entry->frame, false);

    if (sample->weight == 0 &&
        (fields.has_address || sample->n_branches || sample->process != ANY_PROCESS)) {
        text->other_event = text->other_events++ ? text->other_event : xstrdup(event);
    } else if (!fields.has_address && !sample->n_branches) {
        text->unread_lines += !is_empty;
    } else {
        text->unnamed_events += !event;
        map_where_linked(text);
        place_address(text, &fields, has_frame, sample);
        /* With a stack and no address, what looked like one was the process.  */
        if (sample->n_branches && (!fields.has_address || fields.address < LOWEST_ADDRESS))
            sample->address = sample->branches[0].to;
        recording_add(text->recording, sample);
    }
    *entry->heading = *entry->frame = '\0';
    sample->n_branches = 0;
}

static void refuse(struct perf_text *text, char *why)
{
    if (text->refusal)
        free(why);
    else
        text->refusal = why;
}

static void take_header(struct perf_text *text, const char *line)
{
    static const char key[] = "branch_sample_type = ";
    const char *filter = strncmp(line, "# event :", 9) == 0 ? strstr(line, key) : NULL;
    if (filter && !keeps_every_branch(filter += strlen(key)))
        refuse(text, xasprintf("its branch stacks are filtered (%.*s); " WHOLE_STACKS_ADVICE,
                               (int)strcspn(filter, ","), filter));
}

/* LINE has lost any stack that could be read.  */
static void look_for_other_forms(struct perf_text *text, const char *line)
{
    /* A thread's name may have one too, but with no address after it.  */
    const char *arrow = strstr(line, " => ");
    if (strncmp(line, PERF_DATA_MAGIC, strlen(PERF_DATA_MAGIC)) == 0)
        refuse(text, xstrdup("it is a recording, not text; give the name of its file, or the "
                             "output of 'perf script'"));
    else if (strstr(line, "/-/-/") && strstr(line, "+0x"))
        refuse(text, xstrdup("its branch stacks have symbols (brstacksym), not addresses; print "
                             "them with -F +brstack"));
    else if (arrow && ISXDIGIT(arrow[strspn(arrow, " =>")]))
        refuse(text, xstrdup("it has single branches, from a hardware trace; print stacks of them, "
                             "with --itrace=i100usl -F +brstack"));
}

/* Each function that was inlined has a frame, with the same address, before that which holds it. */
static bool replaces_frame(const char *frame, const char *line)
{
    return !*frame || (strtoull(frame, NULL, 16) == strtoull(line, NULL, 16) &&
                       !strstr(frame, " (/") && !strstr(frame, " (["));
}

static void take_line(struct perf_text *text, struct entry *entry, char *line)
{
    const char *first = line + strspn(line, " \t"),
               *event = *line == '|' ? NULL : strstr(line, "PERF_RECORD_");
    bool is_frame =
        *line == '\t' && *first && (*entry->heading || *entry->frame || ISXDIGIT(*first));
    bool is_addition =
        (*entry->heading && perf_is_source_line(line)) || *line == '|' ||
        (*entry->frame && (perf_is_source_line(line) || strncmp(first, "0x", 2) == 0 ||
                           strncmp(first, "ABI:", 4) == 0 || strncmp(first, "ilen:", 5) == 0 ||
                           strncmp(first, "insn:", 5) == 0));
    if (!is_frame && !is_addition)
        finish_entry(text, entry);
    if (event) {
        text->unread_lines += !take_event(text, event + strlen("PERF_RECORD_"));
    } else if (*first == '#') {
        take_header(text, first);
    } else if (*first && *line != '|') {
        perf_take_branches(line, &entry->sample);
        look_for_other_forms(text, line);
        if (!is_addition && (!is_frame || replaces_frame(entry->frame, line)))
            memcpy(is_frame ? entry->frame : entry->heading, line, strlen(line) + 1);
    }
}

bool perf_text_read(struct perf_text *text, FILE *input, char **error)
{
    char *buffers = XCNEWVEC(char, 3 * (size_t)LINE_LIMIT), *line = buffers;
    struct entry entry = {.heading = buffers + LINE_LIMIT,
                          .frame = buffers + 2 * (size_t)LINE_LIMIT};
    bool fits = true;
    while (fits && !text->refusal && fgets(line, LINE_LIMIT, input)) {
        size_t length = strlen(line);
        fits = length < LINE_LIMIT - 1;
        while (length > 0 && ISSPACE(line[length - 1]))
            line[--length] = '\0';
        take_line(text, &entry, line + byte_order_mark_size(line));
    }
    finish_entry(text, &entry);
    free(buffers);
    if (text->refusal)
        return FAIL(error, "%s: %s", text->name, text->refusal);
    if (ferror(input))
        return FAIL_SYSTEM(error, text->name, "cannot read");
    return fits || FAIL(error, "%s: not the output of 'perf script': a line has over %d bytes",
                        text->name, LINE_LIMIT);
}
