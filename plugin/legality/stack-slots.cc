/* GCC takes a variable to be live from a statement that names it to the clobber that ends its
   scope.  Once a loop is peeled or unrolled, the first trip's clobber may lie between the one
   statement that computes an address in it and the later trips, which use only that address.  So a
   dead statement names the variable before each such use.  */
#include "plugin/legality/stack-slots.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

namespace
{

struct scoped_variable {
    tree decl;
    std::vector<basic_block> ends;
    std::vector<tree> addresses;
};

typedef std::map<unsigned, scoped_variable> scoped_variables; /* By UID.  */

/* What STMT makes of an address among its operands, if that may be an address too.  */
tree derived_address(gimple *stmt)
{
    tree result = is_a<gphi *>(stmt) ? gimple_phi_result(stmt) : gimple_get_lhs(stmt);
    if (!result || TREE_CODE(result) != SSA_NAME || gimple_vuse(stmt))
        return NULL_TREE;
    tree type = TREE_TYPE(result);
    bool is_distance = is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == POINTER_DIFF_EXPR;
    return POINTER_TYPE_P(type) ||
                   (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) == POINTER_SIZE && !is_distance)
               ? result
               : NULL_TREE;
}

bool note_address_in(gimple *stmt, tree object, tree, void *variables_)
{
    auto &variables = *static_cast<scoped_variables *>(variables_);
    tree base = get_base_address(object);
    auto found = base && VAR_P(base) ? variables.find(DECL_UID(base)) : variables.end();
    if (found != variables.end() && derived_address(stmt))
        found->second.addresses.push_back(derived_address(stmt));
    return false;
}

scoped_variables find_scoped_variables()
{
    scoped_variables variables;
    for_each_statement([&](gimple *stmt) {
        tree ended = gimple_clobber_p(stmt) ? gimple_assign_lhs(stmt) : NULL_TREE;
        if (ended && VAR_P(ended) && TREE_ADDRESSABLE(ended)) {
            variables[DECL_UID(ended)].decl = ended;
            variables[DECL_UID(ended)].ends.push_back(gimple_bb(stmt));
        }
    });
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
            walk_stmt_load_store_addr_ops(i.phi(), &variables, nullptr, nullptr, note_address_in);
    for_each_statement([&](gimple *stmt) {
        if (!is_gimple_debug(stmt))
            walk_stmt_load_store_addr_ops(stmt, &variables, nullptr, nullptr, note_address_in);
    });
    return variables;
}

std::set<basic_block> blocks_that_reach(std::vector<basic_block> pending)
{
    std::set<basic_block> found(pending.begin(), pending.end());
    while (!pending.empty()) {
        basic_block bb = pending.back();
        pending.pop_back();
        for (edge e : bb->preds)
            if (found.insert(e->src).second)
                pending.push_back(e->src);
    }
    return found;
}

/* A use from which the function returns with no clobber is past the scope, as of a pointer that may
   be to the heap instead.  */
std::vector<gimple *> uses_by_address(scoped_variable &variable,
                                      const std::set<basic_block> &returning)
{
    std::set<basic_block> ending = blocks_that_reach(variable.ends);
    std::set<tree> seen(variable.addresses.begin(), variable.addresses.end());
    std::vector<gimple *> uses;
    for (size_t n = 0; n < variable.addresses.size(); n++) {
        use_operand_p use;
        imm_use_iterator i;
        FOR_EACH_IMM_USE_FAST (use, i, variable.addresses[n]) {
            gimple *user = USE_STMT(use);
            if (is_gimple_debug(user) ||
                (returning.count(gimple_bb(user)) && !ending.count(gimple_bb(user))))
                continue;
            tree derived = derived_address(user);
            if (derived && seen.insert(derived).second)
                variable.addresses.push_back(derived);
            /* Nothing may come before setjmp in its block.  */
            if (!is_a<gphi *>(user) && gimple_vuse(user) && !gimple_clobber_p(user) &&
                !(is_gimple_call(user) && gimple_call_flags(user) & ECF_RETURNS_TWICE))
                uses.push_back(user);
        }
    }
    return uses;
}

} // namespace

bool shares_stack_slots()
{
    return arguments.use && optimize && flag_stack_reuse != SR_NONE;
}

unsigned mention_live_variables()
{
    scoped_variables variables = find_scoped_variables();
    if (variables.empty())
        return 0;
    std::set<basic_block> returning = blocks_that_reach({EXIT_BLOCK_PTR_FOR_FN(cfun)});
    for (auto &each : variables) {
        scoped_variable &variable = each.second;
        if (variable.ends.size() < 2 || variable.addresses.empty())
            continue;
        for (gimple *user : uses_by_address(variable, returning)) {
            tree address = build_fold_addr_expr(variable.decl);
            gimple_stmt_iterator position = gsi_for_stmt(user);
            gsi_insert_before(&position,
                              gimple_build_assign(make_ssa_name(TREE_TYPE(address)), address),
                              GSI_SAME_STMT);
        }
    }
    return 0;
}
