/* SPDX-License-Identifier: MIT-0

   What the plugin leaves in a program, and how a raw file starts (doc/format-raw.md).  Kernels
   include this through arcprof.h, so it needs no other header and suits any C or C++ dialect.  */
#ifndef ARCPROF_RAW_H
#define ARCPROF_RAW_H

typedef __UINT32_TYPE__ arcprof_u32;
typedef __UINT64_TYPE__ arcprof_u64;

#define ARCPROF_RAW_VERSION 2
/* "ARCPRAW\n", as a little-endian word.  */
#define ARCPROF_RAW_MAGIC ((arcprof_u64)0x0a57415250435241)

/* The linker gathers these sections of all the units of a module.  */
#define ARCPROF_UNITS_SECTION "arcprof_units"
#define ARCPROF_COUNTERS_SECTION "arcprof_counters"
#define ARCPROF_SITES_SECTION "arcprof_sites"
/* Not an identifier, as mold keeps every section that is named by one.  */
#define ARCPROF_FUNCTIONS_SECTION ".arcprof.functions"
#define ARCPROF_CONSTANTS_SECTION "arcprof_constants"

/* A value site is one byte in the program, which says what to make of its operand.  */
enum arcprof_site_kind {
    ARCPROF_SITE_INTEGER,
    ARCPROF_SITE_FUNCTION,        /* Its identity, in place of its address.  */
    ARCPROF_SITE_REMAINDER,       /* ARCPROF_MASK if the divisor is a power of two, else 0.  */
    ARCPROF_SITE_DIVISOR_OR_SIZE, /* An integer that may be kept if it has at most 32 bits.  */
    ARCPROF_SITE_RANGE            /* The least size of its range.  */
};

enum {
    ARCPROF_MASK = 1,
    /* How many values of a site are followed at once.  */
    ARCPROF_SITE_VALUES = 5,
    /* In the Linux kernel a site has this many bytes: its kind, and then room for a pointer.  */
    ARCPROF_LINUX_SITE_SIZE = 16
};

/* A function whose address the program may pass about.  CHECK is the complement of IDENTITY.  */
struct arcprof_listing {
    const void *address;
    arcprof_u64 identity __attribute__((__aligned__(8))), check;
};

enum arcprof_unit_flags {
    ARCPROF_UNIT_STATIC_TLS = 1, /* It was built with counters=tls.  */
    ARCPROF_UNIT_CONTROLS = 2,   /* It resets, pauses or resumes counting.  */
    ARCPROF_UNIT_PROBES = 4,     /* It was built with mode=probe.  */
    ARCPROF_UNIT_CONFINES = 8,   /* It may forbid system calls, by seccomp.  */
    ARCPROF_UNIT_LOCKS = 16      /* It calls mlockall.  */
};

/* The plugin builds one for each unit, field by field, and aligns it so on every target.  */
struct arcprof_unit {
    arcprof_u64 digest; /* Of the records.  */
    arcprof_u32 version, flags, n_counters, records_size;
    arcprof_u32 n_sites, n_countdowns; /* The countdowns follow the counters.  */
    arcprof_u64 *counters;
    const char *sites;
    const char *records;
    const char *database;
    const void *link_guard; /* Undefined after an LTO link that lacked the plugin.  */
} __attribute__((__aligned__(8)));

enum arcprof_raw_flags {
    ARCPROF_RAW_LIBRARY = 1, /* The module is a shared library.  */
    ARCPROF_RAW_DUMP = 2,    /* It is the stream of a freestanding program, not an arena.  */
    ARCPROF_RAW_MUSL = 4     /* Its locks are musl's.  */
};

struct arcprof_raw_header {
    arcprof_u64 magic, version, flags;
    arcprof_u64 module;     /* arcprof_mix of every word of every arcprof_raw_unit.  */
    arcprof_u64 units_size; /* In bytes.  */
    arcprof_u64 n_counters; /* In the module, with any padding between units.  */
    arcprof_u64 n_sites;    /* Likewise.  */
    arcprof_u64 n_slots;
    arcprof_u64 created; /* Tells this file from an earlier one of the same name.  */
    arcprof_u64 check;   /* arcprof_mix of the words above.  */
};

/* The unit's records follow it.  Their size is a multiple of 8.  */
struct arcprof_raw_unit {
    arcprof_u64 digest, first_counter, n_counters, first_site, n_sites, records_size;
};

/* In a stream, one for each site follows the counters.  */
struct arcprof_raw_site {
    arcprof_u64 total;
    struct {
        arcprof_u64 value, weight;
    } values[ARCPROF_SITE_VALUES];
};

#define ARCPROF_INLINE static __inline__ __attribute__((__no_profile_instrument_function__))

/* Each step is a bijection of SUM and of WORD, so a change in one word always shows.  */
ARCPROF_INLINE __attribute__((__always_inline__)) arcprof_u64 arcprof_mix(arcprof_u64 sum,
                                                                          arcprof_u64 word)
{
    sum = (sum ^ word) * (arcprof_u64)0x9e3779b97f4a7c15;
    return sum ^ sum >> 32;
}

ARCPROF_INLINE arcprof_u64 arcprof_mix_unit(arcprof_u64 sum, const struct arcprof_raw_unit *unit)
{
    sum = arcprof_mix(arcprof_mix(sum, unit->digest), unit->first_counter);
    sum = arcprof_mix(arcprof_mix(sum, unit->n_counters), unit->first_site);
    return arcprof_mix(arcprof_mix(sum, unit->n_sites), unit->records_size);
}

ARCPROF_INLINE arcprof_u64 arcprof_header_check(const struct arcprof_raw_header *header)
{
    arcprof_u64 sum = arcprof_mix(arcprof_mix(0, header->magic), header->version);
    sum = arcprof_mix(arcprof_mix(sum, header->flags), header->module);
    sum = arcprof_mix(arcprof_mix(sum, header->units_size), header->n_counters);
    sum = arcprof_mix(arcprof_mix(sum, header->n_sites), header->n_slots);
    return arcprof_mix(sum, header->created);
}

#endif
