/* A record's value sites as bytes (doc/format-records.md).  */
#ifndef ARCPROF_STORE_SITE_CODEC_H
#define ARCPROF_STORE_SITE_CODEC_H

#include "profdb/base/bytes.h"
#include "profdb/profile/values.h"

void sites_encode(struct writer *writer, const struct value_sites *sites);
/* The caller frees SITES, even if READER has failed.  */
void sites_decode(struct reader *reader, struct value_sites *sites, uint32_t n_blocks);

/* Which of the values are constants of the source.  Writes nothing if none is.  */
void constants_encode(struct writer *writer, const struct value_sites *sites);
void constants_decode(struct reader *reader, struct value_sites *sites);

#endif
