/* Giving a statement a faster form for its usual values, behind a test.  */
#include "passes/promote/promote-gcc.h"

#include "passes/fast-form-gcc.h"
#include "passes/promote/far-targets-gcc.h"
#include "passes/promote/short-blocks-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/legality/interposition.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/targets.h"
#include "plugin/record/sites.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/promote/promote.h"
#include "profdb/profile/values.h"
}

#include <value-prof.h>

namespace
{

/* However usual the values were, the general form keeps this share, so that it is not taken for
   cold and stays fast.  */
const double least_remainder = 1.0 / 32;

/* GCC's inliner guesses at a target in another unit only if it has half of the calls.  Two that
   have this much together are each passed off as having that.  */
const double least_share_of_two = 0.8;

/* With less, a range of sizes is tried first.  */
const double least_share_of_one_size = 0.8;

void promote_constant(const live_site &site, uint64_t value, profile_probability holds)
{
    tree constant = build_int_cstu(TREE_TYPE(site.operand), value);
    gimple *fast = copy_statement(site.stmt);
    if (is_gimple_call(fast))
        gimple_call_set_arg(fast, size_position(fast), constant);
    else
        gimple_assign_set_rhs2(fast, constant);
    add_fast_form(site.stmt, end_with_test(nullptr, EQ_EXPR, site.operand, constant),
                  gimple_seq_alloc_with_stmt(fast), gimple_get_lhs(fast), holds);
}

/* The test reads only the divisor, as the dividend may be a secret.  It fails for a divisor of
   zero, which is left to trap as before.  */
void promote_remainder(gimple *stmt, profile_probability holds)
{
    tree a = gimple_assign_rhs1(stmt), b = gimple_assign_rhs2(stmt), type = TREE_TYPE(b);
    gimple_seq test = nullptr, fast = nullptr;
    /* Only a power of two leaves no higher bit set when it loses its lowest.  */
    tree mask = gimple_build(&test, MINUS_EXPR, type, b, build_one_cst(type));
    tree changed = gimple_build(&test, BIT_XOR_EXPR, type, b, mask);
    tree result = gimple_build(&fast, BIT_AND_EXPR, type, a, mask);
    add_fast_form(stmt, end_with_test(test, GT_EXPR, changed, mask), fast, result, holds);
}

/* GCC's own name for a function across the units of an LTO link: 31 bits, and never 0.  */
int profile_id_of(uint64_t identity)
{
    return MAX(identity & 0x7fffffff, 1);
}

/* Under -flto, GCC itself tests for the targets that a histogram on the call names.  */
void leave_to_link(gimple *call, const std::vector<promotion> &targets, double reaching)
{
    const gcov_type all = 1000;
    size_t count = targets[0].share >= reaching / 2;
    if (targets.size() > 1 && targets[0].share + targets[1].share >= least_share_of_two * reaching)
        count = 2;
    if (count == 0)
        return;
    histogram_value histogram = gimple_alloc_histogram_value(cfun, HIST_TYPE_INDIR_CALL, call);
    histogram->n_counters = 2 + 2 * count;
    gcov_type *next = histogram->hvalue.counters = XNEWVEC(gcov_type, histogram->n_counters);
    *next++ = all;
    *next++ = count;
    for (size_t i = 0; i < count; i++) {
        *next++ = profile_id_of(targets[i].value);
        *next++ = all * MAX(0.5, MIN(targets[i].share / reaching, 1 - least_remainder));
    }
    gimple_add_histogram_value(cfun, call, histogram);
    explain(gimple_location(call), "left the call's %zu usual targets to the link", count);
}

profile_probability conditional(double share, double reaching)
{
    return probability_of(MIN(share / reaching, 1 - least_remainder));
}

/* The share of CALL's executions that do not end in an exception.  */
double share_returning(gcall *call)
{
    for (edge e : gimple_bb(call)->succs)
        if (e->flags & EDGE_EH && stmt_ends_bb_p(call))
            return 1 - estimated_probability(e);
    return 1;
}

/* GCC's routine has both calls return every time, though they throw as often as before.  */
void call_directly(gcall *call, cgraph_node *callee, profile_probability holds)
{
    double returning = share_returning(call), direct_share = holds.to_sreal().to_double();
    gcall *direct_call = gimple_ic(call, callee, holds);
    basic_block direct = gimple_bb(direct_call), indirect = gimple_bb(call);
    if (returning == 1)
        return;
    auto return_from = [](basic_block bb, double share) {
        for (edge e : bb->succs)
            e->probability = probability_of(e->flags & EDGE_EH         ? 1 - share
                                            : e->flags & EDGE_ABNORMAL ? 0
                                                                       : share);
    };
    double direct_returning = share_returning(direct_call) == 1 ? 1 : returning;
    return_from(direct, direct_returning);
    return_from(indirect, (returning - direct_share * direct_returning) / (1 - direct_share));
    find_fallthru_edge(indirect->succs)->dest->count =
        single_pred(direct)->count.apply_probability(probability_of(returning));
}

void promote_targets(const trained_unit &unit, gcall *call, const std::vector<promotion> &chosen,
                     uint64_t executions)
{
    std::vector<promotion> foreign;
    double reaching = 1;
    for (const promotion &target : chosen) {
        cgraph_node *callee = find_target(unit, target.value);
        if (!callee && arguments.is_linux)
            callee = far_target(target.value, call);
        if (!callee) {
            foreign.push_back(target);
            continue;
        }
        if (const char *obstacle = obstacle_to_promoting(callee)) {
            explain_missed(gimple_location(call), "not promoting the call to '%s': %s",
                           display_name(callee->decl).c_str(), obstacle);
            continue;
        }
        /* One that never returns is not worth it.  One that cannot throw had no more of the calls
           than returned, whatever the captures say.  */
        if (TREE_THIS_VOLATILE(callee->decl))
            continue;
        double share = TREE_NOTHROW(callee->decl)
                           ? MIN(target.share, reaching * share_returning(call))
                           : target.share;
        /* If the pointer is to this very definition, it matters not what its name is bound to.  */
        call_directly(call, is_interposable(callee) ? local_alias_of(callee) : callee,
                      conditional(share, reaching));
        reaching -= share;
        explain(gimple_location(call), "promoted the call to '%s' (%.0f%% of the calls)",
                display_name(callee->decl).c_str(), 100 * target.share);
    }
    if (!foreign.empty() && flag_lto)
        leave_to_link(call, foreign, reaching);
    else if (!foreign.empty())
        explain_indirect_call(
            gimple_location(call), count_of(reaching * double(executions)),
            "not promoting the call: this unit cannot inline its usual target (%.0f%% of %" PRIu64
            " calls)",
            100 * foreign[0].share, executions);
}

void promote_operand(const value_site &site, const live_site &live,
                     const std::vector<promotion> &chosen)
{
    double reaching = 1;
    for (const promotion &each : chosen) {
        std::string what;
        if (site.kind == VALUE_REMAINDER) {
            promote_remainder(live.stmt, conditional(each.share, reaching));
            what = "remainder to a mask";
        } else {
            promote_constant(live, each.value, conditional(each.share, reaching));
            what = (site.kind == VALUE_SIZE ? "size " : "divisor ") +
                   (site.type == VALUE_SIGNED ? std::to_string(int64_t(each.value))
                                              : std::to_string(each.value));
        }
        reaching -= each.share;
        explain(gimple_location(live.stmt), "promoted the %s (%.0f%% of the time)", what.c_str(),
                100 * each.share);
    }
}

/* Sizes that differ would mislead the test for one of them.  */
bool has_one_size(const trained_function &function, const gimple *call)
{
    for (size_t i = 0; i < function.sites.size(); i++) {
        const value_site &site = function.record->sites.items[i];
        value_count top;
        if (site.kind == VALUE_SIZE && function.sites[i].stmt == call &&
            site_top_values(&site, &top, 1))
            return site_share(&site, top.count) >= least_share_of_one_size;
    }
    return false;
}

bool promote_ranges(const value_site &site, gimple *call, uint64_t executions)
{
    std::vector<short_form> chosen(SHORT_FORM_LIMIT);
    chosen.resize(choose_short_forms(&site, widest_piece(call), executions, effective_weight(),
                                     chosen.data()));
    double reaching = 1;
    for (const short_form &form : chosen) {
        add_short_form(call, form, conditional(form.share, reaching));
        reaching -= form.share;
        explain(gimple_location(call), "promoted the sizes from %u to %u (%.0f%% of the time)",
                form.width, form.greatest, 100 * form.share);
    }
    return !chosen.empty();
}

/* Only where one would have paid.  */
void explain_no_usual_value(const value_site &site, const live_site &live, uint64_t executions)
{
    value_count top = {};
    site_top_values(&site, &top, 1);
    if ((site.kind != VALUE_TARGET && site.kind != VALUE_DIVISOR) || !site.total ||
        !promotion_would_pay(&site, executions, effective_weight()))
        return;
    double percentage = 100 * site_share(&site, top.count);
    if (site.kind == VALUE_TARGET)
        explain_indirect_call(
            gimple_location(live.stmt), executions,
            "not promoting the call: no target is usual enough (%.0f%% at most, of %" PRIu64
            " calls)",
            percentage, executions);
    else
        explain_missed(
            gimple_location(live.stmt),
            "not promoting the divisor: no value is usual enough (%.0f%% at most, of %" PRIu64
            " times)",
            percentage, executions);
}

bool promote_site(const trained_unit &unit, const trained_function &function, size_t number)
{
    const value_site &site = function.record->sites.items[number];
    const live_site &live = function.sites[number];
    uint64_t executions = function.record->graph.blocks[site.block].count;
    if (site.kind == VALUE_RANGE)
        return !has_one_size(function, live.stmt) && promote_ranges(site, live.stmt, executions);
    std::vector<promotion> chosen(PROMOTION_LIMIT);
    chosen.resize(choose_promotions(&site, executions, effective_weight(), chosen.data()));
    if (chosen.empty()) {
        explain_no_usual_value(site, live, executions);
        return false;
    }
    if (site.kind == VALUE_TARGET)
        promote_targets(unit, as_a<gcall *>(live.stmt), chosen, executions);
    else
        promote_operand(site, live, chosen);
    return true;
}

void promote_function(const trained_unit &unit, const trained_function &function)
{
    hash_set<gimple *> promoted;
    /* A constant divisor is better than a mask that varies, so it comes first.  */
    for (value_kind kind : {VALUE_TARGET, VALUE_RANGE, VALUE_SIZE, VALUE_DIVISOR, VALUE_REMAINDER})
        for (size_t i = 0; i < function.sites.size(); i++) {
            gimple *stmt = function.sites[i].stmt;
            if (function.record->sites.items[i].kind == kind && can_guard(stmt) &&
                !promoted.contains(stmt) && promote_site(unit, function, i))
                promoted.add(stmt);
        }
    if (!promoted.is_empty())
        mark_virtual_operands_for_renaming(cfun);
}

} // namespace

void promote_values(trained_unit &unit)
{
    for (const auto &function : unit.by_identity)
        if (can_call_directly(function.second->decl))
            function.second->profile_id = profile_id_of(function.first);
    if (arguments.is_linux)
        offer_far_targets(unit);
    for (const trained_function &function : unit.functions) {
        function_scope scope(function.node);
        if (!optimize || optimize_size || optimize_debug)
            continue;
        free_dominance_info(CDI_DOMINATORS);
        promote_function(unit, function);
        update_ssa(TODO_update_ssa);
    }
}
