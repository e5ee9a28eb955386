/* The database of use=.  */
#ifndef ARCPROF_PLUGIN_USE_DATABASE_H
#define ARCPROF_PLUGIN_USE_DATABASE_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/base/bytes.h"
#include "profdb/base/file.h"
#include "profdb/graph/graph.h"
#include "profdb/order/call-order.h"
#include "profdb/profile/calls.h"
#include "profdb/profile/limits.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/regions.h"
#include "profdb/profile/values.h"
#include "profdb/store/database.h"
#include "profdb/store/folder.h"
#include "profdb/store/merged.h"
}

/* Opened on first demand.  */
const database &used_database();

/* The sum of its block counts, or 0 without use=.  */
uint64_t profile_weight();
/* For the cost model: see summary_effective_weight.  */
uint64_t effective_weight();

/* Whether it has a record of a function with the name of DECL.  False without use=.  */
bool has_record(tree decl);

/* Those of the first such record, or 0.  */
uint64_t libraries_of(tree decl);

#endif
