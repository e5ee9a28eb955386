// clang-format off
/* Lines that the early optimisations merge, copy or delete.  Each "ran(N)" says how often its line
   runs, and "ran(N?)" that it may have no count.  */
#include <csetjmp>
#include <cstdlib>

static volatile int sink;
static std::jmp_buf way_out;

__attribute__((noipa)) int equal_returns(int n)
{
    if (n % 100 == 0) {
        srand(1);
        return 0; // ran(10)
    }
    if (n % 10 == 1) {
        srand(2);
        return 0; // ran(100)
    }
    if (n % 10 == 2) {
        srand(3);
        return 1; // ran(100)
    }
    rand();
    return 0; // ran(790)
}

__attribute__((noipa)) int bare_returns(int n)
{
    if (n < 10)
        return -1; // ran(10)
    if (sink + n > 969)
        return -1;       // ran(30)
    switch (sink + n % 4) { // ran(960)
    case 0:
        sink = 0;
        return -1; // ran(240)
    case 1:
        return -1; // ran(240?)
    }
    return n; // ran(480)
}

__attribute__((noipa)) void void_returns(int n)
{
    if (n % 2)
        return; // ran(500?)
    sink = 0;   // ran(500)
    if (n % 10)
        return; // ran(400?)
    sink = 0;   // ran(100)
}

__attribute__((noipa)) int equal_cases(int n)
{
    switch (n ? n % 2 + 1 : sink) {
    case 0:
        return 1; // ran(1?)
    case 1:
        srand(1);
        return 2; // ran(499)
    case 2:
        return 1; // ran(500?)
    }
    return 0;
}

__attribute__((noipa)) int two_ways_to_return(int n)
{
    if (n) {
        srand(1);
        if (sink)
            return 0; // ran(0?)
    }
    return 1; // ran(1000)
}

__attribute__((noipa)) int chained_tests(int n)
{
    if (n == 7 && sink)
        return rand();
    if (n == 8)
        return rand() + 1;
    if (n == 7 && !sink) // ran(999?)
        return rand() + 2;
    return 0;
}

int exported(int n) // ran(1000)
{
    return 2 * n + 1; // ran(1000)
}

static int first_of(const int *pair) // ran(1100)
{
    return pair[0]; // ran(1100)
}

static bool is_rare(int n)
{
    if (n % 10 == 0) { // ran(1000)
        sink = 0;
        return true; // ran(100)
    }
    return false; // ran(900?)
}

static void maybe_count(bool wanted)
{
    if (wanted)   // ran(2000)
        sink = 0; // ran(1000)
}

__attribute__((noipa)) int inlined_calls(int n)
{
    int pair[] = {n, 0}; // ran(1000)
    maybe_count(true);   // ran(1000)
    maybe_count(false);  // ran(1000)
    if (is_rare(n))      // ran(1000)
        return exported(first_of(pair)) + first_of(pair); // ran(100)
    return exported(first_of(pair));                      // ran(900)
}

__attribute__((noipa)) int tail_recursion(int n, int sum)
{
    if (n == 0)     // ran(11)
        return sum; // ran(1)
    sink = 0;
    return tail_recursion(n - 1, sum + n); // ran(10)
}

__attribute__((noipa)) void leave(int n)
{
    if (n % 4 == 0)
        std::longjmp(way_out, 1);
}

__attribute__((noipa)) void left_by_longjmp(int n)
{
    leave(n); // ran(1000)
    sink = 0; // ran(750)
}

int main()
{
    auto unused = [] {
        sink = 1; // ran(0)
    };
    if (sink)
        unused();
    for (volatile int i = 0; i < 1000; i = i + 1) {
        equal_returns(i);
        bare_returns(i);
        void_returns(i);
        equal_cases(i);
        two_ways_to_return(i);
        chained_tests(i);
        inlined_calls(i);
        if (!setjmp(way_out))
            left_by_longjmp(i);
    }
    return tail_recursion(10, 0) != 55; // ran(1)
}
