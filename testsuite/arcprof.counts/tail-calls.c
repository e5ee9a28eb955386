/* A tail call stays a jump, with no counter after it: else these would overflow the stack.
   { dg-skip-if "-O0|-O1|-m32.*(-fPIC|-flto)" }
   { dg-final-generate { check-entry ping 5000001; check-entry pong 5000000 } }
   { dg-final-generate { check-entry hop 10000001 } } */

volatile int turns;

int pong(int n);

__attribute__((noipa)) int ping(int n)
{
    if (n == 0)
        return 1;
    return pong(n - 1);
}

__attribute__((noipa)) int pong(int n)
{
    if (n == 0)
        return 0;
    if (n % 4 == 1)
        turns++; /* count(2500000) */
    return ping(n - 1);
}

int hop(int n);
int (*volatile next)(int) = hop;

__attribute__((noipa)) int hop(int n)
{
    return n == 0 ? 1 : next(n - 1);
}

int main(void)
{
    return !ping(10000000) || !hop(10000000) || turns != 2500000;
}
