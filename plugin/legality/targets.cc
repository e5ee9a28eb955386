/* With no profile, GCC or the linker drops a function that nothing names.  To name it brings it
   back, with all that it needs.  */
#include "plugin/legality/targets.h"

#include "plugin/base/ir.h"
#include "plugin/legality/fragile.h"

#include <fnmatch.h>

namespace
{

using symbol_set = std::set<symtab_node *>;

/* GCC also makes up the declarations of a user's virtual tables and type information.  */
bool is_of_system(tree decl)
{
    if (DECL_IN_SYSTEM_HEADER(decl) || DECL_SOURCE_LOCATION(decl) <= BUILTINS_LOCATION)
        return true;
    const char *name = assembler_name(decl);
    return DECL_ARTIFICIAL(decl) &&
           (fnmatch("_ZT[ITV]?(N)[0-9]*", name, FNM_EXTMATCH) != 0 || strstr(name, "__cxxabiv1"));
}

/* By other symbols than THESE.  The system's libraries are taken to be there.  */
bool is_needed_outside(symtab_node *symbol, const symbol_set &these)
{
    auto needs = [&](symtab_node *user) {
        return !these.count(user) && !DECL_VIRTUAL_P(user->decl);
    };
    if (is_of_system(symbol->decl))
        return true;
    cgraph_node *function = dyn_cast<cgraph_node *>(symbol);
    for (cgraph_edge *call = function ? function->callers : nullptr; call; call = call->next_caller)
        if (needs(call->caller))
            return true;
    ipa_ref *reference;
    for (unsigned i = 0; symbol->iterate_referring(i, reference); i++)
        if (needs(reference->referring))
            return true;
    return false;
}

bool may_be_dropped(const symtab_node *symbol)
{
    return DECL_COMDAT(symbol->decl) || !TREE_PUBLIC(symbol->decl) || flag_function_sections;
}

/* What GCC could inline in TARGET, and whatever else it may bring back.  */
symbol_set reached_from(cgraph_node *target)
{
    symbol_set reached;
    for (std::vector<symtab_node *> pending = {target}; !pending.empty();) {
        reached.insert(pending.back());
        symtab_node *symbol = pending.back()->ultimate_alias_target();
        pending.pop_back();
        reached.insert(symbol);
        auto reach = [&](symtab_node *next, bool goes_on) {
            if (goes_on && reached.insert(next).second)
                pending.push_back(next);
            else if (!next->definition)
                reached.insert(next);
        };
        cgraph_node *function = dyn_cast<cgraph_node *>(symbol);
        for (cgraph_edge *call = function ? function->callees : nullptr; call;
             call = call->next_callee)
            reach(call->callee, call->callee->get_availability() > AVAIL_INTERPOSABLE);
        ipa_ref *reference;
        for (unsigned i = 0; symbol->iterate_reference(i, reference); i++)
            reach(reference->referred,
                  reference->referred->definition && may_be_dropped(reference->referred));
    }
    return reached;
}

/* Another module may have its own.  */
bool is_own_variable(const symtab_node *symbol)
{
    tree decl = symbol->decl;
    return VAR_P(decl) && symbol->definition && !TREE_READONLY(decl) &&
           !DECL_IN_SYSTEM_HEADER(decl) && (DECL_COMDAT(decl) || !TREE_PUBLIC(decl));
}

} // namespace

const char *obstacle_to_promoting(cgraph_node *target)
{
    if (reaches_fragile_code(target))
        return "it may not build if inlined";
    if (target->address_taken || !(DECL_COMDAT(target->decl) || flag_function_sections))
        return nullptr;
    symbol_set reached = reached_from(target);
    if (std::any_of(reached.begin(), reached.end(), [&](symtab_node *symbol) {
            return !symbol->definition && !is_needed_outside(symbol, reached);
        }))
        return "it needs a symbol that this unit does not";
    return DECL_COMDAT(target->decl) && std::any_of(reached.begin(), reached.end(), is_own_variable)
               ? "its copy here could replace a library's, which has other variables"
               : nullptr;
}
