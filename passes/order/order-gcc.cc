/* Function ordering with no linker flag.  The order was worked out when the database was written;
   each compile only names its functions' sections by it.  GNU ld and gold sort the sections called
   .text.sorted.* by name.  mold keeps them as they come, which under LTO is an order that can be
   chosen.  For lld, see call-profile-gcc.cc.

   The database's regions are from before inlining, so whether a function is hot is judged again
   here, by the counts that it has ended up with.  */
#include "passes/order/order-gcc.h"

#include "passes/order/call-profile-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/driver.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/manifests.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/function-rank.h"
#include "plugin/use/light.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/regions.h"
#include "profdb/store/manifest.h"
}

namespace
{

/* Merging blocks and unrolling may leave a hot function this many times lighter.  If it has lost
   more, that went to its callers or its clones.  */
const uint64_t greatest_shrinkage = 8;

struct final_rank : function_rank {
    bool cold_part_ran;
};

/* By DECL_UID.  Debugging information asks for sections long after their functions are out.  */
std::map<unsigned, final_rank> final_ranks;
decltype(targetm.asm_out.function_section) next_function_section;

bool orders()
{
    return !is_disabled("order");
}

bool may_be_moved(const cgraph_node *node)
{
    tree decl = node->decl;
    return opt_for_fn(decl, optimize) && opt_for_fn(decl, flag_reorder_functions) &&
           !node->no_reorder && !has_any_attribute(decl, {"section", "cold"}) &&
           (!node->get_section() || node->implicit_section);
}

bool is_linked_by_mold()
{
    return in_lto_p && driver_was_given("'-fuse-ld=mold'");
}

region judge_region(region expected)
{
    uint64_t weight = 0;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        weight = count_add(weight, executions(bb->count));
    if (has_any_attribute(current_function_decl, {"hot"}))
        return REGION_HOT;
    if (is_light(current_function_decl) && profile_status_for_fn(cfun) != PROFILE_READ)
        return expected == REGION_MIXED ? REGION_HOT : expected;
    /* Every call that training made has been inlined, or goes to a clone.  */
    if (expected == REGION_RARE || !executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count))
        return REGION_RARE;
    if (expected == REGION_MIXED)
        return REGION_HOT;
    weight = count_multiply(weight, expected == REGION_HOT ? greatest_shrinkage : 1);
    if (summary_is_hot(&used_database().merged.summary, weight))
        return REGION_HOT;
    return expected == REGION_HOT ? REGION_LUKEWARM : expected;
}

section *own_section(tree decl, const function_rank &place)
{
    /* With the function's name, so that --gc-sections can part it from others of its rank.  */
    char prefix[32];
    snprintf(prefix, sizeof prefix, ".text.sorted.%d%07u.", place.region, place.rank);
    const char *name = is_plain_symbol(assembler_name(decl)) ? assembler_name(decl) : "";
    return get_named_section(decl, (prefix + std::string(name)).c_str(), 0);
}

bool cold_part_ran()
{
    std::vector<bool> trained = find_trained_blocks();
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (BB_PARTITION(bb) == BB_COLD_PARTITION && trained[bb->index] && executions(bb->count))
            return true;
    return false;
}

/* Other inputs than training's are far likelier to reach the cold part of a hot function than a
   function that never ran, and to reach those of its neighbours too.  */
section *cold_part_section(tree decl, const final_rank &place)
{
    char name[64];
    snprintf(name, sizeof name, ".text.sorted.%d.%d.%07u", REGION_RARE,
             place.cold_part_ran ? 0 : 1 + place.region, place.rank);
    return get_named_text_section(decl, name, nullptr);
}

section *choose_section(tree decl, node_frequency frequency, bool startup, bool exit)
{
    auto found = decl ? final_ranks.find(DECL_UID(decl)) : final_ranks.end();
    if (found == final_ranks.end())
        return next_function_section(decl, frequency, startup, exit);
    const final_rank &place = found->second;
    bool is_cold_part = frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED;
    if (orders())
        return is_cold_part ? cold_part_section(decl, place) : own_section(decl, place);
    if (!is_cold_part)
        frequency = place.region == REGION_HOT ? NODE_FREQUENCY_HOT : NODE_FREQUENCY_NORMAL;
    return next_function_section(decl, frequency, place.region == REGION_START_UP, false);
}

} // namespace

unsigned rank_functions_for_link()
{
    if (!arguments.use || !is_linked_by_mold())
        return 0;
    /* Not for other linkers: it would compile callers before their callees, and so with less
       knowledge of the registers that a call leaves alone.  */
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (tree options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl))
            if (may_be_moved(node))
                TREE_OPTIMIZATION(options)->x_flag_profile_reorder_functions = 1;
    return 0;
}

bool chooses_regions()
{
    return arguments.use && (orders() || !is_disabled("split"));
}

unsigned choose_region()
{
    tree decl = current_function_decl;
    cgraph_node *node = cgraph_node::get(decl);
    function_rank found;
    if (!may_be_moved(node) || node->frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED ||
        !find_rank(node, &found))
        return 0;
    final_rank &place = final_ranks[DECL_UID(decl)];
    place.region = judge_region(found.region);
    /* Sections sort as text, so ranks have seven digits.  */
    gcc_assert(found.rank <= GREATEST_RANK);
    place.rank = found.rank;
    place.cold_part_ran = crtl->has_bb_partition && cold_part_ran();
    return 0;
}

bool has_region()
{
    return final_ranks.count(DECL_UID(current_function_decl));
}

unsigned announce_rank()
{
    tree decl = current_function_decl;
    const final_rank &place = final_ranks.at(DECL_UID(decl));
    explain(DECL_SOURCE_LOCATION(decl), "placed '%s' in the %s region, with rank %u",
            display_name(decl).c_str(), region_names[place.region], place.rank);
    if (place.region == REGION_HOT)
        add_to_late_manifest(
            {rank_word(name_hash(assembler_name(decl)), place.rank), MANIFEST_RANKED, 0});
    if (place.region != REGION_RARE)
        note_calls_for_lld();
    return 0;
}

void register_section_hook()
{
    next_function_section = targetm.asm_out.function_section;
    targetm.asm_out.function_section = choose_section;
}
