/* The priority queue of a shortest-path search: a binary heap in one array.  libiberty's fibheap
   allocates for each entry, which would cost more than the many short searches that use this.

   Entries at one distance leave in the order that they came.  So a search crosses ground that
   costs nothing breadth first, and finds the path with the fewest edges.  */
#ifndef ARCPROF_SEARCH_QUEUE_H
#define ARCPROF_SEARCH_QUEUE_H

#include <libiberty.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct search_entry {
    int64_t distance;
    uint32_t ticket, node;
};

struct search_queue {
    struct search_entry *heap;
    size_t size;
    uint32_t next_ticket;
};

static inline void search_queue_init(struct search_queue *queue, size_t capacity)
{
    *queue = (struct search_queue){.heap = XNEWVEC(struct search_entry, capacity)};
}

static inline void search_queue_free(struct search_queue *queue)
{
    free(queue->heap);
}

static inline void search_queue_clear(struct search_queue *queue)
{
    queue->size = queue->next_ticket = 0;
}

static inline bool search_entry_precedes(struct search_entry a, struct search_entry b)
{
    return a.distance != b.distance ? a.distance < b.distance : a.ticket < b.ticket;
}

static inline void search_queue_push(struct search_queue *queue, uint32_t node, int64_t distance)
{
    struct search_entry entry = {distance, queue->next_ticket++, node};
    size_t hole = queue->size++;

    for (; hole > 0 && search_entry_precedes(entry, queue->heap[(hole - 1) / 2]);
         hole = (hole - 1) / 2)
        queue->heap[hole] = queue->heap[(hole - 1) / 2];
    queue->heap[hole] = entry;
}

/* Returns false if the queue is empty.  */
static inline bool search_queue_pop(struct search_queue *queue, struct search_entry *nearest)
{
    if (queue->size == 0)
        return false;
    struct search_entry *heap = queue->heap, last = heap[--queue->size];
    size_t hole = 0;

    *nearest = heap[0];
    for (size_t child = 1; child < queue->size; child = 2 * hole + 1) {
        if (child + 1 < queue->size && search_entry_precedes(heap[child + 1], heap[child]))
            child++;
        if (!search_entry_precedes(heap[child], last))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = last;
    return true;
}

#endif
