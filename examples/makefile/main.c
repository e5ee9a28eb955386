/* topwords FILE...: print the commonest words of the files.  */
#include "table.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORDS_SHOWN = 10,
    LONGEST_WORD = 63 /* Longer ones are told apart by this many letters.  */
};

/* Reads the next run of letters, in lower case.  */
static bool read_word(FILE *file, char word[static LONGEST_WORD + 1])
{
    int c;
    do
        c = getc(file);
    while (c != EOF && !isalpha(c));

    size_t length = 0;
    for (; isalpha(c); c = getc(file))
        if (length < LONGEST_WORD)
            word[length++] = (char)tolower(c);
    word[length] = '\0';
    return length > 0;
}

static void count_file(struct table *table, const char *path)
{
    char word[LONGEST_WORD + 1];
    FILE *file = fopen(path, "r");
    while (file && read_word(file, word))
        table_add(table, word);
    if (!file || ferror(file)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: topwords FILE...\n", stderr);
        return 2;
    }
    struct table table = {0};
    for (int i = 1; i < argc; i++)
        count_file(&table, argv[i]);
    table_sort(&table);
    for (size_t i = 0; i < table.n_words && i < WORDS_SHOWN; i++)
        printf("%7zu %s\n", table.slots[i].count, table.slots[i].word);
    table_free(&table);
    return EXIT_SUCCESS;
}
