/* Short blocks are copied, filled and compared to the byte, at every size, place and overlap.
   { dg-options "-D_GNU_SOURCE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" }
   { dg-final-use { foreach sizes {{1 to 3} {4 to 8} {4 to 16}} { said "the sizes from $sizes " } } }
   { dg-final-use { said "promoted the size 24 " } } */
#include "usual.h"

#include <string.h>
#include <strings.h>

static unsigned char area[256], twin[256];

#define FORMS(name, least, greatest)                                                               \
    OPAQUE static void name(unsigned char *to, unsigned char *from, unsigned long choice)          \
    {                                                                                              \
        size_t size = is_unusual ? choice % 80 : (least) + choice % ((greatest) + 1 - (least));    \
        note((unsigned char *)memmove(to, from, size) - area);                                     \
        note((unsigned char *)mempcpy(twin + choice % 7, to, size) - twin);                        \
        twin[choice / 80 % 90] ^= choice & 16;                                                     \
        note(memcmp(twin + choice % 7, to, size) == 0);                                            \
        note(memcmp(twin + choice % 7, to, size + 1) > 0);                                         \
        memset(area + 170, (int)choice, size);                                                     \
        bzero(twin + 170, size);                                                                   \
    }

FORMS(tiny, 1, 3)
FORMS(four, 4, 7)
FORMS(eight, 8, 16)
FORMS(sixteen, 17, 32)
FORMS(from_four, 4, 16)
FORMS(from_eight, 9, 32)
FORMS(from_sixteen, 17, 64)
FORMS(mixed, 0, 20)

OPAQUE static void one_size(size_t size)
{
    memcpy(twin, area + 99, size);
}

static void play(int round)
{
    static void (*const forms[])(unsigned char *, unsigned char *, unsigned long) = {
        tiny, four, eight, sixteen, from_four, from_eight, from_sixteen, mixed};
    unsigned random = round * 2654435761U;
    for (int i = 0; i < 256; i += 8) {
        unsigned long long word = (random + i) * 0x9e3779b97f4a7c15;
        memcpy(area + i, &word, 8);
        memcpy(twin + i, &word, 8);
    }
    forms[round % 8](area + (random >> 27), area + (random >> 22 & 31), random >> 7);
    one_size(USUALLY(24, 20));
    for (int i = 0; i < 256; i += 8) {
        unsigned long long words[2];
        memcpy(&words[0], area + i, 8);
        memcpy(&words[1], twin + i, 8);
        note((words[0] ^ words[1] * 3) % 4294967291);
    }
}
