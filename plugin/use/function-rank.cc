/* It is kept where GCC would keep the time of the function's first call.  Clones inherit that, LTO
   carries it to the link, and unlike an attribute it does not keep identical functions from being
   folded.  GCC itself orders by it only under -fprofile-reorder-functions.  */
#include "plugin/use/function-rank.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/use/database.h"

extern "C" {
#include "profdb/store/merged.h"
}

/* Zero means none, and GCC adds 1 for each part that it splits off.  */
static const unsigned spare_bits = 3;

static void set_rank(function_rank place)
{
    cgraph_node::get(current_function_decl)->tp_first_run =
        1 + ((place.region << RANK_BITS | place.rank) << spare_bits);
}

void take_rank(const struct record &record)
{
    ranking stored;
    bool found;
    char *error;
    if (!merged_ranking(&used_database().merged, &record, &stored, &found, &error))
        fail(error);
    if (found)
        set_rank({stored.region, stored.ranks[arguments.order]});
}

void take_rare_rank()
{
    function_rank place;
    if (find_rank(cgraph_node::get(current_function_decl), &place))
        set_rank({REGION_RARE, place.rank});
}

void share_rank(cgraph_node *clone, const cgraph_node *original)
{
    clone->tp_first_run = original->tp_first_run;
}

bool find_rank(const cgraph_node *node, function_rank *found)
{
    unsigned word = node->tp_first_run >> spare_bits;
    *found = {region(MIN(word >> RANK_BITS, unsigned(REGION_MIXED))), word & GREATEST_RANK};
    return node->tp_first_run;
}
