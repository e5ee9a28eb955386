/* On x86 GCC clears and copies with "rep" whenever it knows that a block has at most 8 KiB, but for
   the very smallest.  That takes some thirty cycles to start, and a load that follows must wait for
   it.  A few vector stores are quicker for a short block, and the C library for any other.  */
#include "passes/stringop/stringop-gcc.h"

#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/legality/legality.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/cost-model.h"
}

namespace
{

/* Bytes.  GCC needs no "rep" for the first, and the second takes sixteen vector stores.  */
const unsigned small_block = 64, greatest_stored_block = 256;
/* Instructions, or their worth in time.  */
const double rep_cost = 40, stores_size = 8;

decltype(targetm.use_by_pieces_infrastructure_p) next_uses_pieces;
bool is_choosing;

bool may_need_rep(const gimple *stmt)
{
    int position = size_position(stmt);
    tree size = position >= 0 ? gimple_call_arg(stmt, position)
                : gimple_assign_single_p(stmt) && !gimple_clobber_p(stmt)
                    ? TYPE_SIZE_UNIT(TREE_TYPE(gimple_assign_lhs(stmt)))
                    : size_zero_node;
    return !size || !tree_fits_uhwi_p(size) || tree_to_uhwi(size) > small_block;
}

bool runs_often(const gimple *stmt)
{
    cost_benefit estimate = {rep_cost * executions(gimple_bb(stmt)->count), stores_size, 0};
    return is_profitable(&estimate, effective_weight());
}

/* Neither "rep" nor the library reaches another address space, and GCC crashes where it wants them.
 */
bool clears_other_space(const gimple *stmt)
{
    return gimple_assign_single_p(stmt) &&
           !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(gimple_assign_lhs(stmt))));
}

bool uses_pieces(unsigned HOST_WIDE_INT size, unsigned alignment, by_pieces_operation operation,
                 bool for_speed)
{
    const gimple *stmt = currently_expanding_gimple_stmt;
    return next_uses_pieces(size, alignment, operation, for_speed) ||
           (operation == CLEAR_BY_PIECES && stmt && clears_other_space(stmt)) ||
           (is_choosing && (operation == CLEAR_BY_PIECES || operation == SET_BY_PIECES) &&
            size <= greatest_stored_block && stmt && gimple_bb(stmt) && runs_often(stmt));
}

} // namespace

bool chooses_stringops()
{
    return has_counts_for_speed() && target_leaves_stringops_open() && can_add_library_calls();
}

/* The target has one choice for the whole function.  */
unsigned choose_stringops()
{
    is_choosing =
        any_statement([](gimple *stmt) { return may_need_rep(stmt) && runs_often(stmt); });
    call_library_for_stringops(is_choosing);
    return 0;
}

unsigned finish_stringops()
{
    if (is_choosing)
        call_library_for_stringops(is_choosing = false);
    return 0;
}

void register_stringop_hook()
{
    next_uses_pieces = std::exchange(targetm.use_by_pieces_infrastructure_p, uses_pieces);
}
