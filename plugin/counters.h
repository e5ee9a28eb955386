/* The unit's counters, and the descriptor through which the runtime finds them.  */
#ifndef ARCPROF_COUNTERS_H
#define ARCPROF_COUNTERS_H

#include "plugin/plugin.h"

/* The function behind arcprof.h's commands, and the one behind arcprof_write.  */
#define CONTROL_FUNCTION "__arcprof_control"
#define WRITE_FUNCTION "__arcprof_write"

/* One static array for the unit.  Its own storage counts only until the runtime starts, or in a
   freestanding program: each thread reaches a copy at a distance of its own (threads.cc).  */
tree define_counters(unsigned n_counters);
/* A byte for each value site: its enum arcprof_sampling.  */
tree define_sites(const std::vector<char> &samplings);
/* For the runtime, which lets a profile hold them.  */
void define_constants(const std::set<uint64_t> &values);
/* N_COUNTERS counts those of the records, which come first.  SITES may be null.  */
void define_descriptor(tree counters, unsigned n_counters, tree sites, struct writer *records);
/* A constant array.  */
tree define_words(const char *name, const std::vector<uint32_t> &words);
tree array_element(tree array, unsigned index);

/* The array of counters that EXPRESSION is a part of, or points into; or null.  */
tree counters_in(tree expression);
/* Whether the hardware adds the distance, as the base of %gs.  */
bool is_in_segment(tree counters);

#endif
