/* Function multiversioning: a second version of a hot function, for x86-64-v3.  The original stays
   for older processors, and its first instruction chooses between the two.

   Only the vectoriser knows whether a loop gains.  So a function that might is copied, with all
   that it inlines; the copy is compiled first; and after the vectoriser it is kept or thrown away.
 */
#include "passes/multiversion/multiversion-gcc.h"

#include "passes/entry-guard-gcc.h"
#include "passes/multiversion/processor-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/processors.h"
#include "plugin/legality/warnings.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/function-rank.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "passes/cost-model.h"
}

namespace
{

/* Instructions: of the guard with the clearing of the wide registers, and of a call of libgcc or
   libm for what is now one.  */
const double entry_cost = 4, routine_cost = 12;
/* Of the function's work.  Less could be lost to the longer ends of its loops.  */
const double least_saved_share = 0.03;
/* A wide vector has that many floats.  */
const double fewest_trips = 8;

struct v3_original {
    unsigned uid;
    std::string name;
};

/* By the DECL_UID of the version, and of the original.  */
std::map<unsigned, v3_original> v3_originals;
std::map<unsigned, std::string> kept_versions;
decltype(targetm.vectorize.builtin_gather) next_gather;

bool has_hot_part(const cgraph_node *node)
{
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed && has_hot_part(call->callee))
            return true;
    function_rank place;
    return find_rank(node, &place) && (place.region == REGION_HOT || place.region == REGION_MIXED);
}

bool becomes_one_instruction(const gimple *stmt)
{
    static const built_in_function routines[] = {
        BUILT_IN_POPCOUNT,  BUILT_IN_POPCOUNTL, BUILT_IN_POPCOUNTLL, BUILT_IN_FLOOR,
        BUILT_IN_FLOORF,    BUILT_IN_CEIL,      BUILT_IN_CEILF,      BUILT_IN_TRUNC,
        BUILT_IN_TRUNCF,    BUILT_IN_RINT,      BUILT_IN_RINTF,      BUILT_IN_NEARBYINT,
        BUILT_IN_NEARBYINTF};
    if (gimple_call_builtin_p(stmt, BUILT_IN_NORMAL))
        return std::count(std::begin(routines), std::end(routines),
                          DECL_FUNCTION_CODE(gimple_call_fndecl(stmt)));
    return gimple_call_internal_p(stmt, IFN_POPCOUNT);
}

double times_entered(class loop *loop)
{
    double entries = 0;
    for (edge e : loop->header->preds)
        entries += flow_bb_inside_loop_p(loop, e->src) ? 0 : double(executions(e->count()));
    return entries;
}

/* By number: whether a loop is long, and training saw it make no call and leave by one way.  */
std::vector<bool> find_vector_candidates()
{
    std::vector<unsigned> obstacles(number_of_loops(cfun));
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        bool calls = false;
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
            calls |= is_gimple_call(gsi_stmt(i)) && gimple_vdef(gsi_stmt(i));
        for (class loop *loop = bb->loop_father; loop && was_trained(bb->count);
             loop = loop_outer(loop)) {
            obstacles[loop->num] += 2 * calls;
            for (edge e : bb->succs)
                obstacles[loop->num] +=
                    loop_outer(loop) && loop_exit_edge_p(loop, e) && is_possible(e->probability);
        }
    }
    std::vector<bool> candidates(obstacles.size());
    for (class loop *loop : *get_loops(cfun))
        if (loop && loop_outer(loop))
            candidates[loop->num] =
                obstacles[loop->num] <= 1 &&
                double(executions(loop->header->count)) >= fewest_trips * times_entered(loop);
    return candidates;
}

/* SAVED_BY gives the instructions that the version saves on a statement, in all of the training. */
template <class estimator> bool version_pays(estimator saved_by, double *share)
{
    cost_benefit estimate = {-entry_cost * double(executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count)),
                             0, 0};
    double work = 1;
    for_each_statement([&](gimple *stmt) {
        double size = estimate_num_insns(stmt, &eni_size_weights),
               count = double(executions(gimple_bb(stmt)->count));
        estimate.growth += size;
        work += size * count;
        estimate.saving += becomes_one_instruction(stmt) ? routine_cost * count : saved_by(stmt);
    });
    *share = estimate.saving / (work + estimate.saving);
    return *share >= least_saved_share && is_profitable(&estimate, profile_weight());
}

/* At best a loop's work is halved.  An inner loop may yet be unrolled away.  */
bool version_may_pay()
{
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    std::vector<bool> candidates = find_vector_candidates();
    double share;
    bool may_pay = version_pays(
        [&](gimple *stmt) {
            class loop *loop = gimple_bb(stmt)->loop_father;
            bool is_candidate =
                loop_outer(loop) && (candidates[loop->num] || candidates[loop_outer(loop)->num]);
            return is_candidate ? 0.5 * estimate_num_insns(stmt, &eni_size_weights) *
                                      double(executions(gimple_bb(stmt)->count))
                                : 0;
        },
        &share);
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
    return may_pay;
}

bool is_worth_trying(cgraph_node *node)
{
    node->get_body();
    function_scope scope(node);
    if (!has_counts_for_speed() || !version_may_pay())
        return false;
    const char *obstacle = obstacle_to_wider_vectors();
    if (obstacle)
        explain_missed(DECL_SOURCE_LOCATION(node->decl),
                       "not giving '%s' a version for x86-64-v3: %s",
                       display_name(node->decl).c_str(), obstacle);
    return !obstacle;
}

void make_v3_version(cgraph_node *node)
{
    tree features = build_tree_list(NULL_TREE, build_string(sizeof V3_FEATURES, V3_FEATURES));
    cgraph_node *version = node->create_version_clone_with_body(
        vNULL, nullptr, nullptr, nullptr, nullptr, "v3",
        tree_cons(get_identifier("target"), features, DECL_ATTRIBUTES(node->decl)));
    if (!version)
        return;
    if (node->get_comdat_group())
        version->add_to_same_comdat_group(node);
    version->force_output = true;
    version->local = false;
    version->tp_first_run = node->tp_first_run;
    /* GCC compiles those first.  */
    version->no_reorder = true;
    mark_as_clone(version->decl);
    v3_originals[DECL_UID(version->decl)] = {DECL_UID(node->decl), display_name(node->decl)};
}

/* Each does the work of two of SSE2's.  A loop's first trip pays for its longer end.  */
double saved_by_width(gimple *stmt)
{
    tree result = gimple_get_lhs(stmt);
    basic_block bb = gimple_bb(stmt);
    if (!result || !VECTOR_TYPE_P(TREE_TYPE(result)) || gimple_clobber_p(stmt) ||
        int_size_in_bytes(TREE_TYPE(result)) <= sse_vector_bytes || !loop_outer(bb->loop_father))
        return 0;
    return MAX(0, double(executions(bb->count)) - times_entered(bb->loop_father));
}

/* On AMD's processors, and Intel's with their fix for Downfall, single loads are faster.  */
tree gather_unless_v3(const_tree vector, const_tree index, int scale)
{
    return is_v3_version() ? NULL_TREE : next_gather(vector, index, scale);
}

void finish_v3_versions(void *, void *)
{
    if (!kept_versions.empty() && !seen_error())
        emit_processor_test();
}

} // namespace

bool tries_v3_versions()
{
    return arguments.use && !arguments.freestanding && target_is_x86_64();
}

unsigned make_v3_versions()
{
    std::vector<cgraph_node *> nodes;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (!node->inlined_to && !node->in_other_partition && !node->no_reorder &&
            executions(node->count) && has_hot_part(node) && can_have_private_version(node))
            nodes.push_back(node);
    for (cgraph_node *each : nodes)
        if (is_worth_trying(each))
            make_v3_version(each);
    return 0;
}

void register_v3_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_v3_versions, nullptr);
    if (targetm.vectorize.builtin_gather)
        next_gather = std::exchange(targetm.vectorize.builtin_gather, gather_unless_v3);
}

bool is_v3_version()
{
    return v3_originals.count(DECL_UID(cfun->decl));
}

unsigned judge_v3_version()
{
    const v3_original &original = v3_originals.at(DECL_UID(cfun->decl));
    location_t location = DECL_SOURCE_LOCATION(cfun->decl);
    double share;
    if (!version_pays(saved_by_width, &share)) {
        explain_missed(location,
                       "not giving '%s' a version for x86-64-v3: too little of it would gain",
                       original.name.c_str());
        TREE_ASM_WRITTEN(cfun->decl) = 1;
        return TODO_discard_function;
    }
    explain(location, "gave '%s' a version for x86-64-v3 (about %.0f%% fewer instructions)",
            original.name.c_str(), 100 * share);
    cgraph_node::get(cfun->decl)->no_reorder = false;
    kept_versions[original.uid] = assembler_name(cfun->decl);
    return 0;
}

bool has_v3_version()
{
    return kept_versions.count(DECL_UID(cfun->decl));
}

unsigned emit_v3_guard()
{
    jump_at_entry(V3_STATE, kept_versions.at(DECL_UID(cfun->decl)).c_str());
    return 0;
}
