/* SPDX-License-Identifier: MIT-0

   The runtime of a Linux kernel, which linux.patch compiles as kernel/arcprof.c.

   Counters are per-CPU variables, and each is raised by one instruction, which no interrupt or
   pre-emption can divide.  A site's summary is shared by all processors.  Reading
   /sys/kernel/debug/arcprof/profile gives a stream (doc/format-raw.md) of the kernel and of every
   module that was loaded since the last write to /sys/kernel/debug/arcprof/reset.  */
#include <linux/cpu.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/stop_machine.h>

#include "arcprof-summary.h"

struct shared_summary {
    unsigned busy;
    struct value_summary values;
};

struct site {
    char kind;
    struct shared_summary *summary;
};

static_assert(sizeof(struct site) == ARCPROF_LINUX_SITE_SIZE);

/* An entry of a function's site holds an address, until it has this mark and an identity.  */
enum {
    IDENTIFIED = 1
};

/* The kernel itself, or a module.  It outlives the module, and is taken up again if that returns.
 */
struct image {
    struct list_head link;
    const struct module *module;
    const struct arcprof_unit *units; /* Null while it is not loaded.  */
    const struct arcprof_listing *listings;
    size_t n_units, n_listings, n_counters, n_sites, units_size;
    char *raw_units; /* As in a stream, numbered within the image.  */
    u64 *kept;       /* The counts of earlier loads.  */
    char *kinds;
    struct shared_summary *summaries;
};

struct stream {
    size_t size;
    struct arcprof_raw_header header;
};

extern const struct arcprof_unit __start_arcprof_units[], __stop_arcprof_units[];
extern const struct arcprof_listing __start_arcprof_functions[], __stop_arcprof_functions[];

static LIST_HEAD(images);
static DEFINE_MUTEX(images_lock);
static bool lacks_image;

#define for_each_image(image) list_for_each_entry(image, &images, link)
#define for_each_unit(unit, image)                                                                 \
    for (unit = (image)->units; unit && unit < (image)->units + (image)->n_units; unit++)

u64 __arcprof_capture_value(struct site *site, u64 value);

/* It may run in any context, with user memory open too, so it calls nothing and never waits.  */
notrace u64 __arcprof_capture_value(struct site *site, u64 value)
{
    struct shared_summary *summary = READ_ONCE(site->summary);
    u64 total;

    if (!summary)
        return LONGEST_MEAN_GAP;
    total = READ_ONCE(summary->values.total);
    if (!arch_xchg(&summary->busy, 1)) {
        summary->values.total += summary_gap(total);
        summary_add(&summary->values, summary_value(site->kind, value), summary_gap(total));
        arch_xchg(&summary->busy, 0);
    }
    return summary_skip(total);
}
EXPORT_SYMBOL(__arcprof_capture_value);

static u64 *counters_of(const struct arcprof_unit *unit, unsigned cpu)
{
    return per_cpu_ptr((u64 __percpu __force *)unit->counters, cpu);
}

static void add_counters(u64 *sums, const struct image *image)
{
    const struct arcprof_unit *unit;
    unsigned cpu, i;

    for_each_unit(unit, image)
    {
        for_each_possible_cpu(cpu) for (i = 0; i < unit->n_counters; i++) sums[i] +=
            READ_ONCE(counters_of(unit, cpu)[i]);
        sums += unit->n_counters;
    }
}

static void clear_counters(unsigned cpu)
{
    const struct arcprof_unit *unit;
    struct image *image;

    for_each_image(image) for_each_unit(unit, image)
        memset(counters_of(unit, cpu), 0, (unit->n_counters + unit->n_countdowns) * sizeof(u64));
}

static void free_image(struct image *image)
{
    kvfree(image->raw_units);
    kvfree(image->kept);
    kvfree(image->kinds);
    kvfree(image->summaries);
    kfree(image);
}

static struct image *describe_image(const struct arcprof_unit *units, size_t n_units)
{
    struct image *image = kzalloc(sizeof *image, GFP_KERNEL);
    const struct arcprof_unit *unit;
    char *next;

    if (!image)
        return NULL;
    image->units = units;
    image->n_units = n_units;
    for_each_unit(unit, image) image->units_size +=
        sizeof(struct arcprof_raw_unit) + unit->records_size;
    next = image->raw_units = kvmalloc(image->units_size, GFP_KERNEL);
    for_each_unit(unit, image)
    {
        struct arcprof_raw_unit raw = {unit->digest,   image->n_counters, unit->n_counters,
                                       image->n_sites, unit->n_sites,     unit->records_size};
        if (!next)
            break;
        memcpy(next, &raw, sizeof raw);
        memcpy(next + sizeof raw, unit->records, unit->records_size);
        next += sizeof raw + unit->records_size;
        image->n_counters += unit->n_counters;
        image->n_sites += unit->n_sites;
    }
    image->kept = kvcalloc(image->n_counters, sizeof(u64), GFP_KERNEL);
    image->kinds = kvmalloc(image->n_sites, GFP_KERNEL);
    image->summaries = kvcalloc(image->n_sites, sizeof *image->summaries, GFP_KERNEL);
    if (image->raw_units && image->kept && image->kinds && image->summaries)
        return image;
    free_image(image);
    return NULL;
}

/* Returns FRESH, or in its place the same image from an earlier load.  */
static struct image *enlist(struct image *fresh)
{
    struct image *image;

    for_each_image(image) if (!image->units && image->units_size == fresh->units_size &&
                              memcmp(image->raw_units, fresh->raw_units, fresh->units_size) == 0)
    {
        image->units = fresh->units;
        free_image(fresh);
        return image;
    }
    list_add_tail(&fresh->link, &images);
    return fresh;
}

static void add_image(const struct module *module, const struct arcprof_unit *units,
                      const void *units_end, const struct arcprof_listing *listings,
                      const void *listings_end)
{
    size_t n_units = (const struct arcprof_unit *)units_end - units, n_sites = 0, i;
    struct image *image = n_units ? describe_image(units, n_units) : NULL;
    const struct arcprof_unit *unit;

    lacks_image |= n_units && !image;
    if (!image)
        return;
    image = enlist(image);
    image->module = module;
    image->listings = listings;
    image->n_listings = (const struct arcprof_listing *)listings_end - listings;
    for_each_unit(unit, image) for (i = 0; i < unit->n_sites; i++, n_sites++)
    {
        struct site *site = (struct site *)unit->sites + i;
        image->kinds[n_sites] = site->kind;
        smp_store_release(&site->summary, &image->summaries[n_sites]);
    }
}

/* Returns 0 if IMAGE does not list it.  */
static u64 identity_in(const struct image *image, u64 address)
{
    size_t i;

    for (i = 0; image->units && i < image->n_listings; i++)
        if ((u64)image->listings[i].address == address)
            return image->listings[i].identity;
    return 0;
}

/* Another module may come to lie at its addresses.  */
static void retire(struct image *leaving)
{
    struct summary_entry *entry;
    struct image *image;
    size_t i;

    add_counters(leaving->kept, leaving);
    for_each_image(image) for (i = 0; i < image->n_sites * ARCPROF_SITE_VALUES; i++)
    {
        entry = &image->summaries[i / ARCPROF_SITE_VALUES].values.entries[i % ARCPROF_SITE_VALUES];
        if (image->kinds[i / ARCPROF_SITE_VALUES] != ARCPROF_SITE_FUNCTION || entry->mark ||
            !within_module(entry->value, leaving->module))
            continue;
        entry->value = identity_in(leaving, entry->value);
        entry->n_captures = entry->value ? entry->n_captures : 0;
        entry->mark = IDENTIFIED;
    }
    leaving->units = NULL;
    leaving->module = NULL;
}

static int follow_module(struct notifier_block *self, unsigned long state, void *data)
{
    const struct module *module = data;
    struct image *image;

    mutex_lock(&images_lock);
#ifdef CONFIG_MODULES
    if (state == MODULE_STATE_COMING)
        add_image(module, module->arcprof_units, module->arcprof_units + module->arcprof_units_size,
                  module->arcprof_functions,
                  module->arcprof_functions + module->arcprof_functions_size);
#endif
    for_each_image(image) if (state == MODULE_STATE_GOING && image->module == module) retire(image);
    mutex_unlock(&images_lock);
    return NOTIFY_OK;
}

static struct notifier_block module_follower = {.notifier_call = follow_module};

/* No address leaves the kernel, nor any value that a profile may not hold.  */
static void write_site(struct arcprof_raw_site *raw, int kind, const struct value_summary *live)
{
    struct value_summary summary = *live;
    struct image *image;
    unsigned i;

    raw->total = summary.total;
    for (i = 0; i < ARCPROF_SITE_VALUES; i++) {
        const struct summary_entry *entry = &summary.entries[i];
        u64 value = entry->value;
        if (!summary_is_common(&summary, entry) || !summary_is_harmless(kind, value))
            continue;
        if (kind == ARCPROF_SITE_FUNCTION && value) {
            /* A capture may have put an address beside the mark.  */
            value = entry->mark && value < __START_KERNEL_map ? value : 0;
            for_each_image(image) value = value ? value : identity_in(image, entry->value);
            if (!value)
                continue;
        }
        raw->values[i].value = value;
        raw->values[i].weight = entry->weight;
    }
}

/* With the other processors stopped, so that the counts are those of one moment.  */
static int read_counters(void *sums_)
{
    struct image *image;
    u64 *sums = sums_;

    for_each_image(image)
    {
        memcpy(sums, image->kept, image->n_counters * sizeof *sums);
        add_counters(sums, image);
        sums += image->n_counters;
    }
    return 0;
}

static void write_units(struct arcprof_raw_header *header)
{
    char *next = (char *)(header + 1), *end;
    size_t n_counters = 0, n_sites = 0;
    struct arcprof_raw_unit *unit;
    struct image *image;

    for_each_image(image)
    {
        memcpy(next, image->raw_units, image->units_size);
        for (end = next + image->units_size; next < end;
             next += sizeof *unit + unit->records_size) {
            unit = (struct arcprof_raw_unit *)next;
            unit->first_counter += n_counters;
            unit->first_site += n_sites;
            header->module = arcprof_mix_unit(header->module, unit);
        }
        n_counters += image->n_counters;
        n_sites += image->n_sites;
    }
    header->check = arcprof_header_check(header);
}

static struct stream *make_stream(void)
{
    struct arcprof_raw_header header = {ARCPROF_RAW_MAGIC, ARCPROF_RAW_VERSION, ARCPROF_RAW_DUMP,
                                        .n_slots = 1};
    struct arcprof_raw_site *site;
    struct stream *stream;
    struct image *image;
    u64 *word, *check;
    size_t size, i;

    for_each_image(image)
    {
        header.units_size += image->units_size;
        header.n_counters += image->n_counters;
        header.n_sites += image->n_sites;
    }
    size =
        header.units_size + (header.n_counters + 1) * sizeof *word + header.n_sites * sizeof *site;
    stream = lacks_image ? NULL : kvzalloc(sizeof *stream + size, GFP_KERNEL);
    if (!stream)
        return NULL;
    stream->size = sizeof header + size;
    stream->header = header;
    word = (u64 *)((char *)(stream + 1) + header.units_size);
    stop_machine(read_counters, word, NULL);
    site = (struct arcprof_raw_site *)(word + header.n_counters);
    for_each_image(image) for (i = 0; i < image->n_sites; i++)
    {
        write_site(site++, image->kinds[i], &image->summaries[i].values);
        cond_resched();
    }
    write_units(&stream->header);
    for (check = (u64 *)site; word < check; word++)
        *check = arcprof_mix(*check, *word);
    return stream;
}

static int open_profile(struct inode *inode, struct file *file)
{
    mutex_lock(&images_lock);
    file->private_data = make_stream();
    mutex_unlock(&images_lock);
    return file->private_data ? 0 : -ENOMEM;
}

static ssize_t read_profile(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
    struct stream *stream = file->private_data;

    return simple_read_from_buffer(buffer, size, position, &stream->header, stream->size);
}

static int release_profile(struct inode *inode, struct file *file)
{
    kvfree(file->private_data);
    return 0;
}

/* Each processor clears its own, as an increment on another could bring the old count back.  */
static void clear_own_counters(void *unused)
{
    clear_counters(smp_processor_id());
}

static ssize_t write_reset(struct file *file, const char __user *text, size_t size,
                           loff_t *position)
{
    struct image *image;
    unsigned cpu;
    size_t i;

    mutex_lock(&images_lock);
    for_each_image(image)
    {
        memset(image->kept, 0, image->n_counters * sizeof *image->kept);
        for (i = 0; i < image->n_sites; i++)
            summary_clear(&image->summaries[i].values);
    }
    cpus_read_lock();
    for_each_possible_cpu(cpu) if (!cpu_online(cpu)) clear_counters(cpu);
    on_each_cpu(clear_own_counters, NULL, 1);
    cpus_read_unlock();
    mutex_unlock(&images_lock);
    return size;
}

static const struct file_operations profile_operations = {.open = open_profile,
                                                          .read = read_profile,
                                                          .release = release_profile,
                                                          .llseek = default_llseek};
static const struct file_operations reset_operations = {.write = write_reset,
                                                        .llseek = noop_llseek};

/* Before the other processors start.  Theirs began as copies of the first one's counters.  */
static int __init start_counting(void)
{
    unsigned cpu;

    add_image(NULL, __start_arcprof_units, __stop_arcprof_units, __start_arcprof_functions,
              __stop_arcprof_functions);
    for_each_possible_cpu(cpu) if (!cpu_online(cpu)) clear_counters(cpu);
    return register_module_notifier(&module_follower);
}
early_initcall(start_counting);

static int __init make_files(void)
{
    struct dentry *folder = debugfs_create_dir("arcprof", NULL);

    debugfs_create_file("profile", 0400, folder, NULL, &profile_operations);
    debugfs_create_file("reset", 0200, folder, NULL, &reset_operations);
    return 0;
}
late_initcall(make_files);
