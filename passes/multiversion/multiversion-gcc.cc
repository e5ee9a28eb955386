/* Function multiversioning: a second version of a hot function, for x86-64-v3.  The original stays
   for older processors, and its first instruction chooses between the two.

   Only the vectoriser knows whether a loop gains, and by then it is too late to copy the function.
   So one that might is copied beforehand, with all that it inlines.  GCC compiles the copy last, if
   the original has shown that it pays.  */
#include "passes/multiversion/multiversion-gcc.h"

#include "passes/entry-guard-gcc.h"
#include "passes/multiversion/processor-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/base/temporary-value.h"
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
/* Of what wider vectors save in instructions.  Such loops often wait for memory.  */
const double realised_share = 0.5;
/* A wide vector has that many floats.  */
const double fewest_trips = 8;

struct v3_plan {
    const char *obstacle;
    std::string version;
    int rank;
    double saved_by_width;
    bool pays;
};

/* By the DECL_UID of the original.  */
std::map<unsigned, v3_plan> v3_plans;
/* From that of the version.  */
std::map<unsigned, unsigned> v3_originals;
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
        BUILT_IN_POPCOUNT, BUILT_IN_POPCOUNTL, BUILT_IN_POPCOUNTLL, BUILT_IN_FLOOR,
        BUILT_IN_FLOORF,   BUILT_IN_CEIL,      BUILT_IN_CEILF,      BUILT_IN_TRUNC,
        BUILT_IN_TRUNCF,   BUILT_IN_NEARBYINT, BUILT_IN_NEARBYINTF};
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

double times_run(const gimple *stmt)
{
    return double(executions(gimple_bb(stmt)->count));
}

double instructions_in(gimple *stmt)
{
    return estimate_num_insns(stmt, &eni_size_weights);
}

/* The instructions that a version of the current function would save, if that pays; else 0.  */
double net_saving(double saved_by_width)
{
    double entries = double(executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count));
    cost_benefit estimate = {realised_share * saved_by_width - entry_cost * entries, 0, 0};
    for_each_statement([&](gimple *stmt) {
        estimate.growth += instructions_in(stmt);
        estimate.saving += becomes_one_instruction(stmt) ? routine_cost * times_run(stmt) : 0;
    });
    return is_profitable(&estimate, effective_weight()) ? estimate.saving : 0;
}

/* At best a loop's work is halved.  An inner loop may yet be unrolled away.  */
bool version_may_pay()
{
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    std::vector<bool> candidates = find_vector_candidates();
    double saving = 0;
    for_each_statement([&](gimple *stmt) {
        class loop *loop = gimple_bb(stmt)->loop_father;
        if (loop_outer(loop) && (candidates[loop->num] || candidates[loop_outer(loop)->num]))
            saving += instructions_in(stmt) * times_run(stmt) / 2;
    });
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
    return net_saving(saving) > 0;
}

/* A callee's assembly may clear the upper halves of registers that it seems to leave alone.  */
void distrust_callees(tree decl)
{
    gcc_options options = global_options;
    cl_optimization_restore(&options, &global_options_set, opts_for_fn(decl));
    options.x_flag_ipa_ra = 0;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) =
        build_optimization_node(&options, &global_options_set);
}

cgraph_node *copy_for_v3(cgraph_node *node)
{
    tree features = build_tree_list(NULL_TREE, build_string(sizeof V3_FEATURES, V3_FEATURES));
    /* GCC 11 adds the features to the default options, which under -flto are those of the link.  */
    temporary_value<tree> base(target_option_default_node,
                               DECL_FUNCTION_SPECIFIC_TARGET(node->decl)
                                   ? DECL_FUNCTION_SPECIFIC_TARGET(node->decl)
                                   : target_option_default_node);
    cgraph_node *version = node->create_version_clone_with_body(
        vNULL, nullptr, nullptr, nullptr, nullptr, "v3",
        tree_cons(get_identifier("target"), features, DECL_ATTRIBUTES(node->decl)));
    if (!version)
        return nullptr;
    if (node->get_comdat_group())
        version->add_to_same_comdat_group(node);
    version->force_output = true;
    version->local = false;
    mark_as_clone(version->decl);
    distrust_callees(version->decl);
    return version;
}

void plan_v3_version(cgraph_node *node)
{
    node->get_body();
    v3_plan plan = {};
    {
        function_scope scope(node);
        if (!has_counts_for_speed() || !version_may_pay())
            return;
        plan.obstacle = obstacle_to_wider_vectors();
    }
    if (cgraph_node *version = plan.obstacle ? nullptr : copy_for_v3(node)) {
        plan.rank = node->tp_first_run;
        plan.version = assembler_name(version->decl);
        v3_originals[DECL_UID(version->decl)] = DECL_UID(node->decl);
    } else if (!plan.obstacle) {
        plan.obstacle = "GCC cannot copy it";
    }
    v3_plans[DECL_UID(node->decl)] = plan;
}

/* The vectoriser names its own; those of the source have the width that they were given.  */
bool is_vectorised(const gimple *stmt)
{
    tree value = gimple_store_p(stmt) && is_gimple_assign(stmt) ? gimple_assign_rhs1(stmt)
                                                                : gimple_get_lhs(stmt);
    tree name = value && TREE_CODE(value) == SSA_NAME ? SSA_NAME_IDENTIFIER(value) : NULL_TREE;
    return name && VECTOR_TYPE_P(TREE_TYPE(value)) &&
           strncmp(IDENTIFIER_POINTER(name), "vect_", 5) == 0;
}

/* On AMD's processors, and Intel's with their fix for Downfall, single loads are faster.  */
tree gather_unless_v3(const_tree vector, const_tree index, int scale)
{
    return is_v3_version() ? NULL_TREE : next_gather(vector, index, scale);
}

void finish_v3_versions(void *, void *)
{
    if (!seen_error() && std::any_of(v3_plans.begin(), v3_plans.end(),
                                     [](const auto &each) { return each.second.pays; }))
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
    std::for_each(nodes.begin(), nodes.end(), plan_v3_version);
    return 0;
}

void register_v3_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_v3_versions, nullptr);
    if (targetm.vectorize.builtin_gather)
        next_gather = std::exchange(targetm.vectorize.builtin_gather, gather_unless_v3);
}

bool has_v3_plan()
{
    return v3_plans.count(DECL_UID(cfun->decl));
}

/* A wide loop makes half the trips, and then has a longer end.  */
unsigned weigh_vector_loops()
{
    for_each_statement([](gimple *stmt) {
        class loop *loop = gimple_bb(stmt)->loop_father;
        if (loop_outer(loop) && is_vectorised(stmt))
            v3_plans.at(DECL_UID(cfun->decl)).saved_by_width +=
                MAX(0, times_run(stmt) / 2 - times_entered(loop));
    });
    return 0;
}

unsigned decide_on_v3_version()
{
    v3_plan &plan = v3_plans.at(DECL_UID(cfun->decl));
    location_t location = DECL_SOURCE_LOCATION(cfun->decl);
    std::string name = display_name(cfun->decl);
    double saving = net_saving(plan.saved_by_width);
    plan.pays = saving > 0 && !plan.obstacle;
    if (plan.pays)
        explain(location, "gave '%s' a version for x86-64-v3 (to save about %.0f instructions)",
                name.c_str(), saving);
    else if (saving > 0)
        explain_missed(
            location,
            "not giving '%s' a version for x86-64-v3: %s (it would save about %.0f instructions)",
            name.c_str(), plan.obstacle, saving);
    return 0;
}

bool has_v3_version()
{
    return has_v3_plan() && v3_plans.at(DECL_UID(cfun->decl)).pays;
}

unsigned emit_v3_guard()
{
    jump_at_entry(V3_STATE, v3_plans.at(DECL_UID(cfun->decl)).version.c_str());
    return 0;
}

bool is_v3_version()
{
    return v3_originals.count(DECL_UID(cfun->decl));
}

unsigned start_v3_version()
{
    auto plan = v3_plans.find(v3_originals.at(DECL_UID(cfun->decl)));
    if (plan->second.pays) {
        /* Any earlier, and GCC might have compiled it in that order.  */
        cgraph_node::get(cfun->decl)->tp_first_run = plan->second.rank;
        return 0;
    }
    /* Should the original be yet to come, it must not jump here.  */
    v3_plans.erase(plan);
    TREE_ASM_WRITTEN(cfun->decl) = 1;
    return TODO_discard_function;
}
