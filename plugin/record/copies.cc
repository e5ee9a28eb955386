/* Functions are counted after the early optimisations, which delete statements, copy them along
   some paths, and give one location to jumps that they merge.  So the blocks that hold a line's
   statements do not say how often it ran.  The graph of the source does: a step runs whenever any
   that it dominates in its loop does, and as often as one that always leads to it.

   The points of the statements that are left go up the source's dominator tree, and into the
   caller; and then down again, to the steps that run equally often.  */
#include "plugin/record/copies.h"

#include "plugin/base/ir.h"

namespace
{

/* A step with more points is left unknown.  */
const size_t point_limit = 16;
/* Levels of calls that left no code.  A recursion would never end.  */
const unsigned melted_depth_limit = 4;
/* Steps.  The call of a larger function is gone only if it is dead.  */
const size_t melted_size_limit = 8;
/* Blocks, or steps, that are passed in the search for what comes before a jump.  */
const unsigned copy_search_limit = 50;

struct step_evidence {
    bool has_code = false;
    std::set<uint32_t> jumps_from;  /* The steps from which a jump to it was found.  */
    std::vector<basic_block> tests; /* Those that are left of it.  */
    bool is_reached = false;        /* It, or a step that it dominates, has a point.  */
    bool is_firm = false;           /* Its points are not only those of jumps.  */
    uint32_t n_known_arms = 0, known_arm = no_step, unknown_arm = no_step;
};

struct copy_evidence {
    std::vector<step_evidence> steps;
    bool is_direct = true; /* No system header's code lies between it and its caller.  */
    unsigned melted_depth = 0;
    /* How many calls, inlined or not, are left of each in its source.  One in an argument has the
     * location of the outer one.  */
    std::map<std::pair<location_t, const source_graph *>, unsigned> calls_left;
};

class copy_finder
{
  public:
    explicit copy_finder(const flow_map &map);

    void add_call(tree scope, uint32_t block);
    void add_statement(gimple *stmt, counted_point point);
    void add_jump(location_t location, counted_point point);
    std::vector<function_copy> finish();

  private:
    struct place {
        uint32_t copy;
        location_t location;
        bool is_direct;
    };

    place place_of(tree scope, location_t location);
    uint32_t copy_at(tree scope);
    uint32_t add_copy(function_copy copy);
    uint32_t step_at(uint32_t copy, location_t location) const;
    void observe(uint32_t copy, uint32_t step, counted_point point);
    uint32_t last_step(uint32_t copy, basic_block bb) const;
    std::set<uint32_t> code_before(uint32_t copy, uint32_t step) const;
    bool is_empty_join(basic_block bb) const
    {
        return !m_blocks_with_code.count(bb) && EDGE_COUNT(bb->preds) > 1;
    }
    basic_block block_of(counted_point point) const;
    bool implies(counted_point later, counted_point earlier) const;
    void add_point(std::vector<counted_point> &points, counted_point point) const;
    void take_other_ways(const std::vector<basic_block> &tests, const step_count &known,
                         step_count &other) const;
    void go_up(uint32_t copy);
    void go_down(uint32_t copy);
    void add_melted_calls(uint32_t copy);

    const flow_map &m_map;
    std::vector<function_copy> m_copies;
    std::vector<copy_evidence> m_evidence;
    std::map<tree, uint32_t> m_numbers;
    /* For a block and a copy: the step of its last statement there.  */
    std::map<std::pair<basic_block, uint32_t>, uint32_t> m_last_steps;
    std::set<basic_block> m_blocks_with_code;
    std::map<edge, uint32_t> m_arc_numbers;
};

copy_finder::copy_finder(const flow_map &map) : m_map(map)
{
    for (uint32_t a = 0; a < map.arcs.size(); a++)
        m_arc_numbers.emplace(map.arcs[a], a);
    add_copy(
        {NULL_TREE, source_graph_of(DECL_UID(current_function_decl)), 0, UNKNOWN_LOCATION, {}});
    if (!m_copies[0].steps.empty())
        observe(0, 0, {MARK_STATEMENT, GRAPH_ENTRY});
}

uint32_t copy_finder::add_copy(function_copy copy)
{
    copy.steps.resize(copy.graph && optimize ? copy.graph->steps.size() : 0);
    m_evidence.emplace_back();
    m_evidence.back().steps.resize(copy.steps.size());
    m_copies.push_back(std::move(copy));
    return m_copies.size() - 1;
}

/* Code of a system header stands at the call that led to it.  */
copy_finder::place copy_finder::place_of(tree scope, location_t location)
{
    bool is_direct = true;
    tree call = enclosing_call(scope);
    for (; is_system_call(call); call = enclosing_call(BLOCK_SUPERCONTEXT(call))) {
        location = BLOCK_SOURCE_LOCATION(call);
        is_direct = false;
    }
    return {call ? copy_at(call) : 0, get_pure_location(location), is_direct};
}

uint32_t copy_finder::copy_at(tree scope)
{
    auto found = m_numbers.find(scope);
    if (found != m_numbers.end())
        return found->second;
    place call = place_of(BLOCK_SUPERCONTEXT(scope), BLOCK_SOURCE_LOCATION(scope));
    uint32_t copy = add_copy({scope,
                              source_graph_of(DECL_UID(block_ultimate_origin(scope))),
                              call.copy,
                              call.location,
                              {}});
    m_evidence[copy].is_direct = call.is_direct;
    m_evidence[call.copy].calls_left[{call.location, m_copies[copy].graph}] += call.is_direct;
    return m_numbers[scope] = copy;
}

uint32_t copy_finder::step_at(uint32_t copy, location_t location) const
{
    return m_copies[copy].steps.empty() ? no_step : m_copies[copy].graph->step_at(location);
}

basic_block copy_finder::block_of(counted_point point) const
{
    return point.kind == MARK_JUMP ? m_map.arcs[point.index]->src : m_map.blocks[point.index];
}

/* Whether EARLIER runs each time before LATER does.  */
bool copy_finder::implies(counted_point later, counted_point earlier) const
{
    basic_block first = block_of(earlier), second = block_of(later);
    if (earlier.kind == MARK_JUMP)
        return earlier == later;
    if (first == second)
        return later.kind == MARK_JUMP || later.kind >= earlier.kind;
    return dominated_by_p(CDI_DOMINATORS, second, first) &&
           (first->loop_father == second->loop_father ||
            flow_loop_nested_p(second->loop_father, first->loop_father));
}

void copy_finder::add_point(std::vector<counted_point> &points, counted_point point) const
{
    if (std::any_of(points.begin(), points.end(),
                    [&](counted_point other) { return implies(point, other); }))
        return;
    points.erase(std::remove_if(points.begin(), points.end(),
                                [&](counted_point other) { return implies(other, point); }),
                 points.end());
    if (points.size() <= point_limit)
        points.push_back(point);
}

void copy_finder::observe(uint32_t copy, uint32_t step, counted_point point)
{
    if (step == no_step)
        return;
    add_point(m_copies[copy].steps[step].points, point);
    m_copies[copy].steps[step].state = step_count::KNOWN;
    m_evidence[copy].steps[step].is_firm |= point.kind != MARK_JUMP;
}

/* For a callee whose own steps are not followed.  */
void copy_finder::add_call(tree scope, uint32_t block)
{
    place call = place_of(BLOCK_SUPERCONTEXT(scope), BLOCK_SOURCE_LOCATION(scope));
    bool is_followed = !is_system_call(scope) && !m_copies[copy_at(scope)].steps.empty();
    if (call.is_direct && !is_followed)
        observe(call.copy, step_at(call.copy, call.location), {MARK_STATEMENT, block});
}

void copy_finder::add_statement(gimple *stmt, counted_point point)
{
    place at = place_of(LOCATION_BLOCK(gimple_location(stmt)), gimple_location(stmt));
    if (at.is_direct)
        observe(at.copy, step_at(at.copy, at.location), point);
    if (at.is_direct && is_gimple_call(stmt) && gimple_call_fndecl(stmt))
        m_evidence[at.copy].calls_left[{
            at.location, source_graph_of(DECL_UID(DECL_ORIGIN(gimple_call_fndecl(stmt))))}]++;
    m_blocks_with_code.insert(gimple_bb(stmt));
    for (bool is_own = at.is_direct;; is_own = false) {
        uint32_t step = step_at(at.copy, at.location);
        if (step != no_step) {
            m_last_steps[{gimple_bb(stmt), at.copy}] = step;
            m_evidence[at.copy].steps[step].has_code = true;
            if (is_own && is_test(stmt))
                m_evidence[at.copy].steps[step].tests.push_back(gimple_bb(stmt));
        }
        if (at.copy == 0)
            break;
        at = {m_copies[at.copy].caller, m_copies[at.copy].call, false};
    }
}

/* The step of the copy's last code before the end of BB; or the first, if there is none.  */
uint32_t copy_finder::last_step(uint32_t copy, basic_block bb) const
{
    for (unsigned n = 0; bb && n < copy_search_limit;
         n++, bb = get_immediate_dominator(CDI_DOMINATORS, bb)) {
        auto found = m_last_steps.find({bb, copy});
        if (found != m_last_steps.end())
            return found->second;
    }
    return 0;
}

/* The last steps with code on the ways to STEP.  None if a test on those ways has gone, as one jump
 * may then stand for both of its arms.  */
std::set<uint32_t> copy_finder::code_before(uint32_t copy, uint32_t step) const
{
    const std::vector<source_step> &steps = m_copies[copy].graph->steps;
    std::set<uint32_t> found;
    std::vector<uint32_t> pending = steps[step].predecessors;
    for (unsigned n = 0; !pending.empty(); n++) {
        uint32_t at = pending.back();
        pending.pop_back();
        if (at == no_step || n == copy_search_limit)
            return {};
        const step_evidence &evidence = m_evidence[copy].steps[at];
        auto has_lost_ways = [&](basic_block bb) {
            return EDGE_COUNT(bb->succs) < steps[at].n_ways;
        };
        if (std::any_of(evidence.tests.begin(), evidence.tests.end(), has_lost_ways) ||
            (steps[at].n_ways > 1 && !evidence.has_code))
            return {};
        if (evidence.has_code || at == 0)
            found.insert(at);
        else
            pending.insert(pending.end(), steps[at].predecessors.begin(),
                           steps[at].predecessors.end());
    }
    return found;
}

void copy_finder::add_jump(location_t location, counted_point point)
{
    place at = place_of(LOCATION_BLOCK(location), location);
    uint32_t step = step_at(at.copy, at.location);
    if (!at.is_direct || step == no_step || m_evidence[at.copy].steps[step].has_code)
        return;
    /* Jumps that bring the same values are merged in an empty block, and one location is kept.  */
    basic_block from = block_of(point);
    std::set<uint32_t> before = code_before(at.copy, step);
    step_evidence &evidence = m_evidence[at.copy].steps[step];
    auto observe_arc = [&](edge arc) {
        auto number = m_arc_numbers.find(arc);
        uint32_t last = last_step(at.copy, arc->src);
        if (number == m_arc_numbers.end() || is_empty_join(arc->src) || !before.count(last))
            return;
        observe(at.copy, step, {MARK_JUMP, number->second});
        evidence.jumps_from.insert(last);
        if (evidence.jumps_from.size() < before.size())
            m_copies[at.copy].steps[step].state = step_count::UNKNOWN;
    };
    if (!is_empty_join(from))
        observe_arc(m_map.arcs[point.index]);
    else if (EDGE_COUNT(from->preds) <= copy_search_limit)
        for (edge arc : from->preds)
            observe_arc(arc);
}

/* Gives OTHER, an arm of a two-way test, the arcs that do not lead to the KNOWN arm.  */
void copy_finder::take_other_ways(const std::vector<basic_block> &tests, const step_count &known,
                                  step_count &other) const
{
    auto leads_there = [&](edge arc) {
        return std::any_of(known.points.begin(), known.points.end(), [&](counted_point point) {
            return (point.kind == MARK_JUMP && m_map.arcs[point.index] == arc) ||
                   (single_pred_p(arc->dest) &&
                    dominated_by_p(CDI_DOMINATORS, block_of(point), arc->dest));
        });
    };
    std::vector<counted_point> points;
    for (basic_block bb : tests) {
        if (EDGE_COUNT(bb->succs) != 2 ||
            leads_there(EDGE_SUCC(bb, 0)) == leads_there(EDGE_SUCC(bb, 1)))
            return;
        points.push_back(
            {MARK_JUMP, m_arc_numbers.at(EDGE_SUCC(bb, leads_there(EDGE_SUCC(bb, 0))))});
    }
    if (!points.empty())
        other = {step_count::KNOWN, points};
}

void copy_finder::go_up(uint32_t c)
{
    function_copy &copy = m_copies[c];
    std::vector<step_evidence> &evidence = m_evidence[c].steps;
    for (size_t s = copy.steps.size(); s-- > 0;) {
        const source_step &step = copy.graph->steps[s];
        step_count &count = copy.steps[s];
        evidence[s].is_reached |= !count.points.empty() || evidence[s].has_code;
        if (step.n_ways == 2 && evidence[s].known_arm != no_step &&
            evidence[s].unknown_arm != no_step)
            take_other_ways(evidence[s].tests, copy.steps[evidence[s].known_arm],
                            copy.steps[evidence[s].unknown_arm]);
        if (step.n_ways && evidence[s].n_known_arms == step.n_ways && !count.points.empty())
            count.state = step_count::KNOWN;
        if (count.points.size() > point_limit)
            count.state = step_count::UNKNOWN;
        if (s == 0)
            break;
        step_evidence &above = evidence[step.dominator];
        if (!evidence[s].is_reached && step.is_substantial && step.relation == STEP_AT_MOST &&
            above.tests.empty())
            count.state = step_count::DEAD;
        above.is_reached |= evidence[s].is_reached;
        if (step.bound == no_step)
            continue;
        above.n_known_arms += step.is_arm && count.state != step_count::UNKNOWN;
        if (step.is_arm && count.state != step_count::DEAD)
            (count.state == step_count::KNOWN ? above.known_arm : above.unknown_arm) = s;
        /* The two differ for a way out of a loop.  */
        for (uint32_t earlier : {step.bound, step.dominator})
            for (counted_point point : count.points)
                add_point(copy.steps[earlier].points, point);
        if (count.state == step_count::KNOWN && step.relation != STEP_AT_MOST)
            copy.steps[step.bound].state = step_count::KNOWN;
        evidence[step.bound].is_firm |= evidence[s].is_firm;
    }
    if (c && m_evidence[c].is_direct && copy.is_entry_known())
        for (counted_point point : copy.steps[0].points)
            observe(copy.caller, step_at(copy.caller, copy.call), point);
}

/* OWN, with the points of an EARLIER step, which count if the calls between the two return.  */
step_count after_calls(const step_count &earlier, step_count own)
{
    bool has_own = !own.points.empty();
    for (counted_point point : earlier.points) {
        auto is_in_its_block = [&](counted_point other) {
            return other.kind != MARK_JUMP && other.index == point.index;
        };
        if (point.kind == MARK_JUMP
                ? !has_own
                : std::none_of(own.points.begin(), own.points.end(), is_in_its_block))
            own.points.push_back(
                {point.kind == MARK_JUMP ? MARK_JUMP : MARK_IF_CALLS_RETURN, point.index});
    }
    own.state = own.points.size() > point_limit ? step_count::UNKNOWN : step_count::KNOWN;
    return own;
}

void copy_finder::go_down(uint32_t c)
{
    function_copy &copy = m_copies[c];
    uint32_t call = c && m_evidence[c].is_direct ? step_at(copy.caller, copy.call) : no_step;
    if (call != no_step && m_evidence[copy.caller].calls_left[{copy.call, copy.graph}] <= 1 &&
        m_copies[copy.caller].steps[call].state == step_count::KNOWN && !copy.steps.empty())
        copy.steps[0] = m_copies[copy.caller].steps[call];
    for (size_t s = 1; s < copy.steps.size(); s++) {
        const source_step &step = copy.graph->steps[s];
        const step_evidence &evidence = m_evidence[c].steps[s];
        step_count &count = copy.steps[s];
        if (copy.steps[step.dominator].state == step_count::DEAD && !evidence.is_reached)
            count.state = step_count::DEAD;
        /* Jump threading takes a test off some paths, and leaves no sign.  */
        for (uint32_t before : step.predecessors)
            if (before < s && step.relation == STEP_AT_MOST && !evidence.tests.empty() &&
                copy.graph->steps[before].n_ways == 1 &&
                copy.steps[before].state == step_count::KNOWN && count.state == step_count::KNOWN)
                count = after_calls(copy.steps[before], count);
        if (step.relation == STEP_AT_MOST || copy.steps[step.bound].state != step_count::KNOWN)
            continue;
        bool stands_alone = evidence.is_firm && count.state == step_count::KNOWN;
        if (step.relation == STEP_EQUAL)
            count = copy.steps[step.bound];
        else if (!stands_alone || !evidence.tests.empty())
            count = after_calls(copy.steps[step.bound], stands_alone ? count : step_count());
    }
}

/* A call that is neither there nor inlined has melted into the caller's statements.  */
void copy_finder::add_melted_calls(uint32_t c)
{
    if (m_copies[c].steps.empty() || m_evidence[c].melted_depth == melted_depth_limit)
        return;
    for (const source_call &call : m_copies[c].graph->calls) {
        const source_graph *callee = source_graph_of(call.callee);
        uint32_t step = step_at(c, call.location);
        if (!callee || callee->steps.size() > melted_size_limit || callee == m_copies[0].graph ||
            m_evidence[c].calls_left[{call.location, callee}] ||
            (step != no_step && m_copies[c].steps[step].state == step_count::DEAD))
            continue;
        uint32_t copy = add_copy({NULL_TREE, callee, c, call.location, {}});
        m_evidence[copy].melted_depth = m_evidence[c].melted_depth + 1;
        go_up(copy);
    }
}

std::vector<function_copy> copy_finder::finish()
{
    for (size_t c = m_copies.size(); c-- > 0;)
        go_up(c);
    for (size_t c = 0; c < m_copies.size(); c++) {
        go_down(c);
        add_melted_calls(c);
    }
    return std::move(m_copies);
}

} // namespace

void for_each_counted_statement(const struct graph &graph, const flow_map &map,
                                const std::function<void(gimple *, counted_point)> &act)
{
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++) {
        unsigned n_calls = 0, n_passed = 0;
        if (graph.blocks[b].flags & BLOCK_OPEN_END && EDGE_COUNT(map.blocks[b]->succs))
            for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i))
                n_calls += may_not_return(gsi_stmt(i));
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i)) {
            gimple *stmt = gsi_stmt(i);
            /* Optimisation moves a label to wherever its code led.  A hint may be all that is left
               of a goto or an early return.  */
            if (is_a<glabel *>(stmt) ? !optimize
                                     : !is_bookkeeping(stmt) || gimple_code(stmt) == GIMPLE_PREDICT)
                act(stmt, {!n_passed            ? MARK_STATEMENT
                           : n_passed < n_calls ? MARK_AMID_CALLS
                                                : MARK_AFTER_CALLS,
                           b});
            n_passed += n_calls && may_not_return(stmt);
        }
    }
}

void for_each_counted_jump(const flow_map &map,
                           const std::function<void(location_t, counted_point)> &act)
{
    for (uint32_t a = 0; a < map.arcs.size(); a++) {
        edge arc = map.arcs[a];
        if (arc->dest->index == EXIT_BLOCK)
            continue;
        act(arc->goto_locus, {MARK_JUMP, a});
        /* This is all that is left of "return 1".  */
        for (gphi_iterator i = gsi_start_phis(arc->dest); !gsi_end_p(i); gsi_next(&i))
            if (!SSA_NAME_IDENTIFIER(gimple_phi_result(i.phi())) &&
                (optimize || is_gimple_min_invariant(PHI_ARG_DEF_FROM_EDGE(i.phi(), arc))))
                act(gimple_phi_arg_location_from_edge(i.phi(), arc), {MARK_JUMP, a});
    }
}

std::vector<function_copy> find_copies(const struct graph &graph, const flow_map &map,
                                       const std::vector<std::pair<tree, uint32_t>> &inlined)
{
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
    calculate_dominance_info(CDI_DOMINATORS);
    copy_finder finder(map);
    for (const auto &call : inlined)
        finder.add_call(call.first, call.second);
    for_each_counted_statement(
        graph, map, [&](gimple *stmt, counted_point point) { finder.add_statement(stmt, point); });
    for_each_counted_jump(
        map, [&](location_t location, counted_point point) { finder.add_jump(location, point); });
    std::vector<function_copy> copies = finder.finish();
    if (!had_dominators)
        free_dominance_info(CDI_DOMINATORS);
    return copies;
}
