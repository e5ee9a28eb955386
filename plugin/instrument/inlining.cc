#include "plugin/instrument/inlining.h"

#include "plugin/base/ir.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/value-profiling.h"

/* A load, an addition and a store.  */
static const unsigned increment_size = 3;

/* LTO carries it to the link.  */
static const char counting_attribute[] = "arcprof counting";

void note_size_of_counting()
{
    unsigned size = 0;
    for_each_statement([&](gimple *stmt) {
        if (is_placeholder(stmt))
            size += estimate_num_insns(stmt, &eni_size_weights);
        else if (gimple_assign_single_p(stmt) && counters_in(gimple_assign_lhs(stmt)))
            size += increment_size;
    });
    add_attribute(cfun->decl, counting_attribute, size);
}

/* GCC has the size in parts, each under a condition.  They all shrink alike.  */
unsigned discount_counting()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        tree noted = lookup_attribute(counting_attribute, DECL_ATTRIBUTES(node->decl));
        ipa_fn_summary *summary = ipa_fn_summaries ? ipa_fn_summaries->get(node) : nullptr;
        if (!noted || !summary || node->inlined_to)
            continue;
        int64_t whole = 0;
        int64_t counting = tree_to_shwi(TREE_VALUE(TREE_VALUE(noted))) * ipa_fn_summary::size_scale;
        for (const size_time_entry &part : summary->size_time_table)
            whole += part.size;
        if (counting >= whole)
            continue;
        for (size_time_entry &part : summary->size_time_table)
            part.size = CEIL(part.size * (whole - counting), whole);
        ipa_update_overall_fn_summary(node);
        ipa_size_summaries->get(node)->self_size = ipa_size_summaries->get(node)->size;
    }
    return 0;
}
