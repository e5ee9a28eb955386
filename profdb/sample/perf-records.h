/* The records that the kernel writes for perf_event_open(2).  */
#ifndef ARCPROF_SAMPLE_PERF_RECORDS_H
#define ARCPROF_SAMPLE_PERF_RECORDS_H

#include "profdb/sample/bursts.h"
#include "profdb/sample/live.h"

#include <linux/perf_event.h>

/* What these functions expect of each event, which also has sample_id_all.  */
#define SAMPLE_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD)

/* RECORD is whole, and aligned.  */
uint64_t perf_record_time(const struct perf_event_header *record);
void perf_record_take(struct session *session, const struct perf_event_attr *event,
                      const struct perf_event_header *record);

/* Has each sample bring what a burst starts from.  Returns false if this processor has no emulator.
 */
bool perf_ask_for_snapshots(struct perf_event_attr *event);
/* Whether RECORD has one.  It points into RECORD.  */
bool perf_record_snapshot(const struct perf_event_attr *event,
                          const struct perf_event_header *record, struct snapshot *snapshot);

#endif
