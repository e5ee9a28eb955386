/* coin THROWS HEADS: one branch, taken HEADS times in every hundred.  */
#include <stdlib.h>

static volatile long tally;

static __attribute__((noipa)) void toss(long lot, long heads)
{
    if (lot < heads)
        tally++;
}

int main(int argc, char **argv)
{
    long throws = strtol(argv[argc - 2], NULL, 10), heads = strtol(argv[argc - 1], NULL, 10);
    for (long i = 0; i < throws; i++)
        toss(i % 100, heads);
    return 0;
}
