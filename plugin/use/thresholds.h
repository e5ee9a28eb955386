/* Showing each pass the threshold of hotness that suits it.  */
#ifndef ARCPROF_PLUGIN_USE_THRESHOLDS_H
#define ARCPROF_PLUGIN_USE_THRESHOLDS_H

#include "plugin/base/gcc.h"

/* By GCC's own threshold, whichever the current pass is shown.  */
bool is_hot_block(basic_block bb);

void register_threshold_callbacks();

#endif
