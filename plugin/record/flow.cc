/* GCC models longjmp and non-local goto with abnormal edges from every call to a dispatcher, and
   from there to every receiver.  No code can go on those edges, so the plain graph has neither
   them nor the dispatcher: such control leaks out of one block and into another.  */
#include "plugin/record/flow.h"

#include "plugin/base/ir.h"
#include "plugin/record/referents.h"
#include "plugin/record/source.h"
#include "plugin/record/tree-hash.h"

extern "C" {
#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"
}

namespace
{

/* How many definitions back a test's operands are followed.  Deeper tells more tests apart, but
   lets more edits nearby change a test's hash.  */
const unsigned test_depth = 3;

class ssa_hasher final : public tree_hasher
{
  public:
    explicit ssa_hasher(unsigned depth) : m_depth(depth)
    {
    }

  private:
    uint64_t function_name(tree) override
    {
        return 2;
    }

    uint64_t local(tree variable, bool constants) override
    {
        if (TREE_CODE(variable) != SSA_NAME || m_depth == 0)
            return 3;
        if (gassign *assign = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(variable)))
            return ssa_hasher(m_depth - 1).operation(assign, constants);
        uint64_t hash = hash_string(0, gimple_code_name[gimple_code(SSA_NAME_DEF_STMT(variable))]);
        if (SSA_NAME_IS_DEFAULT_DEF(variable))
            for (tree parameter = DECL_ARGUMENTS(current_function_decl);
                 parameter && parameter != SSA_NAME_VAR(variable);
                 parameter = DECL_CHAIN(parameter))
                hash++;
        return hash;
    }

    unsigned m_depth;
};

/* Zero is kept for "nothing to hash".  */
uint32_t narrow(uint64_t hash)
{
    return uint32_t(hash) ? uint32_t(hash) : 1;
}

/* A two-way test as "a == b" or "a > b", perhaps negated.  */
struct normal_test {
    tree_code code;
    tree a, b;
    bool negated;
};

normal_test normalise(const gcond *test)
{
    tree a = gimple_cond_lhs(test), b = gimple_cond_rhs(test);
    switch (tree_code code = gimple_cond_code(test)) {
    case NE_EXPR:
        return {EQ_EXPR, a, b, true};
    case LE_EXPR:
    case UNLE_EXPR:
        return {GT_EXPR, a, b, true};
    case LT_EXPR:
        return {GT_EXPR, b, a, false};
    case GE_EXPR:
    case UNGE_EXPR:
        return {GT_EXPR, b, a, true};
    default:
        return {code, a, b, false};
    }
}

uint32_t hash_test(gimple *stmt, bool constants)
{
    ssa_hasher hasher(test_depth);
    if (const gcond *test = dyn_cast<gcond *>(stmt)) {
        normal_test normal = normalise(test);
        uint64_t a = hasher.operand(normal.a, constants), b = hasher.operand(normal.b, constants);
        if (normal.code == EQ_EXPR && a > b)
            std::swap(a, b);
        return narrow(hash_word(hash_word(hash_code(normal.code), a), b));
    }
    tree selector =
        is_a<gswitch *>(stmt) ? gimple_switch_index(as_a<gswitch *>(stmt)) : gimple_goto_dest(stmt);
    return narrow(hash_word(hash_code(SWITCH_EXPR), hasher.operand(selector, constants)));
}

uint64_t hash_statement(gimple *stmt)
{
    ssa_hasher hasher(0);
    if (gassign *assign = dyn_cast<gassign *>(stmt))
        return hash_word(hasher.operand(gimple_assign_lhs(assign), false),
                         hasher.operation(assign, false));
    return hash_word(hash_string(0, gimple_code_name[gimple_code(stmt)]), gimple_num_ops(stmt));
}

typedef std::map<uint64_t, std::pair<const source_function *, std::vector<uint32_t>>>
    inlined_blocks;

/* Notes what STMT was inlined from, and returns where it stands in the function's own text.  */
location_t note_inlining(gimple *stmt, uint32_t block, inlined_blocks &inlined)
{
    location_t location = gimple_location(stmt);
    for (tree scope = gimple_block(stmt); scope && TREE_CODE(scope) == BLOCK;
         scope = BLOCK_SUPERCONTEXT(scope)) {
        tree origin =
            inlined_function_outer_scope_p(scope) ? block_ultimate_origin(scope) : nullptr;
        if (!origin || TREE_CODE(origin) != FUNCTION_DECL)
            continue;
        location = BLOCK_SOURCE_LOCATION(scope);
        if (const source_function *callee = source_of_origin(origin)) {
            auto &entry = inlined[name_hash(callee->name.c_str())];
            entry.first = callee;
            if (entry.second.empty() || entry.second.back() != block)
                entry.second.push_back(block);
        }
    }
    return location;
}

void read_block(basic_block bb, uint32_t number, struct block *block, inlined_blocks &inlined)
{
    uint64_t content = 0, calls = 0;
    for (gimple_stmt_iterator i = gsi_after_labels(bb); !gsi_end_p(i); gsi_next(&i)) {
        gimple *stmt = gsi_stmt(i);
        if (is_bookkeeping(stmt))
            continue;
        location_t location = note_inlining(stmt, number, inlined);
        if (!block->line)
            block->line = LOCATION_LINE(location);
        block->size += estimate_num_insns(stmt, &eni_size_weights);
        if (is_test(stmt)) {
            block->test = hash_test(stmt, true);
            block->test_shape = hash_test(stmt, false);
            continue;
        }
        /* A sum, because the order of independent statements can follow that of UIDs.  */
        content += hash_statement(stmt);
        if (is_gimple_call(stmt) && gimple_call_fndecl(stmt))
            calls = hash_string(calls, assembler_name(gimple_call_fndecl(stmt)));
        if (is_gimple_call(stmt) && gimple_call_flags(stmt) & ECF_RETURNS_TWICE)
            block->flags |= BLOCK_SEALED;
    }
    block->content = content ? narrow(content) : 0;
    block->calls = calls ? narrow(calls) : 0;
}

bool is_dispatcher(basic_block bb)
{
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(bb));
    return last && gimple_call_internal_p(last, IFN_ABNORMAL_DISPATCHER);
}

uint32_t case_label(uint64_t hash)
{
    return ARC_FIRST_CASE + hash % (UINT32_MAX - ARC_FIRST_CASE);
}

/* The label of each block that SELECTION leads to: that of the least case which goes there.  */
std::map<basic_block, uint32_t> label_cases(const gswitch *selection)
{
    std::map<basic_block, uint32_t> labels;
    for (unsigned i = 0; i < gimple_switch_num_labels(selection); i++) {
        tree item = gimple_switch_label(selection, i);
        labels.emplace(label_to_block(cfun, CASE_LABEL(item)),
                       i == 0 ? uint32_t(ARC_DEFAULT) : case_label(hash_constant(CASE_LOW(item))));
    }
    return labels;
}

uint32_t label_arc(edge e, gimple *last, unsigned position)
{
    if (e->flags & EDGE_EH)
        return ARC_EXCEPTION;
    if (const gcond *test = safe_dyn_cast<gcond *>(last))
        return bool(e->flags & EDGE_TRUE_VALUE) != normalise(test).negated ? ARC_IF_TRUE
                                                                           : ARC_IF_FALSE;
    if (e->flags & EDGE_FALLTHRU || e->dest->index == EXIT_BLOCK || single_succ_p(e->src))
        return ARC_ALWAYS;
    const glabel *target = safe_dyn_cast<glabel *>(gsi_stmt(gsi_start_bb(e->dest)));
    tree name = target ? DECL_NAME(gimple_label_label(target)) : NULL_TREE;
    return case_label(name ? hash_string(0, IDENTIFIER_POINTER(name)) : position);
}

typedef std::pair<struct arc, edge> found_arc;

void read_arcs(basic_block bb, const std::vector<uint32_t> &numbers, std::vector<found_arc> &arcs)
{
    gimple *last = bb->index < NUM_FIXED_BLOCKS ? nullptr : gsi_stmt(gsi_last_nondebug_bb(bb));
    std::map<basic_block, uint32_t> cases;
    if (const gswitch *selection = safe_dyn_cast<gswitch *>(last))
        cases = label_cases(selection);

    size_t first = arcs.size();
    for (unsigned i = 0; i < EDGE_COUNT(bb->succs); i++) {
        edge e = EDGE_SUCC(bb, i);
        struct arc arc = {0, numbers[bb->index], numbers[e->dest->index], 0, 0};
        arc.label = cases.empty() ? label_arc(e, last, i) : cases[e->dest];
        arc.flags = e->flags & EDGE_ABNORMAL ? ARC_UNSPLITTABLE : 0;
        if (arc.to != GRAPH_NONE)
            arcs.emplace_back(arc, e);
    }
    std::sort(arcs.begin() + first, arcs.end(), [](const found_arc &a, const found_arc &b) {
        return std::make_pair(a.first.label, a.first.to) <
               std::make_pair(b.first.label, b.first.to);
    });
}

/* A callee such as "return a < b" can melt into its caller's statements and leave none of its own.
   It shows only as a function that the source names and the code no longer does.  */
void add_melted_callees(const flow_map &map, inlined_blocks &inlined)
{
    auto self = unit_sources().find(name_hash(assembler_name(current_function_decl)));
    if (self == unit_sources().end())
        return;
    std::set<uint64_t> seen = {self->first};
    for (size_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++)
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i))
            if (is_gimple_call(gsi_stmt(i)) && gimple_call_fndecl(gsi_stmt(i)))
                seen.insert(name_hash(recorded_name(gimple_call_fndecl(gsi_stmt(i))).c_str()));
    for (std::vector<const source_function *> pending = {&self->second}; !pending.empty();) {
        const source_function &caller = *pending.back();
        pending.pop_back();
        for (uint64_t name : caller.called) {
            auto callee = unit_sources().find(name);
            if (callee == unit_sources().end() || !seen.insert(name).second)
                continue;
            inlined[name].first = &callee->second;
            pending.push_back(&callee->second);
        }
    }
}

void store_inlinees(struct record *record, const inlined_blocks &inlined)
{
    record->inlinees = XCNEWVEC(struct inlinee, inlined.size());
    for (const auto &entry : inlined) {
        const std::vector<uint32_t> &blocks = entry.second.second;
        struct inlinee *inlinee = &record->inlinees[record->n_inlinees++];
        inlinee->name = entry.first;
        source_copy(&inlinee->source, &entry.second.first->source);
        add_referents(&record->referents, entry.second.first->referents);
        inlinee->n_blocks = blocks.size();
        inlinee->blocks = XDUPVEC(uint32_t, blocks.data(), blocks.size());
    }
}

} // namespace

std::vector<uint32_t> flow_map::block_numbers() const
{
    std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun), GRAPH_NONE);
    for (uint32_t b = 0; b < blocks.size(); b++)
        numbers[blocks[b]->index] = b;
    return numbers;
}

void read_flow(struct record *record, flow_map *map)
{
    map->blocks = {ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun)};
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (!is_dispatcher(bb))
            map->blocks.push_back(bb);
    std::vector<uint32_t> numbers = map->block_numbers();

    std::vector<found_arc> arcs;
    for (basic_block source : map->blocks)
        read_arcs(source, numbers, arcs);
    struct graph *graph = &record->graph;
    graph_init(graph, map->blocks.size(), arcs.size());
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        graph->arcs[a] = arcs[a].first;
        map->arcs.push_back(arcs[a].second);
    }

    inlined_blocks inlined;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        struct block *block = &graph->blocks[b];
        read_block(map->blocks[b], b, block, inlined);
        for (edge e : map->blocks[b]->preds)
            if (numbers[e->src->index] == GRAPH_NONE && !(block->flags & BLOCK_SEALED))
                block->flags |= BLOCK_OPEN_START;
    }
    if (cfun->after_inlining)
        return;
    if (optimize)
        add_melted_callees(*map, inlined);
    store_inlinees(record, inlined);
}

uint64_t hash_expression(tree value)
{
    return ssa_hasher(test_depth).operand(value, false);
}
