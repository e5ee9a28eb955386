/* The guest's memory: pages are copied as they are first touched, and only the copies are written.
 */
#ifndef ARCPROF_EMULATE_MEMORY_H
#define ARCPROF_EMULATE_MEMORY_H

#include "profdb/emulate/emulate.h"

enum {
    WIDEST_ACCESS = 64,
    PAGE_LIMIT = 96, /* Copying them is most of the cost.  */
    PAGE_SLOTS = 256
};

struct bytes {
    uint8_t data[WIDEST_ACCESS];
    uint64_t unknown; /* A bit for each.  */
};

struct page {
    uint8_t data[GUEST_PAGE_SIZE];
    uint8_t is_unknown[GUEST_PAGE_SIZE]; /* Only if it has any that is.  */
    bool has_unknown;
    uint64_t address;
};

struct memory {
    const struct guest *guest;
    unsigned n_pages; /* If that is PAGE_LIMIT, the last is unknown and stands for any other.  */
    struct page *slots[PAGE_SLOTS];
    struct page pages[PAGE_LIMIT];
};

void memory_reset(struct memory *memory, const struct guest *guest);

/* UNKNOWN has a bit for each byte; the load returns the same.  */
uint64_t memory_load(struct memory *memory, uint64_t address, void *data, unsigned size);
void memory_store(struct memory *memory, uint64_t address, const void *data, unsigned size,
                  uint64_t unknown);

#endif
