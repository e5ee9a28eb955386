/* An exception that meets noexcept ends the program with every frame still open.
   { dg-train "" 3 }
   { dg-final-generate { check-entry "promises(int)" 41; check-entry "leave()" 1 } } */
#include <cstdlib>
#include <exception>

volatile int before, after, rounds, finished;

__attribute__((noipa)) void leave()
{
    exit(before == 20 && after == 20 && rounds == 10 ? 3 : 1);
}

__attribute__((noipa)) void may_throw(int n)
{
    if (n == 40)
        throw n; // count(1)
}

__attribute__((noipa)) void promises(int n) noexcept
{
    if (n % 2)
        before++; // count(20)
    may_throw(n);
    if (n % 2 == 0)
        after++; // count(20)
}

int main()
{
    std::set_terminate(leave);
    for (int n = 0; n < 100; n++) {
        promises(n);
        if (n % 4 == 0)
            rounds++; // count(10)
    }
    finished++; // count(0)
}
