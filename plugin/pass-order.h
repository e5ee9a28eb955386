/* Checking the pass table against the pipeline of the GCC that has loaded the plugin.  */
#ifndef ARCPROF_PLUGIN_PASS_ORDER_H
#define ARCPROF_PLUGIN_PASS_ORDER_H

#include "plugin/pass-manager.h"

/* All passes, as they stand, in the order in which they run.  A name means its first instance, and
   one that no pass has ends the compile.  */
class pipeline
{
  public:
    pipeline();

    size_t place_of(const char *name) const;
    opt_pass_type type_of(const char *name) const
    {
        return m_passes[place_of(name)]->type;
    }

  private:
    void add(const opt_pass *first);

    std::vector<const opt_pass *> m_passes;
};

/* Once its passes are registered.  Ends the compile if a row is out of order.  */
void check_pass_order(const std::vector<pass_row> &table);

#endif
