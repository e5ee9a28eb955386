/* Which blocks control may leave part-way through.  Each such block costs a counter.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_RETURNS_H
#define ARCPROF_PLUGIN_INSTRUMENT_RETURNS_H

#include "plugin/base/gcc.h"

class return_analysis
{
  public:
    /* Until this is called, no function of the unit is known to return.  */
    void examine_unit();

    /* Whether BB of FUN holds a statement, other than IGNORED, that may not finish just once.  */
    bool is_open(function *fun, basic_block bb, const gimple *ignored = nullptr);

  private:
    bool may_not_finish(function *fun, gimple *stmt);

    hash_set<cgraph_node *> m_returning; /* Functions that return once from every call.  */
};

#endif
