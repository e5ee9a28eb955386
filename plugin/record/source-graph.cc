#include "plugin/record/source-graph.h"

#include "plugin/base/ir.h"
#include "plugin/record/source.h"

namespace
{

/* Blocks.  Past this a search gives up, and two steps are not known to run equally often.  */
const unsigned walk_limit = 200;
/* So many steps of arithmetic are seldom all optimised away.  */
const unsigned substantial_steps = 5;

std::map<unsigned, std::shared_ptr<source_graph>> source_graphs;

std::string brief_name(tree decl)
{
    tree scope = DECL_CONTEXT(decl);
    tree type = scope && RECORD_OR_UNION_TYPE_P(scope) ? TYPE_IDENTIFIER(scope) : NULL_TREE;
    if (DECL_LAMBDA_FUNCTION_P(decl) || !DECL_NAME(decl))
        return "{lambda}";
    std::string name = IDENTIFIER_POINTER(DECL_NAME(decl));
    if (!type || IDENTIFIER_ANON_P(type))
        return name;
    std::string owner = IDENTIFIER_POINTER(type);
    return owner + "::" +
           (DECL_CXX_CONSTRUCTOR_P(decl)  ? owner
            : DECL_CXX_DESTRUCTOR_P(decl) ? "~" + owner
            : name.back() == ' '          ? "operator" /* A conversion has no name of its own.  */
                                          : name);
}

bool is_on_line(location_t a, location_t b)
{
    expanded_location first = expand_location(a), second = expand_location(b);
    return first.line == second.line && first.file == second.file;
}

class graph_reader
{
  public:
    explicit graph_reader(source_graph &graph)
        : m_graph(graph), m_blocks(last_basic_block_for_fn(cfun))
    {
    }
    void read();

  private:
    struct block_facts {
        uint32_t first_step = no_step, last_step = no_step;
        bool has_call = false, last_step_calls = false;
    };

    uint32_t add_step(location_t location, uint32_t dominator, step_relation relation);
    void add_first_step(basic_block bb);
    void read_block(basic_block bb);
    void note_location(location_t location, uint32_t step);
    step_relation relation_of(basic_block bb, basic_block bound) const;
    void find_substantial_steps();

    source_graph &m_graph;
    std::vector<block_facts> m_blocks;
};

uint32_t graph_reader::add_step(location_t location, uint32_t dominator, step_relation relation)
{
    m_graph.steps.push_back(
        {location, dominator, dominator, relation, 1, true, false, {dominator}});
    return m_graph.steps.size() - 1;
}

/* BB runs as often as BOUND if every way from there comes to it before leaving or going round.  */
step_relation graph_reader::relation_of(basic_block bb, basic_block bound) const
{
    bool passes_call = m_blocks[bound->index].last_step_calls;
    std::set<basic_block> seen = {bb};
    for (std::vector<basic_block> pending = {bound}; !pending.empty();) {
        basic_block at = pending.back();
        pending.pop_back();
        bool goes_on = false;
        for (edge e : at->succs) {
            if (e->flags & EDGE_EH)
                continue;
            goes_on = true;
            if (e->dest == bound || e->dest->index == EXIT_BLOCK || seen.size() > walk_limit ||
                !dominated_by_p(CDI_DOMINATORS, e->dest, bound))
                return STEP_AT_MOST;
            if (seen.insert(e->dest).second) {
                pending.push_back(e->dest);
                passes_call |= m_blocks[e->dest->index].has_call;
            }
        }
        if (!goes_on)
            return STEP_AT_MOST;
    }
    return passes_call ? STEP_EQUAL_IF_CALLS_RETURN : STEP_EQUAL;
}

void graph_reader::add_first_step(basic_block bb)
{
    basic_block dominator = get_immediate_dominator(CDI_DOMINATORS, bb), bound = dominator;
    bool is_in_cycle =
        bb->loop_father->header == bb || (bb->flags & BB_IRREDUCIBLE_LOOP && !single_pred_p(bb));
    while (bound && bound->loop_father != bb->loop_father)
        bound = get_immediate_dominator(CDI_DOMINATORS, bound);
    bool is_bounded = bound && !is_in_cycle;
    bool is_thrown_to = bb_has_eh_pred(bb);
    add_step(UNKNOWN_LOCATION, m_blocks[dominator->index].last_step,
             is_bounded && !is_thrown_to ? relation_of(bb, bound) : STEP_AT_MOST);
    m_graph.steps.back().bound = is_bounded ? m_blocks[bound->index].last_step : no_step;
    m_graph.steps.back().is_arm = single_pred_p(bb) && !is_thrown_to;
}

/* The parts of "a && b" or of a macro may share a location.  The first stands for them all, if it
   bounds the others.  */
void graph_reader::note_location(location_t location, uint32_t step)
{
    uint32_t &number = m_graph.step_numbers.emplace(location, step).first->second;
    for (unsigned n = 0; step != no_step && step > number && n < walk_limit; n++)
        step = m_graph.steps[step].bound;
    number = step == number ? number : no_step;
}

void graph_reader::read_block(basic_block bb)
{
    add_first_step(bb);
    uint32_t step = m_blocks[bb->index].first_step = m_graph.steps.size() - 1;
    bool calls = false;
    auto following = [&] { return calls ? STEP_EQUAL_IF_CALLS_RETURN : STEP_EQUAL; };
    for (gimple_stmt_iterator i = gsi_after_labels(bb); !gsi_end_p(i); gsi_next(&i)) {
        gimple *stmt = gsi_stmt(i);
        location_t location = get_pure_location(gimple_location(stmt));
        if (is_bookkeeping(stmt) && gimple_code(stmt) != GIMPLE_PREDICT)
            continue;
        if (location > BUILTINS_LOCATION) {
            if (m_graph.steps[step].location == UNKNOWN_LOCATION && !calls)
                m_graph.steps[step].location = location;
            if (!is_on_line(m_graph.steps[step].location, location)) {
                step = add_step(location, step, following());
                calls = false;
            }
            note_location(location, step);
            if (tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE)
                m_graph.calls.push_back({location, DECL_UID(DECL_ORIGIN(callee))});
        }
        calls |= may_not_return(stmt);
        m_graph.steps[step].is_substantial |= is_gimple_call(stmt) || gimple_store_p(stmt);
    }
    m_blocks[bb->index].last_step = step;
    m_blocks[bb->index].last_step_calls = calls;
    uint32_t n_ways = 0;
    for (edge e : bb->succs)
        n_ways += !(e->flags & EDGE_EH);
    m_graph.steps[step].n_ways = n_ways;
    for (edge e : bb->succs) {
        location_t location = get_pure_location(e->goto_locus);
        if (location > BUILTINS_LOCATION && !m_graph.step_numbers.count(location) &&
            !single_pred_p(e->dest))
            note_location(location,
                          add_step(location, step, n_ways == 1 ? following() : STEP_AT_MOST));
    }
}

void graph_reader::find_substantial_steps()
{
    std::vector<uint32_t> sizes(m_graph.steps.size(), 1);
    for (size_t s = m_graph.steps.size() - 1; s > 0; s--) {
        source_step &step = m_graph.steps[s];
        step.is_substantial |= sizes[s] >= substantial_steps;
        sizes[step.dominator] += sizes[s];
        m_graph.steps[step.dominator].is_substantial |= step.is_substantial;
    }
}

void graph_reader::read()
{
    std::vector<int> order(n_basic_blocks_for_fn(cfun));
    order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
    for (int index : order)
        for (gimple_stmt_iterator i = gsi_start_bb(BASIC_BLOCK_FOR_FN(cfun, index)); !gsi_end_p(i);
             gsi_next(&i))
            m_blocks[index].has_call |= may_not_return(gsi_stmt(i));
    m_blocks[ENTRY_BLOCK].last_step =
        add_step(DECL_SOURCE_LOCATION(current_function_decl), no_step, STEP_AT_MOST);
    for (int index : order)
        read_block(BASIC_BLOCK_FOR_FN(cfun, index));
    for (int index : order) {
        std::vector<uint32_t> &before = m_graph.steps[m_blocks[index].first_step].predecessors;
        before.clear();
        for (edge e : BASIC_BLOCK_FOR_FN(cfun, index)->preds)
            before.push_back(m_blocks[e->src->index].last_step);
    }
    find_substantial_steps();
}

/* The function is left as it was, or a build that counts would come to another graph.  */
void read_steps(source_graph &graph)
{
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
    calculate_dominance_info(CDI_DOMINATORS);
    mark_irreducible_loops();
    graph_reader(graph).read();
    loops_state_clear(LOOPS_HAVE_MARKED_IRREDUCIBLE_REGIONS);
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun) {
        bb->flags &= ~BB_IRREDUCIBLE_LOOP;
        for (edge e : bb->succs)
            e->flags &= ~EDGE_IRREDUCIBLE_LOOP;
    }
    if (!had_dominators)
        free_dominance_info(CDI_DOMINATORS);
}

} // namespace

uint32_t source_graph::step_at(location_t location) const
{
    auto found = step_numbers.find(get_pure_location(location));
    return found == step_numbers.end() ? no_step : found->second;
}

const source_graph *source_graph_of(unsigned uid)
{
    auto found = source_graphs.find(uid);
    return found == source_graphs.end() ? nullptr : found->second.get();
}

unsigned note_source_graph()
{
    tree decl = current_function_decl;
    if (DECL_IN_SYSTEM_HEADER(decl))
        return 0;
    auto graph = source_graphs[DECL_UID(decl)] = std::make_shared<source_graph>();
    graph->name = brief_name(decl);
    graph->name_hash = name_hash(assembler_name(decl));
    graph->declaration = DECL_SOURCE_LOCATION(decl);
    graph->end = cfun->function_end_locus;
    if (current_loops && !loops_state_satisfies_p(LOOPS_NEED_FIXUP))
        read_steps(*graph);
    const source_function *origin = source_of_origin(DECL_ORIGIN(decl));
    if (origin && origin->name == assembler_name(decl))
        source_graphs[DECL_UID(DECL_ORIGIN(decl))] = graph;
    return 0;
}
