#include "plugin/warnings.h"

#include "plugin/markers.h"

namespace
{

const char clone_attribute[] = "arcprof clone";

bool was_inhibited;

void start_function(void *, void *)
{
    was_inhibited = warnings_are_inhibited();
    warnings_are_inhibited() |= is_clone(current_function_decl);
}

void finish_function(void *, void *)
{
    warnings_are_inhibited() = was_inhibited;
}

/* Not a variable, which the original shares.  */
tree silence_reference(tree *part, int *, void *)
{
    if (REFERENCE_CLASS_P(*part))
        (*part)->base.nowarning_flag = 1;
    return NULL_TREE;
}

bool serves_only_clones(const cgraph_node *node)
{
    for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (root_of(call->caller) != node && !is_clone(root_of(call->caller)->decl))
            return false;
    return node->callers;
}

} // namespace

void mark_as_clone(tree decl)
{
    add_attribute(decl, clone_attribute);
}

bool is_clone(tree decl)
{
    return lookup_attribute(clone_attribute, DECL_ATTRIBUTES(decl));
}

void silence_clones_of_clones()
{
    for (bool changed = true; std::exchange(changed, false);) {
        cgraph_node *node;
        FOR_EACH_DEFINED_FUNCTION (node)
            if (!node->inlined_to && node->ipcp_clone && !is_clone(node->decl) &&
                serves_only_clones(node)) {
                mark_as_clone(node->decl);
                changed = true;
            }
    }
}

/* By its own bit, as GCC's routine would silence its line.  */
void silence(gimple *stmt)
{
    gimple_set_no_warning(stmt, true);
    for (unsigned i = 0; !is_gimple_debug(stmt) && i < gimple_num_ops(stmt); i++)
        walk_tree(gimple_op_ptr(stmt, i), silence_reference, nullptr, nullptr);
}

/* Such a body was inlined at the very place of a call that is still indirect.  */
unsigned silence_promoted_calls()
{
    if (!arguments.use || profile_status_for_fn(cfun) != PROFILE_READ)
        return 0;
    std::set<location_t> places;
    any_statement([&](gimple *stmt) {
        if (is_gimple_call(stmt) && !gimple_call_internal_p(stmt) && !gimple_call_fndecl(stmt) &&
            gimple_has_location(stmt))
            places.insert(LOCATION_LOCUS(gimple_location(stmt)));
        return false;
    });
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !places.empty() && !gsi_end_p(i);
             gsi_next(&i))
            for (tree call = enclosing_call(gimple_block(gsi_stmt(i))); call;
                 call = enclosing_call(BLOCK_SUPERCONTEXT(call)))
                if (places.count(LOCATION_LOCUS(BLOCK_SOURCE_LOCATION(call))))
                    silence(gsi_stmt(i));
    return 0;
}

void register_warning_callbacks()
{
    register_callback(plugin_name, PLUGIN_ALL_PASSES_START, start_function, nullptr);
    register_callback(plugin_name, PLUGIN_ALL_PASSES_END, finish_function, nullptr);
}
