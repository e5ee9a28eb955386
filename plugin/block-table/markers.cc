/* Both devices are debugging information, which GCC keeps up to date and never lets affect code.

   A *marker* is a lexical scope of our own round the statements of one block.  It says where an
   instruction came from, through inlining, cloning and LTO.

   That says little of how often the block ran, as instructions are hoisted, merged and deleted.  So
   each block also starts with a *pseudo-probe*: a debug statement in its marker.  A pass that
   copies the block copies that too, and one that moves code leaves it behind, so the pseudo-probes
   of a block run as often, in all, as the block would have.  One is lost only with a block that has
   emptied.  The idea is that of the pseudo-probes of He, Yu, Wang and Oh, "Revamping sampling-based
   PGO with context-sensitivity and pseudo-instrumentation" (CGO 2024).  */
#include "plugin/block-table/markers.h"

#include "plugin/base/ir.h"

extern "C" {
#include "profdb/graph/graph.h"
}

namespace
{

/* With a space, so that no source can spell it.  */
const char marker_name[] = "arcprof marker";
/* A count that grows by up to one part in this many may only have been rounded.  */
const int rounding_parts = 32;

bool is_marker(tree scope)
{
    tree variable = is_scope(scope) ? BLOCK_VARS(scope) : NULL_TREE;
    return variable && VAR_P(variable) && DECL_HAS_VALUE_EXPR_P(variable) && DECL_NAME(variable) &&
           id_equal(DECL_NAME(variable), marker_name);
}

/* The facts are the value of a variable, which GCC copies and streams with its scope.  */
tree make_marker(tree parent, const struct record &record, uint32_t block)
{
    marker facts;
    memset(&facts, 0, sizeof facts);
    facts.record = record_id(&record);
    facts.block = block;
    facts.line = record.graph.blocks[block].line;
    for (tree call = enclosing_call(parent); call; call = enclosing_call(BLOCK_SUPERCONTEXT(call)))
        facts.depth++;
    tree value = build_string(sizeof facts, reinterpret_cast<const char *>(&facts));
    TREE_TYPE(value) = build_array_type_nelts(char_type_node, sizeof facts);

    tree variable =
        build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier(marker_name), TREE_TYPE(value));
    DECL_CONTEXT(variable) = current_function_decl;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
    SET_DECL_VALUE_EXPR(variable, value);
    DECL_HAS_VALUE_EXPR_P(variable) = 1;

    tree scope = make_node(BLOCK);
    TREE_USED(scope) = 1;
    BLOCK_VARS(scope) = variable;
    BLOCK_SUPERCONTEXT(scope) = parent;
    BLOCK_CHAIN(scope) = BLOCK_SUBBLOCKS(parent);
    BLOCK_SUBBLOCKS(parent) = scope;
    return scope;
}

bool is_statement_note(const rtx_insn *insn)
{
    return DEBUG_MARKER_INSN_P(insn) || NOTE_MARKER_P(insn);
}

location_t location_of_note(const rtx_insn *insn)
{
    return NOTE_P(insn) ? NOTE_MARKER_LOCATION(insn) : INSN_LOCATION(insn);
}

void unlink_markers(tree outermost)
{
    for (std::vector<tree> pending = {outermost}; !pending.empty();) {
        tree parent = pending.back();
        pending.pop_back();
        for (tree *link = &BLOCK_SUBBLOCKS(parent); *link;) {
            tree scope = *link;
            if (is_marker(scope)) {
                *link = block_chainon(BLOCK_SUBBLOCKS(scope), BLOCK_CHAIN(scope));
                continue;
            }
            BLOCK_SUPERCONTEXT(scope) = parent;
            pending.push_back(scope);
            link = &BLOCK_CHAIN(scope);
        }
    }
}

/* Calls VISIT with each pseudo-probe's address and block, and deletes it if that returns true.  */
template <class visitor> void filter_pseudo_probes(visitor visit)
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        if (bb->flags & BB_RTL) {
            rtx_insn *insn, *next;
            marker facts;
            FOR_BB_INSNS_SAFE (bb, insn, next) {
                if (pseudo_probe_marker(insn, &facts) && visit(insn, bb))
                    delete_insn(insn);
            }
            continue;
        }
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i);)
            if (gimple_debug_begin_stmt_p(gsi_stmt(i)) && is_marker(gimple_block(gsi_stmt(i))) &&
                visit(gsi_stmt(i), bb))
                gsi_remove(&i, true);
            else
                gsi_next(&i);
    }
}

std::map<const void *, profile_count> counts_before;

/* The markers, in the current function, of which a pseudo-probe went with a block that still ran.
 */
std::set<tree> incomplete;

/* A block that holds code is deleted only if nothing reaches it.  */
void note_lost_pseudo_probes(basic_block bb)
{
    if (bb->flags & BB_RTL) {
        std::set<tree> lost;
        marker facts;
        rtx_insn *insn;
        FOR_BB_INSNS (bb, insn) {
            if (NONDEBUG_INSN_P(insn) && !simplejump_p(insn))
                return;
            lost.insert(pseudo_probe_marker(insn, &facts));
        }
        incomplete.insert(lost.begin(), lost.end());
    } else if (cfun->after_inlining && gsi_end_p(gsi_start_nondebug_after_labels_bb(bb))) {
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
            if (gimple_debug_begin_stmt_p(gsi_stmt(i)))
                incomplete.insert(gimple_block(gsi_stmt(i)));
    }
}

template <struct cfg_hooks *hooks> void watch_deletions()
{
    static void (*const delete_block)(basic_block) = hooks->delete_basic_block;
    hooks->delete_basic_block = [](basic_block bb) {
        note_lost_pseudo_probes(bb);
        delete_block(bb);
    };
}

} // namespace

unsigned note_pseudo_probes()
{
    filter_pseudo_probes([](const void *probe, basic_block bb) {
        counts_before[probe] = bb->count;
        return false;
    });
    return 0;
}

/* GCC adds up the counts of the blocks that it merges, even if they are guesses.  */
unsigned drop_merged_pseudo_probes()
{
    filter_pseudo_probes([](const void *probe, basic_block bb) {
        auto before = counts_before.find(probe);
        return before != counts_before.end() &&
               bb->count > before->second.apply_scale(rounding_parts + 1, rounding_parts);
    });
    counts_before.clear();
    return 0;
}

void watch_pseudo_probes()
{
    watch_deletions<&gimple_cfg_hooks>();
    watch_deletions<&rtl_cfg_hooks>();
    watch_deletions<&cfg_layout_rtl_cfg_hooks>();
}

bool has_all_pseudo_probes(tree scope)
{
    return !incomplete.count(scope);
}

void admit_pseudo_probes()
{
    /* Not from the start, or the front end would add debug statements of its own.  */
    debug_nonbind_markers_p = 1;
    cfun->debug_nonbind_markers = true;
    /* The optimize attribute has GCC restore the option from these, and a clone goes by it.  */
    for (tree saved : {optimization_default_node, DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl)})
        if (saved)
            save_debug_markers_option(TREE_OPTIMIZATION(saved));
}

/* The inliner drops all the scopes of a callee if the call has none.  */
unsigned give_thunks_scopes()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (node->inlined_to || !body || !is_scope(DECL_INITIAL(node->decl)))
            continue;
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (!call->inline_failed && call->call_stmt && !gimple_block(call->call_stmt)) {
                gimple_set_block(call->call_stmt, DECL_INITIAL(node->decl));
                body->debug_nonbind_markers = true;
            }
    }
    return 0;
}

void mark_blocks(const struct record &record, const flow_map &map)
{
    tree outermost = DECL_INITIAL(current_function_decl);
    for (uint32_t b = GRAPH_FIRST_BLOCK; is_scope(outermost) && b < record.graph.n_blocks; b++) {
        std::map<tree, tree> markers;
        auto marker_in = [&](tree scope) {
            tree &found = markers[scope ? scope : outermost];
            return found = found ? found : make_marker(scope ? scope : outermost, record, b);
        };
        gimple_stmt_iterator start = gsi_after_labels(map.blocks[b]);
        /* At -O0, GCC adds a no-op wherever a jump's location differs from its neighbours'.  */
        for (gimple_stmt_iterator i = start; optimize && !gsi_end_p(i); gsi_next(&i)) {
            gimple *stmt = gsi_stmt(i);
            if (!is_gimple_debug(stmt) && !gimple_clobber_p(stmt) && gimple_has_location(stmt))
                gimple_set_block(stmt, marker_in(gimple_block(stmt)));
        }
        gsi_insert_before(&start,
                          gimple_build_debug_begin_stmt(
                              marker_in(outermost), DECL_SOURCE_LOCATION(current_function_decl)),
                          GSI_SAME_STMT);
    }
}

tree find_marker(tree scope, marker *found)
{
    while (is_scope(scope) && !is_marker(scope))
        scope = BLOCK_SUPERCONTEXT(scope);
    if (!is_scope(scope))
        return NULL_TREE;
    memcpy(found, TREE_STRING_POINTER(DECL_VALUE_EXPR(BLOCK_VARS(scope))), sizeof *found);
    return scope;
}

tree pseudo_probe_marker(const rtx_insn *insn, marker *found)
{
    tree scope = is_statement_note(insn) ? LOCATION_BLOCK(location_of_note(insn)) : NULL_TREE;
    return is_marker(scope) ? find_marker(scope, found) : NULL_TREE;
}

void strip_markers()
{
    incomplete.clear();
    bool has_own_notes = false;
    for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
        next = NEXT_INSN(insn);
        marker facts;
        if (pseudo_probe_marker(insn, &facts))
            delete_insn(insn);
        else if (is_statement_note(insn))
            has_own_notes = true;
        else if (INSN_P(insn) && is_marker(insn_scope(insn)))
            INSN_LOCATION(insn) =
                set_block(INSN_LOCATION(insn), BLOCK_SUPERCONTEXT(insn_scope(insn)));
    }
    /* Else GCC would leave it to such notes to tell a debugger where statements start.  */
    cfun->debug_nonbind_markers &= has_own_notes;
    if (is_scope(DECL_INITIAL(current_function_decl)))
        unlink_markers(DECL_INITIAL(current_function_decl));
}
