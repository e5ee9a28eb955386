#include "items.h"

#include <assert.h>
#include <string.h>

int count_heavy(const struct item *items, int n)
{
    assert(n > 0);
    int heavy = 0;
    for (int i = 0; i < n; i++) {
        if (items[i].weight >= HEAVY)
            heavy += clamp(items[i].key);
    }
    return heavy;
}

int grade(int score)
{
    trace(__FILE__, __LINE__);
    if (score < 30)
        note(1);
    else
        note(2);
    if (score == 50)
        return 7;
    return 9;
}

int dispatch(int code)
{
    switch (code % 8) {
    case 0:
        note(10);
        break;
    case 1:
    case 2:
        note(20);
        break;
    case 5:
        total ^= code;
        break;
    default:
        total++;
    }
    return total;
}

int is_keyword(const char *word)
{
    if (word[0] && strcmp(word, "while") == 0)
        note(3);
    return word[1] == 'f';
}
