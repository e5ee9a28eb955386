/* Only a function whose own source changed is named.  One that early inlining put into its callers
   has its weight in their records, so that weight is gathered from them.  */
#include "plugin/use/stale.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/record/source.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/store/lookup.h"
#include "profdb/store/renames.h"
}

namespace
{

struct edit {
    std::string name;
    location_t location = UNKNOWN_LOCATION;
    uint64_t weight = 0;
    double lost = 0; /* The part of the weight that was not recovered.  */
};

typedef std::map<uint64_t, edit> edits; /* By name_hash.  */

void add_weight(edit &edit, uint64_t weight, double lost)
{
    edit.weight = count_add(edit.weight, weight);
    edit.lost += MIN(lost, double(weight));
}

/* For a callee that left no statement of its own: the weight of the blocks that have changed.  */
uint64_t changed_weight(const struct graph &old, const struct graph &current, double lost)
{
    if (old.n_blocks != current.n_blocks || old.n_arcs != current.n_arcs)
        return MAX(old.arcs[0].count, uint64_t(lost));
    uint64_t weight = 0;
    for (uint32_t a = 0, counted = GRAPH_NONE; a < old.n_arcs; a++) {
        uint32_t b = old.arcs[a].from;
        if (b != counted && (old.blocks[b].test != current.blocks[b].test ||
                             old.blocks[b].content != current.blocks[b].content ||
                             old.arcs[a].to != current.arcs[a].to))
            weight = count_add(weight, old.blocks[counted = b].count);
    }
    return weight;
}

/* All that the caller lost is put down to each edited callee, as far as its weight goes.  */
void gather_inlinees(unit &unit, const struct record &record, const struct graph &current,
                     double lost, edits &found)
{
    for (uint32_t i = 0; i < record.n_inlinees; i++) {
        const struct inlinee &inlinee = record.inlinees[i];
        const definition *now = lookup_edited_inlinee(&unit.renames, &record, &inlinee);
        if (!now)
            continue;
        uint64_t weight = inlinee.n_blocks ? 0 : changed_weight(record.graph, current, lost);
        for (uint32_t k = 0; k < inlinee.n_blocks; k++)
            weight = count_add(weight, record.graph.blocks[inlinee.blocks[k]].count);
        const source_function &callee = unit_sources().at(now->name);
        edit &edit = found[now->name];
        edit.name = callee.name;
        edit.location = callee.location;
        add_weight(edit, weight, lost);
    }
}

void report(const edit &edit, bool is_unedited, const struct summary &summary)
{
    char *demangled = source_name(edit.name.c_str());
    bool hot = summary_is_hot(&summary, edit.weight);
    double recovered = edit.weight ? 1 - edit.lost / double(edit.weight) : 1;
    char *text = xasprintf(
        "profile for %s function '%s' %s (%.1f%% of the profile; %.0f%% of it recovered)",
        hot ? "hot" : "cold", demangled,
        is_unedited ? "is of the same source under other options, such as -D or a sanitizer"
                    : "is out of date",
        100 * summary_share(&summary, edit.weight), 100 * recovered);
    /* A build for debugging has other macros, and no use for the profile.  */
    bool matters = hot && optimize && !optimize_debug;
    if (arguments.stale == STALE_ERROR && (matters || (hot && !is_unedited))) {
        error_at(edit.location, "%s [arcprof]", text);
    } else if (matters && arguments.stale == STALE_WARN) {
        /* A profile that has aged is no fault in the code.  */
        bool werror = exchange_werror(false);
        warning_at(edit.location, 0, "%s [arcprof]", text);
        exchange_werror(werror);
    } else {
        explain(edit.location, "%s", text);
    }
    free(text);
    free(demangled);
}

} // namespace

void report_stale(unit &unit, const std::vector<double> &recovered, const struct summary &summary)
{
    edits found;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        const finding &finding = unit.findings[i];
        if (finding.verdict == VERDICT_UNKNOWN)
            continue;
        uint64_t weight = graph_weight(&finding.record.graph);
        double lost = (1 - recovered[i]) * double(weight);
        if (finding.verdict == VERDICT_STALE) {
            edit &edit = found[name_hash(unit.records[i].name)];
            edit.name = unit.records[i].name;
            edit.location = DECL_SOURCE_LOCATION(unit.nodes[i]->decl);
            add_weight(edit, weight, lost);
        }
        gather_inlinees(unit, finding.record, unit.records[i].graph, lost, found);
    }
    if (unit.renames.error)
        fail(unit.renames.error);

    std::vector<const edit *> in_order;
    for (const auto &entry : found)
        in_order.push_back(&entry.second);
    std::sort(in_order.begin(), in_order.end(), [](const edit *a, const edit *b) {
        return std::make_pair(LOCATION_LINE(a->location), a->name) <
               std::make_pair(LOCATION_LINE(b->location), b->name);
    });
    bool is_unedited = unit.is_unedited();
    for (const edit *edit : in_order)
        report(*edit, is_unedited, summary);
}
