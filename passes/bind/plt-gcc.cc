/* A call through the GOT reaches the same function as one through the PLT, with one jump fewer.
   But its symbol is then bound when the module is loaded, and the load fails if nothing defines
   it.  So this is only for the functions that are sure to be there.  */
#include "passes/bind/plt-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/bind/bind.h"
}

namespace
{

/* Every C library has had these in its main file, which every process loads.  */
const char *const c_library[] = {"malloc",
                                 "calloc",
                                 "realloc",
                                 "free",
                                 "memchr",
                                 "memcmp",
                                 "memcpy",
                                 "memmove",
                                 "memset",
                                 "strchr",
                                 "strcmp",
                                 "strcpy",
                                 "strcspn",
                                 "strlen",
                                 "strncmp",
                                 "strncpy",
                                 "strrchr",
                                 "strspn",
                                 "strstr",
                                 "__errno_location",
                                 "__ctype_b_loc",
                                 "pthread_mutex_lock",
                                 "pthread_mutex_unlock"};

bool is_sure_to_be_defined(tree callee)
{
    /* An inline function or a template, which the object itself has.  */
    cgraph_node *node = cgraph_node::get(callee);
    if (node && DECL_COMDAT(callee) && !DECL_EXTERNAL(callee) && node->definition)
        return true;
    /* The link of any C++ code brings its run-time library.  */
    if (DECL_IS_REPLACEABLE_OPERATOR(callee))
        return true;
    return !DECL_WEAK(callee) &&
           std::any_of(std::begin(c_library), std::end(c_library),
                       [&](const char *name) { return strcmp(assembler_name(callee), name) == 0; });
}

/* For every later call in the unit, which then needs no stub at all.  */
void mark(tree callee)
{
    if (callee && !has_any_attribute(callee, {"noplt"}))
        add_attribute(callee, "noplt");
}

} // namespace

bool may_use_plt()
{
    return has_counts_for_speed() && flag_pic && flag_plt && !arguments.freestanding &&
           target_is_x86_64() && target_has_plain_indirect_calls();
}

unsigned bypass_plt()
{
    for_each_statement([](gimple *stmt) {
        tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
        if (!callee || !guard_pays(executions(gimple_bb(stmt)->count), effective_weight()) ||
            targetm.binds_local_p(callee) || has_any_attribute(callee, {"noplt"}) ||
            !is_sure_to_be_defined(callee))
            return;
        explain(gimple_location(stmt), "calling '%s' through the GOT",
                display_name(callee).c_str());
        mark(callee);
        /* GCC may expand a built-in function to a call of its own declaration.  */
        if (fndecl_built_in_p(callee, BUILT_IN_NORMAL))
            mark(builtin_decl_implicit(DECL_FUNCTION_CODE(callee)));
    });
    return 0;
}
