/* The targets of indirect calls, from the branches that were seen and from what was inlined.  */
#ifndef ARCPROF_SAMPLE_TARGETS_H
#define ARCPROF_SAMPLE_TARGETS_H

#include "profdb/profile/record.h"
#include "profdb/sample/table.h"

/* A call went from BLOCK of RECORD to CALLEE.  Nothing is added unless that was through a pointer.
 */
void add_target(struct record *record, uint32_t block, const struct record *callee, double weight);

/* The same for the call that the table's SCOPE stands for, which was promoted if it is not in the
 * source.  */
void add_inlined_target(struct table *table, uint32_t scope, double weight);

/* From weights to executions, once RECORD has its counts.  */
void scale_targets(struct record *record, double executions_per_pass);

#endif
