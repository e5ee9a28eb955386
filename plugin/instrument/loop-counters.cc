/* Counting a call-free loop in registers.

   Each chosen counter gets an accumulator, which starts at zero before the loop and is added to the
   counter on every way out.  That breaks the chain of loads and stores from one iteration to the
   next, and leaves the loop free to be vectorised.  Where the accumulator is just the trip count,
   GCC's final value replacement then takes it out of the loop altogether.  */
#include "plugin/instrument/loop-counters.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/instrument/increments.h"

#include <builtins.h>

namespace
{

/* Any more would push the loop's own variables out of their registers.  */
const size_t most_accumulators = 4;
/* Each accumulator needs code on each exit.  */
const size_t most_exits = 4;
/* An accumulator costs two instructions each time that the loop is entered, so its block must be
   expected to run this many times as often.  */
const int least_iterations = 3;

/* Counts must be in memory before STMT, as control may never come back from it.  */
bool may_leave(gimple *stmt)
{
    if (gasm *assembly = dyn_cast<gasm *>(stmt))
        return may_not_come_back(assembly);
    return is_gimple_call(stmt) && !gimple_call_internal_p(stmt) &&
           !is_inexpensive_builtin(gimple_call_fndecl(stmt));
}

/* Returns false if LOOP has a call, or an edge that cannot take code.  */
bool find_increments(class loop *loop, std::vector<increment> *found)
{
    std::unique_ptr<basic_block, void (*)(void *)> body(get_loop_body(loop), free);
    for (unsigned b = 0; b < loop->num_nodes; b++) {
        basic_block bb = body.get()[b];
        if (has_abnormal_or_eh_outgoing_edge_p(bb) || bb_has_abnormal_pred(bb))
            return false;
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
            increment next;
            if (may_leave(gsi_stmt(i)))
                return false;
            if (match_increment(gsi_stmt(i), &next))
                found->push_back(next);
        }
    }
    return true;
}

void accumulate(const increment &counted, class loop *loop, const vec<edge> &exits)
{
    tree variable = create_tmp_reg(uint64_type_node, "tally");
    gsi_insert_on_edge(loop_preheader_edge(loop),
                       gimple_build_assign(variable, build_zero_cst(uint64_type_node)));
    for (edge exit : exits)
        gsi_insert_seq_on_edge(exit, build_increment(counted.counter, variable));

    gimple_stmt_iterator store = gsi_for_stmt(counted.store);
    gsi_insert_before(&store, gimple_build_assign(variable, PLUS_EXPR, variable, counted.amount),
                      GSI_SAME_STMT);
    unlink_stmt_vdef(counted.store);
    gsi_remove(&store, true);
    release_defs(counted.store);
    delete_load_and_add(counted);
}

unsigned count_in_registers(class loop *loop)
{
    std::vector<increment> found;
    auto_vec<edge> exits = get_loop_exit_edges(loop);
    /* Only a kill ends a loop with no exit, and it would lose every count.  */
    if (exits.is_empty() || exits.length() > most_exits || !find_increments(loop, &found))
        return 0;

    profile_count enough = loop_preheader_edge(loop)->count().apply_scale(least_iterations, 1);
    unsigned n_accumulators = 0;
    for (; n_accumulators < most_accumulators && !found.empty(); n_accumulators++) {
        auto hottest = std::max_element(found.begin(), found.end(), [](auto &a, auto &b) {
            return gimple_bb(a.store)->count < gimple_bb(b.store)->count;
        });
        if (!(gimple_bb(hottest->store)->count >= enough))
            break;
        accumulate(*hottest, loop, exits);
        found.erase(hottest);
    }
    if (dump_file)
        fprintf(dump_file, "loop %d: %u counters in registers, %zu in memory\n", loop->num,
                n_accumulators, found.size());
    return n_accumulators;
}

} // namespace

unsigned count_loops_in_registers()
{
    if (!arguments.generate || number_of_loops(cfun) <= 1)
        return 0;
    loop_optimizer_init(LOOPS_NORMAL);
    unsigned n_accumulators = 0;
    for (class loop *loop : *get_loops(cfun))
        if (loop && loop->num > 0 && !loop->inner)
            n_accumulators += count_in_registers(loop);
    gsi_commit_edge_inserts();
    loop_optimizer_finalize();
    if (n_accumulators)
        mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa | TODO_cleanup_cfg;
}
