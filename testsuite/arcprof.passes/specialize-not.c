/* Each of these has a usual value, and must stay whole.
   { dg-final-use { did-not-say {specialised} } }
   { dg-final-use { said {not specialising 'no_clone' for m: an attribute forbids it} } }
   { dg-final-use { said {not specialising 'no_ipa' for m: an attribute forbids it} } }
   { dg-final-use { said {not specialising 'variadic' for m: its arguments vary in number} } }
   { dg-final-use { said {not specialising 'label' for m: it takes the address of a label} } }
   { dg-final-use { said {not specialising 'own_frame' for m: it looks at its own frame} } }
   { dg-final-use { said {not specialising 'symbol' for m: its assembly may define a symbol} } }
   { dg-final-use { said {not specialising 'jumps' for m: GCC cannot copy it} } }
   { dg-final-use { said {not specialising 'checks_constant' for m: it asks whether} } }
   { dg-final-use { said {not specialising 'nothing_folds' for limit: too little would fold} } }
   { dg-final-use { said {not specialising 'long_loop' for n: too little would fold} } } */
#include "usual.h"

#include <setjmp.h>
#include <stdarg.h>

volatile int input = 12345;
void *volatile place;

__attribute__((noinline, noclone)) int no_clone(int m)
{
    return input % m;
}

__attribute__((noipa)) int no_ipa(int m)
{
    return input % m;
}

KEEP int variadic(int m, ...)
{
    va_list rest;
    va_start(rest, m);
    int result = va_arg(rest, int) % m;
    va_end(rest);
    return result;
}

KEEP int label(int m)
{
    if (!place)
        place = &&again;
    goto *place;
again:
    return input % m;
}

KEEP int own_frame(int m)
{
    return input % m + !__builtin_return_address(0);
}

KEEP int symbol(int m)
{
    __asm__ volatile("only_once:");
    return input % m;
}

KEEP int jumps(int m)
{
    jmp_buf buffer;
    int result = input % m;
    return setjmp(buffer) ? 0 : result;
}

void defined_nowhere(void);

KEEP int checks_constant(int m)
{
    if (input == 0 && __builtin_constant_p(m) && m > 4)
        defined_nowhere();
    return input % m;
}

KEEP int nothing_folds(int limit)
{
    int sum = 0;
    for (int i = 0; i < 50; i++)
        sum += input;
    return limit > 100 ? input : sum;
}

KEEP int long_loop(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += input;
    return sum;
}

/* It runs only lightly.  */
KEEP int seldom(int m)
{
    return input % m;
}

/* No value is usual.  */
KEEP int varied(int m)
{
    return input % m;
}

static void play(int round)
{
    int m = USUALLY(7, round + 1);
    note(no_clone(m) + no_ipa(m) + variadic(m, round) + label(m) + own_frame(m) + symbol(m));
    note(jumps(m) + nothing_folds(m) + long_loop(USUALLY(100, 3)) + varied(round % 3 + 5));
    note(checks_constant(m));
    if (round < 80)
        note(seldom(m));
}
