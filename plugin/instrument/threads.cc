/* Giving each thread its own counters, so that counts are exact without atomic operations.

   The runtime keeps each thread's "delta": the distance from the module's counters to the
   thread's copy of them.  In an x86-64 executable the delta is also the base of %gs, and the
   hardware adds it for free.  Elsewhere this pass adds it to every counter's address.

   A new thread's delta is zero, and it inherits its parent's %gs.  So every function that can be
   a thread's first in the module checks the delta, and attaches the thread if it is zero.  */
#include "plugin/instrument/threads.h"

#include "plugin/base/arguments.h"
#include "plugin/base/driver.h"
#include "plugin/base/explain.h"
#include "plugin/base/target.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/increments.h"
#include "plugin/instrument/runtime-calls.h"
#include "plugin/instrument/value-profiling.h"

extern "C" {
#include "plugin/base/options.h"
}

namespace
{

tree delta_decl;

const ggc_root_tab roots[] = {
    {&delta_decl, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

gassign *load_delta()
{
    if (!delta_decl) {
        delta_decl =
            build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("__arcprof_delta"), sizetype);
        make_runtime_symbol(delta_decl);
        /* The dynamic models would call into libc from every function.  */
        set_decl_tls_model(delta_decl,
                           may_be_shared() ? TLS_MODEL_INITIAL_EXEC : TLS_MODEL_LOCAL_EXEC);
    }
    return gimple_build_assign(make_ssa_name(sizetype), delta_decl);
}

gimple *build_attach()
{
    if (target_is_x86_64())
        return build_preserving_call("__arcprof_attach_preserving");
    tree attach = build_fn_decl("__arcprof_attach", build_function_type_list(void_type_node, NULL));
    make_runtime_symbol(attach);
    return gimple_build_call(attach, 0);
}

bool is_ifunc(cgraph_node *node, void *)
{
    return node->ifunc_resolver;
}

void insert_entry_check(cgraph_node *node)
{
    basic_block check = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    gimple_stmt_iterator end = gsi_last_bb(check);
    if (target_is_x86_64() && !links_shared_library() &&
        node->call_for_symbol_and_aliases(is_ifunc, nullptr, true))
        gsi_insert_after(&end, build_preserving_call("__arcprof_before_resolver"), GSI_NEW_STMT);
    gassign *delta = load_delta();
    gsi_insert_after(&end, delta, GSI_NEW_STMT);

    gcond *is_new =
        gimple_build_cond(EQ_EXPR, gimple_assign_lhs(delta), size_zero_node, NULL_TREE, NULL_TREE);
    basic_block slow = insert_cond_bb(check, delta, is_new, profile_probability::very_unlikely());
    end = gsi_last_bb(slow);
    gsi_insert_after(&end, build_attach(), GSI_NEW_STMT);
}

/* Rewrites the counters of one block, with one load of the delta for each run of code between
   calls.  A call may change the delta: by fork, or by moving a fibre to another thread.  */
class rebaser
{
  public:
    tree rebase(tree expression, tree counters, gimple_seq *before)
    {
        if (counters != m_counters) {
            gassign *delta = load_delta();
            tree address = build_fold_addr_expr(counters);
            m_base = make_ssa_name(TREE_TYPE(address));
            gimple_seq_add_stmt_without_update(before, delta);
            gimple_seq_add_stmt_without_update(
                before,
                gimple_build_assign(m_base, POINTER_PLUS_EXPR, address, gimple_assign_lhs(delta)));
            m_counters = counters;
        }
        expression = unshare_expr(expression);
        walk_tree(&expression, substitute, this, nullptr);
        if (TREE_CODE(expression) != ADDR_EXPR)
            return expression;
        recompute_tree_invariant_for_addr_expr(expression);
        gassign *address = gimple_build_assign(make_ssa_name(TREE_TYPE(expression)), expression);
        gimple_seq_add_stmt_without_update(before, address);
        return gimple_assign_lhs(address);
    }

    void forget()
    {
        m_counters = NULL_TREE;
    }

  private:
    static tree substitute(tree *part, int *descend, void *self_)
    {
        const rebaser *self = static_cast<rebaser *>(self_);
        bool is_address =
            TREE_CODE(*part) == ADDR_EXPR && TREE_OPERAND(*part, 0) == self->m_counters;
        if (is_address || *part == self->m_counters) {
            *part = is_address ? self->m_base : build_simple_mem_ref(self->m_base);
            *descend = 0;
        }
        return NULL_TREE;
    }

    tree m_counters = NULL_TREE, m_base = NULL_TREE;
};

struct survey {
    bool counts = false, calls_local = false;
};

void note_counters(tree counters, survey *found)
{
    if (is_in_segment(counters) && links_shared_library() && !seen_error())
        fail("code that was instrumented for an executable cannot go into a shared library; "
             "compile it with -fPIC");
    found->counts = true;
}

void rewrite_phis(basic_block bb, survey *found)
{
    for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
        for (unsigned k = 0; k < gimple_phi_num_args(i.phi()); k++) {
            tree argument = gimple_phi_arg_def(i.phi(), k), counters = counters_in(argument);
            if (counters)
                note_counters(counters, found);
            if (counters && !is_in_segment(counters)) {
                gimple_seq before = nullptr;
                SET_PHI_ARG_DEF(i.phi(), k, rebaser().rebase(argument, counters, &before));
                gsi_insert_seq_on_edge(gimple_phi_arg_edge(i.phi(), k), before);
            }
        }
}

/* A slot passes from thread to thread by means that ThreadSanitizer cannot see.  */
bool sanitises_counter(gimple *stmt)
{
    if (!gimple_call_builtin_p(stmt) || gimple_call_num_args(stmt) == 0 ||
        !counters_in(gimple_call_arg(stmt, 0)))
        return false;
    built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(stmt));
    return code > BEGIN_SANITIZER_BUILTINS && code < END_SANITIZER_BUILTINS;
}

void rewrite_block(basic_block bb, survey *found)
{
    rebaser rebaser;
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i);) {
        gimple *stmt = gsi_stmt(i);
        if (is_gimple_call(stmt) && sanitises_counter(stmt)) {
            unlink_stmt_vdef(stmt);
            gsi_remove(&i, true);
            release_defs(stmt);
            continue;
        }
        for (unsigned k = 0; !is_gimple_debug(stmt) && k < gimple_num_ops(stmt); k++) {
            tree *operand = gimple_op_ptr(stmt, k);
            if (is_a<gasm *>(stmt))
                operand = &TREE_VALUE(*operand);
            tree counters = counters_in(*operand);
            if (counters)
                note_counters(counters, found);
            if (!counters || is_in_segment(counters))
                continue;
            gimple_seq before = nullptr;
            *operand = rebaser.rebase(*operand, counters, &before);
            if (gimple_assign_single_p(stmt))
                gimple_assign_set_rhs_code(stmt, TREE_CODE(gimple_assign_rhs1(stmt)));
            gsi_insert_seq_before(&i, before, GSI_SAME_STMT);
            update_stmt(stmt);
        }
        if (is_gimple_call(stmt) && !gimple_call_internal_p(stmt)) {
            tree callee = gimple_call_fndecl(stmt);
            cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
            found->calls_local |= node && node->ultimate_alias_target()->local;
            rebaser.forget();
        }
        gsi_next(&i);
    }
}

} // namespace

unsigned count_per_thread()
{
    /* Even under use=, an LTO link may be given instrumented objects.  */
    if (!options_counted_into(&arguments) && !in_lto_p)
        return 0;
    fuse_increments();
    expand_placeholders();
    if (arguments.freestanding || lookup_attribute("naked", DECL_ATTRIBUTES(current_function_decl)))
        return 0;
    survey found;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        rewrite_phis(bb, &found);
        rewrite_block(bb, &found);
    }
    gsi_commit_edge_inserts();

    /* A local function is only ever called directly, by one that has made the check.  */
    cgraph_node *node = cgraph_node::get(current_function_decl);
    bool resolves = node->call_for_symbol_and_aliases(is_ifunc, nullptr, true);
    bool checks =
        !node->local &&
        (found.counts || (options_counted_into(&arguments) && (found.calls_local || resolves)));
    if (checks)
        insert_entry_check(node);
    if (!checks && !found.counts)
        return 0;
    free_dominance_info(CDI_DOMINATORS);
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa_only_virtuals;
}

void register_thread_callbacks()
{
    register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                      const_cast<ggc_root_tab *>(roots));
}
