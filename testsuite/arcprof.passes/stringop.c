/* Blocks of every kind of size are cleared and copied to the byte.  code.exp checks how.  */
#include "usual.h"

#include <string.h>

struct node {
    long fields[15];
};

struct page {
    char bytes[700];
};

static union {
    unsigned char bytes[2048];
    struct node nodes[4];
    struct page pages[2];
} area;

OPAQUE static void clear(struct node *node, unsigned char *odd, int filling)
{
    *node = (struct node){0};
    memset(odd, 0, 131);
    memset(odd + 140, 0x5a, 255);
    memset(odd + 400, filling, 97);
}

OPAQUE static void copy(struct page *to, const struct page *from, unsigned char *bytes,
                        unsigned char size)
{
    *to = *from;
    memset(bytes, 7, size);
}

static void play(int round)
{
    for (int i = 0; i < 32; i++)
        area.bytes[(round * 67 + i * 61) % sizeof area.bytes] = round + i;
    clear(&area.nodes[round % 2], area.bytes + 300 + round % 9, round);
    /* A structure may be assigned to itself.  */
    copy(&area.pages[1], &area.pages[USUALLY(0, 1)], area.bytes + 1500, USUALLY(round % 40, round));
    for (size_t i = round % 16; i < sizeof area.bytes; i += 16)
        note(area.bytes[i]);
}
