/* GCC has one test of hotness, a threshold on counts, and uses it for two things: whether to
   optimise for speed rather than size, and whether to spend size on unrolling and the like.  Here
   each pass is shown the threshold that suits it.

   - Under cold=speed most passes see the lowest there is, so that nothing is optimised for size.
   - The passes that only use= turns on see GCC's own, and skip the functions that hardly ran.
   - Those that unroll see a higher one.  GCC's is a ten-thousandth of the greatest count, at which
     they add much to the hot text and save few instructions.  */
#include "plugin/use/thresholds.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/frames.h"
#include "plugin/legality/legality.h"
#include "plugin/use/apply-counts.h"
#include "plugin/use/database.h"
#include "plugin/use/light.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "plugin/base/options.h"
}

namespace
{

/* The passes that use= turns on, which make code much larger.  */
const std::initializer_list<const char *> growing_passes = {"unswitch",  "lsplit",       "lversion",
                                                            "unrolljam", "linterchange", "pcom",
                                                            "tracer",    "loop2_unroll"};

/* Of the profile's weight, for a loop's header.  */
const double least_unrolled_weight = 3e-4;

gcov_type own_threshold, shown_threshold;
decltype(targetm.loop_unroll_adjust) next_unroll_adjust;

bool is_among(const opt_pass *pass, std::initializer_list<const char *> names)
{
    return std::any_of(names.begin(), names.end(),
                       [&](const char *name) { return strcmp(pass->name, name) == 0; });
}

/* Whether the user's options would run PASS, at its full strength, with no profile.  */
bool is_asked_for(const opt_pass *pass)
{
    const gcc_options &set = global_options_set;
    bool unrolls = set.x_flag_unroll_loops || flag_unroll_all_loops || cfun->has_unroll;
    const std::pair<const char *, bool> passes[] = {
        {"unswitch", optimize >= 3 || set.x_flag_unswitch_loops},
        {"lsplit", optimize >= 3 || set.x_flag_split_loops},
        {"lversion", optimize >= 3 || set.x_flag_version_loops_for_strides},
        {"unrolljam", optimize >= 3 || set.x_flag_unroll_jam},
        {"linterchange", optimize >= 3 || set.x_flag_loop_interchange},
        {"pcom", optimize >= 3 || set.x_flag_predictive_commoning},
        {"cunroll", optimize >= 3 || set.x_flag_peel_loops || unrolls},
        {"loop2_unroll", unrolls},
        {"tracer", set.x_flag_tracer}};
    return std::any_of(std::begin(passes), std::end(passes), [&](const auto &each) {
        return each.second && strcmp(pass->name, each.first) == 0;
    });
}

bool wants_own_threshold(const opt_pass *pass)
{
    if (pass->type == IPA_PASS || pass->type == SIMPLE_IPA_PASS)
        return !is_among(pass, {"inline"});
    return is_among(pass, growing_passes) || is_among(pass, {"cunroll", "feedback_fnsplit"});
}

gcov_type threshold_for(const opt_pass *pass)
{
    if (cfun && is_asked_for(pass))
        return arguments.cold == COLD_SIZE ? own_threshold : lowest_hot_count;
    if (is_among(pass, {"cunroll", "loop2_unroll"}) && !is_disabled("superblock"))
        return MAX(own_threshold,
                   gcov_type(MIN(least_unrolled_weight * (profile_weight() >> count_shift()),
                                 profile_info->sum_max)));
    return arguments.cold == COLD_SIZE || wants_own_threshold(pass) ? own_threshold
                                                                    : lowest_hot_count;
}

void show_threshold(void *pass, void *)
{
    if (!profile_info)
        return;
    /* An LTO link works its threshold out afresh.  */
    if (get_hot_bb_threshold() != shown_threshold || !own_threshold)
        own_threshold = get_hot_bb_threshold();
    shown_threshold = threshold_for(static_cast<opt_pass *>(pass));
    set_hot_bb_threshold(shown_threshold);
}

void override_gate(void *gate, void *)
{
    static unsigned uncopyable_function = -1U;
    if (!cfun || !(is_among(current_pass, growing_passes) || is_among(current_pass, {"cunroll"})) ||
        is_asked_for(current_pass))
        return;
    /* The passes on GIMPLE look for the one on RTL.  */
    if (current_pass->type == GIMPLE_PASS &&
        (defines_symbol_in_assembly() || any_statement(vector_bytes_in_frame)))
        uncopyable_function = DECL_UID(cfun->decl);
    if (DECL_UID(cfun->decl) == uncopyable_function ||
        (is_among(current_pass, growing_passes) && hardly_ran(cfun->decl)))
        *static_cast<bool *>(gate) = false;
}

/* GCC wants a loop to make twice as many trips as it gets copies.  But it takes the trips for many
   once it has no estimate, as after jump threading, or in a light loop.  */
unsigned adjust_unrolling(unsigned copies, class loop *loop)
{
    copies = next_unroll_adjust ? next_unroll_adjust(copies, loop) : copies;
    bool is_short = profile_status_for_fn(cfun) == PROFILE_READ && !loop->any_estimate &&
                    expected_loop_iterations_unbounded(loop) < 2 * copies;
    return is_short && !is_asked_for(current_pass) ? 1 : copies;
}

} // namespace

bool is_hot_block(basic_block bb)
{
    if (!profile_info)
        return maybe_hot_bb_p(cfun, bb);
    set_hot_bb_threshold(own_threshold);
    bool is_hot = maybe_hot_bb_p(cfun, bb);
    set_hot_bb_threshold(shown_threshold);
    return is_hot;
}

void register_threshold_callbacks()
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, show_threshold, nullptr);
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, override_gate, nullptr);
    next_unroll_adjust = std::exchange(targetm.loop_unroll_adjust, adjust_unrolling);
}
