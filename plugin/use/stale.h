/* Saying which functions have changed since training.  */
#ifndef ARCPROF_PLUGIN_USE_STALE_H
#define ARCPROF_PLUGIN_USE_STALE_H

#include "plugin/record/unit.h"

extern "C" {
#include "profdb/profile/profile.h"
}

/* RECOVERED gives, for each function of UNIT, the share of its record's weight that was used.  */
void report_stale(unit &unit, const std::vector<double> &recovered, const struct summary &summary);

#endif
