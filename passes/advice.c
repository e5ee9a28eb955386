/* The tool has the passes' own rules, but less to feed them: sizes from before inlining, and one
   budget for the whole program.  */
#include "passes/cost-model.h"
#include "passes/inline/inline.h"
#include "passes/specialize/specialize.h"
#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/tool/advice.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/output.h"
#include "profdb/tool/sites.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* Instructions that a call and its return take, as GCC reckons them.  */
static const double call_cost = 12;
/* Instructions.  GCC inlines a callee of this size by itself.  */
static const uint64_t always_inlined_size = 15;

struct adviser {
    const struct profile *profile;
    const struct function_index *index;
    uint64_t weight, effective_weight;
    struct advice advice;
};

static void add_decision(struct adviser *adviser, char *line, char *evidence)
{
    struct advice *advice = &adviser->advice;
    advice->decisions = XRESIZEVEC(struct decision, advice->decisions, advice->count + 1);
    advice->decisions[advice->count++] = (struct decision){line, evidence};
}

/* Only a function's heaviest body speaks for it.  GCC's own functions have a dot in their names,
   and no guide can name them.  */
static bool speaks_for_function(const struct adviser *adviser, const struct record *record)
{
    return !strchr(record->name, '.') &&
           function_index_find(adviser->index, function_identity(record->name, record->unit)) ==
               record;
}

/* Takes TEXT over.  */
static char *add_pair(char *line, const char *key, char *text)
{
    line = reconcat(line, line, *line ? " " : "", key, "=", text, NULL);
    free(text);
    return line;
}

static char *start_line(const struct record *record)
{
    return add_pair(xstrdup(""), "funcName", demangled_name(record));
}

/* Whether OTHER is, or has inlined, another function of the name of RECORD.  */
static bool shows_namesake(const struct record *other, const struct record *record, uint64_t name)
{
    for (uint32_t i = 0; i < other->n_inlinees; i++)
        if (other->inlinees[i].name == name &&
            other->inlinees[i].source.shape != record->source.shape)
            return true;
    return other->unit != record->unit && strcmp(other->name, record->name) == 0;
}

/* A file's name that the guide would misread is left out.  */
static char *end_line(const struct adviser *adviser, char *line, const struct record *record)
{
    const char *file = lbasename(record->file);
    uint64_t name = name_hash(record->name);
    for (size_t i = 0; i < adviser->profile->n_records && !strpbrk(file, "=#\t\r\n"); i++)
        if (shows_namesake(&adviser->profile->records[i], record, name))
            return add_pair(line, "funcFile", xstrdup(file));
    return line;
}

static bool can_be_written(const struct adviser *adviser, const struct specialization *decision)
{
    for (const struct binding *bound = decision->bindings;
         bound < decision->bindings + decision->n_bindings; bound++)
        if (strpbrk(bound->site->name, "#.") ||
            (bound->site->type == VALUE_FUNCTION && bound->value &&
             !function_index_find(adviser->index, bound->value)))
            return false;
    return true;
}

static void advise_clones(struct adviser *adviser)
{
    const struct record **functions = XNEWVEC(const struct record *, adviser->profile->n_records);
    size_t count = 0;
    for (size_t i = 0; i < adviser->profile->n_records; i++)
        if (speaks_for_function(adviser, &adviser->profile->records[i]))
            functions[count++] = &adviser->profile->records[i];
    struct specialization *decisions = XNEWVEC(struct specialization, count);
    choose_specializations(functions, count, adviser->weight, decisions);
    for (size_t i = 0; i < count; i++) {
        const struct specialization *decision = &decisions[i];
        if (decision->refusal || !can_be_written(adviser, decision))
            continue;
        char *line = start_line(functions[i]);
        for (unsigned k = 0; k < decision->n_bindings; k++) {
            struct binding bound = decision->bindings[k];
            line = add_pair(line, bound.site->name,
                            value_text(adviser->index, bound.site, bound.value));
        }
        add_decision(
            adviser, end_line(adviser, line, functions[i]),
            xasprintf("%.0f%% of %" PRIu64 " calls; a clone of %.0f instructions would "
                      "save about %.0f in a call",
                      100 * decision->share, record_entry_count(functions[i]),
                      decision->estimate.growth,
                      decision->estimate.saving / (double)record_entry_count(functions[i])));
    }
    free(decisions);
    free(functions);
}

/* All the calls from one function to another.  */
struct pair {
    const struct record *caller, *callee;
    struct call_facts facts;
};

static int by_callee(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    return ORDER(a->callee, b->callee);
}

static void add_pairs(const struct adviser *adviser, const struct record *caller,
                      struct writer *pairs)
{
    struct call *calls = XDUPVEC(struct call, caller->calls, caller->n_calls);
    qsort(calls, caller->n_calls, sizeof *calls, by_callee);
    double caller_size = (double)graph_size(&caller->graph);
    for (uint32_t i = 0, end; i < caller->n_calls; i = end) {
        struct pair pair = {caller, function_index_find(adviser->index, calls[i].callee), {0}};
        for (end = i; end < caller->n_calls && calls[end].callee == calls[i].callee; end++)
            pair.facts.count =
                count_add(pair.facts.count, caller->graph.blocks[calls[end].block].count);
        if (!pair.callee || pair.callee == caller || !(pair.callee->traits & TRAIT_INLINABLE) ||
            !speaks_for_function(adviser, pair.callee) ||
            graph_size(&pair.callee->graph) <= always_inlined_size)
            continue;
        pair.facts.caller_count = record_entry_count(caller);
        pair.facts.saving = call_cost;
        pair.facts.caller_size = caller_size;
        pair.facts.callee_size = (double)graph_size(&pair.callee->graph);
        pair.facts.growth = (end - i) * pair.facts.callee_size;
        put_bytes(pairs, &pair, sizeof pair);
    }
    free(calls);
}

static void add_inline_decision(struct adviser *adviser, const struct pair *pair, const char *when)
{
    char *line = add_pair(start_line(pair->callee), "inline", xstrdup(when));
    line = add_pair(line, "funcCaller", demangled_name(pair->caller));
    add_decision(adviser, end_line(adviser, line, pair->callee),
                 xasprintf("%" PRIu64 " calls in %" PRIu64 " entries of the caller; %.0f "
                           "instructions",
                           pair->facts.count, pair->facts.caller_count, pair->facts.callee_size));
}

static void advise_inlining(struct adviser *adviser)
{
    struct writer list = {0};
    double size = 0;
    for (size_t i = 0; i < adviser->profile->n_records; i++) {
        const struct record *record = &adviser->profile->records[i];
        size += (double)graph_size(&record->graph);
        if (record->n_calls && record_entry_count(record) && speaks_for_function(adviser, record))
            add_pairs(adviser, record, &list);
    }
    const struct pair *pairs = (const struct pair *)list.data;
    size_t n_pairs = list.size / sizeof *pairs, n_candidates = 0;
    struct cost_benefit *candidates = XNEWVEC(struct cost_benefit, n_pairs);
    for (size_t i = 0; i < n_pairs; i++)
        if (!inline_refusal(&pairs[i].facts, adviser->effective_weight, &candidates[n_candidates]))
            candidates[n_candidates++].index = i;
    sort_by_return(candidates, n_candidates);
    double budget = inline_budget(size);
    for (size_t i = 0; i < n_candidates; i++)
        if (candidates[i].growth <= budget) {
            budget -= candidates[i].growth;
            add_inline_decision(adviser, &pairs[candidates[i].index], "always");
        }
    /* Of the cold callees, GCC would inline only a local one, for being called once.  */
    for (size_t i = 0; i < n_pairs; i++)
        if (pairs[i].callee->unit &&
            inline_is_cold_call(&pairs[i].facts, adviser->effective_weight))
            add_inline_decision(adviser, &pairs[i], "never");
    free(candidates);
    free(list.data);
}

struct advice advise(const struct profile *profile, const struct function_index *index,
                     const struct summary *summary)
{
    struct adviser adviser = {
        profile, index, summary->weight, summary_effective_weight(summary), {0}};
    advise_clones(&adviser);
    advise_inlining(&adviser);
    return adviser.advice;
}

void advice_free(struct advice *advice)
{
    for (size_t i = 0; i < advice->count; i++) {
        free(advice->decisions[i].line);
        free(advice->decisions[i].evidence);
    }
    free(advice->decisions);
}
