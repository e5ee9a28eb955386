/* Functions with no path to their exit, and one with no statement at all.
   { dg-final-generate { check-entry serve 1; check-entry spin 0; check-entry nothing 25 } } */
#include <stdlib.h>

volatile int requests, odd;

__attribute__((noipa)) void nothing(void)
{
}

__attribute__((noipa)) void handle(void)
{
    if (++requests == 50)
        exit(odd != 25);
}

__attribute__((noipa)) void serve(void)
{
    for (;;) {
        handle();
        if (requests % 2) {
            odd++; /* count(25) */
            nothing();
        }
    }
}

void spin(void)
{
    for (;;)
        ;
}

void impossible(void)
{
    __builtin_unreachable();
}

int main(void)
{
    serve();
    return 1;
}
