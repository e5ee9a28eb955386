/* If-conversion: weighing each hammock, and converting those that if-conversion.c takes.

   GCC converts late, in RTL.  By then jump threading and tail duplication have often given each
   arm its own copy of what follows, and only a branch can choose between those.  So this runs
   early, and again after the loop passes for what it had to leave to the vectoriser.  */
#include "passes/if-conversion/if-conversion-gcc.h"

#include "passes/if-conversion/hammock-gcc.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/if-conversion/if-conversion.h"
}

#include <tree-ssa-loop-ivopts.h>

namespace
{

/* Converting a hammock can leave the one round it with arms of one block.  */
const unsigned nesting_limit = 3;
/* Instructions to pick a value.  Floating point needs a mask, but for a minimum or a maximum.  */
const double move_size = 1.5, masked_move_size = 4;
/* Cycles: of a load, of a product or floating point, and of a comparison with its move.  */
const double load_latency = 5, long_latency = 3, pick_latency = 2;
/* Statements.  A recurrence that takes longer to find is part of a large loop, which hides it.  */
const unsigned search_limit = 200;

double latency_of(gimple *stmt)
{
    if (is_a<gphi *>(stmt) || gimple_assign_cast_p(stmt))
        return 0;
    if (gimple_vuse(stmt))
        return load_latency;
    bool is_long =
        !is_gimple_assign(stmt) || is_real(TREE_TYPE(gimple_get_lhs(stmt))) ||
        (gimple_assign_rhs_code(stmt) == MULT_EXPR && !integer_pow2p(gimple_assign_rhs2(stmt)));
    return is_long ? long_latency : 1;
}

/* The longest way back from the test to the values, past the loop's header once.  */
double find_recurrence(const hammock &hammock)
{
    class loop *loop = gimple_bb(hammock.test)->loop_father;
    struct step {
        gimple *stmt;
        double latency;
        bool went_round;
    };
    std::vector<step> pending = {{hammock.test, pick_latency, false}};
    double longest = 0;
    for (unsigned n = 0; n < search_limit && !pending.empty(); n++) {
        step at = pending.back();
        pending.pop_back();
        if (std::count(hammock.values.begin(), hammock.values.end(), at.stmt)) {
            longest = MAX(longest, at.latency);
            continue;
        }
        if (is_a<gphi *>(at.stmt) && gimple_bb(at.stmt) == loop->header &&
            std::exchange(at.went_round, true))
            continue;
        use_operand_p use;
        ssa_op_iter i;
        FOR_EACH_PHI_OR_STMT_USE (use, at.stmt, i, SSA_OP_USE) {
            tree operand = USE_FROM_PTR(use);
            gimple *source = TREE_CODE(operand) == SSA_NAME ? SSA_NAME_DEF_STMT(operand) : nullptr;
            if (source && gimple_bb(source) && gimple_bb(source)->loop_father == loop)
                pending.push_back({source, at.latency + latency_of(source), at.went_round});
        }
    }
    return longest;
}

struct loop_facts {
    double work = 0; /* The instructions of its own blocks, in all of its trips.  */
    /* The vectoriser must then see the branches: it does not know a sum made by moves.  */
    bool may_vectorise = flag_tree_loop_vectorize;
};

bool hinders_vectors(basic_block bb)
{
    class loop *loop = bb->loop_father;
    if (loop->force_vectorize)
        return false;
    for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
        if (bb == loop->header && is_real(TREE_TYPE(gimple_phi_result(i.phi()))) &&
            !flag_associative_math && !flag_finite_math_only)
            return true;
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
        if (is_gimple_call(gsi_stmt(i)) && gimple_vdef(gsi_stmt(i)))
            return true;
    return loop->inner || !loop_outer(loop);
}

/* By number.  */
std::vector<loop_facts> examine_loops()
{
    std::vector<loop_facts> loops(number_of_loops(cfun));
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        loop_facts &loop = loops[bb->loop_father->num];
        loop.work +=
            double(executions(bb->count)) * estimate_num_insns_seq(bb_seq(bb), &eni_size_weights);
        loop.may_vectorise = loop.may_vectorise && !hinders_vectors(bb);
    }
    return loops;
}

bool is_extreme(const hammock &hammock, gphi *value)
{
    for (unsigned arm : {0, 1})
        if (hammock.argument(value, arm) == gimple_cond_lhs(hammock.test) &&
            hammock.argument(value, 1 - arm) == gimple_cond_rhs(hammock.test))
            return true;
    return false;
}

hammock_facts facts_of(const hammock &hammock, double loop_work)
{
    basic_block bb = gimple_bb(hammock.test);
    hammock_facts facts = {};
    facts.count = executions(bb->count);
    for (unsigned arm : {0, 1}) {
        facts.shares[arm] = estimated_probability(hammock.out_of_test[arm]);
        for (gassign *stmt : hammock.code[arm])
            facts.sizes[arm] += estimate_num_insns(stmt, &eni_time_weights);
    }
    for (gphi *value : hammock.values)
        facts.moves += is_real(TREE_TYPE(gimple_phi_result(value))) && !is_extreme(hammock, value)
                           ? masked_move_size
                           : move_size;
    class loop *loop = bb->loop_father;
    if (loop_outer(loop) && executions(loop->header->count)) {
        facts.recurrence = find_recurrence(hammock);
        facts.trip_size = loop_work / double(executions(loop->header->count));
    }
    return facts;
}

/* With no profile that is a conditional move, and its condition may be a secret.  So it stays one,
   however biased.  */
bool is_branch_free(const hammock &hammock)
{
    for (unsigned arm : {0, 1})
        if (!hammock.code[arm].empty() && !is_one_operation(hammock.into_join[arm]->src))
            return false;
    return hammock.values.size() == 1 &&
           is_integer(TREE_TYPE(gimple_phi_result(hammock.values[0])));
}

/* GCC would unswitch its loop on it.  */
bool is_invariant(const gcond *test)
{
    class loop *loop = gimple_bb(test)->loop_father;
    return expr_invariant_in_loop_p(loop, gimple_cond_lhs(test)) &&
           expr_invariant_in_loop_p(loop, gimple_cond_rhs(test));
}

bool convert_innermost(bool is_early, bool explains_refusals)
{
    std::vector<loop_facts> loops = examine_loops();
    bool changed = false;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        hammock hammock;
        const loop_facts &loop = loops[bb->loop_father->num];
        if (!executions(bb->count) || !find_hammock(bb, hammock))
            continue;
        bool waits = is_early && loop.may_vectorise;
        /* A mere choice cannot wait: once its loop is unrolled, jump threading would chain them. */
        bool is_choice = hammock.code[0].empty() && hammock.code[1].empty();
        bool must = is_branch_free(hammock) && (!waits || is_choice || is_invariant(hammock.test));
        if (!must && (waits || !hammock.out_of_test[0]->probability.reliable_p()))
            continue;
        hammock_facts facts = facts_of(hammock, loop.work);
        const char *refusal = if_conversion_refusal(&facts, effective_weight());
        if (refusal && !must) {
            if (explains_refusals)
                explain_missed(gimple_location(hammock.test),
                               "keeping a branch: %s (%.0f%% one way, %" PRIu64 " times)", refusal,
                               100 * MAX(facts.shares[0], facts.shares[1]), facts.count);
            continue;
        }
        if (!refusal && !(must && is_choice))
            explain(gimple_location(hammock.test),
                    SELECT_REMARK " (%.0f%% one way, %" PRIu64 " times)",
                    100 * MAX(facts.shares[0], facts.shares[1]), facts.count);
        convert_hammock(hammock);
        changed = true;
    }
    return changed;
}

unsigned convert_branches(bool is_early)
{
    gcc_assert(current_loops);
    for (unsigned depth = 0;
         depth < nesting_limit && convert_innermost(is_early, !is_early && depth == 0); depth++)
        cleanup_tree_cfg();
    return 0;
}

} // namespace

bool converts_branches()
{
    return has_counts_for_speed() && flag_if_conversion;
}

unsigned convert_branches_early()
{
    return convert_branches(true);
}

unsigned convert_branches_late()
{
    return convert_branches(false);
}

/* GCC expands a value that has one use as a part of that use, and a choice within a choice as a
   branch.  A second use keeps each by itself, and is deleted as dead in RTL.  */
unsigned keep_choices_apart()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        bool has_later_choice = false;
        for (gimple_stmt_iterator i = gsi_last_bb(bb); !gsi_end_p(i); gsi_prev(&i)) {
            gassign *choice = dyn_cast<gassign *>(gsi_stmt(i));
            if (!choice || gimple_assign_rhs_code(choice) != COND_EXPR)
                continue;
            tree value = gimple_assign_lhs(choice);
            if (std::exchange(has_later_choice, true) && TREE_CODE(value) == SSA_NAME &&
                has_single_use(value))
                gsi_insert_after(&i, gimple_build_assign(make_ssa_name(TREE_TYPE(value)), value),
                                 GSI_SAME_STMT);
        }
    }
    return 0;
}
