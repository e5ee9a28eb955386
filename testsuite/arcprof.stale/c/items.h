#ifndef ITEMS_H
#define ITEMS_H

#define HEAVY 90

enum {
    N_ITEMS = 100
};

struct item {
    int key;
    int weight;
};

extern int total;

void note(int value);
void trace(const char *file, int line);
int count_heavy(const struct item *items, int n);
int grade(int score);
int dispatch(int code);
int is_keyword(const char *word);

static inline int clamp(int value)
{
    if (value > 80)
        return total & 7;
    return value;
}

#endif
