/* The source lines of each block, for annotate, report and export.  A statement that was inlined
   marks its own line, and that of each call on the way out.  */
#include "plugin/record/lines.h"

#include "plugin/base/ir.h"
#include "plugin/record/inlined-calls.h"
#include "plugin/record/sites.h"
#include "plugin/record/unit.h"

extern "C" {
#include "profdb/base/source-text.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/values.h"
}

namespace
{

struct source_file_text {
    char *recorded_path;
    source_text text;
};

const source_file_text &read_once(const char *file)
{
    static std::map<std::string, source_file_text> files;
    auto added = files.emplace(file, source_file_text{});
    if (added.second) {
        char *unreadable = nullptr;
        added.first->second.recorded_path = recorded_path(file);
        source_text_read(&added.first->second.text, file, &unreadable);
        free(unreadable);
    }
    return added.first->second;
}

class line_finder
{
  public:
    line_finder()
    {
        add(NULL_TREE, DECL_SOURCE_LOCATION(current_function_decl), MARK_STATEMENT, GRAPH_ENTRY);
        expanded_location end = expand_location(cfun->function_end_locus);
        if (!m_drafts.empty() && end.file && &read_once(end.file) == m_drafts[0].file)
            m_drafts[0].last = MAX(m_drafts[0].last, uint32_t(end.line));
    }

    void mark(location_t location, mark_kind kind, uint32_t index)
    {
        for (tree call = enclosing_call(LOCATION_BLOCK(location)); call;
             call = enclosing_call(BLOCK_SUPERCONTEXT(call))) {
            /* Nobody reads those, so their tests and sites go to the line that calls them.  */
            if (!DECL_IN_SYSTEM_HEADER(block_ultimate_origin(call))) {
                add(call, location, kind, index);
                if (kind != MARK_STATEMENT && kind != MARK_WITHIN)
                    return;
            }
            kind = kind == MARK_STATEMENT ? MARK_WITHIN : kind;
            location = BLOCK_SOURCE_LOCATION(call);
        }
        add(NULL_TREE, location, kind, index);
    }

    /* The line of the call, and that which declares the callee.  */
    void mark_call(tree call, uint32_t block)
    {
        tree callee = block_ultimate_origin(call),
             caller = enclosing_call(BLOCK_SUPERCONTEXT(call));
        if (!DECL_IN_SYSTEM_HEADER(callee))
            add(call, DECL_SOURCE_LOCATION(callee), MARK_STATEMENT, block);
        if (!caller || !DECL_IN_SYSTEM_HEADER(block_ultimate_origin(caller)))
            add(caller, BLOCK_SOURCE_LOCATION(call), MARK_STATEMENT, block);
    }

    void store(struct record *record) const
    {
        std::vector<line_span> spans;
        std::vector<std::vector<struct mark>> marks(m_drafts.size());
        for (const draft &each : m_drafts) {
            std::vector<struct mark> &own = marks[spans.size()];
            for (const auto &item : each.marks)
                own.push_back(
                    {std::get<0>(item) - each.first, std::get<1>(item), std::get<2>(item)});
            uint32_t n_lines = each.last - each.first + 1;
            spans.push_back({each.file->recorded_path, each.first, n_lines,
                             source_text_digest(&each.file->text, each.first, n_lines),
                             source_text_digest(&each.file->text, 1, each.file->text.n_lines),
                             uint32_t(own.size()), own.data()});
        }
        line_spans_store(record, spans.data(), spans.size());
    }

  private:
    struct draft {
        const source_file_text *file;
        uint32_t first, last;
        std::set<std::tuple<uint32_t, uint32_t, uint32_t>> marks; /* Line, kind and index.  */
    };

    void add(tree call, location_t location, mark_kind kind, uint32_t index)
    {
        expanded_location place = expand_location(location);
        if (!place.file || place.line <= 0)
            return;
        uint32_t line = place.line;
        const source_file_text *file = &read_once(place.file);
        auto added = m_numbers.emplace(std::make_pair(call, file), m_drafts.size());
        if (added.second) {
            /* With the declaration, a line span is seldom the same as another.  */
            expanded_location head = expand_location(
                DECL_SOURCE_LOCATION(call ? block_ultimate_origin(call) : current_function_decl));
            bool has_head = head.file && head.line > 0 && &read_once(head.file) == file;
            m_drafts.push_back({file, has_head ? head.line : line, line, {}});
        }
        draft &found = m_drafts[added.first->second];
        found.first = MIN(found.first, line);
        found.last = MAX(found.last, line);
        found.marks.emplace(line, kind, index);
    }

    std::vector<draft> m_drafts;
    std::map<std::pair<tree, const source_file_text *>, size_t> m_numbers;
};

void mark_arc(line_finder &finder, edge arc, uint32_t index)
{
    finder.mark(arc->goto_locus, MARK_JUMP, index);
    /* This is all that is left of "return 1".  A variable's constant may come from far above.  */
    for (gphi_iterator i = gsi_start_phis(arc->dest); !gsi_end_p(i); gsi_next(&i))
        if (!SSA_NAME_IDENTIFIER(gimple_phi_result(i.phi())) &&
            is_gimple_min_invariant(PHI_ARG_DEF_FROM_EDGE(i.phi(), arc)))
            finder.mark(gimple_phi_arg_location_from_edge(i.phi(), arc), MARK_JUMP, index);
}

} // namespace

void describe_lines(struct record *record, const flow_map &map)
{
    line_finder finder;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++)
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i)) {
            gimple *stmt = gsi_stmt(i);
            /* Optimisation moves a label to wherever its code led.  */
            if (optimize && is_a<glabel *>(stmt))
                continue;
            /* A hint may be all that is left of a goto or an early return.  */
            if (is_bookkeeping(stmt) && gimple_code(stmt) != GIMPLE_PREDICT)
                continue;
            finder.mark(gimple_location(stmt), MARK_STATEMENT, b);
            if (is_test(stmt))
                finder.mark(gimple_location(stmt), MARK_TEST, b);
        }
    for (const auto &call : find_inlined_calls(map))
        finder.mark_call(call.first, call.second);
    for (uint32_t a = 0; a < map.arcs.size(); a++)
        if (map.arcs[a]->dest->index != EXIT_BLOCK)
            mark_arc(finder, map.arcs[a], a);

    value_sites sites = {};
    std::vector<live_site> live = find_sites(&sites, map);
    for (uint32_t i = 0; i < sites.count; i++)
        finder.mark(live[i].stmt ? gimple_location(live[i].stmt)
                                 : DECL_SOURCE_LOCATION(current_function_decl),
                    MARK_SITE, uint32_t(sites.items[i].key));
    sites_free(&sites);
    finder.store(record);
}
