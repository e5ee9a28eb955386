/* What an object says of the profile that it was built from, and of the code that had none.  */
#ifndef ARCPROF_PLUGIN_USE_PROVENANCE_H
#define ARCPROF_PLUGIN_USE_PROVENANCE_H

#include "plugin/record/unit.h"

extern "C" {
#include "profdb/store/manifest.h"
}

/* RECOVERED has the share of each function's record that was used.  */
void describe_use(unit &unit, const std::vector<double> &recovered, struct manifest *manifest);

/* The unit field of each record that FOUND is the sum of.  */
std::vector<uint64_t> units_of(const finding &found);

/* So that prune keeps the records that are taken of the unit as it is now.  */
void describe_functions(const unit &unit, struct manifest *manifest);

void register_provenance_callbacks();

#endif
