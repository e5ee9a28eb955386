/* Throwing through cleanups, rethrowing, and choosing among handlers.
   { dg-final-generate { check-entry "thrower(int)" 600; check-entry "passes_on(int)" 600 } }
   { dg-final-generate { check-entry "Guard::release()" 600 } } */

volatile int ints, longs, quiet, guarded, returned, relayed, caught_int, caught_any, survived;

struct Guard {
    __attribute__((noipa)) void release()
    {
        guarded++;
    }
    ~Guard()
    {
        release();
    }
};

__attribute__((noipa)) void thrower(int n)
{
    if (n % 3 == 0) {
        ints++; // count(200)
        throw n;
    }
    if (n % 4 == 0) {
        longs++; // count(100)
        throw 1L;
    }
    quiet++; // count(300)
}

/* It has no landing pad, so an exception leaves it by no edge of GCC's.  */
__attribute__((noipa)) void passes_on(int n)
{
    thrower(n);
    if (n % 2)
        returned++; // count(200)
}

__attribute__((noipa)) void cleans_up(int n)
{
    Guard guard;
    passes_on(n);
}

__attribute__((noipa)) void rethrows(int n)
{
    try {
        cleans_up(n);
    } catch (int value) {
        if (value % 2) {
            relayed++; // count(100)
            throw;
        }
    }
}

int main()
{
    for (int n = 0; n < 600; n++)
        try {
            rethrows(n);
            survived++; // count(400)
        } catch (int value) {
            if (value % 4 == 1)
                caught_int++; // count(50)
        } catch (...) {
            if (n % 8 == 0)
                caught_any++; // count(50)
        }
    return guarded != 600 || survived != 400 || caught_int != 50 || caught_any != 50;
}
