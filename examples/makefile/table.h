/* A hash table that counts words.  An empty one is all zeros.  */
#ifndef TABLE_H
#define TABLE_H

#include <stddef.h>

struct entry {
    char *word; /* Null in a free slot.  */
    size_t count;
};

struct table {
    struct entry *slots;
    size_t n_slots, n_words;
};

/* Counts WORD once more.  Exits if memory runs out.  */
void table_add(struct table *table, const char *word);

/* Puts the words in the first n_words slots, commonest first.  Nothing can be added afterwards.  */
void table_sort(struct table *table);

void table_free(struct table *table);

#endif
