/* Making a clone, and the guard that leads to it:

       f(x, y) { if (x == 8) return f.x_8(x, y); ... }

   The guard is inside the function, so it serves callers in every unit, and a definition that
   interposes the function replaces the guard too.  */
#include "passes/specialize/clone-gcc.h"

#include "passes/fast-form-gcc.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/legality/frames.h"
#include "plugin/legality/warnings.h"
#include "plugin/record/flow.h"
#include "plugin/record/slices.h"
#include "plugin/use/function-rank.h"

extern "C" {
#include "passes/cost-model.h"
#include "passes/specialize/specialize.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
}

namespace
{

/* Instructions.  A larger clone, or one with a loop, would gain nothing by going back into its
   guard, whose frame would then have to suit both bodies.  */
const uint64_t greatest_inlined_clone = 40;
/* Counts are read relative to the entry's, as without a profile they have no other scale.  */
const double entry_count = 1 << 20;
/* On that scale, so that it fits in 64 bits.  */
const double greatest_count = 1e18;

/* GCC's folder passes no context to value_of.  */
hash_map<tree, tree> *known_values;

tree value_of(tree name)
{
    tree *known = known_values->get(name);
    return known ? *known : name;
}

/* The edge that STMT takes given the known values, or null.  */
edge decided_edge(gimple *stmt)
{
    tree outcome = NULL_TREE;
    if (const gcond *test = dyn_cast<gcond *>(stmt))
        outcome = fold_binary(gimple_cond_code(test), boolean_type_node,
                              value_of(gimple_cond_lhs(test)), value_of(gimple_cond_rhs(test)));
    else if (const gswitch *selection = dyn_cast<gswitch *>(stmt))
        outcome = value_of(gimple_switch_index(selection));
    return outcome && TREE_CODE(outcome) == INTEGER_CST ? find_taken_edge(gimple_bb(stmt), outcome)
                                                        : nullptr;
}

void find_dead_edges(const clone_plan &plan, hash_set<edge> *dead)
{
    hash_map<tree, tree> known;
    known_values = &known;
    std::vector<tree> values;
    for (const fixed_parameter &fixed : plan.fixed)
        if (tree value = ssa_default_def(cfun, fixed.parameter)) {
            values.push_back(value);
            known.put(value, fixed.value);
        }
    slice slice = slice_from(values);
    for (size_t i = values.size(); i < slice.constants.size(); i++)
        if (tree value =
                gimple_fold_stmt_to_constant(SSA_NAME_DEF_STMT(slice.constants[i]), value_of))
            known.put(slice.constants[i], value);
    for (const auto &use : slice.uses)
        if (edge taken = decided_edge(use.first))
            for (edge e : taken->src->succs)
                if (e != taken)
                    dead->add(e);
    known_values = nullptr;
}

/* The current function's counts, and the clone's share of them.  */
class divided_counts
{
  public:
    explicit divided_counts(const clone_plan &plan);
    ~divided_counts()
    {
        record_free(&m_record);
    }
    divided_counts(const divided_counts &) = delete;

    uint64_t size() const
    {
        return graph_size(&m_record.graph);
    }
    profile_probability guard_probability() const
    {
        return probability_of(m_block_shares[GRAPH_ENTRY]);
    }
    void set_clones_counts() const;
    void set_originals_counts() const;

  private:
    struct record m_record = {};
    flow_map m_map;
    std::vector<profile_count> m_counts;
    std::vector<double> m_block_shares, m_arc_shares;
};

divided_counts::divided_counts(const clone_plan &plan)
{
    read_flow(&m_record, &m_map);
    graph *graph = &m_record.graph;
    hash_set<edge> dead_edges;
    find_dead_edges(plan, &dead_edges);
    std::unique_ptr<bool[]> dead(new bool[graph->n_arcs]);
    profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        profile_count count = m_map.arcs[a]->count();
        if (count.initialized_p() && entry.nonzero_p())
            graph->arcs[a].count =
                MIN(count.to_sreal_scale(entry).to_double() * entry_count, greatest_count);
        dead[a] = dead_edges.contains(m_map.arcs[a]);
    }
    for (basic_block bb : m_map.blocks)
        m_counts.push_back(bb->count);
    m_block_shares.resize(graph->n_blocks);
    m_arc_shares.resize(graph->n_arcs);
    divide_counts(graph, plan.share, dead.get(), m_block_shares.data(), m_arc_shares.data());
}

void divided_counts::set_clones_counts() const
{
    for (size_t b = 0; b < m_counts.size(); b++)
        m_map.blocks[b]->count = m_counts[b].apply_probability(probability_of(m_block_shares[b]));
}

void divided_counts::set_originals_counts() const
{
    const graph &graph = m_record.graph;
    std::vector<double> outflow(graph.n_blocks);
    std::vector<bool> decided(graph.n_blocks);
    for (uint32_t a = 0; a < graph.n_arcs; a++) {
        uint32_t from = graph.arcs[a].from;
        outflow[from] += graph.arcs[a].count * (1 - m_arc_shares[a]);
        if (m_arc_shares[a] != m_block_shares[from] && graph.arcs[a].count > 0)
            decided[from] = true;
    }
    for (uint32_t a = 0; a < graph.n_arcs; a++)
        if (uint32_t from = graph.arcs[a].from)
            if (decided[from] && graph.arcs[a].count > 0)
                m_map.arcs[a]->probability =
                    probability_of(graph.arcs[a].count * (1 - m_arc_shares[a]) / outflow[from]);
    for (size_t b = GRAPH_FIRST_BLOCK; b < m_counts.size(); b++)
        m_map.blocks[b]->count =
            m_counts[b].apply_probability(probability_of(1 - m_block_shares[b]));
    m_map.blocks[GRAPH_ENTRY]->count = m_counts[GRAPH_ENTRY];
    m_map.blocks[GRAPH_EXIT]->count = m_counts[GRAPH_EXIT];
}

std::string describe(const clone_plan &plan, const char *equals, const char *separator)
{
    std::string text;
    for (const fixed_parameter &fixed : plan.fixed) {
        text += (text.empty() ? "" : separator) +
                std::string(IDENTIFIER_POINTER(DECL_NAME(fixed.parameter))) + equals;
        if (TREE_CODE(fixed.value) == ADDR_EXPR)
            text += IDENTIFIER_POINTER(DECL_NAME(TREE_OPERAND(fixed.value, 0)));
        else if (tree_int_cst_sgn(fixed.value) < 0)
            text += std::to_string(tree_to_shwi(fixed.value));
        else
            text += std::to_string(tree_to_uhwi(fixed.value));
    }
    return text;
}

/* The demangler takes only small letters, digits and underscores after a dot.  */
std::string clone_suffix(const clone_plan &plan)
{
    std::string suffix;
    for (char c : describe(plan, "_", "_"))
        suffix += c == '-' ? "minus_" : std::string(1, ISALNUM(c) ? TOLOWER(c) : '_');
    return suffix;
}

unsigned position_of(tree parameter)
{
    gcc_assert(TREE_CODE(parameter) == PARM_DECL);
    return list_length(DECL_ARGUMENTS(DECL_CONTEXT(parameter))) - list_length(parameter);
}

cgraph_node *copy_with_constants(const clone_plan &plan)
{
    vec<ipa_replace_map *, va_gc> *replacements = nullptr;
    for (const fixed_parameter &fixed : plan.fixed) {
        ipa_replace_map *replacement = ggc_cleared_alloc<ipa_replace_map>();
        replacement->parm_num = position_of(fixed.parameter);
        replacement->new_tree = fixed.value;
        vec_safe_push(replacements, replacement);
    }
    return plan.node->create_version_clone_with_body(vNULL, replacements, nullptr, nullptr, nullptr,
                                                     clone_suffix(plan).c_str());
}

void finish_clone(cgraph_node *clone, const clone_plan &plan)
{
    function_scope scope(clone);
    mark_as_clone(clone->decl);
    share_rank(clone, plan.node);
    bool calls_itself = plan.node->get_availability() > AVAIL_INTERPOSABLE;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
            silence(gsi_stmt(i));
            gcall *call = dyn_cast<gcall *>(gsi_stmt(i));
            if (call && calls_itself && gimple_call_fndecl(call) == plan.node->decl &&
                passes_same_values(call, plan)) {
                gimple_call_set_fndecl(call, clone->decl);
                update_stmt(call);
            }
        }
    clone->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count.ipa();
    finish_function_edits();
}

tree entry_value(gimple_seq *code, tree parameter)
{
    if (is_gimple_reg(parameter))
        return get_or_create_ssa_default_def(cfun, parameter);
    if (!is_gimple_reg_type(TREE_TYPE(parameter)))
        return parameter;
    tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(parameter)));
    gimple_seq_add_stmt(code, gimple_build_assign(value, parameter));
    return value;
}

/* A narrow integer travels as an int; and a float, to an old-style definition, as a double.  */
tree as_passed(gimple_seq *code, tree parameter)
{
    tree value = entry_value(code, parameter), type = DECL_ARG_TYPE(parameter);
    return type && is_gimple_reg_type(type) ? gimple_convert(code, type, value) : value;
}

/* Calls CLONE with the current function's arguments, and returns what it returns.  */
gimple_seq build_clone_call(cgraph_node *clone)
{
    gimple_seq code = nullptr;
    auto_vec<tree> values;
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter))
        values.safe_push(as_passed(&code, parameter));
    gcall *call = gimple_build_call_vec(clone->decl, values);
    gimple_seq_add_stmt_without_update(&code, call);

    tree result = DECL_RESULT(cfun->decl), type = TREE_TYPE(result), returned = NULL_TREE;
    if (DECL_BY_REFERENCE(result)) {
        returned = get_or_create_ssa_default_def(cfun, result);
        gimple_call_set_lhs(call, build_simple_mem_ref(returned));
        gimple_call_set_return_slot_opt(call, true);
    } else if (!VOID_TYPE_P(type)) {
        bool in_memory = aggregate_value_p(result, TREE_TYPE(cfun->decl));
        returned = is_gimple_reg_type(type) ? make_ssa_name(TYPE_MAIN_VARIANT(type))
                   : in_memory              ? result
                                            : create_tmp_var(type);
        gimple_call_set_lhs(call, returned);
        gimple_call_set_return_slot_opt(call, returned == result);
        if (in_memory && returned != result) {
            gimple_seq_add_stmt(&code, gimple_build_assign(result, returned));
            returned = result;
        }
    }
    gimple_seq_add_stmt(&code, gimple_build_return(returned));
    return code;
}

gimple_seq build_guard(const clone_plan &plan)
{
    gimple_seq code = nullptr;
    tree holds = boolean_true_node;
    for (const fixed_parameter &fixed : plan.fixed) {
        tree value = entry_value(&code, fixed.parameter);
        tree equal = gimple_build(&code, EQ_EXPR, boolean_type_node, value,
                                  gimple_convert(&code, TREE_TYPE(value), fixed.value));
        holds = gimple_build(&code, BIT_AND_EXPR, boolean_type_node, holds, equal);
    }
    return end_with_test(code, NE_EXPR, holds, boolean_false_node);
}

void fill_block(basic_block bb, gimple_seq code)
{
    gimple_seq_set_location(code, DECL_SOURCE_LOCATION(cfun->decl));
    for (gimple_stmt_iterator i = gsi_start(code); !gsi_end_p(i); gsi_next(&i))
        gimple_set_block(gsi_stmt(i), DECL_INITIAL(cfun->decl));
    gimple_stmt_iterator end = gsi_last_bb(bb);
    gsi_insert_seq_after(&end, code, GSI_NEW_STMT);
}

void insert_guard(const clone_plan &plan, cgraph_node *clone, profile_probability holds)
{
    basic_block guard = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    fill_block(guard, build_guard(plan));
    edge other_values = single_succ_edge(guard);
    other_values->flags = EDGE_FALSE_VALUE;
    other_values->probability = holds.invert();

    basic_block to_clone = create_empty_bb(guard);
    add_bb_to_loop(to_clone, guard->loop_father);
    fill_block(to_clone, build_clone_call(clone));
    make_edge(guard, to_clone, EDGE_TRUE_VALUE)->probability = holds;
    make_single_succ_edge(to_clone, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    to_clone->count = guard->count.apply_probability(holds);
    mark_virtual_operands_for_renaming(cfun);
}

bool is_real_call(gimple *stmt)
{
    return is_gimple_call(stmt) &&
           (gimple_vuse(stmt) || !gimple_inexpensive_call_p(as_a<gcall *>(stmt)));
}

} // namespace

bool passes_same_values(const gcall *call, const clone_plan &plan)
{
    return std::all_of(plan.fixed.begin(), plan.fixed.end(), [&](const fixed_parameter &fixed) {
        unsigned position = position_of(fixed.parameter);
        return position < gimple_call_num_args(call) &&
               operand_equal_p(gimple_call_arg(call, position), fixed.value);
    });
}

void make_clone(const clone_plan &plan)
{
    function_scope scope(plan.node);
    finish_function_edits();
    divided_counts counts(plan);
    counts.set_clones_counts();
    cgraph_node *clone = copy_with_constants(plan);
    gcc_assert(clone);
    counts.set_originals_counts();
    finish_clone(clone, plan);
    /* What its callees would bring to the guard's function could not be silenced there.  */
    if (counts.size() > greatest_inlined_clone || number_of_loops(cfun) > 1 ||
        any_statement(is_real_call))
        DECL_UNINLINABLE(clone->decl) = 1;
    /* In a caller the jump to the clone would be a call, with both frames on the stack.  */
    if (has_large_frame())
        DECL_UNINLINABLE(plan.node->decl) = 1;
    insert_guard(plan, clone, counts.guard_probability());
    finish_function_edits();
    explain_in(plan.node->decl, DECL_SOURCE_LOCATION(plan.node->decl),
               "specialised '%s' for %s (%s) as '%s'", display_name(plan.node->decl).c_str(),
               describe(plan, "=", " ").c_str(), plan.evidence.c_str(),
               assembler_name(clone->decl));
}
