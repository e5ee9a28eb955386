/* Two passes round GCC's inliner.  The first takes from it the calls that must stay out of line.
   The second inlines what its limits left behind; GCC then carries out those decisions with its
   own.  Inlining a call brings the callee's calls into the caller, so this goes in rounds.  */
#include "passes/inline/inline-gcc.h"

#include "passes/inline/remarks-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/manifests.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/frames.h"
#include "plugin/legality/hardening.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/warnings.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/guided.h"

extern "C" {
#include "passes/cost-model.h"
#include "passes/inline/inline.h"
#include "profdb/store/guide.h"
#include "profdb/store/manifest.h"
}

namespace
{

/* How many levels of calls can be inlined into one function.  */
const unsigned round_limit = 8;

std::vector<cgraph_edge *> remaining_calls()
{
    std::vector<cgraph_edge *> calls;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (is_undecided(call))
                calls.push_back(call);
    return calls;
}

call_facts counts_and_sizes(cgraph_edge *call)
{
    gcc_assert(ipa_size_summaries->get(callee_of(call)) &&
               ipa_size_summaries->get(root_of(call->caller)));
    call_facts facts = {};
    facts.count = executions(call->count);
    facts.caller_count = executions(root_of(call->caller)->count);
    facts.callee_size = ipa_size_summaries->get(callee_of(call))->size;
    facts.caller_size = ipa_size_summaries->get(root_of(call->caller))->size;
    facts.brings_protector = brings_stack_protector(call);
    return facts;
}

/* Adds what GCC expects of the callee, given what it knows of the arguments at this call.  */
call_facts all_facts(cgraph_edge *call)
{
    call_facts facts = counts_and_sizes(call);
    cgraph_node *callee = callee_of(call);
    sreal general_time, time = estimate_edge_time(call, &general_time);
    facts.saving =
        ipa_call_summaries->get(call)->call_stmt_time + (general_time - time).to_double();
    facts.growth = estimate_edge_growth(call);
    if (callee->callers == call && !call->next_caller && !callee->has_aliases_p() &&
        callee->will_be_removed_from_program_if_no_direct_calls_p(true))
        facts.growth -= facts.callee_size;
    return facts;
}

const guide_line *find_line(const cgraph_edge *call, guide_action action)
{
    for (const guide_line *line : guide_lines_for(callee_of(call)->decl))
        if (line->action == action && is_guided_caller(*line, call->caller->decl))
            return line;
    return nullptr;
}

/* A user who limits inlining is not overruled.  */
bool follows_profile(const cgraph_edge *call)
{
    tree caller = root_of(call->caller)->decl;
    const gcc_options &set = global_options_set;
    return arguments.use && !is_disabled("inline") && opt_for_fn(caller, flag_inline_functions) &&
           !opt_for_fn(caller, flag_no_inline) && !opt_for_fn(caller, optimize_size) &&
           !set.x_param_max_inline_insns_auto && !set.x_param_max_inline_insns_single &&
           !set.x_param_inline_unit_growth && !set.x_param_large_function_growth &&
           !set.x_param_large_stack_frame && !set.x_param_stack_frame_growth &&
           /* Linux has a limit on frames too, under which they gain no variable.  */
           (!flag_conserve_stack || arguments.is_linux);
}

class inliner
{
  public:
    inliner();
    ~inliner()
    {
        symtab->remove_edge_removal_hook(m_hook);
    }
    inliner(const inliner &) = delete;

    /* Returns whether it inlined anything.  */
    bool run_round();
    void explain_refusals() const;

  private:
    const char *refusal(cgraph_edge *call, cost_benefit *estimate) const;
    bool try_to_inline(cgraph_edge *call);

    /* Inlining one call can show that others are never made, and delete them.  */
    static void note_removal(cgraph_edge *call, void *self)
    {
        static_cast<inliner *>(self)->m_removed.add(call);
    }

    cgraph_edge_hook_list *m_hook;
    hash_set<cgraph_edge *> m_removed;
    double m_budget;
    frame_limits m_frames;
};

inliner::inliner() : m_hook(symtab->add_edge_removal_hook(note_removal, this))
{
    double size = 0;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (!node->inlined_to && ipa_size_summaries->get(node))
            size += ipa_size_summaries->get(node)->size;
    m_budget = inline_budget(size);
}

const char *inliner::refusal(cgraph_edge *call, cost_benefit *estimate) const
{
    call_facts facts = all_facts(call);
    const char *objection = inline_refusal(&facts, effective_weight(), estimate);
    /* That saves text, however seldom it runs.  */
    if (objection && !(is_link_of_chain(call) && inline_fits_caller(&facts)))
        return objection;
    if (is_fragile(callee_of(call)))
        return "it may not build, or mean the same, if inlined";
    if (has_own_hardening(callee_of(call)))
        return "it would lose a check of its hardening";
    if (const char *obstacle = m_frames.obstacle_to_inlining(call))
        return obstacle;
    return estimate->growth > m_budget ? "the budget for inlining is spent" : nullptr;
}

bool inliner::try_to_inline(cgraph_edge *call)
{
    if (m_removed.contains(call) || !call->inline_failed || obstacle_to_inlining(call))
        return false;
    cost_benefit estimate = {};
    const guide_line *line = find_line(call, GUIDE_INLINE);
    call_facts facts = counts_and_sizes(call);
    /* Functions that call each other would else grow with every round.  */
    if (line && inline_fits_caller(&facts)) {
        explain_call(call, executions(call->count), REMARK_INLINED,
                     "inlined %s (line %u of the guide)", describe_inlining(call).c_str(),
                     line->number);
    } else if (refusal(call, &estimate)) {
        return false;
    } else {
        explain_call(call, executions(call->count), REMARK_INLINED,
                     "inlined %s (%" PRIu64 " calls, %+.0f instructions)",
                     describe_inlining(call).c_str(), executions(call->count), estimate.growth);
        m_budget -= estimate.growth;
    }
    /* Calls whose targets become known are found only if there is a list for them.  */
    auto_vec<cgraph_edge *> new_calls;
    inline_call(call, true, &new_calls, nullptr, true);
    return true;
}

bool inliner::run_round()
{
    std::vector<cgraph_edge *> calls = remaining_calls();
    std::vector<cost_benefit> candidates;
    for (size_t i = 0; i < calls.size(); i++) {
        cost_benefit next = {0, 0, i};
        bool guided = find_line(calls[i], GUIDE_INLINE);
        bool is_link = is_link_of_chain(calls[i]);
        if ((!guided &&
             (!follows_profile(calls[i]) || !(is_link || executions(calls[i]->count)))) ||
            obstacle_to_inlining(calls[i]))
            continue;
        if (!guided)
            refusal(calls[i], &next);
        if (guided || is_link || is_profitable(&next, effective_weight()))
            candidates.push_back(next);
    }
    sort_by_return(candidates.data(), candidates.size());
    m_removed.empty();
    return std::count_if(candidates.begin(), candidates.end(), [&](const cost_benefit &each) {
        return try_to_inline(calls[each.index]);
    });
}

void inliner::explain_refusals() const
{
    explain_calls_left([&](cgraph_edge *call) -> const char * {
        cost_benefit estimate = {};
        return !follows_profile(call) ? "the options limit inlining"
               : is_undecided(call)   ? refusal(call, &estimate)
                                      : nullptr;
    });
}

const char *reason_to_keep_out(cgraph_edge *call)
{
    if (find_line(call, GUIDE_NO_INLINE))
        return "the guide forbids it";
    if (!follows_profile(call) || is_fragile(callee_of(call)) ||
        !call->count.ipa().initialized_p() || find_line(call, GUIDE_INLINE))
        return nullptr;
    call_facts facts = counts_and_sizes(call);
    return inline_is_cold_call(&facts, effective_weight()) ? "the call is cold"
           : inline_costs_protector(&facts, effective_weight())
               ? "its caller would need a stack protector"
               : nullptr;
}

/* Until GCC's inliner starts, they still say that the callee has no body.  */
void reopen_calls_across_units()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (call->inline_failed == CIF_BODY_NOT_AVAILABLE)
                initialize_inline_failed(call);
}

/* For "arcprof check".  GCC's inliner may yet carry out a line, so this comes before it.  */
void record_guided_calls()
{
    std::set<uint64_t> applied;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            if (!callee_of(call)->definition)
                continue;
            const guide_line *never = find_line(call, GUIDE_NO_INLINE);
            const guide_line *always = never ? nullptr : find_line(call, GUIDE_INLINE);
            if (never || (always && is_undecided(call) && !obstacle_to_inlining(call)))
                applied.insert((never ? never : always)->id);
        }
    struct manifest manifest = {};
    for (uint64_t line : applied)
        manifest_add(&manifest, {line, MANIFEST_GUIDED, 0});
    emit_manifest(manifest);
    free(manifest.entries);
}

} // namespace

bool steers_inlining()
{
    return !arguments.generate && ipa_fn_summaries && (arguments.use || used_guide().n_lines);
}

/* A clone is not made, nor a call promoted, if its own unit shows that fragile code would get its
   constants.  An LTO link sees further.  */
unsigned shield_fragile_callees()
{
    reopen_calls_across_units();
    for (cgraph_edge *call : remaining_calls())
        if ((is_clone(call->caller->decl) || (call->speculative && executions(call->count))) &&
            reaches_fragile_code(callee_of(call))) {
            callee_of(call)->versionable = false;
            call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
        }
    return 0;
}

unsigned keep_calls_out_of_line()
{
    if (used_guide().n_lines)
        record_guided_calls();
    for (cgraph_edge *call : remaining_calls()) {
        if (DECL_DISREGARD_INLINE_LIMITS(callee_of(call)->decl) ||
            lookup_attribute("flatten", DECL_ATTRIBUTES(call->caller->decl)))
            continue;
        if (const char *reason = reason_to_keep_out(call)) {
            call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
            note_call_kept_out(call, reason);
        }
    }
    if (arguments.use)
        hold_back_unusual_inlining();
    return 0;
}

unsigned inline_hot_calls()
{
    release_held_calls();
    explain_calls_inlined_by_gcc();
    inliner inliner;
    unsigned rounds = 0;
    while (rounds < round_limit && inliner.run_round())
        rounds++;
    inliner.explain_refusals();
    silence_clones_of_clones();
    return rounds ? TODO_remove_functions : 0;
}
