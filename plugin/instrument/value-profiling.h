/* The code that captures values (runtime/values.c).  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_VALUE_PROFILING_H
#define ARCPROF_PLUGIN_INSTRUMENT_VALUE_PROFILING_H

#include "plugin/record/sites.h"

extern "C" {
#include "profdb/profile/values.h"
}

/* Call reserve for each function, then define, then insert for each function in the same order. */
class value_profiler
{
  public:
    void reserve(const value_sites &sites, const std::vector<live_site> &live);
    unsigned n_countdowns() const
    {
        return m_n_countdowns;
    }
    /* The countdowns are those of COUNTERS from FIRST on.  Returns the unit's sites, or null.  */
    tree define(tree counters, unsigned first);
    /* The caller commits the insertions on edges.  */
    void insert(const std::vector<live_site> &live);

  private:
    std::vector<char> m_kinds;
    unsigned m_n_countdowns = 0, m_next_countdown = 0, m_next_site = 0;
    tree m_counters = NULL_TREE, m_sites = NULL_TREE;
};

bool is_placeholder(const gimple *stmt);
/* Turns the current function's placeholders into code.  */
void expand_placeholders();

#endif
