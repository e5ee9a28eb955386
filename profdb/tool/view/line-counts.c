/* A line ran whenever one of its marks did.  Marks that lie on one path count the same executions,
   and those that no path joins count different ones.  So the count is the greatest of: any one
   mark's; the sum of those that no other leads to; and the sum of those that lead to no other.
   Paths do not go round loops.  */
#include "profdb/tool/view/line-counts.h"

#include <libiberty.h>
#include <stdlib.h>

enum {
    /* Past these, marks are taken to lie on one path.  */
    POINT_LIMIT = 32,
    SEARCH_LIMIT = 2000,
    /* A block's calls are taken to return if they fail to less than once in so many times.  */
    RARE_LEAK = 1000
};

/* A mark that ran: a block, or the arc from one to another.  */
struct point {
    uint32_t from, to;
    uint64_t count;
};

static uint64_t outflow_of(const struct graph *graph, uint32_t block)
{
    uint64_t sum = 0;
    for (uint32_t a = graph_first_arc(graph, block);
         a < graph->n_arcs && graph->arcs[a].from == block; a++)
        sum = count_add(sum, graph->arcs[a].count);
    return sum;
}

/* How often a call did not return, or threw.  */
static uint64_t leaks_of(struct line_counter *counter)
{
    const struct graph *graph = &counter->record->graph;
    for (uint32_t b = GRAPH_FIRST_BLOCK; !counter->knows_leaks && b < graph->n_blocks; b++)
        counter->leaks =
            count_add(counter->leaks, count_subtract(graph->blocks[b].count, outflow_of(graph, b)));
    for (uint32_t a = 0; !counter->knows_leaks && a < graph->n_arcs; a++)
        if (graph->arcs[a].label == ARC_EXCEPTION)
            counter->leaks = count_add(counter->leaks, graph->arcs[a].count);
    counter->knows_leaks = true;
    return counter->leaks;
}

static struct line_count count_mark(struct line_counter *counter, const struct mark *mark)
{
    const struct graph *graph = &counter->record->graph;
    switch (mark->kind) {
    case MARK_JUMP:
        return (struct line_count){LINE_IS_COUNTED, graph->arcs[mark->index].count};
    case MARK_STATEMENT:
    case MARK_AS_STATEMENT:
        return (struct line_count){LINE_IS_COUNTED, graph->blocks[mark->index].count};
    case MARK_AFTER_CALLS:
    case MARK_AS_AFTER_CALLS:
        return (struct line_count){LINE_IS_COUNTED, outflow_of(graph, mark->index)};
    case MARK_IF_CALLS_RETURN: {
        uint64_t count = graph->blocks[mark->index].count;
        return count && leaks_of(counter) > count / RARE_LEAK
                   ? (struct line_count){LINE_IS_UNKNOWN, 0}
                   : (struct line_count){LINE_IS_COUNTED, count};
    }
    case MARK_AMID_CALLS: {
        uint64_t count = graph->blocks[mark->index].count, out = outflow_of(graph, mark->index);
        bool leaks = count_subtract(count, out) > count / RARE_LEAK &&
                     graph_first_arc(graph, mark->index) < graph_first_arc(graph, mark->index + 1);
        return (struct line_count){leaks ? LINE_IS_UNKNOWN : LINE_IS_COUNTED, leaks ? out : count};
    }
    default:
        return (struct line_count){mark->kind == MARK_UNKNOWN ? LINE_IS_UNKNOWN : LINE_HAS_NO_CODE,
                                   0};
    }
}

/* Whether a path that ran leads from block FROM to block TO.  */
static bool leads(struct line_counter *counter, uint32_t from, uint32_t to)
{
    const struct graph *graph = &counter->record->graph;
    if (!counter->visits) {
        adjacency_init(&counter->adjacency, graph);
        loop_nest_init(&counter->nest, graph, &counter->adjacency);
        counter->visits = XCNEWVEC(uint32_t, graph->n_blocks);
        counter->stack = XNEWVEC(uint32_t, graph->n_blocks);
    }
    uint32_t depth = 0, search = ++counter->n_searches;
    counter->stack[depth++] = from;
    for (unsigned n = 0; depth > 0; n++) {
        uint32_t b = counter->stack[--depth];
        if (b == to || n == SEARCH_LIMIT)
            return true;
        for (uint32_t a = counter->adjacency.first_out[b]; a < counter->adjacency.first_out[b + 1];
             a++) {
            const struct arc *arc = &graph->arcs[a];
            if (arc->count && !loop_nest_goes_back(&counter->nest, arc) &&
                counter->nest.rank[arc->to] <= counter->nest.rank[to] &&
                counter->visits[arc->to] != search) {
                counter->visits[arc->to] = search;
                counter->stack[depth++] = arc->to;
            }
        }
    }
    return false;
}

static uint64_t count_points(struct line_counter *counter, const struct point *points,
                             unsigned count)
{
    bool is_led_to[POINT_LIMIT] = {false}, leads_on[POINT_LIMIT] = {false};
    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < count; k++) {
            /* Two parts of one block would each lead to the other.  */
            bool is_twin = points[i].from == points[k].from && points[i].to == points[k].to;
            if (is_twin ? i < k : leads(counter, points[i].to, points[k].from))
                leads_on[i] = is_led_to[k] = true;
        }
    uint64_t firsts = 0, lasts = 0;
    for (unsigned i = 0; i < count; i++) {
        firsts = count_add(firsts, is_led_to[i] ? 0 : points[i].count);
        lasts = count_add(lasts, leads_on[i] ? 0 : points[i].count);
    }
    return firsts > lasts ? firsts : lasts;
}

struct line_count count_line(struct line_counter *counter, const struct mark **next,
                             const struct mark *end)
{
    const struct graph *graph = &counter->record->graph;
    struct point points[POINT_LIMIT];
    unsigned n_points = 0;
    struct line_count line = {LINE_HAS_NO_CODE, 0};
    bool is_known_to_run = false;
    for (uint32_t row = (*next)->row; *next < end && (*next)->row == row; ++*next) {
        const struct mark *mark = *next;
        struct line_count own = count_mark(counter, mark);
        line.state = own.state > line.state ? own.state : line.state;
        line.count = own.count > line.count ? own.count : line.count;
        is_known_to_run |= own.state == LINE_IS_COUNTED && own.count;
        const struct arc *arc = mark->kind == MARK_JUMP ? &graph->arcs[mark->index] : NULL;
        if (own.count && n_points < POINT_LIMIT)
            points[n_points++] = (struct point){arc ? arc->from : mark->index,
                                                arc ? arc->to : mark->index, own.count};
    }
    uint64_t together = count_points(counter, points, n_points);
    return (struct line_count){is_known_to_run ? LINE_IS_COUNTED : line.state,
                               together > line.count ? together : line.count};
}

struct line_count count_first_line(struct line_counter *counter, const struct line_span *span)
{
    const struct mark *next = span->marks;
    return span->n_marks ? count_line(counter, &next, next + span->n_marks)
                         : (struct line_count){LINE_HAS_NO_CODE, 0};
}

void line_counter_free(struct line_counter *counter)
{
    if (!counter->visits)
        return;
    adjacency_free(&counter->adjacency);
    loop_nest_free(&counter->nest);
    free(counter->visits);
    free(counter->stack);
}
