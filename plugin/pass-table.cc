/* Where the plugin's passes go in GCC's pipeline, and why.  */
#include "passes/frames.h"
#include "passes/passes.h"
#include "plugin/block-table.h"
#include "plugin/counted-flow.h"
#include "plugin/guided.h"
#include "plugin/light.h"
#include "plugin/markers.h"

namespace
{

struct pass_entry {
    const char *name; /* With a star, it has no dump.  */
    opt_pass_type type;
    unsigned (*run)();
    pass_positioning_ops position;
    const char *reference;
};

template <class base> class table_pass : public base
{
  public:
    template <class... hooks>
    table_pass(const pass_data &data, unsigned (*run)(), hooks... none)
        : base(data, g, none...), m_run(run)
    {
    }

    unsigned execute(function *) override
    {
        /* An LTO link runs the early IPA passes again, over units that have had ours.  */
        bool repeated = in_lto_p && this->type == SIMPLE_IPA_PASS;
        return seen_error() || repeated ? 0 : m_run();
    }

  private:
    unsigned (*m_run)();
};

void register_entry(const pass_entry &entry)
{
    pass_data data = {};
    data.type = entry.type;
    data.name = entry.name;
    data.optinfo_flags =
        entry.type == GIMPLE_PASS || entry.type == RTL_PASS ? OPTGROUP_OTHER : OPTGROUP_IPA;
    data.tv_id = TV_PLUGIN_RUN;

    register_pass_info info = {nullptr, entry.reference, 1, entry.position};
    if (entry.type == SIMPLE_IPA_PASS)
        info.pass = new table_pass<simple_ipa_opt_pass>(data, entry.run);
    else if (entry.type == IPA_PASS)
        info.pass = new table_pass<ipa_opt_pass_d>(data, entry.run, nullptr, nullptr, nullptr,
                                                   nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    else if (entry.type == RTL_PASS)
        info.pass = new table_pass<rtl_opt_pass>(data, entry.run);
    else
        info.pass = new table_pass<gimple_opt_pass>(data, entry.run);
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

void override_gate(void *gate_, void *)
{
    bool &gate = *static_cast<bool *>(gate_);
    auto is = [](const char *name) { return strcmp(current_pass->name, name) == 0; };
    /* This is a sub-pass of the one that we replace.  Splitting by estimates would only add
       calls to the training build.  */
    if (is("feedback_fnsplit") &&
        (arguments.generate || (cfun && needs_its_parameters(cfun->decl))))
        gate = false;
    /* Our passes have decided for these.  Older versions of GCC lack the last.  */
    if ((is("tracer") && forms_superblocks()) || (is("bbro") && lays_out_blocks()) ||
        (is("bbpart") && has_one_section()) ||
        (is("align_tight_loops") && leaves_function_unaligned()))
        gate = false;
    /* GCC would leave inline and template functions whole.  */
    if (is("bbpart") && splits_function())
        gate = true;
}

void use_values(trained_unit &unit)
{
    start_call_profile(unit);
    /* The plans come first, so that what a clone will make constant is not promoted as well; and
       the clones last, so that they inherit the promotions.  */
    std::vector<clone_plan> plans = plan_clones(unit);
    promote_values(unit);
    make_clones(plans);
}

/* In a refining build there are no counters yet.  */
unsigned count_early_per_thread()
{
    return arguments.refine ? 0 : count_per_thread();
}

unsigned profile_unit()
{
    finish_early_guidance();
    return arguments.generate ? instrument_unit() : optimise_unit(use_values);
}

} // namespace

void register_passes()
{
    const pass_entry table[] = {
        /* First of all: lowering already depends on the optimisation level, and on what GCC has
           learnt about the functions that happened to come earlier.  */
        {"*arcprof_source", GIMPLE_PASS, note_source, PASS_POS_INSERT_BEFORE,
         "*warn_unused_result"},

        /* Before early inlining can remove the functions that a guide names.  */
        {"*arcprof_guide", GIMPLE_PASS, guide_function, PASS_POS_INSERT_BEFORE,
         "*warn_unused_result"},

        /* In place of GCC's own: after early inlining has removed the calls that would be
           dearest to count, and before every pass that can use counts.  */
        {"arcprof", SIMPLE_IPA_PASS, profile_unit, PASS_POS_REPLACE, "profile"},

        /* After the splitting of functions, which is a part of that pass.  */
        {"*arcprof_cap_parts", SIMPLE_IPA_PASS, cap_counts_of_parts, PASS_POS_INSERT_BEFORE,
         "increase_alignment"},

        /* Once all inlining is decided: of those after one pass, the first here runs last.  */
        {"*arcprof_thunks", IPA_PASS, give_thunks_scopes, PASS_POS_INSERT_AFTER, "inline"},

        /* Before constants are propagated between functions.  */
        {"*arcprof_shield", IPA_PASS, shield_fragile_callees, PASS_POS_INSERT_BEFORE, "cp"},

        /* Round GCC's inliner, and so at the link under -flto.  */
        {"arcprof_outline", IPA_PASS, keep_calls_out_of_line, PASS_POS_INSERT_BEFORE, "inline"},
        {"arcprof_inline", IPA_PASS, inline_hot_calls, PASS_POS_INSERT_AFTER, "inline"},

        /* Before an LTO link divides the functions among its partitions.  */
        {"*arcprof_rank", IPA_PASS, rank_functions_for_link, PASS_POS_INSERT_AFTER, "inline"},

        /* After inlining, and before the loop passes.  */
        {"*arcprof_light", GIMPLE_PASS, distrust_light_loops, PASS_POS_INSERT_BEFORE, "cunrolli"},

        /* After inlining, and before the passes that add counts up.  */
        {"*arcprof_cap", GIMPLE_PASS, cap_counts, PASS_POS_INSERT_BEFORE, "cunrolli"},

        /* After inlining has taken calls out of loops, and before unrolling copies counters.  */
        {"arcprof_loops", GIMPLE_PASS, count_loops_in_registers, PASS_POS_INSERT_BEFORE,
         "cunrolli"},

        /* After inlining, and before jump threading.  */
        {"arcprof_select", GIMPLE_PASS, select_early, PASS_POS_INSERT_AFTER, "retslot"},

        /* After inlining and constant propagation have had the whole switch to work on.  */
        {"arcprof_switch", GIMPLE_PASS, test_dominant_cases, PASS_POS_INSERT_BEFORE, "switchlower"},

        /* After the vectoriser, and before tails are duplicated.  */
        {"arcprof_select_late", GIMPLE_PASS, select_late, PASS_POS_INSERT_BEFORE, "tracer"},

        /* Where GCC duplicates tails: the loop passes would trip over the copies, and a last round
           of scalar passes follows to simplify them.  */
        {"arcprof_superblock", GIMPLE_PASS, form_superblocks, PASS_POS_INSERT_BEFORE, "tracer"},

        /* As late as GIMPLE allows: until then counters are variables that alias nothing, and
           inlining copies no entry checks.  */
        {"arcprof_threads", GIMPLE_PASS, count_early_per_thread, PASS_POS_INSERT_BEFORE,
         "optimized"},

        /* After the next, and so after the last cleaning of the graph.  */
        {"*arcprof_asm_goto", GIMPLE_PASS, isolate_asm_gotos, PASS_POS_INSERT_AFTER, "optimized"},

        /* On the last form of GIMPLE: all copies have been made, and splitting, register allocation
           and layout are still to come.  */
        {"arcprof_refine", GIMPLE_PASS, refine_function, PASS_POS_INSERT_AFTER, "optimized"},

        /* Before any pass reads the probabilities that expansion has lost.  */
        {"*arcprof_jumps", RTL_PASS, weigh_computed_jumps, PASS_POS_INSERT_BEFORE, "vregs"},

        /* Round GCC's pass, which these steer.  */
        {"arcprof_split", RTL_PASS, hide_cold_blocks, PASS_POS_INSERT_BEFORE, "bbpart"},
        {"*arcprof_split_end", RTL_PASS, restore_counts, PASS_POS_INSERT_AFTER, "bbpart"},

        /* Round register allocation: any earlier, and GCC would remove the saves as needless.  */
        {"arcprof_registers", RTL_PASS, prepare_allocation, PASS_POS_INSERT_BEFORE, "ira"},
        {"*arcprof_registers_end", RTL_PASS, finish_allocation, PASS_POS_INSERT_AFTER, "reload"},

        /* Beside GCC's own, which keeps the functions that have no counts.  */
        {"arcprof_layout", RTL_PASS, lay_out_blocks, PASS_POS_INSERT_BEFORE, "bbro"},

        /* After the last pass that redirects edges, and before variables are tracked.  */
        {"arcprof_dispatch", RTL_PASS, thread_dispatches, PASS_POS_INSERT_BEFORE, "alignments"},

        /* Round GCC's pass, which these steer.  */
        {"*arcprof_align", RTL_PASS, hide_blocks_not_to_align, PASS_POS_INSERT_BEFORE,
         "alignments"},
        {"*arcprof_align_end", RTL_PASS, restore_counts, PASS_POS_INSERT_AFTER, "alignments"},

        /* When the instructions are final, and the blocks still known.  */
        {"arcprof_order", RTL_PASS, place_function, PASS_POS_INSERT_BEFORE, "*free_cfg"},
        {"*arcprof_describe", RTL_PASS, describe_refined_function, PASS_POS_INSERT_BEFORE,
         "*free_cfg"},

        /* Round the passes that merge equal tails.  */
        {"*arcprof_note", GIMPLE_PASS, note_witnesses, PASS_POS_INSERT_BEFORE, "pre"},
        {"*arcprof_drop", GIMPLE_PASS, drop_merged_witnesses, PASS_POS_INSERT_AFTER, "pre"},
        {"*arcprof_note_rtl", RTL_PASS, note_witnesses, PASS_POS_INSERT_BEFORE, "jump2"},
        {"*arcprof_drop_rtl", RTL_PASS, drop_merged_witnesses, PASS_POS_INSERT_AFTER, "jump2"},

        /* Round the writing of assembly: no pass may see the labels, and only afterwards are the
           function's sections known.  */
        {"*arcprof_label", RTL_PASS, label_ranges, PASS_POS_INSERT_BEFORE, "final"},
        {"*arcprof_ranges", RTL_PASS, emit_ranges, PASS_POS_INSERT_AFTER, "final"},
    };
    for (const pass_entry &entry : table)
        register_entry(entry);
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, override_gate, nullptr);
    register_section_hook();
}
