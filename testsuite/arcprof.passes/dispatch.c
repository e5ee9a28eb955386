/* The usual handlers of an interpreter get their own jump through the table, and can still reach
   the others, and the default.
   { dg-skip-if "aarch64|-m32" }
   { dg-final-use { check-between "copies" [regexp -all {gave a handler} [read-file remarks]] 2 4 } } */
#include "usual.h"

enum {
    LENGTH = 40,
    STOP = 6
};

volatile long a, b;

OPAQUE static long interpret(const unsigned char *code)
{
    for (long steps = 0;; steps++)
        switch (*code++) {
        case 0:
            a += 3;
            break;
        case 1:
            b ^= a;
            break;
        case 2:
            a = b >> 1;
            break;
        case 3:
            b = steps;
            break;
        case 4:
            note(a);
            break;
        case 5:
            a = -a % 1000;
            break;
        case STOP:
            return steps;
        default:
            b = code[-1];
        }
}

static void play(int round)
{
    static unsigned char code[LENGTH + 1] = {[LENGTH] = STOP};
    code[round % LENGTH] = is_unusual ? round * 7 % 11 : round % 4;
    note(interpret(code));
    note(a * 1000 + b);
}
