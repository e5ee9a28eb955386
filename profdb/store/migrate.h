/* The one place that knows how the format's versions differ.  Readers accept every version up to
   the current one, and come here for whatever an older one stored otherwise.  */
#ifndef ARCPROF_STORE_MIGRATE_H
#define ARCPROF_STORE_MIGRATE_H

#include "profdb/profile/values.h"
#include "runtime/arena-format.h"
#include "runtime/include/arcprof-raw.h"

enum {
    /* Of raw files, merged files and the text form alike.  */
    FORMAT_VERSION = ARCPROF_RAW_VERSION
};

/* These three take an arena of any version.  */
struct arena_layout stored_arena_layout(const struct arcprof_raw_header *header);
/* Gives SITE the weights of the samples of the site with this NUMBER.  */
void stored_histograms_read(const struct arena *arena, uint64_t number, struct value_site *site);
void stored_histograms_clear(const struct arena *arena);

/* Whether its files may hold values that privacy.h refuses.  They open with all of them.  */
bool keeps_every_value(uint64_t version);

#endif
