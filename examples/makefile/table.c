/* Open addressing with linear probing, at most half full.  */
#include "table.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A power of two, as every later size is, so that a mask takes the remainder.  */
static const size_t first_size = 64;

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fputs("topwords: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* FNV-1a.  */
static uint32_t hash(const char *word)
{
    uint32_t sum = 2166136261;
    for (; *word; word++)
        sum = (sum ^ (unsigned char)*word) * 16777619;
    return sum;
}

/* The slot that holds WORD, or the free one where it belongs.  */
static struct entry *find(const struct table *table, const char *word)
{
    for (size_t i = hash(word);; i++) {
        struct entry *slot = &table->slots[i & (table->n_slots - 1)];
        if (!slot->word || strcmp(slot->word, word) == 0)
            return slot;
    }
}

static void grow(struct table *table)
{
    struct table old = *table;
    table->n_slots = old.n_slots ? 2 * old.n_slots : first_size;
    table->slots = allocate(table->n_slots, sizeof *table->slots);
    for (size_t i = 0; i < old.n_slots; i++)
        if (old.slots[i].word)
            *find(table, old.slots[i].word) = old.slots[i];
    free(old.slots);
}

void table_add(struct table *table, const char *word)
{
    if (2 * table->n_words >= table->n_slots)
        grow(table);
    struct entry *slot = find(table, word);
    if (!slot->word) {
        size_t size = strlen(word) + 1;
        slot->word = memcpy(allocate(size, 1), word, size);
        table->n_words++;
    }
    slot->count++;
}

static int commonest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->word ? strcmp(a->word, b->word) : 0;
}

void table_sort(struct table *table)
{
    if (table->slots)
        qsort(table->slots, table->n_slots, sizeof *table->slots, commonest_first);
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->n_slots; i++)
        free(table->slots[i].word);
    free(table->slots);
}
