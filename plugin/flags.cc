/* An option that the user gave is left alone.  */
#include "plugin/flags.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"

extern "C" {
#include "plugin/base/options.h"
}

#define IMPLY(option, value)                                                                       \
    (void)(global_options_set.x_##option || (global_options.x_##option = (value)))

/* What -O2 gives early inlining.  */
static const int early_inlining_insns = 6;
/* Of all the trips peeled off one loop: half of GCC's limit.  */
static const int peeled_insns = 50;

static void refuse_stock_profiling()
{
    const char *rival = flag_auto_profile                         ? "-fauto-profile"
                        : flag_profile_use                        ? "-fprofile-use"
                        : profile_arc_flag && flag_profile_values ? "-fprofile-generate"
                                                                  : nullptr;
    if (rival)
        fail(xasprintf("cannot be combined with %s: it replaces GCC's own profiling pass", rival));
}

/* Everything that shapes a graph before it is counted must agree between the two builds.  */
static void imply_for_both_builds()
{
    /* Puts off partial inlining until there are counts.  */
    IMPLY(flag_branch_probabilities, 1);
    IMPLY(flag_inline_functions, 1);
    IMPLY(flag_ipa_bit_cp, 1);
    /* Lets -O2 and -O3 share a profile.  The main inliner, which has counts, does the rest.  */
    if (optimize >= 3)
        IMPLY(param_early_inlining_insns, early_inlining_insns);
    /* -fbranch-probabilities makes GCC look for a .gcda file.  Under this name there is none.  */
    profile_data_prefix = "/dev/null";
}

/* The optimisations that pay only where counts say what is hot, as under -fprofile-use.  But not
   -fipa-cp-clone: beside our inliner it gains nothing, and its constants can break a build.  */
static void imply_for_use()
{
    IMPLY(flag_ipa_cp, 1);
    IMPLY(flag_tracer, 1);
    IMPLY(flag_gcse_after_reload, 1);

    IMPLY(flag_loop_interchange, 1);
    /* Superblocks peel only the usual way round a loop, for a fraction of the text.  GCC does
       better with a small one, as it peels before loads and stores are simplified.  */
    if (!is_disabled("superblock") && !flag_peel_loops)
        IMPLY(param_max_peeled_insns, peeled_insns);
    IMPLY(flag_peel_loops, 1);
    IMPLY(flag_predictive_commoning, 1);
    IMPLY(flag_split_loops, 1);
    IMPLY(flag_tree_loop_distribute_patterns, 1);
    IMPLY(flag_tree_loop_distribution, 1);
    IMPLY(flag_unroll_jam, 1);
    IMPLY(flag_unroll_loops, 1);
    IMPLY(flag_unswitch_loops, 1);
    IMPLY(flag_version_loops_for_strides, 1);
    IMPLY(flag_cunroll_grow_size, flag_unroll_loops || flag_peel_loops || optimize >= 3);

    IMPLY(flag_vect_cost_model, VECT_COST_MODEL_DYNAMIC);
    /* -fno-tree-vectorize reaches these two without marking them as set.  */
    if (!was_given(OPT_ftree_vectorize)) {
        IMPLY(flag_tree_loop_vectorize, 1);
        IMPLY(flag_tree_slp_vectorize, 1);
    }

    /* Keeps cloning and inlining from leaving a function with a count of zero.  */
    if (arguments.cold == COLD_SPEED)
        IMPLY(flag_profile_partial_training, 1);
}

bool leaves_unit_to_gcov()
{
    refuse_stock_profiling();
    /* An LTO link has those options only to get libgcov.  */
    if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0 ||
        !(profile_arc_flag || flag_test_coverage || other_coverage_option()))
        return false;
    if (!flag_preprocess_only)
        fnotice(stderr, "%s: note: built for gcov, and so without arcprof\n", main_input_filename);
    return true;
}

void adjust_flags()
{
    if (arguments.generate || arguments.use || arguments.block_table)
        imply_for_both_builds();
    if (arguments.use)
        imply_for_use();
    /* Of two functions that were merged, one would get all the samples.  use= spares hot ones.  */
    else if (arguments.block_table)
        IMPLY(flag_ipa_icf_functions, 0);
}
