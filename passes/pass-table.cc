/* The plugin's passes, in the order in which they run, and why each is where it is.
   plugin/pass-manager.h says what the fields mean.  */
#include "passes/bind/bind-gcc.h"
#include "passes/bind/checks-gcc.h"
#include "passes/bind/guards-gcc.h"
#include "passes/bind/plt-gcc.h"
#include "passes/bind/state-gcc.h"
#include "passes/bind/tls-gcc.h"
#include "passes/dispatch/dispatch-gcc.h"
#include "passes/if-conversion/if-conversion-gcc.h"
#include "passes/inline/inline-gcc.h"
#include "passes/layout/align-gcc.h"
#include "passes/layout/layout-gcc.h"
#include "passes/multiversion/multiversion-gcc.h"
#include "passes/order/call-profile-gcc.h"
#include "passes/order/order-gcc.h"
#include "passes/promote/own-names-gcc.h"
#include "passes/promote/promote-gcc.h"
#include "passes/promote/short-blocks-gcc.h"
#include "passes/registers/registers-gcc.h"
#include "passes/specialize/specialize-gcc.h"
#include "passes/split/split-gcc.h"
#include "passes/stringop/malloc-gcc.h"
#include "passes/stringop/stringop-gcc.h"
#include "passes/superblock/superblock-gcc.h"
#include "passes/switch/switch-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/block-table/block-table.h"
#include "plugin/block-table/markers.h"
#include "plugin/instrument/deltas.h"
#include "plugin/instrument/inlining.h"
#include "plugin/instrument/loop-counters.h"
#include "plugin/instrument/threads.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/recursion.h"
#include "plugin/legality/stack-slots.h"
#include "plugin/pass-manager.h"
#include "plugin/profile-pass.h"
#include "plugin/record/source-graph.h"
#include "plugin/record/source.h"
#include "plugin/refine.h"
#include "plugin/use/count-repairs.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/guided.h"
#include "plugin/use/light.h"
#include "plugin/use/recursive-clones.h"

const std::vector<pass_row> &pass_table()
{
    static const std::vector<pass_row> table = {
        /* As each function is lowered.  */

        /* First of all: lowering already depends on the optimisation level, and on what GCC has
           learnt about the functions that happened to come earlier.  */
        {.name = "*arcprof_source",
         .position = before("*warn_unused_result"),
         .precedes = {"lower"},
         .run = note_source},
        /* Early inlining could remove the functions that a guide names.  */
        {.name = "*arcprof_guide",
         .position = before("*warn_unused_result"),
         .precedes = {"einline"},
         .run = guide_function},
        /* There is a flow graph, and nothing has been optimised.  */
        {.name = "*arcprof_source_graph",
         .position = before("*build_cgraph_edges"),
         .follows = {"cfg", "ompexp"},
         .gate = +[] { return arguments.generate || wants_block_table(); },
         .run = note_source_graph},

        /* On the whole unit.  */

        /* Early inlining has removed the calls that would be dearest to count, and no pass has
           needed counts.  */
        {.name = "arcprof",
         .position = in_place_of("profile"),
         .follows = {"einline"},
         .precedes = {"cp", "inline"},
         .disable_part = "match",
         .run = profile_unit,
         .steers = {"feedback_fnsplit", splits_by_counts}},
        /* While the indirect calls have all their targets.  */
        {.name = "call profile", .disable = "order", .run_on_unit = start_call_profile},
        /* Before a call can leave its function.  */
        {.name = "recursion", .run_on_unit = +[](trained_unit &) { bind_recursive_calls(); }},
        /* The plans come first, so that what a clone will make constant is not promoted as well;
           and the clones last, so that they inherit the promotions.  */
        {.name = "clone plans", .disable_part = "specialize", .run_on_unit = plan_clones},
        {.name = "promotion",
         .disable = "promote",
         .run_on_unit = promote_values,
         .set_up = register_piece_callbacks},
        {.name = "cloning", .run_on_unit = make_planned_clones, .replaces_counts = true},
        {.name = "*arcprof_cap_parts",
         .position = before("increase_alignment"),
         .follows = {"feedback_fnsplit"},
         .run = cap_counts_of_parts},
        /* Promotion and cloning have made their direct calls, and no pass will rebuild the call
           graph before the next of ours.  */
        {.name = "*arcprof_guards",
         .position = before("increase_alignment"),
         .disable = "bind",
         .gate = guards_calls,
         .run = guard_calls},

        /* On the call graph, and so at the link under -flto.  */

        /* Before constants are propagated between functions.  */
        {.name = "*arcprof_shield",
         .position = before("cp"),
         .gate = steers_inlining,
         .run = shield_fragile_callees},
        /* An LTO link has settled what is exported, and guessed the targets of indirect calls.  */
        {.name = "arcprof_bind",
         .position = before("cp"),
         .follows = {"whole-program"},
         .disable = "bind",
         .gate = binds_calls,
         .run = bind_calls,
         .set_up = register_binding_callbacks},
        {.name = "*arcprof_own_names",
         .position = before("cp"),
         .gate = guesses_exported_targets,
         .run = test_by_own_names,
         .set_up = register_own_name_callbacks},
        /* Round GCC's pass, on the call graph that it will see.  */
        {.name = "*arcprof_cp",
         .position = before("cp"),
         .gate = limits_recursive_clones,
         .run = limit_recursive_clones},
        {.name = "*arcprof_cp_end",
         .position = after("cp"),
         .gate = limits_recursive_clones,
         .run = restore_clone_options},
        {.name = "*arcprof_discount",
         .position = before("inline"),
         .gate = +[] { return arguments.generate != nullptr; },
         .run = discount_counting},
        {.name = "arcprof_outline",
         .position = before("inline"),
         .gate = steers_inlining,
         .run = keep_calls_out_of_line},
        /* Before an LTO link divides the functions among its partitions.  */
        {.name = "*arcprof_rank",
         .position = after("inline"),
         .disable = "order",
         .run = rank_functions_for_link},
        {.name = "arcprof_inline",
         .position = after("inline"),
         .disable_part = "inline",
         .gate = steers_inlining,
         .run = inline_hot_calls},
        /* Once all inlining is decided.  */
        {.name = "*arcprof_recursions",
         .position = after("inline"),
         .gate = +[] { return arguments.use != nullptr; },
         .run = find_calls_back},
        {.name = "*arcprof_settle",
         .position = after("inline"),
         .gate = binds_calls,
         .run = settle_entry_guards},
        {.name = "*arcprof_thunks",
         .position = after("inline"),
         .gate = wants_block_table,
         .run = give_thunks_scopes},

        /* On the unit again, or on one partition of an LTO link.  */

        /* A function is judged with what it inlines.  */
        {.name = "arcprof_multiversion",
         .position = before("simdclone"),
         .follows = {"inline"},
         .disable = "multiversion",
         .gate = tries_v3_versions,
         .run = make_v3_versions,
         .set_up = register_v3_callbacks},

        /* On each function's GIMPLE, with its inlining done.  */

        /* Before any time is spent on it.  */
        {.name = "*arcprof_v3_start",
         .position = before("ehdisp"),
         .gate = is_v3_version,
         .run = start_v3_version},
        /* Straight after inlining, at any level of optimisation.  */
        {.name = "*arcprof_fold_guards",
         .position = before("ehdisp"),
         .gate = has_binding_state,
         .run = fold_guards,
         .replaces_counts = true},
        {.name = "*arcprof_calls_back",
         .position = before("ehdisp"),
         .precedes = {"tailc"},
         .gate = is_called_back,
         .run = disguise_calls_back},
        {.name = "*arcprof_fallback",
         .position = before("ehdisp"),
         .gate = is_fallback,
         .run = forget_counts,
         .replaces_counts = true},
        /* Before the loop passes, and those that add counts up.  */
        {.name = "*arcprof_light", .position = before("cunrolli"), .run = distrust_light_loops},
        {.name = "*arcprof_cap",
         .position = before("cunrolli"),
         .run = cap_counts,
         .replaces_counts = true},
        /* Inlining has taken calls out of loops, and unrolling would copy their counters.  */
        {.name = "arcprof_loops", .position = before("cunrolli"), .run = count_loops_in_registers},
        /* Jump threading would give each arm its own copy of what follows.  */
        {.name = "arcprof_select",
         .position = after("retslot"),
         .precedes = {"thread"},
         .disable = "select",
         .gate = converts_branches,
         .run = convert_branches_early},
        /* Round the pass that merges equal tails.  */
        {.name = "*arcprof_note",
         .position = before("pre"),
         .gate = wants_block_table,
         .run = note_pseudo_probes},
        {.name = "*arcprof_drop",
         .position = after("pre"),
         .gate = wants_block_table,
         .run = drop_merged_pseudo_probes},
        /* Straight-line code is vectorised later, and would not grow wider.  */
        {.name = "*arcprof_vectors",
         .position = after("vect"),
         .precedes = {"slp"},
         .gate = has_v3_plan,
         .run = weigh_vector_loops},
        /* Constant propagation has had the whole switch to work on.  */
        {.name = "arcprof_switch",
         .position = before("switchlower"),
         .follows = {"vrp"},
         .disable = "switch",
         .gate = tests_cases_first,
         .run = test_dominant_cases},
        /* A function with no loop comes here too.  */
        {.name = "arcprof_v3",
         .position = before("tracer"),
         .follows = {"vect"},
         .gate = has_v3_plan,
         .run = decide_on_v3_version},
        /* For what was left to the vectoriser, before tails are duplicated.  */
        {.name = "arcprof_select_late",
         .position = before("tracer"),
         .follows = {"vect"},
         .disable = "select",
         .gate = converts_branches,
         .run = convert_branches_late},
        /* The loop passes would trip over the copies, and a last round of scalar passes follows to
           simplify them.  */
        {.name = "arcprof_superblock",
         .position = before("tracer"),
         .follows = {"loopdone"},
         .disable = "superblock",
         .gate = forms_superblocks,
         .run = form_superblocks,
         .steers = {"tracer", unless_ours_runs}},
        /* Round the pass that makes one call of malloc and memset.  */
        {.name = "*arcprof_malloc",
         .position = before("strlen"),
         .disable = "stringop",
         .gate = has_counts_for_speed,
         .run = hide_small_allocations},
        {.name = "*arcprof_malloc_end",
         .position = after("strlen"),
         .run = reveal_small_allocations},
        /* As late as GIMPLE allows: until then counters are variables that alias nothing, and
           inlining copies no search for a delta.  A refining build has no counters yet.  */
        {.name = "arcprof_threads",
         .position = before("optimized"),
         .gate = +[] { return !arguments.refine; },
         .run = count_per_thread,
         .set_up = register_delta_callbacks},
        /* All copies have been made, and splitting, register allocation and layout are to come.  */
        {.name = "arcprof_refine",
         .position = after("optimized"),
         .precedes = {"expand"},
         .run = refine_function,
         .replaces_counts = true,
         .set_up = register_refining_callbacks},
        /* After the last cleaning of the graph.  */
        {.name = "*arcprof_asm_goto",
         .position = after("optimized"),
         .precedes = {"expand"},
         .run = isolate_asm_gotos,
         .steers = {"gcse2", removes_loads_after_reload}},
        /* No pass will make more calls.  */
        {.name = "arcprof_plt",
         .position = after("optimized"),
         .disable = "bind",
         .gate = may_use_plt,
         .run = bypass_plt},
        /* After the last removal of dead code.  */
        {.name = "*arcprof_choices",
         .position = after("optimized"),
         .disable = "select",
         .gate = converts_branches,
         .run = keep_choices_apart},
        {.name = "*arcprof_slots",
         .position = after("optimized"),
         .gate = shares_stack_slots,
         .run = mention_live_variables},
        /* Round expansion.  */
        {.name = "*arcprof_stringop",
         .position = after("optimized"),
         .disable = "stringop",
         .gate = chooses_stringops,
         .run = choose_stringops,
         .set_up = register_stringop_hook},

        /* On each function's RTL.  */

        {.name = "*arcprof_stringop_end",
         .position = before("vregs"),
         .follows = {"expand"},
         .run = finish_stringops},
        /* Before any pass reads the probabilities that expansion has lost.  */
        {.name = "*arcprof_jumps",
         .position = before("vregs"),
         .follows = {"expand"},
         .run = weigh_computed_jumps,
         .replaces_counts = true},
        {.name = "redundant loads", .steers = {"rtl pre", removes_partial_redundancies}},
        /* Round GCC's pass, from which these hide counts.  */
        {.name = "arcprof_split",
         .position = before("bbpart"),
         .disable = "split",
         .gate = splits_function,
         .run = hide_cold_blocks,
         .replaces_counts = true,
         .steers = {"bbpart", partitions_function}},
        {.name = "*arcprof_split_end",
         .position = after("bbpart"),
         .run = restore_counts,
         .replaces_counts = true},
        /* Round register allocation: any earlier, and GCC would remove the saves as needless.  */
        {.name = "arcprof_registers",
         .position = before("ira"),
         .follows = {"dse1", "combine"},
         .disable = "registers",
         .gate = helps_allocation,
         .run = prepare_allocation},
        {.name = "*arcprof_registers_end",
         .position = after("reload"),
         .disable = "registers",
         .run = finish_allocation},
        /* Round the pass that merges equal tails.  */
        {.name = "*arcprof_note_rtl",
         .position = before("jump2"),
         .gate = wants_block_table,
         .run = note_pseudo_probes},
        {.name = "*arcprof_drop_rtl",
         .position = after("jump2"),
         .gate = wants_block_table,
         .run = drop_merged_pseudo_probes},
        /* The instructions and their sizes are known.  GCC's pass keeps the functions that have no
           counts.  */
        {.name = "arcprof_layout",
         .position = before("bbro"),
         .follows = {"pro_and_epilogue"},
         .disable = "layout",
         .gate = lays_out_blocks,
         .run = lay_out_blocks,
         .steers = {"bbro", unless_ours_runs}},
        /* After the last pass that redirects edges.  */
        {.name = "arcprof_dispatch",
         .position = before("alignments"),
         .follows = {"compgotos"},
         .precedes = {"vartrack"},
         .disable = "dispatch",
         .gate = threads_dispatches,
         .run = thread_dispatches},
        /* Round GCC's pass, from which these hide counts.  Older versions lack the steered one.  */
        {.name = "*arcprof_align",
         .position = before("alignments"),
         .disable = "layout",
         .gate = chooses_alignment,
         .run = hide_blocks_not_to_align,
         .replaces_counts = true,
         .steers = {"align_tight_loops", aligns_tight_loops}},
        {.name = "*arcprof_align_end",
         .position = after("alignments"),
         .run = restore_counts,
         .replaces_counts = true},
        /* No pass will ask what the instructions do to registers.  */
        {.name = "arcprof_tls",
         .position = before("*free_cfg"),
         .disable = "bind",
         .gate = may_use_tls_descriptors,
         .run = use_tls_descriptors},
        /* The instructions are final, and the blocks still known.  */
        {.name = "*arcprof_region",
         .position = before("*free_cfg"),
         .gate = chooses_regions,
         .run = choose_region,
         .set_up = register_section_hook},
        {.name = "arcprof_order",
         .position = before("*free_cfg"),
         .disable = "order",
         .gate = has_region,
         .run = announce_rank},
        {.name = "*arcprof_describe",
         .position = before("*free_cfg"),
         .run = describe_refined_function},
        /* The target has marked the function's entry, and no pass will put anything before it.  */
        {.name = "*arcprof_entry",
         .position = before("shorten"),
         .gate = has_entry_guard,
         .run = emit_entry_guard},
        {.name = "*arcprof_v3_entry",
         .position = before("shorten"),
         .gate = has_v3_version,
         .run = emit_v3_guard},
        {.name = "*arcprof_keep",
         .position = before("shorten"),
         .gate = keeps_checks,
         .run = keep_checks},
        /* Round the writing of assembly: no pass may see the labels, and only afterwards are the
           function's sections known.  */
        {.name = "*arcprof_label",
         .position = before("final"),
         .gate = wants_block_table,
         .run = label_ranges,
         .set_up = register_table_callbacks},
        {.name = "*arcprof_ranges",
         .position = after("final"),
         .gate = wants_block_table,
         .run = emit_ranges},
    };
    return table;
}
