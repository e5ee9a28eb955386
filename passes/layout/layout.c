/* Block layout by the Ext-TSP score of Newell and Pupyrev, "Improved basic block reordering"
   (2020).

   The score rewards each jump that falls through, and, by a tenth at most, each one that is short.
   A greedy order comes first (chains.c).  It is then improved by exchanges: cutting it in
   three places, as A B C D, and making it A C B D.  An exchange can move a block, join two chains
   or rotate a loop so that its way out falls through, and stands in for the paper's splitting of
   chains.

   A small function tries every exchange, from several starts.  A larger one tries, for each jump
   that is taken, the most promising exchange that would make it fall through.  A score changes only
   near the cuts, so one try takes bounded time; and all of them together are capped.  */
#include "passes/layout/layout.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* The paper's: the score of the shortest jump, and the bytes at which that has fallen to zero.  */
static const double short_jump_weight = 0.1;
static const int64_t forward_reach = 1024, backward_reach = 640;
/* Blocks.  Up to this many, every exchange is tried.  */
static const uint32_t small_function = 9;
/* Blocks.  How far from a jump's ends the third cut is sought.  */
static const uint32_t cut_span = 200;
/* Blocks and jumps that one search may look at: about a fifth of a second.  */
static const int64_t step_limit = 50000000;
/* Of the score.  A smaller gain may be rounding, and would let the search go round for ever.  */
static const double least_gain = 1e-9;

struct search {
    const struct layout_problem *problem;
    uint32_t *first_jump;
    uint32_t *order, *position, *spare;
    int64_t *address; /* For each position, and one more.  */
    int64_t steps_left;
    double noise;
};

/* B starts at position b, C at c and D at d.  */
struct exchange {
    uint32_t b, c, d;
};

uint32_t *layout_index_jumps(const struct layout_problem *problem)
{
    uint32_t *first = XCNEWVEC(uint32_t, problem->n_blocks + 1);
    for (uint32_t j = 0; j < problem->n_jumps; j++)
        first[problem->jumps[j].from + 1]++;
    for (uint32_t b = 0; b < problem->n_blocks; b++)
        first[b + 1] += first[b];
    return first;
}

/* DISTANCE is from the end of the source to the start of the target.  */
static double jump_score(const struct jump *jump, bool is_next, int64_t distance)
{
    if (is_next && jump->kind != JUMP_FIXED)
        return jump->count * fall_through_weight(jump);
    double reached = (double)distance / (double)(distance < 0 ? -backward_reach : forward_reach);
    return reached < 1 ? jump->count * short_jump_weight * (1 - reached) : 0;
}

/* Brings the positions from FIRST up to END, and their addresses, in line with the order.  */
static void place(struct search *search, uint32_t first, uint32_t end)
{
    for (uint32_t p = first; p < end; p++) {
        search->position[search->order[p]] = p;
        search->address[p + 1] = search->address[p] + search->problem->sizes[search->order[p]];
    }
    search->steps_left -= end - first;
}

static struct search start_search(const struct layout_problem *problem, const uint32_t *order)
{
    uint32_t n = problem->n_blocks;
    struct search search = {problem,
                            layout_index_jumps(problem),
                            XDUPVEC(uint32_t, order, n),
                            XNEWVEC(uint32_t, n),
                            XNEWVEC(uint32_t, n),
                            XCNEWVEC(int64_t, n + 1),
                            step_limit,
                            0};
    place(&search, 0, n);
    for (uint32_t j = 0; j < problem->n_jumps; j++)
        search.noise += least_gain * problem->jumps[j].count;
    return search;
}

static void end_search(struct search *search)
{
    free(search->first_jump);
    free(search->order);
    free(search->position);
    free(search->spare);
    free(search->address);
}

static double present_score(const struct search *search, const struct jump *jump)
{
    uint32_t from = search->position[jump->from], to = search->position[jump->to];
    return jump_score(jump, to == from + 1, search->address[to] - search->address[from + 1]);
}

double layout_score(const struct layout_problem *problem, const uint32_t *order)
{
    struct search search = start_search(problem, order);
    double score = 0;
    for (uint32_t j = 0; j < problem->n_jumps; j++)
        score += present_score(&search, &problem->jumps[j]);
    end_search(&search);
    return score;
}

struct spot {
    int64_t position, address;
};

static struct spot spot_after(const struct search *search, struct exchange x, uint32_t block)
{
    const int64_t *address = search->address;
    uint32_t p = search->position[block];
    if (p < x.b || p >= x.d)
        return (struct spot){p, address[p]};
    if (p < x.c)
        return (struct spot){p + (x.d - x.c), address[p] + address[x.d] - address[x.c]};
    return (struct spot){p - (x.c - x.b), address[p] - (address[x.c] - address[x.b])};
}

/* Only a block within reach of a cut can have a jump whose score changes.  */
static double gain_of(struct search *search, struct exchange x)
{
    const struct layout_problem *problem = search->problem;
    const uint32_t cuts[] = {x.b, x.c, x.d};
    double gain = 0;
    for (uint32_t i = 0, done = 0; i < ARRAY_SIZE(cuts); i++) {
        int64_t cut = search->address[cuts[i]];
        uint32_t p = cuts[i] > done ? cuts[i] : done;
        while (p > done && cut - search->address[p] < forward_reach)
            p--;
        for (; p < problem->n_blocks && search->address[p] - cut < backward_reach; p++) {
            uint32_t block = search->order[p];
            struct spot from = spot_after(search, x, block);
            for (uint32_t j = search->first_jump[block]; j < search->first_jump[block + 1]; j++) {
                const struct jump *jump = &problem->jumps[j];
                struct spot to = spot_after(search, x, jump->to);
                gain += jump_score(jump, to.position == from.position + 1,
                                   to.address - from.address - problem->sizes[block]) -
                        present_score(search, jump);
            }
            search->steps_left -= 1 + search->first_jump[block + 1] - search->first_jump[block];
        }
        done = p;
    }
    return gain;
}

static void make_exchange(struct search *search, struct exchange x)
{
    uint32_t *order = search->order, n_b = x.c - x.b, n_c = x.d - x.c;
    memcpy(search->spare, order + x.b, n_b * sizeof *order);
    memmove(order + x.b, order + x.c, n_c * sizeof *order);
    memcpy(order + x.b + n_c, search->spare, n_b * sizeof *order);
    place(search, x.b, x.d);
}

struct candidate {
    struct exchange exchange;
    double gain;
};

static bool improve_by_any_exchange(struct search *search)
{
    uint32_t n = search->problem->n_blocks;
    struct candidate best = {.gain = search->noise};
    for (uint32_t b = 1; b < n; b++)
        for (uint32_t c = b + 1; c < n; c++)
            for (uint32_t d = c + 1; d <= n; d++) {
                struct candidate next = {{b, c, d}, gain_of(search, (struct exchange){b, c, d})};
                best = next.gain > best.gain ? next : best;
            }
    if (best.exchange.b)
        make_exchange(search, best.exchange);
    return best.exchange.b;
}

/* The score if the block at position TO follows that at FROM.  */
static double fall_through_score(const struct search *search, uint32_t from, uint32_t to)
{
    const struct layout_problem *problem = search->problem;
    uint32_t block = search->order[from], first = search->first_jump[block];
    /* A block with more jumps than two falls through to none.  */
    if (to == problem->n_blocks || search->first_jump[block + 1] - first > 2)
        return 0;
    for (uint32_t j = first; j < search->first_jump[block + 1]; j++)
        if (problem->jumps[j].to == search->order[to])
            return problem->jumps[j].count * fall_through_weight(&problem->jumps[j]);
    return 0;
}

/* Judges X by the three pairs of blocks that it makes neighbours.  */
static void consider(struct search *search, struct exchange x, struct candidate *best)
{
    double gain =
        fall_through_score(search, x.b - 1, x.c) + fall_through_score(search, x.d - 1, x.b) +
        fall_through_score(search, x.c - 1, x.d) - fall_through_score(search, x.b - 1, x.b) -
        fall_through_score(search, x.c - 1, x.c) - fall_through_score(search, x.d - 1, x.d);
    if (gain > best->gain)
        *best = (struct candidate){x, gain};
    search->steps_left -= 3;
}

static bool make_fall_through(struct search *search, const struct jump *jump)
{
    uint32_t after = search->position[jump->from] + 1, before = search->position[jump->to];
    if (jump->kind == JUMP_FIXED || jump->count <= search->noise || before == after || before == 0)
        return false;
    struct candidate best = {.gain = -short_jump_weight * jump->count};
    for (uint32_t step = 1; step <= cut_span; step++) {
        bool forward = after < before, below = step < after;
        if (forward && before + step <= search->problem->n_blocks)
            consider(search, (struct exchange){after, before, before + step}, &best);
        if (forward && below)
            consider(search, (struct exchange){after - step, after, before}, &best);
        if (before + step < after)
            consider(search, (struct exchange){before, before + step, after}, &best);
    }
    if (!best.exchange.b || gain_of(search, best.exchange) <= search->noise)
        return false;
    make_exchange(search, best.exchange);
    return true;
}

static bool improve_each_jump(struct search *search)
{
    bool improved = false;
    for (uint32_t j = 0; j < search->problem->n_jumps && search->steps_left > 0; j++)
        improved |= make_fall_through(search, &search->problem->jumps[j]);
    return improved;
}

static void keep_if_better(const struct layout_problem *problem, const uint32_t *order,
                           uint32_t *best)
{
    if (layout_score(problem, order) > layout_score(problem, best))
        memcpy(best, order, problem->n_blocks * sizeof *best);
}

/* Improves START, and puts it in BEST if it then scores more.  */
static void search_from(const struct layout_problem *problem, const uint32_t *start, uint32_t *best)
{
    struct search search = start_search(problem, start);
    bool (*improve)(struct search *) =
        problem->n_blocks <= small_function ? improve_by_any_exchange : improve_each_jump;
    while (search.steps_left > 0 && improve(&search))
        continue;
    keep_if_better(problem, search.order, best);
    end_search(&search);
}

void layout_blocks(const struct layout_problem *problem, uint32_t *order)
{
    uint32_t n = problem->n_blocks, *start = XNEWVEC(uint32_t, n);
    layout_by_chains(problem, order, start);
    double count = 0;
    for (uint32_t j = 0; j < problem->n_jumps; j++)
        count += problem->jumps[j].count;
    bool searches = count >= problem->least_count;
    if (searches)
        search_from(problem, start, order);
    else
        keep_if_better(problem, start, order);
    /* No exchange reverses anything, so that leads out of most dead ends.  */
    for (uint32_t kept = 1; searches && n <= small_function && kept + 1 < n; kept++) {
        for (uint32_t p = 0; p < n; p++)
            start[p] = order[p < kept ? p : n - 1 - (p - kept)];
        search_from(problem, start, order);
    }
    free(start);
}
