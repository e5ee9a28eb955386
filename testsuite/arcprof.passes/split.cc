// Inline and template functions are split too, and the stack unwinds through the parts.
// { dg-options "-freorder-blocks-and-partition -fno-ipa-cp -fno-partial-inlining -fno-ipa-sra" }
// Unrolling would share a count of 1 among the copies, and leave each with none.
// { dg-use-options "-fno-unroll-loops" }
// { dg-final-use { said {split \d+ of \d+ blocks off 'int generic<int>.int.' .0 ran rarely} } }
// { dg-final-use { said {split \d+ of \d+ blocks off 'looping.int.' .[1-9]\d* ran rarely} } }
// { dg-final-use { did-not-say {blocks off 'own_section} } }
// { dg-final-use { check-match "the parts" [must "nm -C optimised"] {generic<int>.*\.cold} } }
// { dg-final-use { check-match "the rare part" [must "nm -C optimised"] {looping.*\.cold} } }
#include "usual.h"

#include <execinfo.h>

volatile int a, b;

struct guard {
    ~guard()
    {
        b = b + 1;
    }
};

// Notes how deep the stack is, which a split must not change.
__attribute__((noipa)) static void report(int value, bool throws)
{
    void *frames[32];
    note(backtrace(frames, 32) > 3);
    if (throws)
        throw value;
}

template <class type> KEEP type generic(type x)
{
    guard guard;
    if (is_unusual) {
        a = x * 5;
        report(x, x % 3 == 0);
        b = a + x;
    }
    return x + a;
}

KEEP inline void looping(int round)
{
    guard guard;
    for (int i = 0; i < 200; i++) {
        a = a + i;
        if (round == 777 && i == 100)
            report(round, is_unusual);
    }
}

KEEP __attribute__((section(".text.own"))) static void own_section(int x)
{
    if (is_unusual)
        report(x, false);
    a = x;
}

static void play(int round)
{
    try {
        note(generic(round));
        looping(round);
        own_section(round);
    } catch (int value) {
        note(value);
    }
    note(b);
}
