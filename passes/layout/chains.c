/* A first order of blocks, after Pettis and Hansen, "Profile guided code positioning" (1990).

   A chain is a run of blocks that fall through.  The jumps are taken from the most valuable down,
   and each joins two chains if it leads from the end of one to the start of another.  The chains
   are then placed one by one, each time the one with the most traffic to and from those already
   placed, so that the hot ones lie together and the cold ones come last.

   The cost is that of sorting the jumps.  */
#include "passes/layout/layout.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"

#include <fibheap.h>
#include <libiberty.h>
#include <limits.h>
#include <stdlib.h>

/* The heap takes whole numbers, and counts may be fractions.  */
static const double keys_per_count = 1024;

struct link {
    uint32_t next;      /* In its chain, or GRAPH_NONE.  */
    uint32_t other_end; /* Kept true only at a chain's two ends.  */
    uint32_t head;      /* Once the chains are complete.  */
    bool is_fallen_into, is_placed;
    /* For a head.  */
    double traffic;
    fibnode_t node;
    uint32_t first_contact;
};

/* One of the jumps between a chain and another.  */
struct contact {
    uint32_t chain, next;
    double count;
};

struct ranked_jump {
    double score;
    uint32_t index;
};

static int most_valuable_first(const void *left, const void *right)
{
    const struct ranked_jump *a = left, *b = right;
    return a->score != b->score ? ORDER(b->score, a->score) : ORDER(a->index, b->index);
}

static void form_chains(const struct layout_problem *problem, struct link *links)
{
    struct ranked_jump *ranked = XNEWVEC(struct ranked_jump, problem->n_jumps);
    for (uint32_t j = 0; j < problem->n_jumps; j++)
        ranked[j] = (struct ranked_jump){
            problem->jumps[j].count * fall_through_weight(&problem->jumps[j]), j};
    qsort(ranked, problem->n_jumps, sizeof *ranked, most_valuable_first);

    for (uint32_t i = 0; i < problem->n_jumps && ranked[i].score > 0; i++) {
        const struct jump *jump = &problem->jumps[ranked[i].index];
        struct link *from = &links[jump->from], *to = &links[jump->to];
        if (from->next != GRAPH_NONE || to->is_fallen_into || jump->to == 0 ||
            from->other_end == jump->to)
            continue;
        uint32_t head = from->other_end, tail = to->other_end;
        from->next = jump->to;
        to->is_fallen_into = true;
        links[head].other_end = tail;
        links[tail].other_end = head;
    }
    free(ranked);

    for (uint32_t head = 0; head < problem->n_blocks; head++)
        if (!links[head].is_fallen_into)
            for (uint32_t b = head; b != GRAPH_NONE; b = links[b].next)
                links[b].head = head;
}

static struct contact *list_contacts(const struct layout_problem *problem, struct link *links)
{
    struct contact *contacts = XNEWVEC(struct contact, 2 * (size_t)problem->n_jumps);
    for (uint32_t j = 0, n = 0; j < problem->n_jumps; j++) {
        const struct jump *jump = &problem->jumps[j];
        const uint32_t ends[] = {links[jump->from].head, links[jump->to].head};
        for (unsigned side = 0; side < 2 && jump->count > 0; side++) {
            contacts[n] =
                (struct contact){ends[!side], links[ends[side]].first_contact, jump->count};
            links[ends[side]].first_contact = n++;
        }
    }
    return contacts;
}

static void add_traffic(fibheap_t waiting, struct link *head, double count)
{
    head->traffic += count;
    /* The heap gives the least key first.  */
    double scaled = keys_per_count * head->traffic;
    fibheapkey_t key = scaled < (double)(LONG_MAX / 2) ? -(long)scaled : -(LONG_MAX / 2);
    if (!head->node)
        head->node = fibheap_insert(waiting, key, head);
    else if (key < head->node->key)
        fibheap_replace_key(waiting, head->node, key);
}

void layout_by_chains(const struct layout_problem *problem, const uint32_t *given, uint32_t *order)
{
    struct link *links = XNEWVEC(struct link, problem->n_blocks);
    for (uint32_t b = 0; b < problem->n_blocks; b++)
        links[b] = (struct link){.next = GRAPH_NONE, .other_end = b, .first_contact = GRAPH_NONE};
    form_chains(problem, links);
    struct contact *contacts = list_contacts(problem, links);

    fibheap_t waiting = fibheap_new();
    for (uint32_t n_placed = 0; n_placed < problem->n_blocks;) {
        struct link *head = fibheap_extract_min(waiting);
        while (!head || head->is_placed)
            head = &links[links[*given++].head];
        head->is_placed = true;
        for (uint32_t b = head->head; b != GRAPH_NONE; b = links[b].next)
            order[n_placed++] = b;
        for (uint32_t c = head->first_contact; c != GRAPH_NONE; c = contacts[c].next)
            if (!links[contacts[c].chain].is_placed)
                add_traffic(waiting, &links[contacts[c].chain], contacts[c].count);
    }
    fibheap_delete(waiting);
    free(contacts);
    free(links);
}
