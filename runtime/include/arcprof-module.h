/* SPDX-License-Identifier: MIT-0

   Describing the module (the executable, library or kernel) that includes this file.  It is a
   header so that a freestanding program compiles it with its own code model and ABI.  */
#ifndef ARCPROF_MODULE_H
#define ARCPROF_MODULE_H

#include "arcprof-raw.h"

#ifdef __ARCPROF_FREESTANDING__
/* A linker script that merges these sections into others leaves no bounds: the link must fail.  */
#define ARCPROF_BOUND(name) __asm__(name) __attribute__((__visibility__("hidden")))
#else
/* Weak, because the module may have no instrumented unit.  */
#define ARCPROF_BOUND(name) __asm__(name) __attribute__((__weak__, __visibility__("hidden")))
#endif
extern const struct arcprof_unit arcprof_units[] ARCPROF_BOUND("__start_" ARCPROF_UNITS_SECTION);
extern const struct arcprof_unit arcprof_units_end[] ARCPROF_BOUND("__stop_" ARCPROF_UNITS_SECTION);
extern arcprof_u64 arcprof_counters[] ARCPROF_BOUND("__start_" ARCPROF_COUNTERS_SECTION);
extern arcprof_u64 arcprof_counters_end[] ARCPROF_BOUND("__stop_" ARCPROF_COUNTERS_SECTION);

/* Through integers: the compiler takes the two bounds for separate objects.  */
#define ARCPROF_DISTANCE(from, to)                                                                 \
    (((__UINTPTR_TYPE__)(to) - (__UINTPTR_TYPE__)(from)) / sizeof *(from))
#define ARCPROF_N_UNITS ARCPROF_DISTANCE(arcprof_units, arcprof_units_end)
#define ARCPROF_N_COUNTERS ARCPROF_DISTANCE(arcprof_counters, arcprof_counters_end)

#ifdef __ARCPROF_FREESTANDING__
#define ARCPROF_SITE_NUMBER(site) 0
#define ARCPROF_N_SITES 0
#else
extern const char arcprof_sites[] ARCPROF_BOUND("__start_" ARCPROF_SITES_SECTION);
extern const char arcprof_sites_end[] ARCPROF_BOUND("__stop_" ARCPROF_SITES_SECTION);
#define ARCPROF_SITE_NUMBER(site) ARCPROF_DISTANCE(arcprof_sites, site)
#define ARCPROF_N_SITES ARCPROF_SITE_NUMBER(arcprof_sites_end)

/* GCC drops the visibility of a declaration that has an assembler name.  A module that lacks one of
   these sections would then take its bounds from a library.  And GNU ld exports hidden bounds
   unless two objects name them, so all are named wherever this is included.  */
#define ARCPROF_HIDE_BOUNDS(section)                                                               \
    __asm__(".weak __start_" section ", __stop_" section "\n\t.hidden __start_" section            \
            ", __stop_" section)
ARCPROF_HIDE_BOUNDS(ARCPROF_UNITS_SECTION);
ARCPROF_HIDE_BOUNDS(ARCPROF_COUNTERS_SECTION);
ARCPROF_HIDE_BOUNDS(ARCPROF_SITES_SECTION);
ARCPROF_HIDE_BOUNDS(ARCPROF_CONSTANTS_SECTION);
/* The assembler drops a weak name that nothing uses, and only one object has a use for these.  */
__asm__(".reloc ., BFD_RELOC_NONE, __start_" ARCPROF_CONSTANTS_SECTION "\n\t"
        ".reloc ., BFD_RELOC_NONE, __stop_" ARCPROF_CONSTANTS_SECTION);
#endif

ARCPROF_INLINE void arcprof_describe_unit(struct arcprof_raw_unit *raw,
                                          const struct arcprof_unit *unit)
{
    raw->digest = unit->digest;
    raw->first_counter = ARCPROF_DISTANCE(arcprof_counters, unit->counters);
    raw->n_counters = unit->n_counters;
    raw->first_site = unit->n_sites ? ARCPROF_SITE_NUMBER(unit->sites) : 0;
    raw->n_sites = unit->n_sites;
    raw->records_size = unit->records_size;
}

/* Describes the module as a file with one slot.  The caller sets the check.  */
ARCPROF_INLINE void arcprof_describe_module(struct arcprof_raw_header *header, arcprof_u64 flags)
{
    __SIZE_TYPE__ i;
    header->magic = ARCPROF_RAW_MAGIC;
    header->version = ARCPROF_RAW_VERSION;
    header->flags = flags;
    header->module = header->units_size = header->created = 0;
    header->n_counters = ARCPROF_N_COUNTERS;
    header->n_sites = ARCPROF_N_SITES;
    header->n_slots = 1;
    for (i = 0; i < ARCPROF_N_UNITS; i++) {
        struct arcprof_raw_unit raw;
        arcprof_describe_unit(&raw, &arcprof_units[i]);
        header->module = arcprof_mix_unit(header->module, &raw);
        header->units_size += sizeof raw + raw.records_size;
    }
}

/* The counters may move meanwhile, under an interrupt or in SINK itself, so each is read once
   and the closing check covers what was sent.  */
ARCPROF_INLINE void arcprof_dump_module(void (*sink)(const void *, __SIZE_TYPE__, void *),
                                        void *context)
{
    struct arcprof_raw_header header;
    arcprof_u64 check = 0;
    __SIZE_TYPE__ i;
    arcprof_describe_module(&header, ARCPROF_RAW_DUMP);
    header.check = arcprof_header_check(&header);
    sink(&header, sizeof header, context);
    for (i = 0; i < ARCPROF_N_UNITS; i++) {
        struct arcprof_raw_unit raw;
        arcprof_describe_unit(&raw, &arcprof_units[i]);
        sink(&raw, sizeof raw, context);
        sink(arcprof_units[i].records, arcprof_units[i].records_size, context);
    }
    for (i = 0; i < ARCPROF_N_COUNTERS; i++) {
        arcprof_u64 count = *(volatile arcprof_u64 *)&arcprof_counters[i];
        check = arcprof_mix(check, count);
        sink(&count, sizeof count, context);
    }
    sink(&check, sizeof check, context);
}

#endif
