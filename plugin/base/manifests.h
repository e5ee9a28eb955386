/* Putting manifests (profdb/store/manifest.h) into the object.  */
#ifndef ARCPROF_PLUGIN_BASE_MANIFESTS_H
#define ARCPROF_PLUGIN_BASE_MANIFESTS_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/store/manifest.h"
}

std::string manifest_assembly(const struct manifest &manifest);

/* Only before functions are compiled one by one.  */
void emit_manifest(const struct manifest &manifest);

/* From then on.  */
void add_to_late_manifest(manifest_entry entry);

#endif
