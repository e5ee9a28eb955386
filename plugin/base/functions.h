/* Going over the unit's functions, and editing them, from a pass on the whole unit.  */
#ifndef ARCPROF_PLUGIN_BASE_FUNCTIONS_H
#define ARCPROF_PLUGIN_BASE_FUNCTIONS_H

#include "plugin/base/gcc.h"

/* Makes NODE the current function for a scope.  */
class function_scope
{
  public:
    explicit function_scope(cgraph_node *node)
    {
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
    }
    ~function_scope()
    {
        pop_cfun();
    }
    function_scope(const function_scope &) = delete;
};

/* Every function whose statements can be changed, profiled or not.  */
std::vector<cgraph_node *> functions_with_bodies();

/* Brings the current function's SSA form and call graph edges up to date.  */
void finish_function_edits();

const char *source_file(tree decl);

#endif
