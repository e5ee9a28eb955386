/* A record as bytes (doc/format-records.md).  Raw and merged files share this encoding: a record
   in a raw file carries its plan, and one in a merged file its counts.  */
#ifndef ARCPROF_CODEC_H
#define ARCPROF_CODEC_H

#include "profdb/graph/placement.h"
#include "profdb/store/bytes.h"
#include "profdb/store/limits.h"
#include "profdb/store/record.h"

/* Appends RECORD with PLAN, or with its counts if PLAN is null.  */
void record_encode(struct writer *writer, const struct record *record, const struct plan *plan);

/* The reverse.  Returns null, or what is wrong with the bytes; then there is nothing to free.  */
const char *record_decode(struct reader *reader, struct record *record, struct plan *plan);

#endif
