#include "plugin/legality/warnings.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

namespace
{

const char clone_attribute[] = "arcprof clone";

/* By the start of their names, for every version of GCC.  */
const char *const warning_passes[] = {"post_ipa_warn", "waccess",   "vrp",
                                      "strlen",        "wrestrict", "bounds",
                                      "isolate-paths", "uninit",    "expand"};

bool was_inhibited, was_werror;

/* What the optimiser guesses of bounds and unset variables depends on what is inlined and unrolled,
   so a guess in code that was shaped by its counts must not fail the build.  */
void start_function(void *, void *)
{
    was_inhibited = warnings_are_inhibited();
    warnings_are_inhibited() |= is_clone(current_function_decl);
    bool is_shaped = arguments.use && profile_status_for_fn(cfun) == PROFILE_READ &&
                     cfun->cfg->count_max.ipa().nonzero_p();
    was_werror = exchange_werror(false);
    exchange_werror(was_werror && !is_shaped);
}

void finish_function(void *, void *)
{
    warnings_are_inhibited() = was_inhibited;
    exchange_werror(was_werror);
}

/* Not a variable, which the original shares.  */
tree silence_reference(tree *part, int *, void *)
{
    if (REFERENCE_CLASS_P(*part))
        (*part)->base.nowarning_flag = 1;
    return NULL_TREE;
}

/* Where the general form of a promoted statement stands, or 0.  The copies of a size keep its very
   location, and a target is inlined at the line and column of its call.  */
location_t place_of_general_form(gimple *stmt)
{
    if (!is_gimple_call(stmt) || gimple_call_internal_p(stmt) || !gimple_has_location(stmt))
        return 0;
    /* The call that is left for an interposer has a count of zero.  */
    tree callee = gimple_call_fndecl(stmt);
    if (!callee || (gimple_bb(stmt)->count == profile_count::zero() && !fndecl_built_in_p(callee) &&
                    !targetm.binds_local_p(callee)))
        return LOCATION_LOCUS(gimple_location(stmt));
    int size = size_position(stmt);
    return size >= 0 && TREE_CODE(gimple_call_arg(stmt, size)) == SSA_NAME ? gimple_location(stmt)
                                                                           : 0;
}

bool is_fast_form(gimple *stmt, const std::set<location_t> &places)
{
    for (tree call = enclosing_call(gimple_block(stmt)); call;
         call = enclosing_call(BLOCK_SUPERCONTEXT(call)))
        if (places.count(LOCATION_LOCUS(BLOCK_SOURCE_LOCATION(call))))
            return true;
    return places.count(gimple_location(stmt)) && !place_of_general_form(stmt);
}

/* GCC forgets that a statement was silent when it folds or inlines it.  So this is done afresh for
   each pass that warns, and in code that never ran too, which may have inlined some that did.  */
void silence_fast_forms(void *pass, void *)
{
    const char *name = static_cast<opt_pass *>(pass)->name;
    if (!cfun || !cfun->after_inlining || !cfun->cfg || cfun->curr_properties & PROP_rtl ||
        std::none_of(std::begin(warning_passes), std::end(warning_passes), [&](const char *prefix) {
            return strncmp(name, prefix, strlen(prefix)) == 0;
        }))
        return;
    std::set<location_t> places;
    for_each_statement([&](gimple *stmt) {
        if (location_t place = place_of_general_form(stmt))
            places.insert(place);
    });
    if (places.empty())
        return;
    std::set<location_t> short_forms;
    for_each_statement([&](gimple *stmt) {
        if (!is_fast_form(stmt, places))
            return;
        silence(stmt);
        if (accessed_bytes(stmt))
            short_forms.insert(gimple_location(stmt));
    });
    /* Beside a short form GCC knows that the general one has a large size, which the source never
       said.  */
    for_each_statement([&](gimple *stmt) {
        if (short_forms.count(place_of_general_form(stmt)))
            silence(stmt);
    });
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
    forget_suppressed_warnings(gimple_location(stmt));
    for (unsigned i = 0; !is_gimple_debug(stmt) && i < gimple_num_ops(stmt); i++)
        walk_tree(gimple_op_ptr(stmt, i), silence_reference, nullptr, nullptr);
}

void register_warning_callbacks()
{
    register_callback(plugin_name, PLUGIN_ALL_PASSES_START, start_function, nullptr);
    register_callback(plugin_name, PLUGIN_ALL_PASSES_END, finish_function, nullptr);
    if (arguments.use)
        register_callback(plugin_name, PLUGIN_PASS_EXECUTION, silence_fast_forms, nullptr);
}
