/* How often each block and arc may be expected to run, before it is counted.  */
#ifndef ARCPROF_PLUGIN_RECORD_FREQUENCIES_H
#define ARCPROF_PLUGIN_RECORD_FREQUENCIES_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/graph/graph.h"
}

/* Gives GRAPH the frequencies to expect.  EARLIER, if not null, has measured ones.  */
void weigh(struct graph *graph, const flow_map &map, const struct graph *earlier);

#endif
