/* Testing a switch's dominant case first.  A jump table costs a range check, a load and an indirect
   jump; one comparison, or the test of a bit for cases that share their code, is cheaper, and lets
   the case follow in line.  */
#include "passes/switch/switch-gcc.h"

#include "passes/fast-form-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/thresholds.h"

namespace
{

/* Of the switch's executions.  The others pay for the test and gain nothing.  */
const double least_share = 0.6;
/* With fewer labels, the default among them, GCC makes tests anyway, and orders them by count.  */
const unsigned fewest_labels = 5;
/* With fewer places to go, GCC tests sets of values anyway.  */
const unsigned fewest_targets = 5;

/* The cases that go along TAKEN if the default does not, and else those that do not.  */
std::vector<tree> cases_apart_from_default(gswitch *selection, edge taken, bool is_default)
{
    std::vector<tree> cases;
    for (unsigned i = 1; i < gimple_switch_num_labels(selection); i++)
        if ((gimple_switch_label_bb(cfun, selection, i) == taken->dest) != is_default)
            cases.push_back(gimple_switch_label(selection, i));
    return cases;
}

widest_int first_of(tree item)
{
    return wi::to_widest(CASE_LOW(item));
}

widest_int last_of(tree item)
{
    return wi::to_widest(CASE_HIGH(item) ? CASE_HIGH(item) : CASE_LOW(item));
}

/* A word has a bit for each value from the first case on, and its last bit for all the others.
   Returns null if the cases lie too far apart.  */
gimple_seq build_set_test(tree selector, const std::vector<tree> &cases, bool is_default)
{
    const unsigned last_bit = BITS_PER_WORD - 1;
    widest_int start = first_of(cases.front());
    if (TYPE_PRECISION(TREE_TYPE(selector)) > BITS_PER_WORD ||
        last_of(cases.back()) - start >= last_bit)
        return nullptr;
    /* That saves a subtraction.  */
    if (start > 0 && last_of(cases.back()) < last_bit)
        start = 0;
    uint64_t set = 0;
    for (tree item : cases)
        for (widest_int value = first_of(item); value <= last_of(item); value += 1)
            set |= uint64_t(1) << widest_int(value - start).to_uhwi();

    gimple_seq code = nullptr;
    tree word = build_nonstandard_integer_type(BITS_PER_WORD, true);
    tree bit = gimple_build(&code, MINUS_EXPR, word, gimple_convert(&code, word, selector),
                            wide_int_to_tree(word, start));
    bit = gimple_build(&code, MIN_EXPR, word, bit, build_int_cstu(word, last_bit));
    bit = gimple_build(&code, RSHIFT_EXPR, word, build_int_cstu(word, set),
                       gimple_convert(&code, integer_type_node, bit));
    bit = gimple_build(&code, BIT_AND_EXPR, word, bit, build_one_cst(word));
    return end_with_test(code, is_default ? EQ_EXPR : NE_EXPR, bit, build_zero_cst(word));
}

gimple_seq build_test(tree selector, tree item)
{
    gimple_seq code = nullptr;
    tree type = TREE_TYPE(selector), limit = fold_convert(type, CASE_LOW(item));
    if (CASE_HIGH(item)) {
        /* An enum may not leave its bounds.  */
        type = build_nonstandard_integer_type(TYPE_PRECISION(type), true);
        tree low = fold_convert(type, limit);
        selector =
            gimple_build(&code, MINUS_EXPR, type, gimple_convert(&code, type, selector), low);
        limit = fold_build2(MINUS_EXPR, type, fold_convert(type, CASE_HIGH(item)), low);
    }
    return end_with_test(code, CASE_HIGH(item) ? LE_EXPR : EQ_EXPR, selector, limit);
}

void test_first(gswitch *selection, edge taken, gimple_seq test)
{
    profile_probability holds = taken->probability;
    gimple_seq_set_location(test, gimple_location(selection));
    gimple *condition = gimple_seq_last_stmt(test);
    /* A block of its own takes a second edge with no change to PHIs or loops.  */
    basic_block arm = split_edge(taken);
    gimple_stmt_iterator position = gsi_for_stmt(selection);
    gsi_insert_seq_before(&position, test, GSI_SAME_STMT);

    edge otherwise = split_block(gimple_bb(selection), condition);
    otherwise->flags = EDGE_FALSE_VALUE;
    otherwise->probability = holds.invert();
    otherwise->dest->count = otherwise->count();
    make_edge(otherwise->src, arm, EDGE_TRUE_VALUE)->probability = holds;
    for (edge e : otherwise->dest->succs)
        if (e->dest == arm)
            e->probability = profile_probability::guessed_never();
        else if (is_possible(otherwise->probability))
            e->probability /= otherwise->probability;
        else
            e->probability = profile_probability::guessed_always().apply_scale(
                1, EDGE_COUNT(otherwise->dest->succs) - 1);
}

bool consider(gswitch *selection)
{
    basic_block bb = gimple_bb(selection);
    edge taken = EDGE_SUCC(bb, 0);
    for (edge e : bb->succs)
        taken = e->probability > taken->probability ? e : taken;
    double share = estimated_probability(taken);
    if (gimple_switch_num_labels(selection) < fewest_labels)
        return false;
    if (share < least_share) {
        explain_missed(gimple_location(selection),
                       "not testing a case first: none is usual enough (%.0f%% at most, of %" PRIu64
                       " times)",
                       100 * share, executions(bb->count));
        return false;
    }
    bool is_default = gimple_switch_default_bb(cfun, selection) == taken->dest;
    std::vector<tree> cases = cases_apart_from_default(selection, taken, is_default);
    bool is_set = is_default || cases.size() > 1;
    tree selector = gimple_switch_index(selection);
    if (is_set && EDGE_COUNT(bb->succs) < fewest_targets)
        return false;
    gcc_assert(!cases.empty());
    gimple_seq test =
        is_set ? build_set_test(selector, cases, is_default) : build_test(selector, cases[0]);
    if (!test)
        return false;
    char value[WIDE_INT_PRINT_BUFFER_SIZE];
    print_dec(first_of(cases[0]), value, SIGNED);
    std::string what =
        is_default ? "the default" : std::string("case ") + value + (is_set ? " and its like" : "");
    explain(gimple_location(selection), "testing %s first (%.0f%% of the time)", what.c_str(),
            100 * share);
    free_dominance_info(CDI_DOMINATORS);
    test_first(selection, taken, test);
    return true;
}

} // namespace

bool tests_cases_first()
{
    return arguments.use && !optimize_size && profile_status_for_fn(cfun) == PROFILE_READ;
}

unsigned test_dominant_cases()
{
    std::vector<gswitch *> switches;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (gswitch *selection = safe_dyn_cast<gswitch *>(gsi_stmt(gsi_last_bb(bb))))
            if (bb->count.ipa().nonzero_p() && is_hot_block(bb))
                switches.push_back(selection);
    return std::count_if(switches.begin(), switches.end(), consider) ? TODO_cleanup_cfg : 0;
}
