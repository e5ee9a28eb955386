/* { dg-final-use { said {inlined 'hot.*' into 'driver.*' .\d+ calls} } }
   { dg-final-use { said {not inlining 'rare.*' into 'driver.*': the call is cold} } }
   { dg-final-use { said {not inlining 'big_frame.*' into 'driver.*': its frame is too large} } }
   { dg-final-use { did-not-say {inlined '(forbidden|other_options|other_target)} } }
   { dg-final-use { check-match "the cold callee stays" [must {nm optimised}] { t rare} } } */
#include "usual.h"

volatile unsigned cells[4];

#define STEP(k) cells[(k) % 4] += n * (k) + (cells[((k) + 1) % 4] >> 3);
#define STEPS(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3) STEP(k + 4) STEP(k + 5)
#define BODY STEPS(1) STEPS(7) STEPS(13) STEPS(19) STEPS(25) STEPS(31) return cells[n % 4];

/* Each is too large for GCC's limits.  */
unsigned hot(unsigned n)
{
    BODY
}

static unsigned rare(unsigned n)
{
    n++;
    BODY
}

KEEP unsigned forbidden(unsigned n)
{
    n += 2;
    BODY
}

__attribute__((optimize("wrapv"))) unsigned other_options(unsigned n)
{
    n += 3;
    BODY
}

#ifdef __aarch64__
#define OTHER_TARGET "+sve"
#else
#define OTHER_TARGET "sse3"
#endif

__attribute__((target(OTHER_TARGET))) unsigned other_target(unsigned n)
{
    n += 4;
    BODY
}

unsigned big_frame(unsigned n)
{
    volatile unsigned frame[1000];
    frame[n % 1000] = n;
    n += frame[n % 1000];
    BODY
}

unsigned recursive(unsigned n)
{
    STEPS(1) STEPS(7) return n % 4 ? recursive(n - 1) ^ cells[0] : 0;
}

KEEP static void driver(unsigned n, int trouble)
{
    if (trouble)
        note(rare(n));
    for (int i = 0; i < 2; i++)
        note(hot(n + i) + hot(n * 3) + big_frame(n) + big_frame(n + 1));
    note(forbidden(n) + other_options(n) + other_options(n + 1) + other_target(n) + recursive(n));
}

static void play(int round)
{
    driver(round, is_unusual || round % 1000 == 0);
}
