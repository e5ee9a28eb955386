/* It is kept where GCC would keep the time of the function's first call.  Clones inherit that, LTO
   carries it to the link, and unlike an attribute it does not keep identical functions from being
   folded.  GCC itself orders by it only under -fprofile-reorder-functions.  */
#include "plugin/standing.h"

/* Zero means none, and GCC adds 1 for each part that it splits off.  */
static const unsigned spare_bits = 3;

static void set_standing(placement place)
{
    cgraph_node::get(current_function_decl)->tp_first_run =
        1 + ((place.region << RANK_BITS | place.rank) << spare_bits);
}

void take_standing(const struct record &record)
{
    standing stored;
    bool found;
    char *error;
    if (!merged_standing(&used_database().merged, &record, &stored, &found, &error))
        fail(error);
    if (found)
        set_standing({stored.region, stored.ranks[arguments.order]});
}

void take_rare_standing()
{
    placement place;
    if (find_standing(cgraph_node::get(current_function_decl), &place))
        set_standing({REGION_RARE, place.rank});
}

bool find_standing(const cgraph_node *node, placement *found)
{
    unsigned word = node->tp_first_run >> spare_bits;
    *found = {region(MIN(word >> RANK_BITS, unsigned(REGION_MIXED))), word & GREATEST_RANK};
    return node->tp_first_run;
}
