/* The unit's counters, and the descriptor through which the runtime finds them.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_COUNTERS_H
#define ARCPROF_PLUGIN_INSTRUMENT_COUNTERS_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/base/bytes.h"
}

/* One static array for the unit.  Its own storage counts only until the runtime starts, or in a
   freestanding program: each thread reaches a copy at a distance of its own (threads.cc).  */
tree define_counters(unsigned n_counters);
/* A byte for each value site: its enum arcprof_site_kind.  */
tree define_sites(const std::vector<char> &kinds);
tree site_address(tree sites, unsigned number);
/* For the runtime, which lets a profile hold them.  */
void define_constants(const std::set<uint64_t> &values);
/* N_COUNTERS counts those of the records, which come first.  SITES may be null.  */
void define_descriptor(tree counters, unsigned n_counters, tree sites, struct writer *records);
/* A constant array.  */
tree define_words(const char *name, const std::vector<uint32_t> &words);
tree array_element(tree array, unsigned index);

/* The array of counters that EXPRESSION is a part of, or points into; or null.  */
tree counters_in(tree expression);

void register_link_guard();

#endif
