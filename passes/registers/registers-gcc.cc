/* Helping the register allocator.

   It keeps a value that lives across a call in a register that calls preserve, however seldom the
   call is made.  The function then saves and restores that register each time that it is entered.
   Here such a value is stored before each of its calls and loaded after, so it crosses none, and
   the usual path has a shorter prologue.

   It also allocates each loop apart, with moves at the borders.  Measured counts already give the
   loops their due, and most loops make too few trips to repay the moves.  */
#include "passes/registers/registers-gcc.h"

#include "plugin/base/explain.h"
#include "plugin/base/target.h"
#include "plugin/base/temporary-value.h"
#include "plugin/legality/legality.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/cost-model.h"
}

#include <expr.h>

namespace
{

/* Calls that a value may cross, for each entry of the function.  */
const double rare_crossings = 0.3;
/* On x86-64.  */
const size_t preserved_registers = 6;
/* Instructions of hot text, for a store or a load.  Most go to the function's cold part.  */
const double save_size = 0.25;

/* Words by which the slots may exceed the registers that the prologue no longer saves.  */
const size_t greatest_deepening = 4;

/* While the current function has ours.  */
std::unique_ptr<temporary_value<ira_region>> chosen_regions;

struct call_site {
    rtx_insn *insn;
    double count;
    std::vector<unsigned> live; /* The integer pseudo-registers that cross it.  */
};

std::vector<unsigned> values_across(rtx_insn *call, bitmap live_after)
{
    std::vector<unsigned> values;
    unsigned number;
    bitmap_iterator i;
    EXECUTE_IF_SET_IN_BITMAP (live_after, FIRST_PSEUDO_REGISTER, number, i) {
        rtx value = regno_reg_rtx[number];
        if (SCALAR_INT_MODE_P(GET_MODE(value)) &&
            known_le(GET_MODE_SIZE(GET_MODE(value)), unsigned(UNITS_PER_WORD)) &&
            value != pic_offset_table_rtx && !reg_set_p(value, call))
            values.push_back(number);
    }
    return values;
}

std::vector<call_site> find_calls()
{
    df_analyze();
    std::vector<call_site> calls;
    auto_bitmap live;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        bitmap_copy(live, df_get_live_out(bb));
        df_simulate_initialize_backwards(bb, live);
        rtx_insn *insn;
        FOR_BB_INSNS_REVERSE (bb, insn) {
            if (CALL_P(insn) && !SIBLING_CALL_P(insn))
                calls.push_back({insn, double(executions(bb->count)), values_across(insn, live)});
            df_simulate_one_insn_backwards(bb, insn, live);
        }
    }
    return calls;
}

/* Leaves in each call only the values to save round it.  Returns what that would bring.  */
cost_benefit choose_values(std::vector<call_site> &calls, double entries)
{
    std::vector<double> crossings(max_reg_num());
    for (const call_site &call : calls)
        for (unsigned value : call.live)
            /* A call that ends its block, as one with a handler does, has no place for a load. */
            crossings[value] += control_flow_insn_p(call.insn) ? entries : call.count;
    auto stays = [&](unsigned value) { return crossings[value] >= rare_crossings * entries; };

    size_t needed_before = 0, needed_after = 0, n_slots = 0;
    cost_benefit estimate = {};
    for (call_site &call : calls) {
        size_t all = call.live.size();
        call.live.erase(std::remove_if(call.live.begin(), call.live.end(), stays), call.live.end());
        needed_before = MAX(needed_before, MIN(all, preserved_registers));
        needed_after = MAX(needed_after, MIN(all - call.live.size(), preserved_registers));
        n_slots = MAX(n_slots, call.live.size());
        estimate.growth += 2 * save_size * double(call.live.size());
        estimate.saving -= 2 * call.count * double(call.live.size());
    }
    size_t freed = needed_before - needed_after;
    if (n_slots <= freed + greatest_deepening)
        estimate.saving += 2 * entries * double(freed);
    return estimate;
}

rtx plain_set(rtx_insn *insn)
{
    rtx set = insn && NONJUMP_INSN_P(insn) ? PATTERN(insn) : NULL_RTX;
    return set && GET_CODE(set) == SET && REG_P(SET_DEST(set)) ? set : NULL_RTX;
}

bool loads_argument(rtx_insn *insn)
{
    rtx set = plain_set(insn);
    return set && HARD_REGISTER_P(SET_DEST(set)) && !side_effects_p(SET_SRC(set));
}

bool takes_result(rtx_insn *insn)
{
    rtx set = plain_set(insn);
    return set && !HARD_REGISTER_P(SET_DEST(set)) && REG_P(SET_SRC(set)) &&
           HARD_REGISTER_P(SET_SRC(set));
}

/* Outside the moves of the arguments and the result, whose registers are then free.  No move
   belongs to two calls, so one's loads come before the next one's stores.  */
void save_round(const call_site &call, std::vector<rtx> &slots)
{
    rtx_insn *first = call.insn, *last = call.insn;
    while (loads_argument(prev_nonnote_nondebug_insn_bb(first)))
        first = prev_nonnote_nondebug_insn_bb(first);
    while (takes_result(next_nonnote_nondebug_insn_bb(last)))
        last = next_nonnote_nondebug_insn_bb(last);
    for (size_t i = 0; i < call.live.size(); i++) {
        if (i == slots.size())
            slots.push_back(assign_stack_local(word_mode, UNITS_PER_WORD, 0));
        rtx value = regno_reg_rtx[call.live[i]];
        rtx slot = adjust_address_nv(slots[i], GET_MODE(value), 0);
        emit_insn_before(gen_move_insn(copy_rtx(slot), value), first);
        emit_insn_after(gen_move_insn(value, copy_rtx(slot)), last);
    }
}

void save_round_rare_calls()
{
    double entries = double(executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count));
    cost_benefit at_best = {2 * entries * preserved_registers, 1, 0};
    if (!can_share_save_slots() || !is_profitable(&at_best, effective_weight()))
        return;
    std::vector<call_site> calls = find_calls();
    cost_benefit estimate = choose_values(calls, entries);
    if (!is_profitable(&estimate, effective_weight()))
        return;
    explain(DECL_SOURCE_LOCATION(current_function_decl),
            "saved values round the rare calls of '%s' (%.1f instructions fewer a call)",
            display_name(current_function_decl).c_str(), estimate.saving / entries);
    std::vector<rtx> slots;
    for (const call_site &call : calls)
        save_round(call, slots);
}

} // namespace

bool helps_allocation()
{
    return has_counts_for_speed() && target_is_x86_64();
}

unsigned prepare_allocation()
{
    /* The saves need pseudo-registers, and a frame that can still grow.  */
    gcc_assert(can_create_pseudo_p() && !chosen_regions);
    if (!global_options_set.x_flag_ira_region)
        chosen_regions =
            std::make_unique<temporary_value<ira_region>>(flag_ira_region, IRA_REGION_ONE);
    save_round_rare_calls();
    return 0;
}

unsigned finish_allocation()
{
    chosen_regions.reset();
    return 0;
}
