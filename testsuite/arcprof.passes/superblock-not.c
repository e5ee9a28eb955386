/* Each function has a hot trace with a side entrance that must stay.
   { dg-skip-if "aarch64" }
   { dg-use-options "-fplugin-arg-arcprof-trace-threshold=50" }
   { dg-final-use { said {not duplicating a block of a trace: it heads a loop} } }
   { dg-final-use { said {not duplicating a block of a trace: it ends in a computed goto} } }
   { dg-final-use { said {not duplicating a block of a trace: its address is taken} } }
   { dg-final-use { said {not duplicating a block of a trace: it ends in an asm goto} } }
   { dg-final-use { said {not duplicating a block of a trace: its assembly may define a symbol} } }
   { dg-final-use { said {not duplicating a block of a trace: longjmp may come or go there} } } */
#include "usual.h"

#include <setjmp.h>

volatile int a, b, c;
static jmp_buf back;

KEEP static void short_loop(int x)
{
    do
        a = a + x;
    while (b++ % 5 == 0);
}

KEEP static int interpret(const unsigned char *code)
{
    static const void *const handlers[] = {&&add, &&twice, &&stop};
    int sum = 0;
    goto *handlers[*code++];
add:
    sum += a;
    goto *handlers[*code++];
twice:
    if (sum & 1)
        goto add;
    b = sum *= 2;
    goto *handlers[*code++];
stop:
    return sum;
}

KEEP static int dispatch(int x)
{
    static const void *const handlers[] = {&&even, &&odd};
    int y = x & 3 ? a * 7 : (b = x, c ^ 3);
    goto *handlers[y & 1];
even:
    return y + c;
odd:
    return b;
}

KEEP static int with_asm_goto(int x)
{
    int y = x & 3 ? a * 3 : (b = x, c ^ 5);
    __asm__ goto("" : : "r"(y) : : other);
    return y;
other:
    return -1;
}

/* A second copy would not assemble.  */
KEEP __attribute__((noclone)) static int with_label(int x)
{
    int y = x & 3 ? a * 5 : (b = x, c ^ 7);
    __asm__ volatile("only_once:" : "+r"(y));
    return y;
}

__attribute__((noipa)) static void perhaps_jump(int x)
{
    if (x % 16 == 0)
        longjmp(back, 1);
}

KEEP static void with_setjmp(int x)
{
    if (setjmp(back)) {
        c++;
        return;
    }
    a = x & 3 ? a + 3 : (b = x, c ^ 9);
    perhaps_jump(x);
}

static void play(int round)
{
    short_loop(round);
    note(interpret((const unsigned char *)USUALLY("\0\0\0\0\1\0\2", "\1\0\1\2")));
    note(dispatch(round));
    note(with_asm_goto(round));
    note(with_label(round));
    with_setjmp(round);
    note(a + b + c);
}
