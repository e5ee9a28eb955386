// Exceptions are the usual case here, so a trace runs into a landing pad.
// { dg-final-use { said {not duplicating a block of a trace: an exception lands there} } }
#include "usual.h"

__attribute__((noipa)) static void fail_if(bool fails, int value)
{
    if (fails)
        throw value;
}

KEEP static int guarded(int round)
{
    try {
        fail_if(USUALLY(true, false), round);
        fail_if(round % 20 == 9, -round);
        return 1;
    } catch (int value) {
        return value;
    }
}

static void play(int round)
{
    note(guarded(round));
}
