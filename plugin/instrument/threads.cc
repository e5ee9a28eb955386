/* Giving each thread its own counters, so that counts are exact without atomic operations.

   The runtime keeps each thread's "delta": the distance from the module's counters to the thread's
   copy of them.  This pass makes every counter's address relative to a variable, the *base*, which
   deltas.cc keeps at this thread's copy of one of the function's arrays.  */
#include "plugin/instrument/threads.h"

#include "plugin/base/arguments.h"
#include "plugin/base/driver.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/deltas.h"
#include "plugin/instrument/identities.h"
#include "plugin/instrument/increments.h"
#include "plugin/instrument/runtime-calls.h"
#include "plugin/instrument/system-calls.h"
#include "plugin/instrument/value-profiling.h"

extern "C" {
#include "plugin/base/options.h"
}

namespace
{

bool is_ifunc(cgraph_node *node, void *)
{
    return node->ifunc_resolver;
}

void prepare_resolver()
{
    if (!target_is_x86_64() || links_shared_library() ||
        !cgraph_node::get(cfun->decl)->call_for_symbol_and_aliases(is_ifunc, nullptr, true))
        return;
    gimple_stmt_iterator end =
        gsi_last_bb(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))));
    gsi_insert_after(&end, build_preserving_call("__arcprof_before_resolver"), GSI_NEW_STMT);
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

void move_addresses_out_of_phis(basic_block bb)
{
    for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
        for (unsigned k = 0; k < gimple_phi_num_args(i.phi()); k++) {
            tree argument = gimple_phi_arg_def(i.phi(), k);
            if (!counters_in(argument))
                continue;
            tree copy = make_ssa_name(TREE_TYPE(argument));
            gsi_insert_on_edge(gimple_phi_arg_edge(i.phi(), k),
                               gimple_build_assign(copy, argument));
            SET_PHI_ARG_DEF(i.phi(), k, copy);
        }
}

/* An operand that names a counter.  */
struct counter_use {
    gimple *stmt;
    tree *operand;
};

void find_uses(basic_block bb, std::vector<counter_use> *uses)
{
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
            if (counters_in(*operand))
                uses->push_back({stmt, operand});
        }
        gsi_next(&i);
    }
}

/* After inlining at an LTO link, a function has the counters of several units.  */
tree most_used_counters(const std::vector<counter_use> &uses)
{
    std::map<unsigned, profile_count> counts;
    tree most = counters_in(*uses[0].operand);
    for (const counter_use &use : uses) {
        tree counters = counters_in(*use.operand);
        profile_count &count =
            counts.emplace(DECL_UID(counters), profile_count::zero()).first->second;
        count += gimple_bb(use.stmt)->count;
        most = count > counts.at(DECL_UID(most)) ? counters : most;
    }
    return most;
}

/* ADDRESS stands for that of COUNTERS, plus 1.  */
struct substitution {
    tree counters, address;
};

tree substitute(tree *part, int *descend, void *substitution_)
{
    const substitution *by = static_cast<substitution *>(substitution_);
    tree type = TREE_TYPE(by->address);
    if (*part == by->counters) {
        *part = build2(MEM_REF, TREE_TYPE(by->counters), by->address, build_minus_one_cst(type));
        *descend = 0;
    } else if (TREE_CODE(*part) == MEM_REF && TREE_CODE(TREE_OPERAND(*part, 0)) == ADDR_EXPR &&
               TREE_OPERAND(TREE_OPERAND(*part, 0), 0) == by->counters) {
        TREE_OPERAND(*part, 0) = by->address;
        TREE_OPERAND(*part, 1) =
            int_const_binop(PLUS_EXPR, TREE_OPERAND(*part, 1),
                            build_minus_one_cst(TREE_TYPE(TREE_OPERAND(*part, 1))));
        *descend = 0;
    }
    return NULL_TREE;
}

/* BASE is for the array HOME.  */
void rebase(const counter_use &use, tree base, tree home)
{
    substitution by = {counters_in(*use.operand), make_ssa_name(TREE_TYPE(base))};
    gimple_seq code = nullptr;
    gimple_seq_add_stmt(&code, gimple_build_assign(by.address, base));
    if (by.counters != home) {
        tree delta =
            gimple_build(&code, MINUS_EXPR, sizetype, gimple_convert(&code, sizetype, by.address),
                         gimple_convert(&code, sizetype, build_fold_addr_expr(home)));
        by.address = make_ssa_name(TREE_TYPE(base));
        gimple_seq_add_stmt(&code, gimple_build_assign(by.address, POINTER_PLUS_EXPR,
                                                       build_fold_addr_expr(by.counters), delta));
    }
    tree expression = unshare_expr(*use.operand);
    walk_tree(&expression, substitute, &by, nullptr);
    if (TREE_CODE(expression) == ADDR_EXPR) {
        recompute_tree_invariant_for_addr_expr(expression);
        gassign *address = gimple_build_assign(make_ssa_name(TREE_TYPE(expression)), expression);
        gimple_seq_add_stmt(&code, address);
        expression = gimple_assign_lhs(address);
    }
    *use.operand = expression;
    if (gimple_assign_single_p(use.stmt))
        gimple_assign_set_rhs_code(use.stmt, TREE_CODE(gimple_assign_rhs1(use.stmt)));
    gimple_stmt_iterator position = gsi_for_stmt(use.stmt);
    gsi_insert_seq_before(&position, code, GSI_SAME_STMT);
    update_stmt(use.stmt);
}

bool rebase_counters()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        move_addresses_out_of_phis(bb);
    gsi_commit_edge_inserts();
    std::vector<counter_use> uses;
    FOR_EACH_BB_FN (bb, cfun)
        find_uses(bb, &uses);
    note_effect_on_delta();
    if (uses.empty())
        return false;

    tree home = most_used_counters(uses), base = create_tmp_reg(ptr_type_node, "base");
    hash_set<gimple *> statements;
    for (const counter_use &use : uses)
        statements.add(use.stmt);
    define_base(base, home, statements);
    for (const counter_use &use : uses)
        rebase(use, base, home);
    return true;
}

/* Code that must not count, such as the kernel's noinstr, may have inlined some that does.  */
void remove_counting()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i);) {
            gimple *stmt = gsi_stmt(i);
            const gasm *assembly = dyn_cast<gasm *>(stmt);
            if (!is_placeholder(stmt) && !(assembly && is_fused_increment(assembly))) {
                gsi_next(&i);
                continue;
            }
            unlink_stmt_vdef(stmt);
            gsi_remove(&i, true);
            release_defs(stmt);
        }
}

} // namespace

unsigned count_per_thread()
{
    /* Even under use=, an LTO link may be given instrumented objects.  */
    if (!options_counted_into(&arguments) && !in_lto_p)
        return 0;
    note_taken_addresses();
    fuse_increments();
    if (arguments.is_linux && has_any_attribute(cfun->decl, {"no_profile_instrument_function"}))
        remove_counting();
    expand_placeholders();
    if (arguments.freestanding || has_any_attribute(cfun->decl, {"naked"})) {
        mark_virtual_operands_for_renaming(cfun);
        return TODO_update_ssa_only_virtuals;
    }
    if (!rebase_counters() && !options_counted_into(&arguments))
        return 0;
    announce_clones();
    prepare_resolver();
    free_dominance_info(CDI_DOMINATORS);
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa;
}
