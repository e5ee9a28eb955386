/* A record as bytes (doc/format-records.md).  Raw and merged files share this encoding: a record
   in a raw file carries its plan, and one in a merged file its counts.  */
#ifndef ARCPROF_STORE_CODEC_H
#define ARCPROF_STORE_CODEC_H

#include "profdb/base/bytes.h"
#include "profdb/counters/placement.h"
#include "profdb/profile/record.h"

/* Appends RECORD with PLAN, or with its counts if PLAN is null.  */
void record_encode(struct writer *writer, const struct record *record, const struct plan *plan);

/* The reverse.  Returns null, or what is wrong with the bytes; then there is nothing to free.  */
const char *record_decode(struct reader *reader, struct record *record, struct plan *plan);

#endif
