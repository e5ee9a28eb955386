/* A trapping load ends its block, and leaves it by an exception edge or by none.
   { dg-options "-fnon-call-exceptions" }
   { dg-final-generate { check-entry "load(int volatile*)" 100 } } */
#include <signal.h>

volatile int loaded, faults, cell = 1;

static void on_fault(int)
{
    throw 0;
}

__attribute__((noipa)) void load(volatile int *from)
{
    if (*from)
        loaded++; // count(80)
}

int main()
{
    struct sigaction action = {};
    action.sa_handler = on_fault;
    action.sa_flags = SA_NODEFER;
    sigaction(SIGSEGV, &action, nullptr);
    for (int n = 0; n < 100; n++)
        try {
            load(n % 5 ? &cell : nullptr);
        } catch (int) {
            if (n % 2)
                faults++; // count(10)
        }
    return loaded != 80 || faults != 10;
}
