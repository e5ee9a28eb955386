#include "profdb/emulate/memory.h"

#include <string.h>

void memory_reset(struct memory *memory, const struct guest *guest)
{
    memory->guest = guest;
    memory->n_pages = 0;
    memset(memory->slots, 0, sizeof memory->slots);
}

static struct page *page_at(struct memory *memory, uint64_t address)
{
    address -= address % GUEST_PAGE_SIZE;
    unsigned slot = (unsigned)(address * UINT64_C(0x9e3779b97f4a7c15) >> 40) % PAGE_SLOTS;
    for (; memory->slots[slot]; slot = (slot + 1) % PAGE_SLOTS)
        if (memory->slots[slot]->address == address)
            return memory->slots[slot];
    memory->n_pages += memory->n_pages < PAGE_LIMIT;
    struct page *page = &memory->pages[memory->n_pages - 1];
    bool has_room = memory->n_pages < PAGE_LIMIT;
    page->address = address;
    page->has_unknown =
        !has_room || !memory->guest->read_page(memory->guest->context, address, page->data);
    if (page->has_unknown)
        memset(page->is_unknown, true, GUEST_PAGE_SIZE);
    return has_room ? memory->slots[slot] = page : page;
}

/* How many of SIZE bytes from ADDRESS lie in its page.  */
static unsigned within_page(uint64_t address, unsigned size)
{
    unsigned left = GUEST_PAGE_SIZE - address % GUEST_PAGE_SIZE;
    return size < left ? size : left;
}

uint64_t memory_load(struct memory *memory, uint64_t address, void *data, unsigned size)
{
    uint64_t unknown = 0;
    for (unsigned done = 0, count; done < size; done += count) {
        const struct page *page = page_at(memory, address + done);
        unsigned offset = (address + done) % GUEST_PAGE_SIZE;
        count = within_page(offset, size - done);
        memcpy((uint8_t *)data + done, page->data + offset, count);
        for (unsigned i = 0; page->has_unknown && i < count; i++)
            unknown |= (uint64_t)page->is_unknown[offset + i] << (done + i);
    }
    return unknown;
}

void memory_store(struct memory *memory, uint64_t address, const void *data, unsigned size,
                  uint64_t unknown)
{
    for (unsigned done = 0, count; done < size; done += count) {
        struct page *page = page_at(memory, address + done);
        unsigned offset = (address + done) % GUEST_PAGE_SIZE;
        count = within_page(offset, size - done);
        memcpy(page->data + offset, (const uint8_t *)data + done, count);
        if (unknown && !page->has_unknown)
            memset(page->is_unknown, false, GUEST_PAGE_SIZE);
        page->has_unknown |= unknown != 0;
        for (unsigned i = 0; page->has_unknown && i < count; i++)
            page->is_unknown[offset + i] = unknown >> (done + i) & 1;
    }
}
