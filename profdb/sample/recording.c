#include "profdb/sample/recording.h"

#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* The least that any system has.  */
static const uint64_t page_size = 4096;
/* A mapping is rounded out to pages, which may be this large.  */
static const uint64_t largest_page = 65536;

/* A process is a tree of these, none of which overlap.  */
struct mapped {
    uint64_t start, end;
    struct module *module;
    uint64_t bias;     /* What to take from an address to get the linker's.  */
    uint64_t *samples; /* With no module: its file's entry in foreign_files.  */
    bool may_change;
};

/* Those that overlap are equal.  */
static int by_addresses(splay_tree_key left, splay_tree_key right)
{
    const struct mapped *a = (const struct mapped *)left, *b = (const struct mapped *)right;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static void delete_process(splay_tree_value process)
{
    splay_tree_delete((splay_tree)process);
}

void recording_init(struct recording *recording)
{
    *recording = (struct recording){
        .processes = splay_tree_new(splay_tree_compare_ints, NULL, delete_process),
        .foreign_files = splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers,
                                        splay_tree_delete_pointers)};
}

void recording_free(struct recording *recording)
{
    for (struct module *module = recording->modules, *next; module; module = next) {
        next = module->next;
        module_free(module);
    }
    splay_tree_delete(recording->processes);
    splay_tree_delete(recording->foreign_files);
}

struct module *recording_add_module(struct recording *recording, struct binary *binary)
{
    struct module **end = &recording->modules;
    while (*end)
        end = &(*end)->next;
    return *end = module_create(binary);
}

struct module *recording_find_build(const struct recording *recording, const char *build_id)
{
    struct module *module = *build_id ? recording->modules : NULL;
    while (module && strcmp(module->binary.build_id, build_id) != 0)
        module = module->next;
    return module;
}

static splay_tree find_process(const struct recording *recording, int process)
{
    splay_tree_node node = splay_tree_lookup(recording->processes, (splay_tree_key)process);
    return node ? (splay_tree)node->value : NULL;
}

static splay_tree make_process(struct recording *recording, int process)
{
    splay_tree found = find_process(recording, process);
    if (!found) {
        found = splay_tree_new(by_addresses, NULL, splay_tree_delete_pointers);
        splay_tree_insert(recording->processes, (splay_tree_key)process, (splay_tree_value)found);
    }
    return found;
}

static void insert(splay_tree process, struct mapped mapped)
{
    if (mapped.start < mapped.end) {
        struct mapped *copy = XDUP(struct mapped, &mapped);
        splay_tree_insert(process, (splay_tree_key)copy, (splay_tree_value)copy);
    }
}

static void unmap(splay_tree process, struct mapped hole)
{
    for (splay_tree_node node; (node = splay_tree_lookup(process, (splay_tree_key)&hole));) {
        struct mapped below = *(struct mapped *)node->value, above = below;
        splay_tree_remove(process, (splay_tree_key)&below);
        below.end = hole.start;
        above.start = hole.end;
        insert(process, below);
        insert(process, above);
    }
}

static void map(struct recording *recording, int process, struct mapped mapped)
{
    if (mapped.start >= mapped.end)
        return;
    splay_tree own = make_process(recording, process);
    unmap(own, mapped);
    insert(own, mapped);
    if (process == ANY_PROCESS || !recording->borrows_mappings)
        return;
    splay_tree shared = make_process(recording, ANY_PROCESS);
    unmap(shared, mapped);
    if (mapped.module)
        insert(shared, mapped);
}

static uint64_t *samples_of_file(struct recording *recording, const char *path)
{
    splay_tree_node node = splay_tree_lookup(recording->foreign_files, (splay_tree_key)path);
    if (!node)
        node = splay_tree_insert(recording->foreign_files, (splay_tree_key)xstrdup(path),
                                 (splay_tree_value)XCNEW(uint64_t));
    return (uint64_t *)node->value;
}

/* The loader first maps a whole file as it does the first segment, so that one may be larger.  */
static bool has_size_of_code(const struct binary *binary, struct code_region region)
{
    uint64_t end = binary->segment_address + binary->segment_size;
    for (uint64_t page = page_size; page <= largest_page; page *= 2) {
        uint64_t size = (end + page - 1) / page * page - binary->segment_address / page * page;
        if (region.size == size || (region.offset == 0 && region.size > size))
            return true;
    }
    return false;
}

void recording_map(struct recording *recording, int process, struct code_region region)
{
    struct mapped mapped = {region.start, count_add(region.start, region.size),
                            .module = region.module};
    const struct binary *binary = region.module ? &region.module->binary : NULL;
    if (!binary) {
        mapped.samples = samples_of_file(recording, region.path);
        mapped.bias = region.start - region.offset;
        /* These are the kernel's names for memory of no file.  */
        mapped.may_change =
            strcmp(region.path, "[vdso]") != 0 &&
            (*region.path != '/' || strcmp(region.path, "//anon") == 0 ||
             strncmp(region.path, "/memfd:", 7) == 0 || strncmp(region.path, "/dev/", 5) == 0);
    } else if (binary->is_relocated && binary->has_offset) {
        mapped.bias =
            region.start - region.offset + binary->segment_offset - binary->segment_address;
    } else if (binary->is_relocated) {
        mapped.bias = region.start - binary->segment_address / page_size * page_size;
    }
    if (binary)
        region.module->signs.wrong_mapping |= !has_size_of_code(binary, region);
    map(recording, process, mapped);
}

void recording_map_module(struct recording *recording, int process, struct module *module,
                          uint64_t bias)
{
    uint64_t start = module->binary.segment_address + bias;
    map(recording, process,
        (struct mapped){start, count_add(start, module->binary.segment_size), module, bias, NULL,
                        false});
}

static const struct mapped *find_in(splay_tree process, uint64_t address)
{
    struct mapped key = {.start = address, .end = count_add(address, 1)};
    splay_tree_node node = process ? splay_tree_lookup(process, (splay_tree_key)&key) : NULL;
    return node ? (const struct mapped *)node->value : NULL;
}

bool recording_is_mapped(struct recording *recording, int process, uint64_t address)
{
    return find_in(find_process(recording, process), address);
}

bool recording_find_code(struct recording *recording, int process, uint64_t address,
                         struct guest_code *code)
{
    const struct mapped *found = find_in(find_process(recording, process), address);
    if (!found || found->may_change)
        return false;
    *code = (struct guest_code){found->start, found->end, found->bias,
                                found->module ? (void *)found->module : found->samples};
    return true;
}

static int copy_mapping(splay_tree_node node, void *child)
{
    insert(child, *(struct mapped *)node->value);
    return 0;
}

void recording_fork(struct recording *recording, int parent, int child)
{
    if (parent == child)
        return;
    recording_forget(recording, child);
    splay_tree mappings = find_process(recording, parent);
    if (mappings)
        splay_tree_foreach(mappings, copy_mapping, make_process(recording, child));
}

void recording_forget(struct recording *recording, int process)
{
    splay_tree_remove(recording->processes, (splay_tree_key)process);
}

static struct mapped locate(struct recording *recording, int process, uint64_t address)
{
    const struct mapped *found = find_in(find_process(recording, process), address);
    found = found ? found : find_in(find_process(recording, ANY_PROCESS), address);
    return found ? *found : (struct mapped){0};
}

static void add_stack(struct recording *recording, const struct sample *sample)
{
    struct mapped newer_source = {0};
    for (uint32_t i = 0; i < sample->n_branches; i++) {
        struct branch branch = sample->branches[i];
        struct mapped source = locate(recording, sample->process, branch.from);
        struct mapped target = locate(recording, sample->process, branch.to);
        if (source.module && target.module && i > 0)
            module_add_branch(source.module, branch.from - source.bias, target.module,
                              branch.to - target.bias, sample->weight);
        if (target.module && target.module == newer_source.module)
            module_add_run(target.module, branch.to - target.bias,
                           sample->branches[i - 1].from - newer_source.bias, sample->weight);
        newer_source = source;
    }
}

void recording_add(struct recording *recording, const struct sample *sample)
{
    recording->samples++;
    struct mapped place = locate(recording, sample->process, sample->address);
    if (sample->address > INT64_MAX)
        recording->in_kernel++;
    else if (!place.module || !module_add_sample(place.module, sample->address - place.bias,
                                                 sample->weight, sample->n_branches > 1))
        recording->foreign++;
    if (place.samples)
        ++*place.samples;
    bool is_near = false;
    for (uint32_t i = 0; place.module && !is_near && i < sample->n_branches; i++)
        is_near = locate(recording, sample->process, sample->branches[i].to).module == place.module;
    if (place.module && sample->n_branches > 1 && !is_near)
        place.module->signs.samples_far_from_stacks++;
    add_stack(recording, sample);
}

static int keep_busier(splay_tree_node node, void *best_)
{
    splay_tree_node *best = best_;
    if (*(uint64_t *)node->value > (*best ? *(uint64_t *)(*best)->value : 0))
        *best = node;
    return 0;
}

const char *recording_busiest_foreign(const struct recording *recording)
{
    splay_tree_node best = NULL;
    splay_tree_foreach(recording->foreign_files, keep_busier, &best);
    return best ? (const char *)best->key : NULL;
}
