/* The source lines of each block, for annotate, report and export.  A statement that was inlined
   marks its own line, and that of each call on the way out.  */
#include "plugin/record/lines.h"

#include "plugin/base/ir.h"
#include "plugin/record/code.h"
#include "plugin/record/copies.h"
#include "plugin/record/inlined-calls.h"
#include "plugin/record/sites.h"
#include "plugin/record/tree-hash.h"
#include "plugin/record/unit.h"

extern "C" {
#include "profdb/base/hash.h"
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

/* Equal for a call through a pointer and the functions that it may reach.  SLOT, if it is a
   number, is the place in a virtual table.  */
uint32_t signature_of(tree type, tree slot)
{
    tree parameters = TYPE_ARG_TYPES(type);
    if (TREE_CODE(type) == METHOD_TYPE && parameters)
        parameters = TREE_CHAIN(parameters);
    uint64_t hash = hash_word(hash_type_name(TREE_TYPE(type)), hash_type_name(parameters));
    return slot && tree_fits_uhwi_p(slot) ? hash_word(hash, tree_to_uhwi(slot)) : hash;
}

class line_finder
{
  public:
    explicit line_finder(std::vector<function_copy> copies);

    void mark(location_t location, mark_kind kind, uint32_t index);
    void mark_inlined_call(tree call, uint32_t block);
    void mark_call(location_t location, call_kind kind, uint32_t block, uint32_t callee);
    void count_by_steps();
    void store(struct record *record) const;

  private:
    typedef std::pair<uint32_t, uint32_t> bare_mark; /* Its kind and index.  */

    struct draft {
        const source_file_text *file;
        uint32_t first, last;
        std::map<uint32_t, std::set<bare_mark>> lines;
        const source_graph *named;
    };

    /* The draft is null if the location has no line.  */
    struct draft_line {
        draft *in;
        uint32_t line;
    };

    location_t head_of(uint32_t copy) const;
    draft_line line_at(uint32_t copy, location_t location);
    void add(uint32_t copy, location_t location, mark_kind kind, uint32_t index);
    void add_call(draft_line from, call_kind kind, uint32_t index, uint32_t callee);
    void add_entry(uint32_t copy, counted_point point);
    void count_line(std::set<bare_mark> &marks, const function_copy &copy,
                    const std::set<uint32_t> &steps);

    std::vector<function_copy> m_copies;
    std::map<tree, uint32_t> m_copy_numbers;
    std::deque<draft> m_drafts;
    std::map<std::pair<uint32_t, const source_file_text *>, draft *> m_drafts_of_copies;
    std::map<const draft *, uint32_t> m_span_numbers;
    std::vector<call_mark> m_calls; /* With lines in place of rows.  */
};

line_finder::line_finder(std::vector<function_copy> copies) : m_copies(std::move(copies))
{
    for (uint32_t c = 0; c < m_copies.size(); c++)
        m_copy_numbers.emplace(m_copies[c].scope, c);
    add(0, head_of(0), MARK_STATEMENT, GRAPH_ENTRY);
    expanded_location end = expand_location(cfun->function_end_locus);
    if (!m_drafts.empty() && end.file && &read_once(end.file) == m_drafts[0].file)
        m_drafts[0].last = MAX(m_drafts[0].last, uint32_t(end.line));
}

location_t line_finder::head_of(uint32_t c) const
{
    const function_copy &copy = m_copies[c];
    return c == 0       ? DECL_SOURCE_LOCATION(current_function_decl)
           : copy.scope ? DECL_SOURCE_LOCATION(block_ultimate_origin(copy.scope))
                        : copy.graph->declaration;
}

line_finder::draft_line line_finder::line_at(uint32_t copy, location_t location)
{
    expanded_location place = expand_location(location);
    if (!place.file || place.line <= 0)
        return {};
    uint32_t line = place.line;
    const source_file_text *file = &read_once(place.file);
    draft *&found = m_drafts_of_copies[{copy, file}];
    if (!found) {
        /* With the declaration, a line span is seldom the same as another.  */
        auto line_here = [&](location_t other) {
            expanded_location there = expand_location(other);
            return there.file && there.line > 0 && &read_once(there.file) == file ? there.line : 0;
        };
        uint32_t head = line_here(head_of(copy));
        const source_graph *named = copy && head ? m_copies[copy].graph : nullptr;
        m_drafts.push_back(
            {file, head ? head : line, named ? line_here(named->end) : line, {}, named});
        m_span_numbers.emplace(found = &m_drafts.back(), m_drafts.size() - 1);
    }
    found->first = MIN(found->first, line);
    found->last = MAX(found->last, MAX(found->first, line));
    return {found, line};
}

void line_finder::add(uint32_t copy, location_t location, mark_kind kind, uint32_t index)
{
    draft_line at = line_at(copy, location);
    if (at.in)
        at.in->lines[at.line].emplace(kind, index);
}

void line_finder::mark(location_t location, mark_kind kind, uint32_t index)
{
    struct mark own = {0, kind, index};
    for (tree call = enclosing_call(LOCATION_BLOCK(location)); call;
         call = enclosing_call(BLOCK_SUPERCONTEXT(call))) {
        /* Nobody reads those, so their tests and sites go to the line that calls them.  */
        if (!is_system_call(call)) {
            add(m_copy_numbers[call], location, kind, index);
            if (!mark_has_code(&own))
                return;
        } else if (kind == MARK_JUMP) {
            return;
        }
        kind = mark_has_code(&own) ? MARK_WITHIN : kind;
        location = BLOCK_SOURCE_LOCATION(call);
    }
    add(0, location, kind, index);
}

void line_finder::add_call(draft_line from, call_kind kind, uint32_t index, uint32_t callee)
{
    if (from.in)
        m_calls.push_back({m_span_numbers[from.in], from.line, kind, index, callee});
}

void line_finder::add_entry(uint32_t copy, counted_point point)
{
    if (const draft *own = line_at(copy, head_of(copy)).in)
        add_call(line_at(m_copies[copy].caller, m_copies[copy].call),
                 point.kind == MARK_JUMP ? CALL_INLINED_ON_ARC : CALL_INLINED, point.index,
                 m_span_numbers[own]);
}

/* The line of the call, and that which declares the callee.  */
void line_finder::mark_inlined_call(tree call, uint32_t block)
{
    tree caller = enclosing_call(BLOCK_SUPERCONTEXT(call));
    if (!is_system_call(caller))
        add(m_copy_numbers[caller], BLOCK_SOURCE_LOCATION(call), MARK_STATEMENT, block);
    if (is_system_call(call))
        return;
    uint32_t copy = m_copy_numbers[call];
    add(copy, head_of(copy), MARK_STATEMENT, block);
    if (!m_copies[copy].is_entry_known())
        add_entry(copy, {MARK_STATEMENT, block});
}

void line_finder::mark_call(location_t location, call_kind kind, uint32_t block, uint32_t callee)
{
    tree call = enclosing_call(LOCATION_BLOCK(location));
    for (; is_system_call(call); call = enclosing_call(BLOCK_SUPERCONTEXT(call)))
        location = BLOCK_SOURCE_LOCATION(call);
    draft_line at = line_at(m_copy_numbers[call], location);
    add_call(at.in ? at : line_at(0, head_of(0)), kind, block, callee);
}

/* Whether one of a line's STEPS has no count, and may run more often than those that have.  */
bool lacks_a_count(const function_copy &copy, const std::set<uint32_t> &steps)
{
    auto is_known_here = [&](uint32_t s) {
        return steps.count(s) && copy.steps[s].state == step_count::KNOWN;
    };
    bool lacks = false;
    for (uint32_t s : steps) {
        /* A loop's header.  */
        if (s && is_known_here(s) && copy.graph->steps[s].bound == no_step)
            return false;
        uint32_t above = copy.steps[s].state == step_count::UNKNOWN ? s : no_step;
        while (above != no_step && above > *steps.begin() && !is_known_here(above))
            above = copy.graph->steps[above].bound;
        lacks |= copy.steps[s].state == step_count::UNKNOWN && !is_known_here(above);
    }
    return lacks;
}

/* Makes the points of STEPS the only ones of MARKS that count.  */
void line_finder::count_line(std::set<bare_mark> &marks, const function_copy &copy,
                             const std::set<uint32_t> &steps)
{
    std::set<bare_mark> wanted, kept;
    bool is_unknown = lacks_a_count(copy, steps);
    for (uint32_t s : steps)
        if (!is_unknown && copy.steps[s].state == step_count::KNOWN)
            for (counted_point point : copy.steps[s].points)
                wanted.emplace(point.kind, point.index);
    for (bare_mark each : marks) {
        struct mark whole = {0, each.first, each.second};
        if (wanted.erase(each) || each.first == MARK_TEST || each.first == MARK_SITE)
            kept.insert(each);
        else if (mark_has_code(&whole))
            kept.emplace(MARK_WITHIN, each.second);
    }
    for (bare_mark each : wanted)
        kept.emplace(each.first == MARK_STATEMENT     ? MARK_AS_STATEMENT
                     : each.first == MARK_AMID_CALLS  ? MARK_IF_CALLS_RETURN
                     : each.first == MARK_AFTER_CALLS ? MARK_AS_AFTER_CALLS
                                                      : mark_kind(each.first),
                     each.second);
    if (is_unknown)
        kept.emplace(MARK_UNKNOWN, GRAPH_ENTRY);
    marks = std::move(kept);
}

void line_finder::count_by_steps()
{
    for (uint32_t c = 0; c < m_copies.size(); c++) {
        const function_copy &copy = m_copies[c];
        std::map<std::set<bare_mark> *, std::set<uint32_t>> lines;
        for (size_t s = 0; s < copy.steps.size(); s++) {
            draft_line at = line_at(c, copy.graph->steps[s].location);
            if (at.in)
                lines[&at.in->lines[at.line]].insert(s);
        }
        for (const auto &line : lines)
            count_line(*line.first, copy, line.second);
        if (c && copy.is_entry_known())
            for (counted_point point : copy.steps[0].points)
                add_entry(c, point);
    }
}

void line_finder::store(struct record *record) const
{
    std::vector<line_span> spans;
    std::vector<std::vector<struct mark>> marks(m_drafts.size());
    for (const draft &each : m_drafts) {
        std::vector<struct mark> &own = marks[spans.size()];
        for (const auto &line : each.lines)
            for (bare_mark item : line.second)
                own.push_back({line.first - each.first, item.first, item.second});
        uint32_t n_lines = each.last - each.first + 1;
        spans.push_back({each.file->recorded_path, each.first, n_lines,
                         source_text_digest(&each.file->text, each.first, n_lines),
                         source_text_digest(&each.file->text, 1, each.file->text.n_lines),
                         uint32_t(own.size()), own.data(),
                         each.named ? each.named->name.c_str() : nullptr,
                         each.named ? uint32_t(each.named->name_hash) : 0});
    }
    std::vector<call_mark> calls = m_calls;
    for (call_mark &call : calls)
        call.row -= spans[call.span].first;
    tree decl = current_function_decl;
    line_spans all = {uint32_t(spans.size()),
                      spans.data(),
                      signature_of(TREE_TYPE(decl), DECL_VINDEX(decl)),
                      uint32_t(calls.size()),
                      calls.data(),
                      0,
                      nullptr};
    line_spans_store(record, &all);
}

void mark_statement(line_finder &finder, gimple *stmt, counted_point point, uint64_t digest)
{
    location_t location = gimple_location(stmt);
    finder.mark(location, point.kind, point.index);
    if (is_test(stmt))
        finder.mark(location, MARK_TEST, point.index);
    tree target =
        is_gimple_call(stmt) && !gimple_call_fndecl(stmt) ? gimple_call_fn(stmt) : NULL_TREE;
    if (target)
        finder.mark_call(location, CALL_INDIRECT, point.index,
                         signature_of(gimple_call_fntype(stmt), TREE_CODE(target) == OBJ_TYPE_REF
                                                                    ? OBJ_TYPE_REF_TOKEN(target)
                                                                    : NULL_TREE));
    else if (uint64_t callee = callee_identity(stmt, digest))
        finder.mark_call(location, CALL_DIRECT, point.index, callee);
    else if (is_gimple_call(stmt) && gimple_call_fndecl(stmt) &&
             stays_a_call(gimple_call_fndecl(stmt)))
        finder.mark_call(location, CALL_DIRECT, point.index,
                         name_hash(assembler_name(gimple_call_fndecl(stmt))));
}

} // namespace

void describe_lines(struct record *record, const flow_map &map, uint64_t digest)
{
    std::vector<std::pair<tree, uint32_t>> inlined = find_inlined_calls(map);
    line_finder finder(find_copies(record->graph, map, inlined));
    for_each_counted_statement(record->graph, map, [&](gimple *stmt, counted_point point) {
        mark_statement(finder, stmt, point, digest);
    });
    for (const auto &call : inlined)
        finder.mark_inlined_call(call.first, call.second);
    for_each_counted_jump(map, [&](location_t location, counted_point point) {
        finder.mark(location, point.kind, point.index);
    });

    value_sites sites = {};
    std::vector<live_site> live = find_sites(&sites, map);
    for (uint32_t i = 0; i < sites.count; i++)
        finder.mark(live[i].stmt ? gimple_location(live[i].stmt)
                                 : DECL_SOURCE_LOCATION(current_function_decl),
                    MARK_SITE, uint32_t(sites.items[i].key));
    sites_free(&sites);
    finder.count_by_steps();
    finder.store(record);
}
