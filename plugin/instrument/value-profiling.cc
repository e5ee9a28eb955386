/* The sites at one place, such as a function's arguments, share a countdown, which is one more of
   the thread's counters.  The hot path is a decrement and a branch.

   Until GIMPLE is over, each place has only a *placeholder*: an empty asm with these inputs.

       &countdown, then for each site: &site, value

   It touches no memory and has no size to speak of, so it hinders neither inlining nor the
   optimisers.  */
#include "plugin/instrument/value-profiling.h"

#include "plugin/base/arguments.h"
#include "plugin/base/target.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/increments.h"
#include "plugin/instrument/runtime-calls.h"
#include "plugin/legality/legality.h"

extern "C" {
#include "profdb/profile/privacy.h"
#include "runtime/include/arcprof-raw.h"
}

namespace
{

const unsigned inputs_of_a_site = 2;

tree placeholder_input(const gasm *placeholder, unsigned position)
{
    return TREE_VALUE(gimple_asm_input_op(placeholder, position));
}

/* The numbers of the sites at each place, in the order of their first.  */
std::vector<std::vector<unsigned>> group_by_place(const std::vector<live_site> &live)
{
    std::vector<std::vector<unsigned>> places;
    std::map<gimple *, size_t> numbers;
    for (unsigned i = 0; i < live.size(); i++) {
        auto number = numbers.emplace(live[i].stmt, places.size());
        if (number.second)
            places.emplace_back();
        places[number.first->second].push_back(i);
    }
    return places;
}

tree widen(gimple_seq *code, tree value)
{
    value = unshare_expr(value);
    if (POINTER_TYPE_P(TREE_TYPE(value)))
        value = gimple_convert(code, pointer_sized_int_node, value);
    return gimple_convert(code, uint64_type_node, value);
}

bool captures_keep_registers()
{
    return target_is_x86_64() && !arguments.is_linux;
}

/* Returns the next gap.  */
tree build_capture(gimple_seq *code, const gasm *placeholder, unsigned first_input)
{
    tree site = unshare_expr(placeholder_input(placeholder, first_input));
    tree value = widen(code, placeholder_input(placeholder, first_input + 1));
    tree gap = make_ssa_name(uint64_type_node);
    gimple_seq_add_stmt(
        code, captures_keep_registers()
                  ? build_preserving_call("__arcprof_capture_value_preserving", {site, value}, gap)
                  : build_runtime_call("__arcprof_capture_value", {site, value}, gap));
    return gap;
}

/* Returns a test for its having run out.  */
gcond *build_decrement(gimple_seq *code, tree countdown)
{
    if (target_is_x86_64()) {
        tree borrowed = make_ssa_name(unsigned_char_type_node);
        vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
        vec_safe_push(outputs, asm_operand("=m", countdown));
        vec_safe_push(outputs, asm_operand("=@ccs", borrowed));
        vec_safe_push(inputs, asm_operand("m", countdown));
        gasm *decrement = gimple_build_asm_vec("dec{q}\t%0", inputs, outputs, nullptr, nullptr);
        SSA_NAME_DEF_STMT(borrowed) = decrement;
        gimple_seq_add_stmt(code, decrement);
        return gimple_build_cond(NE_EXPR, borrowed, build_zero_cst(TREE_TYPE(borrowed)), NULL_TREE,
                                 NULL_TREE);
    }
    tree before = make_ssa_name(uint64_type_node);
    gimple_seq_add_stmt(code, gimple_build_assign(before, unshare_expr(countdown)));
    tree after =
        gimple_build(code, MINUS_EXPR, uint64_type_node, before, build_one_cst(uint64_type_node));
    gimple_seq_add_stmt(code, gimple_build_assign(unshare_expr(countdown), after));
    return gimple_build_cond(GT_EXPR, after, build_int_cstu(uint64_type_node, INT64_MAX), NULL_TREE,
                             NULL_TREE);
}

void expand(gasm *placeholder)
{
    tree countdown = build_fold_indirect_ref(placeholder_input(placeholder, 0));
    gimple_seq fast = nullptr, slow = nullptr;
    gcond *ran_out = build_decrement(&fast, countdown);
    gimple_stmt_iterator position = gsi_for_stmt(placeholder);
    gsi_insert_seq_before(&position, fast, GSI_SAME_STMT);
    basic_block capturing = insert_cond_bb(gimple_bb(placeholder), placeholder, ran_out,
                                           profile_probability::very_unlikely());

    tree gap = NULL_TREE;
    for (unsigned i = 1; i < gimple_asm_ninputs(placeholder); i += inputs_of_a_site)
        gap = build_capture(&slow, placeholder, i);
    gimple_seq_add_stmt(&slow, gimple_build_assign(unshare_expr(countdown), gap));
    gimple_stmt_iterator end = gsi_last_bb(capturing);
    gsi_insert_seq_after(&end, slow, GSI_NEW_STMT);
}

} // namespace

void value_profiler::reserve(const value_sites &sites, const std::vector<live_site> &live)
{
    m_n_countdowns += group_by_place(live).size();
    for (const value_site *site = sites.items; site < sites.items + sites.count; site++)
        m_kinds.push_back(site->kind == VALUE_REMAINDER   ? ARCPROF_SITE_REMAINDER
                          : site->kind == VALUE_RANGE     ? ARCPROF_SITE_RANGE
                          : site->type == VALUE_FUNCTION  ? ARCPROF_SITE_FUNCTION
                          : site_is_divisor_or_size(site) ? ARCPROF_SITE_DIVISOR_OR_SIZE
                                                          : ARCPROF_SITE_INTEGER);
}

tree value_profiler::define(tree counters, unsigned first)
{
    m_counters = counters;
    m_next_countdown = first;
    m_sites = m_kinds.empty() ? NULL_TREE : define_sites(m_kinds);
    return m_sites;
}

void value_profiler::insert(const std::vector<live_site> &live)
{
    for (const std::vector<unsigned> &place : group_by_place(live)) {
        gimple *stmt = live[place[0]].stmt;
        std::vector<tree> operands = {
            build_fold_addr_expr(array_element(m_counters, m_next_countdown++))};
        for (unsigned i : place) {
            operands.push_back(site_address(m_sites, m_next_site + i));
            operands.push_back(live[i].operand);
        }
        /* A transaction may have no assembly.  */
        if (flag_tm)
            continue;
        vec<tree, va_gc> *inputs = nullptr;
        for (tree operand : operands)
            vec_safe_push(inputs, asm_operand("r", operand));
        gasm *placeholder = gimple_build_asm_vec("", inputs, nullptr, nullptr, nullptr);
        gimple_asm_set_volatile(placeholder, true);
        if (stmt) {
            gimple_stmt_iterator position = gsi_for_stmt(stmt);
            gsi_insert_before(&position, placeholder, GSI_SAME_STMT);
        } else {
            gsi_insert_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), placeholder);
        }
    }
    m_next_site += live.size();
}

bool is_placeholder(const gimple *stmt)
{
    const gasm *placeholder = dyn_cast<const gasm *>(stmt);
    return placeholder && !*gimple_asm_string(placeholder) && gimple_asm_ninputs(placeholder) > 0 &&
           counters_in(placeholder_input(placeholder, 0));
}

void expand_placeholders()
{
    std::vector<gasm *> placeholders;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
            if (is_placeholder(gsi_stmt(i)))
                placeholders.push_back(as_a<gasm *>(gsi_stmt(i)));
    if (!placeholders.empty())
        free_dominance_info(CDI_DOMINATORS);
    bool may_capture = captures_keep_registers() || !has_register_variables();
    for (gasm *placeholder : placeholders) {
        if (may_capture)
            expand(placeholder);
        gimple_stmt_iterator position = gsi_for_stmt(placeholder);
        gsi_remove(&position, true);
    }
}
