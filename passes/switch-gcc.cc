/* Testing a switch's dominant case first.  A jump table costs a range check, a load and an indirect
   jump; one comparison is cheaper, and lets the case follow in line.  */
#include "passes/passes.h"

namespace
{

/* Of the switch's executions.  The others pay for the test and gain nothing.  */
const double least_share = 0.6;
/* With fewer labels, the default among them, GCC makes tests anyway, and orders them by count.  */
const unsigned fewest_labels = 5;

/* The case that leads along TAKEN, unless there are several: the counts cannot tell them apart.  */
tree sole_case(gswitch *selection, edge taken)
{
    tree found = NULL_TREE;
    for (unsigned i = 0; i < gimple_switch_num_labels(selection); i++)
        if (gimple_switch_label_bb(cfun, selection, i) == taken->dest) {
            if (found || i == 0)
                return NULL_TREE;
            found = gimple_switch_label(selection, i);
        }
    return found;
}

gimple_seq build_test(tree selector, tree item)
{
    gimple_seq code = nullptr;
    tree type = TREE_TYPE(selector), limit = fold_convert(type, CASE_LOW(item));
    if (CASE_HIGH(item)) {
        type = unsigned_type_for(type);
        tree low = fold_convert(type, limit);
        selector =
            gimple_build(&code, MINUS_EXPR, type, gimple_convert(&code, type, selector), low);
        limit = fold_build2(MINUS_EXPR, type, fold_convert(type, CASE_HIGH(item)), low);
    }
    gimple_seq_add_stmt(&code, gimple_build_cond(CASE_HIGH(item) ? LE_EXPR : EQ_EXPR, selector,
                                                 limit, NULL_TREE, NULL_TREE));
    return code;
}

void test_first(gswitch *selection, edge taken, tree item)
{
    profile_probability holds = taken->probability;
    gimple_seq test = build_test(gimple_switch_index(selection), item);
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
    if (share < least_share || gimple_switch_num_labels(selection) < fewest_labels)
        return false;
    tree item = sole_case(selection, taken);
    if (!item)
        return false;
    char value[WIDE_INT_PRINT_BUFFER_SIZE];
    print_dec(wi::to_wide(CASE_LOW(item)), value, TYPE_SIGN(TREE_TYPE(CASE_LOW(item))));
    explain(gimple_location(selection), "testing case %s first (%.0f%% of the time)", value,
            100 * share);
    free_dominance_info(CDI_DOMINATORS);
    test_first(selection, taken, item);
    return true;
}

} // namespace

unsigned test_dominant_cases()
{
    if (!arguments.use || arguments.disabled & FEATURE_SWITCH || optimize_size ||
        profile_status_for_fn(cfun) != PROFILE_READ)
        return 0;
    std::vector<gswitch *> switches;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (gswitch *selection = safe_dyn_cast<gswitch *>(gsi_stmt(gsi_last_bb(bb))))
            if (bb->count.ipa().nonzero_p() && maybe_hot_bb_p(cfun, bb))
                switches.push_back(selection);
    return std::count_if(switches.begin(), switches.end(), consider) ? TODO_cleanup_cfg : 0;
}
