/* A call may change the delta: by fork, or by moving a fibre to another thread.  So the base is
   found again between a call and the next counter.  It starts out being found straight after each
   call, and is then put off, block by block, wherever that is expected to cost no more.  */
#include "plugin/instrument/deltas.h"

#include "plugin/base/arguments.h"
#include "plugin/base/driver.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/increments.h"
#include "plugin/instrument/runtime-calls.h"
#include "plugin/legality/legality.h"

namespace
{

enum {
    PAGE_DECL,
    DELTA_DECL,
    N_DECLS
};

/* The base is not carried into a block with more predecessors.  GCC's def-use chains would link
   each of their definitions to each use beyond, which for a switch in a loop is quadratic.  */
const unsigned widest_join = 400;

tree runtime_decls[N_DECLS];

const ggc_root_tab delta_roots[] = {
    {runtime_decls, N_DECLS, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB};

/* By DECL_UID.  GCC compiles callees first.  */
std::set<unsigned> keep_delta;

tree runtime_variable(int which, const char *name)
{
    if (!runtime_decls[which]) {
        runtime_decls[which] =
            build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), sizetype);
        make_runtime_symbol(runtime_decls[which]);
    }
    return runtime_decls[which];
}

bool is_own_assembly(const gasm *assembly)
{
    return strstr(gimple_asm_string(assembly), "call __arcprof_") || is_fused_increment(assembly);
}

/* A leaf cannot come back to this unit, as another fibre would.  But it may fork.  */
bool is_plain_routine(tree callee, int flags)
{
    for (const char *name : {"fork", "_Fork", "forkpty", "daemon", "clone", "__clone", "syscall"})
        if (DECL_NAME(callee) && id_equal(DECL_NAME(callee), name))
            return false;
    return flags & ECF_LEAF || DECL_IS_REPLACEABLE_OPERATOR(callee);
}

bool may_change_delta(gimple *stmt)
{
    if (const gasm *assembly = dyn_cast<gasm *>(stmt))
        return may_not_come_back(assembly) && !is_own_assembly(assembly);
    if (!is_gimple_call(stmt) || gimple_call_internal_p(stmt))
        return false;
    int flags = gimple_call_flags(stmt);
    tree callee = gimple_call_fndecl(stmt);
    if (flags & ECF_RETURNS_TWICE)
        return true;
    if (flags & (ECF_CONST | ECF_PURE) || (callee && is_plain_routine(callee, flags)))
        return false;
    return !callee || !keep_delta.count(DECL_UID(callee)) || !decl_binds_to_current_def_p(callee);
}

tree append(gimple_seq *code, tree type, tree_code operation, tree first, tree second = NULL_TREE)
{
    tree result = make_ssa_name(type);
    gimple_seq_add_stmt(code, gimple_build_assign(result, operation, first, second));
    return result;
}

/* The word that is this thread's delta if it is odd.  */
tree load_word(gimple_seq *code)
{
    tree address = append(code, sizetype, VAR_DECL, runtime_variable(PAGE_DECL, "__arcprof_page"));
    if (!thread_address_space()) {
        vec<tree, va_gc> *outputs = nullptr;
        tree pointer = make_ssa_name(sizetype);
        vec_safe_push(outputs, asm_operand("=r", pointer));
        gasm *read =
            gimple_build_asm_vec(thread_pointer_assembly(), nullptr, outputs, nullptr, nullptr);
        gimple_asm_set_volatile(read, true);
        SSA_NAME_DEF_STMT(pointer) = read;
        gimple_seq_add_stmt(code, read);
        address = append(code, sizetype, PLUS_EXPR, address, pointer);
    }
    tree type = build_qualified_type(sizetype, ENCODE_QUAL_ADDR_SPACE(thread_address_space()));
    tree pointer_type = build_pointer_type_for_mode(type, ptr_mode, true);
    address = append(code, pointer_type, NOP_EXPR, address);
    return append(code, sizetype, MEM_REF,
                  build2(MEM_REF, type, address, build_zero_cst(pointer_type)));
}

tree ask_runtime(gimple_seq *code)
{
    /* One reference in this model makes the loader give the module static TLS.  */
    if (arguments.counters == COUNTERS_TLS && may_be_shared()) {
        tree word = runtime_variable(DELTA_DECL, "__arcprof_delta");
        set_decl_tls_model(word, TLS_MODEL_INITIAL_EXEC);
        vec<tree, va_gc> *inputs = nullptr;
        vec_safe_push(inputs, asm_operand("r", append(code, sizetype, VAR_DECL, word)));
        gasm *use = gimple_build_asm_vec("", inputs, nullptr, nullptr, nullptr);
        gimple_asm_set_volatile(use, true);
        gimple_seq_add_stmt(code, use);
    }
    tree delta = make_ssa_name(sizetype);
    gimple_seq_add_stmt(code,
                        target_is_x86_64()
                            ? build_preserving_call("__arcprof_find_delta_preserving", {}, delta)
                            : build_runtime_call("__arcprof_find_delta", {}, delta));
    return delta;
}

void set_base(gimple_seq *code, tree base, tree counters, tree delta)
{
    gimple_seq_add_stmt(
        code, gimple_build_assign(base, POINTER_PLUS_EXPR, build_fold_addr_expr(counters), delta));
}

/* The same instructions as GCC would choose, but it would copy the base and keep the two addresses
   in registers across calls.  */
gcond *read_base_on_x86_64(gimple_seq *code, tree base, tree counters)
{
    tree results[] = {make_ssa_name(ptr_type_node), make_ssa_name(sizetype),
                      make_ssa_name(unsigned_char_type_node)};
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
    vec_safe_push(outputs, asm_operand("=&r", results[0]));
    vec_safe_push(outputs, asm_operand("=&r", results[1]));
    vec_safe_push(outputs, asm_operand("=@ccz", results[2]));
    vec_safe_push(inputs, asm_operand("m", runtime_variable(PAGE_DECL, "__arcprof_page")));
    vec_safe_push(inputs, asm_operand("m", array_element(counters, 0)));
    gasm *read = gimple_build_asm_vec("mov{q}\t{%3, %1|%1, %3}\n\tlea{q}\t{%4, %0|%0, %4}\n\t"
                                      "add{q}\t{%%fs:(%1), %0|%0, fs:[%1]}\n\t"
                                      "test{b}\t{$1, %b0|%b0, 1}",
                                      inputs, outputs, nullptr, nullptr);
    gimple_asm_set_volatile(read, true);
    for (tree result : results)
        SSA_NAME_DEF_STMT(result) = read;
    gimple_seq_add_stmt(code, read);
    gimple_seq_add_stmt(code, gimple_build_assign(base, results[0]));
    return gimple_build_cond(NE_EXPR, results[2], build_zero_cst(unsigned_char_type_node),
                             NULL_TREE, NULL_TREE);
}

/* Returns a test for the word's having been no delta.  */
gcond *read_base(gimple_seq *code, tree base, tree counters)
{
    if (target_is_x86_64())
        return read_base_on_x86_64(code, base, counters);
    tree word = load_word(code);
    set_base(code, base, counters, word);
    return gimple_build_cond(EQ_EXPR, append(code, sizetype, BIT_AND_EXPR, word, size_one_node),
                             size_zero_node, NULL_TREE, NULL_TREE);
}

/* In place of MARK.  */
void find_base(gimple *mark, tree base, tree counters)
{
    gimple_seq fast = nullptr, slow = nullptr;
    set_base(&slow, base, counters, ask_runtime(&slow));
    gimple_stmt_iterator position = gsi_for_stmt(mark);
    if (thread_address_space() || thread_pointer_assembly()) {
        gcond *failed = read_base(&fast, base, counters);
        gsi_insert_seq_before(&position, fast, GSI_SAME_STMT);
        position = gsi_last_bb(
            insert_cond_bb(gimple_bb(mark), mark, failed, profile_probability::very_unlikely()));
    }
    gsi_insert_seq_after(&position, slow, GSI_NEW_STMT);
    position = gsi_for_stmt(mark);
    gsi_remove(&position, true);
}

enum base_event {
    NO_EVENT,
    BASE_USED,
    BASE_LOST
};

/* Decides for each block whether the base is known as it starts.  */
class base_plan
{
  public:
    explicit base_plan(hash_set<gimple *> &uses)
        : m_first(last_basic_block_for_fn(cfun)), m_last(m_first), m_known(m_first.size())
    {
        basic_block bb;
        FOR_EACH_BB_FN (bb, cfun)
            for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
                if (uses.contains(gsi_stmt(i)))
                    note(bb, BASE_USED);
                if (may_change_delta(gsi_stmt(i)))
                    note(bb, BASE_LOST);
            }
        find_live_blocks();
        std::vector<int> order(n_basic_blocks_for_fn(cfun));
        order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
        for (bool changed = true; changed;) {
            changed = false;
            for (int index : order)
                if (m_known[index] && is_better_put_off(BASIC_BLOCK_FOR_FN(cfun, index))) {
                    m_known[index] = false;
                    changed = true;
                }
        }
    }

    bool is_known_before(basic_block bb) const
    {
        return m_known[bb->index];
    }

    bool needs_code(edge e) const
    {
        base_event last = m_last[e->src->index];
        return is_known_before(e->dest) &&
               !(last == NO_EVENT ? is_known_before(e->src) : last == BASE_USED);
    }

  private:
    void note(basic_block bb, base_event event)
    {
        m_first[bb->index] = m_first[bb->index] ? m_first[bb->index] : event;
        m_last[bb->index] = event;
    }

    void find_live_blocks()
    {
        std::vector<basic_block> pending;
        basic_block bb;
        FOR_EACH_BB_FN (bb, cfun)
            if (m_first[bb->index] == BASE_USED)
                pending.push_back(bb);
        while (!pending.empty()) {
            bb = pending.back();
            pending.pop_back();
            if (m_known[bb->index] || bb == ENTRY_BLOCK_PTR_FOR_FN(cfun) ||
                bb_has_abnormal_pred(bb) || bb_has_eh_pred(bb))
                continue;
            m_known[bb->index] = true;
            for (edge e : bb->preds)
                if (m_first[e->src->index] == NO_EVENT)
                    pending.push_back(e->src);
        }
    }

    /* With a little for the code itself.  */
    static double cost_at(profile_count count)
    {
        profile_count entries = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
        return 0.001 + (count.initialized_p() && entries.nonzero_p()
                            ? count.to_sreal_scale(entries).to_double()
                            : 1);
    }

    bool is_better_put_off(basic_block bb) const
    {
        if (EDGE_COUNT(bb->preds) > widest_join)
            return true;
        double now = 0, later = m_first[bb->index] == BASE_USED ? cost_at(bb->count) : 0;
        bool is_always_lost = true;
        for (edge e : bb->preds) {
            if (needs_code(e) && e->src != ENTRY_BLOCK_PTR_FOR_FN(cfun) && !can_redirect(e))
                return true;
            now += needs_code(e) ? cost_at(e->count()) : 0;
            is_always_lost &= needs_code(e);
        }
        unsigned n_places = 0;
        for (edge e : bb->succs)
            if (m_first[bb->index] == NO_EVENT && is_known_before(e->dest)) {
                later += cost_at(e->count());
                n_places++;
            }
        return later < now || (is_always_lost && n_places <= 1);
    }

    std::vector<base_event> m_first, m_last;
    std::vector<bool> m_known;
};

} // namespace

void define_base(tree base, tree counters, hash_set<gimple *> &uses)
{
    base_plan plan(uses);
    std::vector<gimple *> marks;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        for (edge e : bb->preds)
            if (plan.needs_code(e)) {
                marks.push_back(gimple_build_nop());
                gsi_insert_on_edge(e, marks.back());
            }
        bool is_known = plan.is_known_before(bb);
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
            if (uses.contains(gsi_stmt(i)) && !std::exchange(is_known, true)) {
                marks.push_back(gimple_build_nop());
                gsi_insert_before(&i, marks.back(), GSI_SAME_STMT);
            }
            is_known &= !may_change_delta(gsi_stmt(i));
        }
    }
    gsi_commit_edge_inserts();
    free_dominance_info(CDI_DOMINATORS);
    /* Splitting a block moves all that follows, so the last comes first.  */
    std::for_each(marks.rbegin(), marks.rend(),
                  [&](gimple *mark) { find_base(mark, base, counters); });
}

void note_effect_on_delta()
{
    if (!any_statement(may_change_delta))
        keep_delta.insert(DECL_UID(current_function_decl));
}

void register_delta_callbacks()
{
    register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                      const_cast<ggc_root_tab *>(delta_roots));
}
