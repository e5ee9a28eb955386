/* GCC's headers, in the order that they need, and every difference between its versions.
   Include this first.  */
#ifndef ARCPROF_PLUGIN_BASE_GCC_H
#define ARCPROF_PLUGIN_BASE_GCC_H

/* Before GCC poisons names that they use.  */
#include <deque>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include <gcc-plugin.h>
#include <bversion.h>

#include <backend.h>
#include <target.h>
#include <rtl.h>
#include <tree.h>
#include <gimple.h>
#include <internal-fn.h>
#include <cfghooks.h>
#include <tree-pass.h>
#include <memmodel.h>
#include <df.h>
#include <emit-rtl.h>
#include <ssa.h>
#include <cgraph.h>
#include <diagnostic.h>
#include <attribs.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgcleanup.h>
#include <cfgexpand.h>
#include <cfgloop.h>
#include <cfgrtl.h>
#include <context.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <langhooks.h>
#include <opts.h>
#include <output.h>
#include <predict.h>
#include <rtl-iter.h>
#include <sreal.h>
#include <stor-layout.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <varasm.h>
#include <alloc-pool.h>
#include <symbol-summary.h>
#if BUILDING_GCC_MAJOR >= 14
#include <ipa-cp.h>
#endif
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
#include <ipa-inline.h>
#include <ipa-utils.h>

#if BUILDING_GCC_MAJOR >= 12
#include <gcov-io.h>
#else
/* Debian's GCC 11 lacks a header that gcov-io.h includes.  */
struct gcov_summary {
    unsigned runs;
    gcov_type sum_max;
};
#endif
extern gcov_summary *profile_info;
/* Their headers include one that is not installed.  */
extern bool can_conditionally_move_p(machine_mode mode);
extern bool can_vec_perm_var_p(machine_mode mode);

/* Unlike in_lto_p, this is known while the plugin loads.  */
static inline bool is_link_time()
{
    return strcmp(lang_hooks.name, "GNU GIMPLE") == 0;
}

/* The first operand for a COND_EXPR that picks as TEST branches.  What it needs is added to SEQ. */
static inline tree select_condition(gimple_seq *seq, const gcond *test)
{
    tree condition =
        build2(gimple_cond_code(test), boolean_type_node, unshare_expr(gimple_cond_lhs(test)),
               unshare_expr(gimple_cond_rhs(test)));
    if (BUILDING_GCC_MAJOR < 13)
        return condition;
    gassign *comparison = gimple_build_assign(make_ssa_name(boolean_type_node), condition);
    gimple_seq_add_stmt(seq, comparison);
    return gimple_assign_lhs(comparison);
}

/* The text of each of the unit's top-level asm statements.  From GCC 15 one may have operands.  */
static inline std::vector<const char *> top_level_assembly()
{
    std::vector<const char *> texts;
    for (asm_node *node = symtab->first_asm_symbol(); node;
         node = static_cast<asm_node *>(node->next)) {
        tree text = node->asm_str;
        texts.push_back(TREE_STRING_POINTER(TREE_CODE(text) == ASM_EXPR ? ASM_STRING(text) : text));
    }
    return texts;
}

/* Whether an LTO link may give it a partition with no code.  */
static inline bool top_level_assembly_may_stand_alone()
{
    return BUILDING_GCC_MAJOR >= 16 && flag_generate_lto;
}

/* Whether -fipa-cp-clone asserts that a function's count covers the calls that it redirects.  */
static inline bool cloning_asserts_on_counts()
{
    return BUILDING_GCC_MAJOR <= 12;
}

/* One that was given, of those that later versions have added to the profiling pass; or null.  */
static inline const char *other_coverage_option()
{
#if BUILDING_GCC_MAJOR >= 15
    if (path_coverage_flag)
        return "-fpath-coverage";
#endif
#if BUILDING_GCC_MAJOR >= 14
    if (condition_coverage_flag)
        return "-fcondition-coverage";
#endif
    return nullptr;
}

/* From GCC 16, a summary says below which count a zero cannot be trusted.  */
static inline void trust_every_count(gcov_summary *summary ATTRIBUTE_UNUSED)
{
#if BUILDING_GCC_MAJOR >= 16
    summary->cutoff = 1;
#endif
}

/* Whether each is to be made twice, against faults in the hardware.  */
static inline bool hardens_tests()
{
#if BUILDING_GCC_MAJOR >= 12
    return flag_harden_compares || flag_harden_conditional_branches;
#else
    return false;
#endif
}

/* GCC 11 does not keep -gstatement-frontiers with a function's options.  */
static inline void save_debug_markers_option(cl_optimization *options ATTRIBUTE_UNUSED)
{
#if BUILDING_GCC_MAJOR >= 12
    options->x_debug_nonbind_markers_p = debug_nonbind_markers_p;
#endif
}

/* What -w sets.  */
static inline bool &warnings_are_inhibited()
{
#if BUILDING_GCC_MAJOR >= 14
    return global_dc->m_inhibit_warnings;
#else
    return global_dc->dc_inhibit_warnings;
#endif
}

/* From GCC 12, a statement's own bit is overruled by any list of the warnings that are suppressed
   at its location.  */
static inline void forget_suppressed_warnings(location_t location ATTRIBUTE_UNUSED)
{
#if BUILDING_GCC_MAJOR >= 12
    if (!RESERVED_LOCATION_P(location))
        suppress_warning_at(location, no_warning, false);
#endif
}

/* Sets whether -Werror is in force, and returns whether it was.  */
static inline bool exchange_werror(bool requested)
{
#if BUILDING_GCC_MAJOR >= 14
    bool was = global_dc->warning_as_error_requested_p();
    global_dc->set_warning_as_error_requested(requested);
#else
    bool was = global_dc->warning_as_error_requested;
    global_dc->warning_as_error_requested = requested;
#endif
    return was;
}

#endif
