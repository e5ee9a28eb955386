/* cold=speed.  GCC optimises whatever is not hot for size, so code that training missed becomes
   several times slower than at -O2.

   - A function that never ran keeps GCC's estimates, and goes to the cold section by a mark.
   - A block that never ran, in a function that did, gets a token count: a small guessed one.
   - Most passes see a threshold under which a token count is hot (thresholds.cc).
   - The pass that splits functions sees zero for the token counts.

   If an LTO link lacks the plugin, token counts are merely cold.  */
#include "plugin/use/untrained.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/use/light.h"

namespace
{

/* A token count grows with loop depth, so that registers still go to inner loops.  */
const unsigned token_loop_factor = 8, token_depth_limit = 3;
const gcov_type greatest_token =
    lowest_hot_count * token_loop_factor * token_loop_factor * token_loop_factor;

const char untrained_attribute[] = "arcprof untrained";

std::vector<std::pair<int, profile_count>> hidden_counts; /* By block index.  */
decltype(targetm.asm_out.function_section) next_function_section;

bool may_be_token(profile_count count)
{
    return count.initialized_p() && count.quality() == GUESSED &&
           count.to_gcov_type() <= greatest_token;
}

void hide_token_counts()
{
    std::vector<bool> trained = find_trained_blocks();
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (!trained[bb->index]) {
            hidden_counts.emplace_back(bb->index, bb->count);
            bb->count = profile_count::zero();
        }
}

void restore_token_counts()
{
    for (const auto &hidden : hidden_counts)
        if (hidden.first < last_basic_block_for_fn(cfun) && BASIC_BLOCK_FOR_FN(cfun, hidden.first))
            BASIC_BLOCK_FOR_FN(cfun, hidden.first)->count = hidden.second;
    hidden_counts.clear();
}

void before_pass(void *pass_, void *)
{
    const opt_pass *pass = static_cast<opt_pass *>(pass_);
    if (!profile_info || !cfun || !cfun->cfg || !cfun->after_inlining ||
        profile_status_for_fn(cfun) != PROFILE_READ || !(cfun->curr_properties & PROP_cfg))
        return;
    restore_token_counts();
    /* Passes divide counts, and round the small ones away.  */
    lift_untrained_blocks();
    if (strcmp(pass->name, "bbpart") == 0)
        hide_token_counts();
}

section *choose_section(tree decl, node_frequency frequency, bool startup, bool exit)
{
    if (decl && is_untrained(decl))
        frequency = NODE_FREQUENCY_UNLIKELY_EXECUTED;
    return next_function_section(decl, frequency, startup, exit);
}

} // namespace

bool was_trained(profile_count count)
{
    return count.ipa().nonzero_p() && !may_be_token(count.ipa());
}

bool may_run(const cgraph_edge *call)
{
    return !call->count.ipa().initialized_p() || was_trained(call->count);
}

bool is_untrained(tree decl)
{
    return lookup_attribute(untrained_attribute, DECL_ATTRIBUTES(decl));
}

void mark_untrained(tree decl)
{
    add_attribute(decl, untrained_attribute);
}

void unmark_untrained(tree decl)
{
    drop_attribute(decl, untrained_attribute);
}

/* A token count lies behind arcs that training never took.  */
std::vector<bool> find_trained_blocks()
{
    std::vector<bool> trained(last_basic_block_for_fn(cfun));
    std::vector<basic_block> pending = {ENTRY_BLOCK_PTR_FOR_FN(cfun)};
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (!may_be_token(bb->count) && bb->count.nonzero_p())
            pending.push_back(bb);
    while (!pending.empty()) {
        bb = pending.back();
        pending.pop_back();
        if (trained[bb->index])
            continue;
        trained[bb->index] = true;
        for (edge e : bb->succs)
            if (is_possible(e->probability))
                pending.push_back(e->dest);
    }
    return trained;
}

void lift_untrained_blocks()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        if (!may_be_token(bb->count) || bb->count.to_gcov_type() >= lowest_hot_count)
            continue;
        gcov_type token = lowest_hot_count;
        unsigned depth = current_loops ? bb_loop_depth(bb) : 0;
        for (unsigned i = 0; i < MIN(depth, token_depth_limit); i++)
            token *= token_loop_factor;
        bb->count = profile_count::from_gcov_type(token).guessed();
    }
}

void mark_untrained_functions(const std::vector<cgraph_node *> &never_run)
{
    hash_set<cgraph_node *> cold;
    for (cgraph_node *node : never_run)
        if (!lookup_attribute("hot", DECL_ATTRIBUTES(node->decl)))
            cold.add(node);

    std::vector<cgraph_node *> pending;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (!cold.contains(node) && !is_light(node->decl))
            pending.push_back(node);
    while (!pending.empty()) {
        node = pending.back();
        pending.pop_back();
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            cgraph_node *callee = call->callee->ultimate_alias_target();
            if (cold.contains(callee) && may_run(call)) {
                cold.remove(callee);
                pending.push_back(callee);
            }
        }
    }

    for (cgraph_node *function : never_run)
        if (cold.contains(function))
            mark_untrained(function->decl);
}

void register_untrained_callbacks()
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
    next_function_section = targetm.asm_out.function_section;
    targetm.asm_out.function_section = choose_section;
}
